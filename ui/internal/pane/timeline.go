package pane

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A window maps time to cells. Cells start at multiples of their length, so
// lanes scroll without flickering.
type window struct {
	start, cell time.Duration
	tick        time.Duration // cells between two labels, which fall on round times
	now         int           // the cell that the present is in
}

// maxWindow is about how far back the lanes of a running tree reach.
const maxWindow = 7 * time.Second

func windowOf(s *engine.Snapshot, cells int) window {
	cells = max(cells, 2)
	known := s.Now - s.ChangesFrom
	length := known // a stopped run is shown whole
	if s.Outcome == engine.OutcomeRunning && (s.ChangesFrom == 0 || known > maxWindow) {
		length = maxWindow
	}
	w := window{cell: time.Microsecond, tick: 10}
	for i := 0; w.cell < length/time.Duration(cells-1); i++ {
		if i%4 == 1 { // 1, 2, 2.5, 5, 10…
			w.cell, w.tick = w.cell+w.cell/4, 8
		} else {
			w.cell, w.tick = w.cell*2, 10
		}
	}
	w.start = max(s.Now/w.cell-time.Duration(cells-1), s.ChangesFrom/w.cell) * w.cell
	w.now = w.cellOf(s.Now)
	return w
}

func (w window) cellOf(at time.Duration) int { return int((at - w.start) / w.cell) }

// timelineView draws a lane for each of the tree's rows. Unless it stands level
// with them, it names them too.
type timelineView struct{ *Tree }

func (timelineView) fit(room) {}

// window returns what the lanes show, and the cells for names before them.
func (t timelineView) window(r room) (w window, nameWidth int) {
	if !r.level {
		nameWidth = 13
	}
	return windowOf(t.state.Snapshot, r.width-nameWidth-3), nameWidth
}

func (t timelineView) draw(r room) (box text.Box, lanes []text.Line) {
	s, top := t.state.Snapshot, t.top
	if !r.level {
		top = t.topFor(r.height)
	}
	rows := t.rows[top:min(len(t.rows), top+r.height)]
	w, nameWidth := t.window(r)

	first := sort.Search(len(s.Changes), func(i int) bool { return s.Changes[i].At >= w.start })
	changes := changesOf(rows, s.Changes[first:])
	lane := make([]theme.Look, w.now+1)
	for i, row := range rows {
		clear(lane)
		if i == 0 && top > 0 && t.cursor != top { // the root's lane is the axis, and has scrolled away
			w.axis(lane)
			lanes = append(lanes, paintLane(text.Line(nil).Space(1+nameWidth), lane))
			continue
		}
		n := row.Node
		switch {
		case row.More:
		case n.Channel != nil:
			w.fill(lane, n, changes[n.Traced()], s.Changes[:first])
		case n.Kind == engine.KindCoroutine:
			w.states(lane, n, changes[n.Traced()])
		case row.Depth == 0:
			w.axis(lane)
		}
		if !row.More {
			w.marks(lane, n, s.Events)
		}
		line := text.Plain(" ")
		if nameWidth > 0 {
			line = line.Join(t.label(top + i).Fit(nameWidth - 1)).Space(1)
		}
		lanes = append(lanes, paintLane(line, lane).For(ownerOf(row)))
	}
	box.Title, box.Corner = text.Styled(theme.Bold, messages.Say("Timeline")), text.Styled(theme.Quiet, messages.Say("1 cell = %v", w.cell))
	box.Foot = laneLegend(r.width - 5)
	return box, lanes
}

// changesOf sorts changes by node, for the nodes of some rows and a few others.
func changesOf(rows []observe.Row, all []engine.Change) map[uint64][]engine.Change {
	var shown [4096]bool // a large tree has many changes, and this is faster than a map
	for _, row := range rows {
		shown[row.Node.Traced()%uint64(len(shown))] = true
	}
	changes := make(map[uint64][]engine.Change, len(rows))
	for _, c := range all {
		if shown[c.Node%uint64(len(shown))] {
			changes[c.Node] = append(changes[c.Node], c)
		}
	}
	return changes
}

