// Package practice holds the exercises of "canopy practice": short programs in
// plain Go, each with one fault, a test, hints and a model solution.
//
// Its sentences are English, and are the keys of the catalogue of messages.
package practice

import (
	"embed"
	"io/fs"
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

// Solution returns the model solution, which takes the place of File.
func (e Exercise) Solution() []byte {
	solution, _ := files.ReadFile("_solutions/" + e.ID + "/" + e.File) // a test reads each one
	return solution
}
