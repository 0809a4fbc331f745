package plain

import (
	_ "embed" // for the helpers' source
	"fmt"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strings"
)

// helperSource holds the code that generated functions call. A line "-- NAMES" starts
// a piece, which a file gets if it uses one of the names. A piece needs only later ones.
//
//go:embed helpers.txt
var helperSource string

var packages = []string{"cmp", "context", "errors", "fmt", "log", "slices", "strings", "sync", "time", "golang.org/x/sync/errgroup"}

type helper struct {
	names []string
	code  string
}

var helpers = func() (all []helper) {
	for _, piece := range strings.Split("\n"+helperSource, "\n-- ")[1:] {
		names, code, _ := strings.Cut(piece, "\n")
		all = append(all, helper{strings.Fields(names), strings.TrimSpace(code)})
	}
	return all
}()

// provided reports whether a helper or a package has that name.
func provided(name string) bool {
	return slices.ContainsFunc(packages, func(p string) bool { return path.Base(p) == name }) ||
		slices.ContainsFunc(helpers, func(h helper) bool { return slices.Contains(h.names, name) })
}

// complete returns the head of a file for code, and code with the helpers that it needs.
func complete(code string) (head, body string) {
	used := map[string]bool{}
	noteNames(code, used)
	for _, h := range helpers {
		if slices.ContainsFunc(h.names, func(name string) bool { return used[name] }) {
			code += "\n" + h.code + "\n"
			noteNames(h.code, used)
		}
	}
	head = "package main\n\nimport (\n"
	for _, p := range packages {
		if used[path.Base(p)] && strings.Contains(p, ".") {
			head += "\n"
		}
		if used[path.Base(p)] {
			head += fmt.Sprintf("\t%q\n", p)
		}
	}
	return head + ")\n\n", code
}

// noteNames adds the identifiers of code to used, except for those after a dot.
func noteNames(code string, used map[string]bool) {
	var scan scanner.Scanner
	scan.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	for previous := token.ILLEGAL; previous != token.EOF; {
		_, next, text := scan.Scan()
		if next == token.IDENT && previous != token.PERIOD {
			used[text] = true
		}
		previous = next
	}
}
