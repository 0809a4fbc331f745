package stage

import (
	"image"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/theme"
)

// A wave is what runs along an edge. Where edges share cells, the greater wins.
type wave uint8

const (
	calm    wave = iota
	reached      // a cancel of the selected node would take this edge
	falling
	rising
)

func (w wave) pen() (*theme.Pen, ink) {
	switch w {
	case falling:
		return theme.HeavyPen, ink{style: theme.Stop | theme.Bold}
	case rising:
		return theme.HeavyPen, ink{style: theme.Bad | theme.Bold}
	case reached:
		return theme.LightPen, ink{style: theme.Accent | theme.Bold}
	}
	return theme.LightPen, ink{style: theme.Border}
}

// waveTo returns what runs between an item and its parent.
func (p *painting) waveTo(it *item) (w wave) {
	for _, row := range it.rows {
		switch n := p.rows[row].Node; {
		case p.rows[row].More:
		case p.waves.Rises(n) && n.State != engine.Cancelling: // a scope hands its failure up once it has unwound
			return rising
		case p.waves.Falls(n) && n.Cause.Origin != n.Path:
			w = falling
		}
	}
	for up := it.parent; up != nil && w == calm && !p.Lost; up = up.parent {
		if up.rows[0] == p.Cursor {
			return reached
		}
	}
	return w
}

// passesOn reports whether a failure that reaches a row goes on up.
func passesOn(row observe.Row) bool {
	return observe.Failing(row.Node) || observe.Failing(row.Holder())
}

// drawEdges joins a parent to its children: a stem down to the bus, and the bus along to each.
func (p *painting) drawEdges(it *item) {
	if len(it.children) == 0 {
		return
	}
	y, stem, bus := it.children[0].rect.Min.Y-1, it.stem(), it.bus()
	if !image.Rect(bus.left, it.rect.Max.Y-1, bus.right, y+2).Overlaps(p.view) {
		return
	}
	hanging := it.hanging()
	ends := make(map[int]wave, len(hanging)) // by column
	strongest := calm
	for _, child := range hanging {
		w := p.waveTo(child)
		ends[child.port()], strongest = w, max(strongest, w)
		if child.form >= full && !child.form.hasTitle() && child.kind == box {
			p.joinBorder(child.port(), y+1, false)
		}
	}
	// From each end towards the stem, a cell carries the waves of all ports that it has passed.
	for _, side := range [...]struct{ from, step int }{{bus.left, 1}, {bus.right - 1, -1}} {
		carried := calm
		for x := side.from; x != stem; x += side.step {
			carried = max(carried, ends[x])
			p.drawBusCell(image.Pt(x, y), bus, ends, carried, false)
		}
	}
	p.drawBusCell(image.Pt(stem, y), bus, ends, strongest, true)
	p.drawStem(it, stem, y, strongest)
}

func (p *painting) drawBusCell(at image.Point, bus span, ends map[int]wave, carried wave, up bool) {
	pen, i := carried.pen()
	own, down := ends[at.X]
	glyph := pen.Join(at.X > bus.left, at.X < bus.right-1, up, down)
	switch own {
	case falling:
		glyph = theme.Down
		_, i = own.pen()
	case rising:
		glyph = theme.Up
	}
	p.put(at.X, at.Y, i, glyph)
}

// drawStem marks in a parent's border whether a failure goes through it or stops there.
func (p *painting) drawStem(it *item, x, busY int, w wave) {
	pen, i := w.pen()
	p.fill(image.Rect(x, it.rect.Max.Y, x+1, busY), i, pen.Upright)
	switch y := it.rect.Max.Y - 1; {
	case it.form < titled:
	case w != rising:
		p.joinBorder(x, y, true)
	case p.at(image.Pt(x, y)) == nil:
	case passesOn(p.rows[it.rows[0]]):
		p.put(x, y, p.borderInk(x, y, i), theme.Up)
	default:
		p.put(x, y, p.borderInk(x, y, i), theme.Barrier)
	}
}

// borderInk is the ink for a wave's mark in a border, which stays the box's own if that is filled.
func (p *painting) borderInk(x, y int, i ink) ink {
	border := p.at(image.Pt(x, y)).ink
	if border.style&theme.Reverse != 0 {
		return border
	}
	return border.in(i.style)
}

// joinBorder lets an edge leave a border that is already painted, downwards or upwards.
func (p *painting) joinBorder(x, y int, down bool) {
	border := p.at(image.Pt(x, y))
	for _, pen := range [...]*theme.Pen{theme.LightPen, theme.HeavyPen, theme.DoublePen} {
		if border != nil && string(border.r) == pen.Across {
			p.put(x, y, border.ink, pen.Join(true, true, !down, down))
		}
	}
}
