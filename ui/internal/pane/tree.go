package pane

import (
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

const (
	statusWidth = 15
	ageWidth    = 6
	maxIndent   = 10 // levels; deeper rows move no further right
)

func name(row observe.Row) text.Line {
	if row.More {
		return text.Plain(messages.Say("%d more", row.Node.Unlisted+row.Node.Dropped))
	}
	return text.Plain(messages.Label(row.Node))
}

// fitName shortens a row's name before its count.
func fitName(line text.Line, row observe.Row, width int) text.Line {
	if times := text.Plain(messages.Times(row.Node)); !row.More && line.Width() > width {
		line = line.Cut(width - times.Width()).Join(times)
	}
	return line.Fit(width)
}

func (t *Tree) draw(r room) (text.Box, []text.Line) {
	nameWidth := max(8, min(t.nameWidth, r.width*2/5))
	factsWidth, space := r.width-nameWidth-4, text.Plain(" ") // the gutter takes two cells
	waves := observe.WavesOf(t.state.Snapshot)
	end := t.cursor
	if !t.lost && t.marked() >= 0 {
		end = subtreeEnd(t.rows, t.cursor)
	}
	lines := make([]text.Line, 0, r.height)
	for i := t.top; i < min(len(t.rows), t.top+r.height); i++ {
		row := t.rows[i]
		name, facts := fitName(t.branches(i, end).Join(t.label(i)), row, nameWidth), t.facts(row, factsWidth).Fit(factsWidth)
		lines = append(lines, t.gutter(i, waves).Join(name, space, facts, space).For(ownerOf(row)))
	}
	title := messages.Say("Scope tree")
	if t.state.Program != nil {
		title = messages.Say("Context tree")
	}
	return text.Box{Title: text.Styled(theme.Bold, title), Corner: t.notes(r.height)}, lines
}

// notes says which part of the tree is on screen.
func (t *Tree) notes(height int) text.Line {
	var notes []string
	if t.filtered() {
		notes = append(notes, "/"+t.filter.Value())
		if len(t.rows) > nodeBudget {
			notes = append(notes, messages.Say("the first matches"))
		} else if len(t.rows) == 1 {
			notes = append(notes, messages.Say("nothing below the root matches"))
		}
	}
	if recorded := t.state.Past != nil && t.state.Past.Recorded; t.lost && !recorded { // a page's reader has selected nothing
		notes = append(notes, messages.Say("%s is not here now", engine.BaseName(t.selected.path)))
	}
	if len(t.rows) > height {
		notes = append(notes, messages.Say("rows %d-%d of %d", t.top+1, t.top+height, len(t.rows)))
	}
	return text.Plain(strings.Join(notes, theme.Dot))
}

func (t *Tree) gutter(i int, waves observe.Waves) text.Line {
	var line text.Line
	row := t.rows[i]
	switch {
	case i == t.marked() && t.lost:
		line = line.Add(theme.Quiet, theme.LostCursor)
	case i == t.marked():
		line = line.Add(theme.Accent|theme.Bold, theme.Cursor)
	default:
		line = line.Space(1)
	}
	switch n := row.Shown(); {
	case row.More:
	case row.Among(t.state.Change.Nodes):
		return line.Add(theme.Accent|theme.Bold, theme.Changed)
	case waves.Rises(n):
		return line.Add(theme.Bad, theme.Up)
	case waves.Falls(n):
		return line.Add(theme.Stop, theme.Down)
	}
	return line.Space(1)
}

// branches draws the lines that lead to row i. Those within the selected
// subtree, which ends before row end, are heavy.
func (t *Tree) branches(i, end int) text.Line {
	parts := make([]text.Line, 0, maxIndent) // from the right
	pen := func(row int) (lipgloss.Border, theme.Style) {
		if t.cursor < row && row < end {
			return theme.Heavy, theme.Accent
		}
		return theme.Light, theme.Border
	}
	for up := t.rows[i].Parent; up > 0; up = t.rows[up].Parent {
		switch lines, style := pen(up); {
		case t.rows[up].Depth >= maxIndent:
		case t.rows[up].Last:
			parts = append(parts, text.Plain("   "))
		default:
			parts = append(parts, text.Styled(style, lines.Left+"  "))
		}
	}
	slices.Reverse(parts)

	row := t.rows[i]
	lines, style := pen(i)
	fold := lines.Top
	switch {
	case row.Open:
		fold = theme.Open
	case row.More && row.Node.Unlisted > 0, !row.More && row.Holder().Children > 0:
		fold = theme.Folded
	}
	if i == 0 {
		return text.Styled(style, fold+" ")
	}
	fork := lines.MiddleLeft
	if row.Last {
		fork = lines.BottomLeft
	}
	return text.Plain(" ").Join(append(parts, text.Styled(style, fork+fold+" "))...)
}

func (t *Tree) label(i int) text.Line {
	row, style := t.rows[i], theme.Plain
	if !row.More && stopping(row.Shown().State) {
		style = theme.States[row.Shown().State].Style
	}
	if row.Holder().Scope != nil && !row.More {
		style |= theme.Bold
	}
	if i == t.marked() && !t.lost {
		style |= theme.Reverse | theme.Bold
	}
	return name(row).With(style)
}

func (t *Tree) facts(row observe.Row, width int) text.Line {
	n := row.Shown()
	switch {
	case row.More && n.Go != nil && n.Unlisted <= n.Go.Folded:
		return text.Styled(theme.Quiet, messages.Say("library code or idle channels")).Cut(width)
	case row.More:
		return text.Plain(hiddenChildren(row)).Cut(width)
	case n.Channel != nil:
		return channelLine(n.Channel, width).Cut(width)
	case n.Go != nil:
		return goFacts(t.state.Snapshot, n, width)
	}
	style, state := theme.Plain, status(n)
	if stopping(n.State) {
		style = theme.States[n.State].Style
	}
	if observe.Failing(n) && n.Failure.Path == n.Path { // the root cause stands apart
		style |= theme.Bold
		state = state.With(theme.Bold)
	}
	line := state.Fit(max(statusWidth, state.Width()+2)).Add(style, reason(t.state.Snapshot, row))
	var age string
	switch {
	case n.Born > 0:
		age = messages.Span(t.state.Now - n.Born)
	case n.Kind != engine.KindCoroutine || n.State == engine.Restarting:
	case n.State == engine.Cancelling:
		age = messages.Span(t.state.Now - n.Since)
	case n.Wait != nil:
		age = messages.Span(t.state.Now - n.Wait.Since)
	}
	if age == "" || width < statusWidth+ageWidth+10 {
		return line.Cut(width)
	}
	return text.Spread(line, text.Styled(theme.Quiet, age), width)
}
