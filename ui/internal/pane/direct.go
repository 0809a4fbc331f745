package pane

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"canopy/engine"
	"canopy/ui/internal/play"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

var panesByName = map[string]paneID{
	"tree": treePane, "code": codePane, "details": detailsPane, "errors": errorsPane, "timeline": timelinePane, "story": storyPane,
}

// Direct follows a script from one direction to the next. What the script has not
// changed stays as the presenter has left it. It reports whether the excerpt, if any, exists.
func (b *Board) Direct(old, next play.Direction) (found bool) {
	if next.View != old.View {
		view, _ := ParseView(next.View)
		b.stage.chosen = cmp.Or(view, b.usersView)
		b.Tree.host.Reload()
	}
	if next.Pane == old.Pane && next.Full == old.Full && next.Excerpt == old.Excerpt {
		return true
	}
	b.back()
	b.needs.asked, b.needs.zoomed = panesByName[next.Pane], next.Full
	b.stage.first = next.Pane != "" && b.needs.asked == treePane
	if next.Full {
		b.focus = b.needs.asked
	}
	b.code.excerpt = nil
	if named, err := play.ParseExcerpt(next.Excerpt); err == nil {
		b.code.excerpt = b.code.find(named)
	}
	return next.Excerpt == "" || b.code.excerpt != nil
}

// showExcerptWhole gives the code all of the room, if its share cannot hold the excerpt.
func (b *Board) showExcerptWhole() {
	e := b.code.excerpt
	if e == nil || b.needs.asked != codePane {
		return
	}
	rows := len(slices.DeleteFunc(b.code.files.file(e.file).whole(""), func(i int) bool { return i < e.start || i >= e.end }))
	if b.layout.find(func(s *slot) bool { return s.pane == codePane && s.height-2 >= rows }) == nil {
		b.layout = layout{bands: [][]column{{alone(codePane, b.needs.width, b.needs.height)}}}
	}
}

// An excerpt is the lines that a script has chosen.
type excerpt struct {
	file       string
	start, end int // indexes, as for a slice
	words      []string
}

// find returns nil if the run has no such lines.
func (v *codeView) find(named play.Excerpt) *excerpt {
	name := cmp.Or(named.File, v.opening.File, v.placeOfSelection().File)
	for _, row := range v.tree.rows { // stacks name a file by its whole path
		if i := slices.IndexFunc(row.Node.Stack, func(l engine.Location) bool { return path.Base(l.File) == named.File }); i >= 0 {
			name = row.Node.Stack[i].File
		}
	}
	file := v.files.file(name).lines
	start, _, found := linesOf(file, named.From)
	_, end, foundEnd := linesOf(file, named.To)
	if !found || !foundEnd || start >= end {
		return nil
	}
	return &excerpt{name, start, end, named.Words}
}

// linesOf finds a line by its number, or a function with its comment by its name.
func linesOf(file []text.Line, name string) (start, end int, found bool) {
	if number, err := strconv.Atoi(name); err == nil {
		return number - 1, number, 1 <= number && number <= len(file)
	}
	declaration := regexp.MustCompile(`^func (\([^)]*\) )?` + regexp.QuoteMeta(name) + `[(\[]`)
	start = slices.IndexFunc(file, func(l text.Line) bool { return declaration.MatchString(l.String()) })
	if start < 0 {
		return 0, 0, false
	}
	end = start + 1
	if !strings.HasSuffix(file[start].String(), "}") {
		end += slices.IndexFunc(file[start:], func(l text.Line) bool { return starts(l, "}") })
	}
	for start > 0 && starts(file[start-1], "//") {
		start--
	}
	return start, end, true
}

// home returns the first of the shown lines to have in view, so that the excerpt is in the middle.
func (e *excerpt) home(shown []int, height int) int {
	start, _ := slices.BinarySearch(shown, e.start)
	end, _ := slices.BinarySearch(shown, e.end)
	return max(0, min(start-max(0, height-(end-start))/2, len(shown)-height))
}

// highlight dims line i if it is outside the excerpt, and marks it if it holds one of the words.
func (e *excerpt) highlight(i int, code, drawn text.Line) text.Line {
	switch {
	case e == nil:
	case i < e.start || i >= e.end:
		return text.Styled(theme.Quiet, drawn.String())
	case slices.ContainsFunc(e.words, func(word string) bool { return strings.Contains(code.String(), word) }):
		indent := code.Width() - code.TrimLeft().Width()
		at := text.Plain(drawn.String()[:max(0, strings.Index(drawn.String(), code.String()))]).Width() + indent
		return drawn.Overlay(at, text.Styled(theme.Good|theme.Bold|theme.Reverse, code.TrimLeft().String()))
	}
	return drawn
}
