package scenarios

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"slices"
	"strings"
	"testing"
)

const showMark = "//canopy:show"

func sourceOf(t *testing.T, l *Lesson) string {
	t.Helper()
	source, err := fs.ReadFile(l.Source[0], strings.ReplaceAll(l.ID, "-", "_")+".go")
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

// versionNames returns the versions that a mark may name. A learner starts on the first.
func versionNames(l *Lesson) []string {
	if l.Broken == nil {
		return []string{""}
	}
	return l.AllSettings()[0].Stops
}

// markedLines returns the declarations that source marks for a version, with a blank line between two.
func markedLines(t *testing.T, l *Lesson, source, version string) (lines []string) {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, l.ID, source, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	all := strings.Split(strings.ReplaceAll(source, "\r", ""), "\n")
	for _, decl := range file.Decls {
		var doc *ast.CommentGroup
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			doc = decl.Doc
		case *ast.GenDecl:
			doc = decl.Doc
		}
		if doc == nil {
			continue
		}
		own := all[files.Position(doc.Pos()).Line-1 : files.Position(decl.End()).Line]
		mark := slices.IndexFunc(own, func(line string) bool { return strings.HasPrefix(line, showMark) })
		if mark < 0 {
			continue
		}
		versions := strings.Fields(own[mark])[1:]
		for _, named := range versions {
			expectSame(t, l.ID+" has the version "+named, slices.Contains(versionNames(l), named), true)
		}
		if len(versions) > 0 && !slices.Contains(versions, version) {
			continue
		}
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		// gofmt puts an empty comment line above a mark that follows a comment.
		lines = slices.Concat(lines, slices.DeleteFunc(slices.Clone(own[:mark]), func(line string) bool { return line == "//" }), own[mark+1:])
	}
	return lines
}

func expectCodeFits(t *testing.T, lines []string) {
	t.Helper()
	for _, line := range lines {
		if line = strings.TrimRight(line, "\r"); line != "" {
			expectFits(t, strings.ReplaceAll(line, "\t", "  "), 70)
		}
	}
}

func TestCodeFitsTheScreen(t *testing.T) {
	for _, l := range ownLessons() {
		code, _, _ := strings.Cut(sourceOf(t, l), "//go:embed")
		expectCodeFits(t, strings.Split(code, "\n"))
	}
}

func TestAQuestionsCodeIsWholeOnTheScreen(t *testing.T) {
	for _, l := range ownLessons() {
		if lines := markedLines(t, l, sourceOf(t, l), versionNames(l)[0]); l.Intro != "" && len(lines) > 14 {
			t.Errorf("%s opens on %d lines of code, and there is room for 14", l.ID, len(lines))
		}
	}
}

func TestEachVersionShowsCodeOfItsOwn(t *testing.T) {
	for _, l := range ownLessons() {
		source := sourceOf(t, l)
		shown := map[string]bool{"": true}
		for _, version := range versionNames(l) {
			code := strings.Join(markedLines(t, l, source, version), "\n")
			expectSame(t, l.ID+" "+version+" shows nothing, or another version's code", shown[code], false)
			shown[code] = true
		}
	}
}

func TestTwinsArePlainGoAndFit(t *testing.T) {
	for _, l := range All() {
		if l.Tree != nil {
			continue
		}
		expectSame(t, l.ID+"'s twin uses the engine", strings.Contains(l.Plain, `"canopy/engine"`), false)
		expectSame(t, l.ID+"'s twin is tested in a bubble", strings.Contains(l.Plain, "synctest.Test("), true)
		broken, fixed := markedLines(t, l, l.Plain, "broken"), markedLines(t, l, l.Plain, "fixed")
		expectSame(t, l.ID+"'s twin shows code", len(broken) > 0 && len(fixed) > 0, true)
		expectSame(t, l.ID+"'s twin has two versions", !slices.Equal(broken, fixed), l.Broken != nil)
		expectCodeFits(t, slices.Concat(broken, fixed))
		// Wait cancels the group's ctx, so code after it needs the caller's.
		shown := strings.Join(slices.Concat(broken, fixed), "\n")
		expectSame(t, l.ID+"'s twin shadows ctx with an errgroup's", strings.Contains(shown, ", ctx := errgroup"), false)
		expectSame(t, l.ID+"'s twin is whole at 80x24", max(len(broken), len(fixed)) <= 20, true)
	}
}
