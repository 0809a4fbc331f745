package stage

import (
	"cmp"
	"image"
	"slices"
	"strconv"
	"strings"

	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/theme"
)

const placeStyle = theme.Bold | theme.Reverse

// frame paints a rectangle blank, with a border.
func (c *canvas) frame(r image.Rectangle, i ink, pen *theme.Pen) {
	left, top, right, bottom := r.Min.X, r.Min.Y, r.Max.X-1, r.Max.Y-1
	c.fill(r, i, pen.Across)
	c.fill(image.Rect(left, top+1, right+1, bottom), i, pen.Upright)
	c.fill(r.Inset(1), i, " ")
	c.put(left, top, i, pen.TopLeft)
	c.put(right, top, i, pen.TopRight)
	c.put(left, bottom, i, pen.BottomLeft)
	c.put(right, bottom, i, pen.BottomRight)
}

// selected gives a look the selection's colour, unless it is filled.
func (p *painting) selected(l look, row int) (look, *theme.Pen) {
	pen := theme.LightPen
	if row == p.Cursor && !p.Lost {
		pen = theme.HeavyPen
		if l.border&theme.Reverse == 0 {
			l.border, l.name = theme.Accent|theme.Bold, theme.Accent|theme.Bold|theme.Reverse
		}
	}
	if l.cause {
		pen = theme.DoublePen
	}
	return l, pen
}

func (p *painting) drawBox(it *item) {
	row := it.rows[0]
	l, pen := p.selected(lookOf(p.rows[row]), row)
	i, inner := inkOf(l.border, row), it.rect.Inset(1)
	p.frame(it.rect, i, pen)

	y := inner.Min.Y
	if it.form.hasTitle() {
		y--
	}
	mark, name := p.mark(row), p.label(it, row)
	p.centre(inner, y, i.in(l.name), fitting(inner.Dx(), " "+strings.TrimLeft(mark+" ", " ")+name+" ", mark+name))
	p.centre(inner, y+1, i.in(l.state), fitting(inner.Dx(), wordsOf(p.rows[row], l.glyph)...))
	if it.form >= told {
		lines, style, _ := p.reasonInside(it)
		if l.state&theme.Reverse != 0 {
			style = l.state &^ theme.Bold
		}
		for n, line := range lines {
			p.centre(inner, y+2+n, i.in(style), line)
		}
	}
	if len(it.children) > 0 {
		inner.Max.X = it.stem()
	}
	p.centre(inner, inner.Max.Y, i.in(placeStyle), placeIn(inner.Dx(), p.places[row]))
}

// placeIn writes a place in the order of ending, or nothing if there is none or it does not fit.
func placeIn(width, place int) string {
	if place == 0 {
		return ""
	}
	return fitting(width, messages.Ordinal(place), strconv.Itoa(place), "")
}

// drawChip paints a box of one line: the cursor, the state's glyph, then what there is room for.
func (p *painting) drawChip(it *item) {
	row, r := it.rows[0], it.rect
	l, _ := p.selected(lookOf(p.rows[row]), row)
	i, y := inkOf(l.state, row), r.Min.Y
	if l.state&theme.Reverse != 0 {
		p.fill(r, i, " ")
	}
	x := p.drawGlyph(r, row, l, p.places[row])
	if it.form == chip {
		x = p.write(p.write(x, y, max(0, r.Min.X+3-x), i, " "), y, it.name, i.in(l.name), p.label(it, row))
		if p.wordsFor(it, p.rows[row]) > 0 {
			words := wordsOf(p.rows[row], "") // the glyph stands before the name
			for n := range words {
				words[n] = strings.TrimSpace(words[n])
			}
			p.write(x, y, r.Max.X-x-1, i, " "+fitting(r.Max.X-x-2, words...))
		}
	}
}

// drawGlyph paints a row's mark, its place in the order of ending and its state's glyph, and
// returns the column after them. The place comes first, or it would read as part of the name.
func (p *painting) drawGlyph(r image.Rectangle, row int, l look, place int) (x int) {
	i, mark, number := inkOf(l.state, row), p.mark(row), ""
	if place > 0 {
		number = fitting(min(r.Dx(), 4)-1-cells(mark), strconv.Itoa(place), "")
	}
	style := l.state
	if mark != "" && l.state&theme.Reverse == 0 {
		style = theme.Accent | theme.Bold
	}
	if number == "" {
		mark = cmp.Or(mark, " ")
	}
	x = p.write(r.Min.X, r.Min.Y, 1, i.in(style), mark)
	x = p.write(x, r.Min.Y, len(number), i.in(placeStyle), number)
	return p.write(x, r.Min.Y, 1, i, l.glyph)
}

