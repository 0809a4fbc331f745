package messages_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"strconv"
	"strings"
	"testing"

	"canopy/scenarios/practice"
)

// exerciseTexts returns the texts of the exercises' own module, which canopy embeds
// but does not compile: the comments that hold the contracts, and the tests' sentences.
func exerciseTexts(t *testing.T) (texts []found) {
	add := func(text string) { texts = append(texts, found{text, token.Position{Filename: "scenarios/practice"}}) }
	for _, e := range practice.Exercises() {
		for _, paragraph := range e.Contract() {
			add(paragraph)
		}
	}
	tests, _ := fs.Glob(practice.Module(), "*/*_test.go")
	check, _ := fs.Glob(practice.Module(), "internal/check/*.go")
	for _, name := range append(tests, check...) {
		code, _ := fs.ReadFile(practice.Module(), name)
		file, err := parser.ParseFile(token.NewFileSet(), name, code, 0)
		if err != nil {
			t.Fatal(err)
		}
		for n := range ast.Preorder(file) {
			if literal, ok := n.(*ast.BasicLit); ok {
				if text, _ := strconv.Unquote(literal.Value); strings.Contains(text, " ") && strings.HasSuffix(text, ".") {
					add(text)
				}
			}
		}
	}
	return texts
}
