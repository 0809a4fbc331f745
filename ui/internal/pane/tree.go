package pane

import (
	"slices"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A Tree is the rows of a snapshot, and the viewer's place among them.
type Tree struct {
	Snapshot *engine.Snapshot
	Rows     []Row
	Cursor   int
	Lost     bool     // the selected node is gone, and Cursor is its nearest ancestor
	Top      int      // the first row on screen
	Changed  []uint64 // nodes that the last step changed
}

const (
	statusWidth = 15
	ageWidth    = 6
	maxIndent   = 10 // levels; deeper rows move no further right
)

// NameWidth returns the cells that branches and names need.
func (t Tree) NameWidth() int {
	width := 0
	for _, row := range t.Rows {
		width = max(width, 3*min(row.Depth, maxIndent)+name(row).Width())
	}
	return width + 3
}

func name(row Row) text.Line {
	if row.More {
		return text.Plain(messages.Number(row.Node.Unlisted+row.Node.Dropped) + " more")
	}
	return text.Plain(row.Node.Name)
}

// Lines draws the rows from Top on.
func (t Tree) Lines(nameWidth, width, height int) []text.Line {
	nameWidth = max(8, min(nameWidth, width*2/5))
	ways := waysOf(t.Snapshot)
	end := t.Cursor
	if !t.Lost {
		end = subtreeEnd(t.Rows, t.Cursor)
	}
	lines := make([]text.Line, 0, height)
	for i := t.Top; i < min(len(t.Rows), t.Top+height); i++ {
		row := t.Rows[i]
		line := make(text.Line, 0, 16).Join(t.gutter(i, ways), t.branches(i, end).Join(t.label(i)).Fit(nameWidth)).Space(1)
		lines = append(lines, line.Join(t.facts(row, width-line.Width()-1)))
	}
	return lines
}

func (t Tree) gutter(i int, ways ways) text.Line {
	var line text.Line
	row := t.Rows[i]
	switch {
	case i == t.Cursor && t.Lost:
		line = line.Add(theme.Quiet, theme.LostCursor)
	case i == t.Cursor:
		line = line.Add(theme.Accent|theme.Bold, theme.Cursor)
	default:
		line = line.Space(1)
	}
	switch n := row.Node; {
	case row.More:
	case slices.Contains(t.Changed, n.ID):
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
func (t Tree) branches(i, end int) text.Line {
	var line text.Line
	pen := func(row int) (theme.Lines, theme.Style) {
		if t.Cursor < row && row < end {
			return theme.Heavy, theme.Accent
		}
		return theme.Light, theme.Frame
	}
	for up := t.Rows[i].Parent; up > 0; up = t.Rows[up].Parent {
		switch lines, style := pen(up); {
		case t.Rows[up].Depth >= maxIndent:
		case t.Rows[up].Last:
			line = line.Space(3)
		default:
			line = line.Add(style, lines.Down+"  ")
		}
	}
	slices.Reverse(line)

	row := t.Rows[i]
	lines, style := pen(i)
	fold := lines.Across
	switch {
	case row.Open:
		fold = theme.Open
	case row.More && row.Node.Unlisted > 0, !row.More && row.Node.Children > 0:
		fold = theme.Folded
	}
	switch {
	case i == 0:
		return line.Add(style, fold+" ")
	case row.Last:
		return text.Line(nil).Space(1).Join(line).Add(style, lines.Last+fold+" ")
	}
	return text.Line(nil).Space(1).Join(line).Add(style, lines.Fork+fold+" ")
}

func (t Tree) label(i int) text.Line {
	row, style := t.Rows[i], theme.Plain
	if !row.More && stopping(row.Node.State) {
		style = theme.States[row.Node.State].Style
	}
	if row.Node.Scope != nil && !row.More {
		style |= theme.Bold
	}
	if i == t.Cursor && !t.Lost {
		style |= theme.Reverse | theme.Bold
	}
	return name(row).With(style)
}

func (t Tree) facts(row Row, width int) text.Line {
	n := row.Node
	switch {
	case row.More:
		return text.Plain(crowd(row)).Cut(width)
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
	line := state.Fit(statusWidth).Add(style, reason(t.Snapshot, row))
	var age string
	switch {
	case n.Kind != engine.KindCoroutine || n.State == engine.Restarting:
	case n.State == engine.Cancelling:
		age = messages.Span(t.Snapshot.Now - n.Since)
	case n.Wait != nil:
		age = messages.Span(t.Snapshot.Now - n.Wait.Since)
	}
	if age == "" || width < statusWidth+ageWidth+10 {
		return line.Cut(width)
	}
	return text.Spread(line, text.Styled(theme.Quiet, age), width)
}

// ways holds the failures and cancellations since the last command.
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
