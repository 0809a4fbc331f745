// Package practice holds the exercises of "canopy practice": short programs in
// plain Go, each with one fault, a test, hints and a model solution.
//
// Its sentences are English, and are the keys of the catalogue of messages.
package practice

import (
	"embed"
	"go/parser"
	"go/token"
	"io/fs"
	"strings"
)

// The folders start with an underscore, so that the go command leaves the broken programs alone.
//
//go:embed _module _solutions
var files embed.FS

// An Exercise is one folder of the module.
type Exercise struct {
	ID    string // the folder's name
	File  string // the file in it that the learner edits
	Title string
	Hints []string // from a question to nearly the answer
	Rule  string   // what to take to work
}

// Module returns the files that a learner gets, but for go.mod. Their module is called "practice".
func Module() fs.FS {
	module, _ := fs.Sub(files, "_module") // the name is valid
	return module
}

// HandedOut returns File as a learner gets it.
func (e Exercise) HandedOut() []byte {
	code, _ := files.ReadFile("_module/" + e.ID + "/" + e.File) // a test reads each one
	return code
}

// Contract returns the comments of File as it is handed out, each paragraph as one
// line. They say what the program is for, what goes wrong, and what it must do.
func (e Exercise) Contract() (paragraphs []string) {
	file, _ := parser.ParseFile(token.NewFileSet(), e.File, e.HandedOut(), parser.ParseComments) // a test compiles each one
	for _, comment := range file.Comments {
		for paragraph := range strings.SplitSeq(comment.Text(), "\n\n") {
			paragraphs = append(paragraphs, strings.Join(strings.Fields(paragraph), " "))
		}
	}
	return paragraphs
}

// Solution returns the model solution, which takes the place of File.
func (e Exercise) Solution() []byte {
	solution, _ := files.ReadFile("_solutions/" + e.ID + "/" + e.File) // a test reads each one
	return solution
}