func (p *painting) drawGrid(it *item) {
	p.frame(it.rect, ink{style: theme.Border}, theme.LightPen)
	inner := it.rect.Inset(1)
	title := p.teamTitle(it, len(it.rows))
	p.centre(inner, it.rect.Min.Y, ink{style: theme.Bold}, fitting(inner.Dx(), " "+title+" ", title, messages.Say("×%d", len(it.rows))))
	for at, row := range it.rows {
		l, _ := p.selected(lookOf(p.rows[row]), row)
		r := it.part(at)
		p.fill(r, inkOf(l.state, row), " ")
		x := p.drawGlyph(r, row, l, 0)
		if row != p.Cursor {
			l.name = l.state
		}
		if it.form > glyph {
			x = p.write(x, r.Min.Y, it.cell-2, inkOf(l.name, row), p.label(it, row)) + 1
			p.write(x, r.Min.Y, r.Max.X-x, inkOf(placeStyle, row), placeIn(r.Max.X-x, p.places[row]))
		}
	}
}

// teamTitle names an item of many rows by their stem, if they share one.
func (p *painting) teamTitle(it *item, count int) string {
	stem := p.names[it.rows[0]].stem
	for _, row := range it.rows {
		if p.rows[it.rows[0]].More || p.names[row].stem != stem && !p.rows[row].More {
			return messages.Say("%d more", count)
		}
	}
	return messages.Say("%s ×%d", stem, count)
}

// tally counts what a counted box stands for, in all and by state.
func (p *painting) tally(it *item) (count int, states engine.Tally) {
	for _, i := range it.rows {
		row := p.rows[i]
		if !row.More {
			count++
			states[row.Shown().State]++
			continue
		}
		count += row.Node.Unlisted + row.Node.Dropped
		for state, hidden := range row.Hidden {
			states[state] += hidden
		}
	}
	return count, states
}

// drawCounted paints a box of counts. It stands for the selected row if it holds
// that, and otherwise for its last.
func (p *painting) drawCounted(it *item) {
	row := it.rows[len(it.rows)-1]
	if p.Cursor >= 0 && p.itemOf[p.Cursor] == it {
		row = p.Cursor
	}
	count, states := p.tally(it)
	l, pen := p.selected(look{border: theme.Border, name: theme.Bold}, row)
	i, inner, title := inkOf(l.border, row), it.rect.Inset(1), p.teamTitle(it, count)
	member := row == p.Cursor && !p.rows[row].More
	if member {
		title = p.rows[row].Node.Name + " " + lookOf(p.rows[row]).glyph
	}
	first, last := p.placesOf(it)
	if it.form <= chip {
		p.fill(it.rect, i, " ")
		const glyphAndSpaces = 3
		if !member && (first > 0 || cells(title+messages.Number(count))+glyphAndSpaces > it.rect.Dx()) {
			title = messages.Say("×%d", count)
		}
		x := it.rect.Min.X
		if first > 0 && !member {
			x = p.write(x, it.rect.Min.Y, it.rect.Dx(), i.in(placeStyle), messages.Say("%d-%d", first, last)) + 1
		}
		x = p.write(x, it.rect.Min.Y, it.rect.Max.X-x, i.in(l.name), p.mark(row)+title)
		p.drawTally(image.Rect(x+1, it.rect.Min.Y, max(x+1, it.rect.Max.X), it.rect.Max.Y), i, states)
		return
	}
	p.frame(it.rect, i, pen)
	p.centre(inner, it.rect.Min.Y, i.in(l.name), " "+p.mark(row)+title+" ")
	if first > 0 {
		p.centre(inner, inner.Max.Y, i.in(placeStyle), fitting(inner.Dx(), messages.Say("%s to %s", messages.Ordinal(first), messages.Ordinal(last)), ""))
	}
	if slices.Max(states[:]) <= 0 { // none of them is a coroutine that the source has counted
		p.centre(inner, inner.Min.Y, i.in(theme.Quiet), messages.Say("not drawn"))
	}
	inner.Min.X++
	p.drawTally(inner, i, states)
}

// drawTally gives each state a line if there is room, and otherwise only its glyph.
// Failures come first, so they are never the ones left out.
func (p *painting) drawTally(r image.Rectangle, i ink, states engine.Tally) {
	var present []engine.State
	for _, state := range [...]engine.State{
		engine.Failed, engine.Restarting, engine.Cancelling, engine.Cancelled, engine.Running, engine.Working, engine.Blocked, engine.Sleeping, engine.Done,
	} {
		if states[state] > 0 {
			present = append(present, state)
		}
	}
	at := r.Min
	for _, state := range present {
		shown, count := theme.States[state], messages.Number(states[state])
		entry := shown.Glyph + count
		if len(present) <= r.Dy() {
			entry = fitting(r.Dx(), shown.Glyph+" "+messages.InState(states[state], state), entry)
		}
		if at.X > r.Min.X && (len(present) <= r.Dy() || at.X+cells(entry) > r.Max.X) {
			at = image.Pt(r.Min.X, at.Y+1)
		}
		if at.Y < r.Max.Y && at.X+cells(entry) <= r.Max.X {
			at.X = p.write(at.X, at.Y, r.Max.X-at.X, i.in(shown.Style), entry) + 1
		}
	}
}
