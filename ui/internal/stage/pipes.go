package stage

import (
	"image"
	"slices"

	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

const longestGauge = 24

// drawPipe paints a channel between its neighbours, which are itself where it has none.
func (p *painting) drawPipe(it, left, right *item) {
	row, r := it.rows[0], it.rect
	n := p.rows[row].Node
	c := n.Channel
	l, _ := p.selected(look{name: theme.Plain}, row)
	i := inkOf(theme.Accent, row)
	if c.Senders.Waiting > 0 {
		i.style = theme.Wait
	}
	r.Max.Y = min(r.Max.Y, r.Min.Y+4)
	p.fill(r, i.in(theme.Plain), " ")
	name, y := p.mark(row)+messages.Label(n), r.Min.Y
	switch it.form {
	case glyph:
		p.drawGauge(r, y, i, c)
		p.write(r.Min.X, y, 1, i, p.mark(row))
		return
	case chip:
		r.Min.X = p.write(r.Min.X+1, y, r.Dx()-8, i.in(l.name), name)
	default:
		p.centre(r, y, i.in(l.name), name)
		y++
		p.drawFill(r, y+1, i, c)
	}
	p.drawGauge(image.Rect(r.Min.X+1, y, r.Max.X-1, y+1), y, i, c)
	if arrow := p.flow(left, n, theme.FlowRight, theme.FlowLeft); arrow != "" {
		p.put(it.rect.Min.X, y, i, arrow)
	}
	if arrow := p.flow(right, n, theme.FlowLeft, theme.FlowRight); arrow != "" {
		p.put(r.Max.X-1, y, i, arrow)
	}
}

// flow returns the arrow for a neighbour that sends or receives, or "" if it does neither.
func (p *painting) flow(neighbour *item, channel *engine.Node, sends, receives string) string {
	at := func(end engine.Use) bool {
		return slices.ContainsFunc(neighbour.rows, func(row int) bool { return uses(p.rows, row, end) })
	}
	switch {
	case at(engine.Use{Channel: channel.ID, Sends: true}):
		return sends
	case at(engine.Use{Channel: channel.ID}):
		return receives
	}
	return ""
}

func (p *painting) drawGauge(r image.Rectangle, y int, i ink, c *engine.ChannelInfo) {
	p.fill(image.Rect(r.Min.X, y, r.Max.X, y+1), i, theme.DoublePen.Across)
	if c.Capacity == 0 { // it holds nothing
		return
	}
	width := min(r.Dx(), longestGauge)
	filled := text.Filled(c.Length, c.Capacity, width)
	x := r.Min.X + (r.Dx()-width)/2
	p.fill(image.Rect(x, y, x+width, y+1), i.in(theme.Border), theme.GaugeEmpty)
	p.write(x, y, width, i, filled)
}

// drawFill says how full a channel is, and whom it holds back.
func (p *painting) drawFill(r image.Rectangle, y int, i ink, c *engine.ChannelInfo) {
	fill := messages.Say("%d/%d", c.Length, c.Capacity)
	words := []string{fill, messages.Number(c.Length)}
	switch {
	case c.Closed:
		words = []string{messages.Say("%s closed", fill), messages.Say("closed")}
	case c.Length == c.Capacity && c.Capacity > 0:
		words = []string{messages.Say("%s full", fill), fill, messages.Say("full")}
	}
	if c.Senders.Waiting == 0 {
		p.centre(r, y, i.in(theme.Plain), fitting(r.Dx(), words...))
		return
	}
	held := messages.Count(c.Senders.Waiting, "%d sender waits", "%d senders wait")
	if len(c.Senders.First) == 1 {
		held = messages.Say("%s waits", c.Senders.First[0])
	}
	if y+1 < r.Max.Y {
		p.centre(r, y+1, i, fitting(r.Dx(), held, messages.Count(c.Senders.Waiting, "%d waits", "%d wait")))
	} else {
		words = slices.Insert(words, 0, words[0]+theme.Dot+held)
	}
	p.centre(r, y, i, fitting(r.Dx(), words...))
}
