package pane

import (
	"slices"
	"strconv"

	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// A Figure is one snapshot as a tree above its code, for a screen that is not the dashboard.
type Figure struct{ board *Board }

// NewFigure selects the node at a path, so the code opens where that one waits.
func NewFigure(s source.State, selected string) *Figure {
	b := NewBoard(stillHost{}, false)
	b.SetView(ListView)
	b.Take(s)
	b.Tree.Select(selected)
	b.focus = paneCount // no pane has it
	return &Figure{b}
}

// Code returns the scroller of the code.
func (f *Figure) Code() *widget.Scroller { return f.board.Code() }

// Fit gives the tree the rows that it needs, as long as the code keeps enough. The height is at least 6.
func (f *Figure) Fit(width, height int) {
	b := f.board
	tree := max(3, min(len(b.Tree.rows)+2, height-leastCode))
	b.needs.width, b.needs.height = width, height
	b.layout = layout{bands: [][]column{{{width, []slot{{pane: treePane, height: tree}, {pane: codePane, height: height - tree}}}}}}
	b.Tree.fit(room{width: width - 2, height: tree - 2})
	b.code.fit(room{width: width - 2, height: height - tree - 2})
}

// Draw returns the figure at the size of the last Fit.
func (f *Figure) Draw() []text.Line { return f.board.Draw(nil) }

// A stillHost has nothing to do, as a figure takes no keys.
type stillHost struct{}

func (stillHost) Refuse(string)   {}
func (stillHost) Reload()         {}
func (stillHost) Reloading() bool { return false }

// Listing returns a Go file as the code pane shows it, with the lines of some numbers marked.
func Listing(source []byte, marked []int, look theme.Look, width int) (lines []text.Line) {
	file := colour(source)
	digits := len(strconv.Itoa(len(file)))
	for i, code := range file {
		number := text.PadLeft(strconv.Itoa(i+1), digits)
		gutter := text.Styled(theme.Quiet, " "+number)
		if slices.Contains(marked, i+1) {
			gutter, code = text.Styled(look.Style|theme.Bold|theme.Reverse, look.Glyph+number), code.With(theme.Bold)
		}
		lines = append(lines, gutter.Space(1).Join(code).Cut(width))
	}
	return lines
}
