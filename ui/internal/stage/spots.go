package stage

import (
	"image"
	"strings"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

const (
	narrowestNote = 8
	widestNote    = 44
)

// wrap breaks words into at most count lines, and never within a word. If they do
// not all fit, the last line is cut.
func wrap(words string, width, count int) (lines []string, whole bool) {
	for rest := strings.Fields(words); len(rest) > 0; {
		taken := 1
		for taken < len(rest) && cells(strings.Join(rest[:taken+1], " ")) <= width {
			taken++
		}
		if cells(rest[0]) > width || len(lines) == count-1 && taken < len(rest) {
			return append(lines, text.Plain(strings.Join(rest, " ")).Cut(width).String()), false
		}
		lines, rest = append(lines, strings.Join(rest[:taken], " ")), rest[taken:]
	}
	return lines, true
}

// A spot is blank cells for a note: lines of one width, and the arrow that points to the box.
type spot struct {
	image.Rectangle
	arrow string
}

// mayBeCutTo reports whether the part of n that fits in s still says something. Only
// a cause is worth cutting, and a few letters on an edge are noise.
func (n note) mayBeCutTo(s spot) bool {
	return n.rank <= ofCancel && (s.arrow != theme.ToBottom || s.Dx() >= 2*narrowestNote)
}

// drawNote takes the first spot that holds the whole note. Failing that it takes a
// corner of the stage, or else the largest spot.
func (p *painting) drawNote(n note, end int) {
	spots := p.spots(n.it, end)
	var largest spot
	for _, words := range n.wordings {
		for _, s := range spots {
			if s.Dx() < narrowestNote {
				continue
			}
			if lines, whole := wrap(words, s.Dx()-2, s.Dy()); whole {
				p.writeNote(n, s, lines)
				return
			}
			if n.mayBeCutTo(s) && s.Dx()*s.Dy() > largest.Dx()*largest.Dy() {
				largest = s
			}
		}
	}
	if !p.drawInCorner(n, largest.Empty()) && !largest.Empty() {
		lines, _ := wrap(n.wordings[0], largest.Dx()-2, largest.Dy())
		p.writeNote(n, largest, lines)
	}
}

// drawInCorner puts a reason, after its node's name, on a free line beside the root.
// A failure's is cut if it has no other place.
func (p *painting) drawInCorner(n note, last bool) (drawn bool) {
	if n.rank > ofDeadline {
		return false
	}
	words := n.wordings[0]
	if n.it.kind == box {
		words = p.named(n.row, words)
	}
	need := cells(words)
	if last && n.rank == ofFailure {
		need = min(need, 2*narrowestNote)
	}
	root := p.levels[0][0].rect
	for y := root.Min.Y; y <= root.Max.Y; y++ {
		left, right := p.blank(image.Pt(p.view.Min.X, y), 1, p.room.X)-2, p.blank(image.Pt(p.view.Max.X-1, y), -1, p.room.X)-2
		x, width := p.view.Min.X+1, left
		if left < cells(words) && right > left {
			width = min(right, cells(words))
			x = p.view.Max.X - 1 - width
		}
		if width >= need {
			p.write(x, y, width, inkOf(noteStyles[n.rank], n.row), words)
			return true
		}
	}
	return false
}

// named puts a row's name before its note, and leaves the note most of the room.
func (p *painting) named(row int, words string) string {
	return messages.Say("%s: %s", text.Plain(p.rows[row].Node.Name).Cut(2*shortName).String(), words)
}

func (p *painting) writeNote(n note, s spot, lines []string) {
	i := inkOf(noteStyles[n.rank], n.row)
	for y, words := range lines {
		x, arrowX := s.Min.X+2, s.Min.X
		if s.arrow == theme.FlowRight {
			x, arrowX = max(s.Min.X, s.Max.X-2-cells(words)), s.Max.X-1
		}
		p.fill(image.Rect(min(x, arrowX), s.Min.Y+y, max(x, arrowX+1), s.Min.Y+y+1), i, " ")
		p.write(x, s.Min.Y+y, s.Dx()-2, i, words)
		if y == 0 {
			p.put(arrowX, s.Min.Y, i, s.arrow)
		}
	}
}

// spots returns the blank cells to the right of an item, to its left, below it and above it.
// Those below stop at the column end.
func (p *painting) spots(it *item, end int) []spot {
	r := it.rect
	top, bottom := r.Min.Y, r.Max.Y
	if r.Dy() > 1 {
		top++
	}
	for r.Dx() > 2 && p.blank(image.Pt(r.Max.X-2, top), 1, 2) > 1 { // a box of one line may not use all of its room
		r.Max.X--
	}
	room := func(x, top, bottom, step int) int {
		width := widestNote
		for y := top; y < bottom; y++ {
			width = p.blank(image.Pt(x, y), step, width)
		}
		return max(0, width-1)
	}
	spots := []spot{
		{image.Rect(r.Max.X, top, r.Max.X+room(r.Max.X, top, bottom, 1), bottom), theme.FlowLeft},
		{image.Rect(r.Min.X-room(r.Min.X-1, top, bottom, -1), top, r.Min.X, bottom), theme.FlowRight},
	}
	for lines := 1; lines <= 2 && len(it.children) == 0; lines++ {
		x := r.Min.X + 1
		spots = append(spots, spot{image.Rect(x, bottom, max(x, min(end, x+room(x, bottom, bottom+lines, 1))), bottom+lines), theme.ToTop})
	}
	// Last, a label on the edge above.
	from := image.Pt(it.port()+2, r.Min.Y-1)
	return append(spots, spot{image.Rect(0, 0, max(0, p.overwritable(from)-1), 1).Add(from), theme.ToBottom})
}

// overwritable counts the cells to the right of a place that are blank, or a plain stretch of an edge.
func (p *painting) overwritable(from image.Point) (count int) {
	for ; count < widestNote; count++ {
		c := p.at(from.Add(image.Pt(count, 0)))
		if c == nil || c.r != 0 && string(c.r) != theme.LightPen.Across && string(c.r) != theme.HeavyPen.Across {
			break
		}
	}
	return count
}
