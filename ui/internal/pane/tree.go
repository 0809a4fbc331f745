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

func name(row treeRow) text.Line {
	if row.more {
		return text.Plain(messages.Say("%d more", row.node.Unlisted+row.node.Dropped))
	}
	return text.Plain(row.node.Name)
}

func (t *Tree) draw(r room) (text.Box, []text.Line) {
	nameWidth := max(8, min(t.nameWidth, r.width*2/5))
	ways := waysOf(t.state.Snapshot)
	end := t.cursor
	if !t.lost {
		end = subtreeEnd(t.rows, t.cursor)
	}
	lines := make([]text.Line, 0, r.height)
	for i := t.top; i < min(len(t.rows), t.top+r.height); i++ {
		row := t.rows[i]
		line := t.gutter(i, ways).Join(t.branches(i, end).Join(t.label(i)).Fit(nameWidth), text.Plain(" "))
		lines = append(lines, line.Join(t.facts(row, r.width-line.Width()-1).Fit(r.width-line.Width())).For(row.owner()))
	}
	return text.Box{Title: text.Styled(theme.Bold, messages.Say("Scope tree")), Corner: t.notes(r.height)}, lines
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
	if t.lost {
		notes = append(notes, messages.Say("%s is not here now", engine.BaseName(t.selected.path)))
	}
	if len(t.rows) > height {
		notes = append(notes, messages.Say("rows %d-%d of %d", t.top+1, t.top+height, len(t.rows)))
	}
	return text.Plain(strings.Join(notes, theme.Dot))
}

func (t *Tree) gutter(i int, ways ways) text.Line {
	var line text.Line
	row := t.rows[i]
	switch {
	case i == t.cursor && t.lost:
		line = line.Add(theme.Quiet, theme.LostCursor)
	case i == t.cursor:
		line = line.Add(theme.Accent|theme.Bold, theme.Cursor)
	default:
		line = line.Space(1)
	}
	switch n := row.node; {
	case row.more:
	case slices.Contains(t.state.Change.Nodes, n.ID):
		return line.Add(theme.Accent|theme.Bold, theme.Changed)
	case n.Failure != nil && failing(n) && ways.failures[n.Failure.ID]:
		return line.Add(theme.Bad, theme.Up)
	case n.Cause != nil && ways.origins[n.Cause.Origin] && observe.Descended(n):
		return line.Add(theme.Stop, theme.Down)
	}
	return line.Space(1)
}

// branches draws the lines that lead to row i. Those within the selected
// subtree, which ends before row end, are heavy.
func (t *Tree) branches(i, end int) text.Line {
	var line text.Line
	pen := func(row int) (lipgloss.Border, theme.Style) {
		if t.cursor < row && row < end {
			return theme.Heavy, theme.Accent
		}
		return theme.Light, theme.Border
	}
	for up := t.rows[i].parent; up > 0; up = t.rows[up].parent {
		switch lines, style := pen(up); {
		case t.rows[up].depth >= maxIndent:
		case t.rows[up].last:
			line = line.Space(3)
		default:
			line = line.Add(style, lines.Left+"  ")
		}
	}
	slices.Reverse(line)

	row := t.rows[i]
	lines, style := pen(i)
	fold := lines.Top
	switch {
	case row.open:
		fold = theme.Open
	case row.more && row.node.Unlisted > 0, !row.more && row.node.Children > 0:
		fold = theme.Folded
	}
	switch {
	case i == 0:
		return line.Add(style, fold+" ")
	case row.last:
		return text.Line(nil).Space(1).Join(line).Add(style, lines.BottomLeft+fold+" ")
	}
	return text.Line(nil).Space(1).Join(line).Add(style, lines.MiddleLeft+fold+" ")
}

func (t *Tree) label(i int) text.Line {
	row, style := t.rows[i], theme.Plain
	if !row.more && stopping(row.node.State) {
		style = theme.States[row.node.State].Style
	}
	if row.node.Scope != nil && !row.more {
		style |= theme.Bold
	}
	if i == t.cursor && !t.lost {
		style |= theme.Reverse | theme.Bold
	}
	return name(row).With(style)
}

func (t *Tree) facts(row treeRow, width int) text.Line {
	n := row.node
	switch {
	case row.more:
		return text.Plain(hiddenChildren(row)).Cut(width)
	case n.Channel != nil:
		return channelLine(n.Channel, width).Cut(width)
	}
	style, state := theme.Plain, status(n)
	if stopping(n.State) {
		style = theme.States[n.State].Style
	}
	if n.Failure != nil && n.Failure.Path == n.Path && failing(n) { // the root cause stands apart
		style |= theme.Bold
		state = state.With(theme.Bold)
	}
	line := state.Fit(statusWidth).Add(style, reason(t.state.Snapshot, row))
	var age string
	switch {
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

// ways holds the failures and cancellations since the last command, whose paths
// through the tree the gutter marks.
type ways struct {
	failures map[int]bool
	origins  map[string]bool
}

func waysOf(s *engine.Snapshot) ways {
	w := ways{map[int]bool{}, map[string]bool{}}
	for i := len(s.Events) - 1; i >= 0; i-- {
		switch e := &s.Events[i]; e.Kind {
		case engine.EventFailure:
			w.failures[e.Failure] = true
		case engine.EventCancel:
			w.origins[e.Path] = true
		case engine.EventCommand:
			w.origins[e.Path] = w.origins[e.Path] || e.Command.Verb == engine.VerbFail
			return w
		}
	}
	return w
}