// states gives each cell the state that took most of it.
func (w window) states(lane []theme.Look, n *engine.Node, changes []engine.Change) {
	longest := make([]time.Duration, len(lane))
	paint := func(state engine.State, from, to time.Duration) {
		look := theme.States[state]
		for i := max(0, w.cellOf(from)); i < len(lane) && i <= w.cellOf(to); i++ {
			left := w.start + time.Duration(i)*w.cell
			if share := min(to, left+w.cell) - max(from, left); share >= longest[i] && !state.Ended() {
				lane[i], longest[i] = theme.Look{Glyph: look.Lane, Style: look.Style}, share
			}
		}
	}
	from := w.start
	for _, c := range changes {
		if !c.Born {
			paint(c.From, from, c.At)
		}
		from = c.At
	}
	paint(n.State, from, w.start+time.Duration(len(lane))*w.cell-1)

	lastStart := -2
	for _, c := range changes {
		i := min(w.cellOf(c.At), len(lane)-1)
		switch look := theme.States[c.To]; {
		case c.To == engine.Restarting && c.From != c.To:
			lane[i] = theme.States[engine.Failed]
		case c.To.Ended():
			lane[i] = look
		case c.To == engine.Working && lane[i].Glyph == look.Lane && i > lastStart+1:
			lane[i].Glyph, lastStart = theme.NewWork, i
		}
	}
}

// fill gives each cell the most that the channel held in it.
func (w window) fill(lane []theme.Look, n *engine.Node, changes, earlier []engine.Change) {
	length := n.Channel.Length
	if len(changes) > 0 {
		length = max(0, int(changes[0].Length)-1)
		for _, c := range slices.Backward(earlier) {
			if c.Node == n.Traced() {
				length = int(c.Length)
				break
			}
		}
	}
	for i := range lane {
		peak := length
		for ; len(changes) > 0 && w.cellOf(changes[0].At) <= i; changes = changes[1:] {
			length = int(changes[0].Length)
			peak = max(peak, length)
		}
		lane[i] = theme.Look{Glyph: theme.Spark[0], Style: theme.Border}
		if capacity := n.Channel.Capacity; peak > 0 && capacity > 0 {
			lane[i] = theme.Look{Glyph: theme.Spark[1+min(peak, capacity)*7/capacity], Style: theme.Accent}
		}
	}
}

func (w window) axis(lane []theme.Look) {
	for i := range lane {
		at := w.start + time.Duration(i)*w.cell
		if at/w.cell%w.tick != 0 {
			continue
		}
		label := theme.Light.Left + messages.ShortClock(at)
		if w.cell < 10*time.Millisecond {
			label = theme.Light.Left
		}
		if glyphs := strings.Split(label, ""); i+len(glyphs) <= len(lane) {
			for j, glyph := range glyphs {
				lane[i+j] = theme.Look{Glyph: glyph, Style: theme.Quiet}
			}
		}
	}
}

func (w window) marks(lane []theme.Look, n *engine.Node, events []engine.Event) {
	for i := range events {
		e := &events[i]
		if e.At < w.start {
			continue
		}
		at := min(w.cellOf(e.At), len(lane)-1)
		was := lane[at]
		switch {
		case e.Kind == engine.EventCommand && (e.Path == n.Path || n.Depth == 0 && e.Command.Verb == engine.VerbAction):
			lane[at] = theme.Tones[observe.Command]
		case e.Kind == engine.EventCancel && e.Path == n.Path && n.Scope != nil && e.Cause != nil && e.Cause.Reason != engine.ByUser:
			lane[at] = theme.Tones[observe.Cancel]
			if e.Cause.Reason == engine.ByFailure {
				lane[at] = theme.Tones[observe.Failure]
			}
		}
		if lane[at] != was && was.Style == theme.Quiet {
			eraseLabel(lane, at)
		}
	}
}

// eraseLabel removes the rest of an axis label that a mark has hit.
func eraseLabel(lane []theme.Look, at int) {
	for _, way := range []int{-1, 1} {
		for i := at + way; i >= 0 && i < len(lane) && lane[i].Style == theme.Quiet; i += way {
			lane[i] = theme.Look{}
		}
	}
}

// paintLane returns line, the lane, and the mark of the present.
func paintLane(line text.Line, lane []theme.Look) text.Line {
	var run strings.Builder
	var pieces []text.Line
	style := theme.Plain
	for _, cell := range lane {
		if cell.Style != style {
			pieces, style = append(pieces, text.Styled(style, run.String())), cell.Style
			run.Reset()
		}
		run.WriteString(cmp.Or(cell.Glyph, " "))
	}
	return line.Join(append(pieces, text.Styled(style, run.String()).Add(theme.Accent, theme.Now))...)
}

// laneLegend explains as many of the lanes' shapes as fit in width.
func laneLegend(width int) text.Line {
	var line text.Line
	for _, state := range []engine.State{engine.Working, engine.Blocked, engine.Cancelling, engine.Sleeping, engine.Running, engine.Restarting} {
		look := theme.States[state]
		entry := text.Styled(look.Style, look.Lane).Add(theme.Plain, " "+messages.State(state))
		if len(line) > 0 {
			entry = text.Plain("  ").Join(entry)
		}
		if line.Width()+entry.Width() > width {
			break
		}
		line = line.Join(entry)
	}
	return line
}
