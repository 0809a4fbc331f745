package pane

import (
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"canopy/ui/internal/text"
)

// showMark stands above a declaration that matters, with the versions in which it does.
const showMark = "//canopy:show"

// gap stands between two declarations in a list of line indexes.
const gap = -1

// A codeFile is a coloured Go file, with the declarations that a lesson has marked.
type codeFile struct {
	lines  []text.Line
	marked []declaration
}

type declaration struct {
	start, end int      // indexes of lines, as for a slice; its comment is included
	versions   []string // none means all
	name       string   // of a function
}

func (d declaration) in(version string) bool {
	return len(d.versions) == 0 || version == "" || slices.Contains(d.versions, version)
}

// markedIn returns the marked declarations of a Go file, or as many as parse.
func markedIn(source []byte) (marked []declaration) {
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, "", source, parser.ParseComments|parser.SkipObjectResolution)
	for _, decl := range file.Decls {
		var doc *ast.CommentGroup
		var name string
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			doc, name = decl.Doc, decl.Name.Name
		case *ast.GenDecl:
			doc = decl.Doc
		}
		if versions, ok := versionsNamedBy(doc); ok {
			marked = append(marked, declaration{files.Position(doc.Pos()).Line - 1, files.Position(decl.End()).Line, versions, name})
		}
	}
	return marked
}

func versionsNamedBy(doc *ast.CommentGroup) (versions []string, marked bool) {
	if doc == nil {
		return nil, false
	}
	for _, comment := range doc.List {
		if names, ok := strings.CutPrefix(comment.Text, showMark); ok {
			return strings.Fields(names), true
		}
	}
	return nil, false
}

// isMark also reports the empty comment line that gofmt puts above a mark.
func (f codeFile) isMark(i int) bool {
	return starts(f.lines[i], showMark) || i+1 < len(f.lines) && f.lines[i].String() == "//" && starts(f.lines[i+1], showMark)
}

// essence returns the indexes of the lines that matter in a version.
func (f codeFile) essence(version string) (shown []int) {
	for _, d := range f.marked {
		if !d.in(version) {
			continue
		}
		if len(shown) > 0 {
			shown = append(shown, gap)
		}
		for i := d.start; i < min(d.end, len(f.lines)); i++ {
			if !f.isMark(i) {
				shown = append(shown, i)
			}
		}
	}
	return shown
}

// whole returns the indexes of all lines but the marks, and the code of other versions.
func (f codeFile) whole(version string) []int {
	shown, next := make([]int, 0, len(f.lines)), f.marked
	for i := 0; i < len(f.lines); i++ {
		if len(next) > 0 && i == next[0].start {
			d := next[0]
			next = next[1:]
			if !d.in(version) {
				i = d.end // and the empty line after it
				continue
			}
		}
		if len(f.marked) == 0 || !f.isMark(i) {
			shown = append(shown, i)
		}
	}
	return shown
}

// withoutNames returns a line of code as it is compared. Versions in one file must give
// their functions different names, and that is no change.
func (f codeFile) withoutNames(line text.Line) string {
	return strings.Join(strings.Fields(identifier.ReplaceAllStringFunc(line.String(), func(word string) string {
		if slices.ContainsFunc(f.marked, func(d declaration) bool { return d.name == word && len(d.versions) > 0 }) {
			return "_"
		}
		return word
	})), " ")
}

var identifier = regexp.MustCompile(`\w+`)

// changes returns the indexes of the lines that matter in a version, and that another lacks.
func (f codeFile) changes(version, other string) (changed []int) {
	texts := func(shown []int) []string {
		lines := make([]string, len(shown))
		for n, i := range shown {
			if i != gap {
				lines[n] = f.withoutNames(f.lines[i])
			}
		}
		return lines
	}
	shown := f.essence(version)
	for _, d := range lcs.DiffLines(texts(f.essence(other)), texts(shown)) {
		changed = append(changed, shown[d.ReplStart:d.ReplEnd]...)
	}
	return slices.DeleteFunc(changed, func(i int) bool { return i == gap || f.lines[i].Width() == 0 })
}
