package stage

import (
	"image"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A View is what a viewer adds to a stage.
type View struct {
	Snapshot *engine.Snapshot // that the rows are of
	Cursor   int              // the selected row, or -1
	Lost     bool             // the selected node is gone, and Cursor is its nearest ancestor
	Corner   image.Point      // from Pan
	Changed  []uint64         // the nodes that the last step changed

	// Detail says what a row waits on, or why it ended.
	Detail func(observe.Row) string
}

// A painting is one drawing of a stage.
type painting struct {
	*Stage
	*canvas
	View
	now    time.Duration
	waves  observe.Waves
	places []int // by row: its place in the order of ending, or 0
}

// Draw returns height lines, of which those below the diagram may hold notes.
// Each cell of a node has that node as its owner.
func (s *Stage) Draw(v View, height int) []text.Line {
	p := painting{s, newCanvas(image.Rect(0, 0, s.room.X, height).Add(v.Corner)), v, v.Snapshot.Now, observe.WavesOf(v.Snapshot), s.endingPlaces()}
	var seen []*item
	for _, level := range s.levels {
		for i, it := range level {
			if it.rect.Overlaps(p.view) {
				seen = append(seen, it)
				p.drawItem(level, i)
			}
		}
	}
	for _, level := range s.levels {
		for _, it := range level {
			p.drawEdges(it)
		}
	}
	p.drawNotes(seen)
	p.markOverflow()
	return p.lines(func(row int) text.Owner { return text.Owner{Node: s.rows[row].Node.ID, More: s.rows[row].More} })
}

func (p *painting) drawItem(level []*item, i int) {
	switch it := level[i]; {
	case it.kind == pipe:
		p.drawPipe(it, level[max(0, i-1)], level[min(i+1, len(level)-1)])
	case it.kind == grid:
		p.drawGrid(it)
	case it.kind == counted:
		p.drawCounted(it)
	case it.form >= titled:
		p.drawBox(it)
	default:
		p.drawChip(it)
	}
}

// mark returns the glyph that stands before a row, or "".
func (p *painting) mark(row int) string {
	switch {
	case row == p.Cursor && p.Lost:
		return theme.LostCursor
	case row == p.Cursor:
		return theme.Cursor
	case p.rows[row].Among(p.Changed):
		return theme.Changed
	}
	return ""
}

// markOverflow points to each side on which the diagram goes on out of view.
func (p *painting) markOverflow() {
	v, i := p.view, ink{style: theme.Accent | theme.Bold}
	for _, side := range []struct {
		beyond bool
		x, y   int
		glyph  string
	}{
		{v.Min.X > 0, v.Min.X, v.Min.Y + 1, theme.ToLeft},
		{v.Max.X < p.size.X, v.Max.X - 1, v.Min.Y + 1, theme.ToRight},
		{v.Min.Y > 0, v.Max.X - 1, v.Min.Y, theme.ToTop},
		{v.Max.Y < p.size.Y, v.Max.X - 1, v.Max.Y - 1, theme.ToBottom},
	} {
		if to := p.at(image.Pt(side.x, side.y)); side.beyond && to != nil && to.wide == 0 {
			p.put(side.x, side.y, i, side.glyph)
		}
	}
}
