package stage

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A note says why, in the blank cells beside a box. It takes no room of its own,
// so it moves nothing.
type note struct {
	rank  noteRank
	it    *item
	row   int
	words string
}

// A noteRank orders notes by their claim to the blank cells.
type noteRank uint8

const (
	ofFailure noteRank = iota
	ofCancel
	ofHandler
	ofLosses
	ofWait
)

var noteStyles = [...]theme.Style{
	ofFailure: theme.Bad | theme.Bold, ofCancel: theme.Stop | theme.Bold, ofHandler: theme.Bold, ofLosses: theme.Bold, ofWait: theme.Wait,
}

const (
	narrowestNote = 8
	widestNote    = 44
)

func (p *painting) drawNotes(seen []*item) {
	var notes []note
	for _, it := range seen {
		for _, row := range it.rows {
			n := p.noteOn(it, row)
			if it.kind != box && n.rank != ofFailure || n.words == "" {
				continue
			}
			if it.kind != box {
				n.words = messages.Say("%s: %s", p.rows[row].Node.Name, n.words)
			}
			notes = append(notes, n)
			break
		}
	}
	slices.SortStableFunc(notes, func(a, b note) int { return cmp.Compare(a.rank, b.rank) })
	for _, n := range notes {
		end := p.view.Max.X
		for _, other := range notes { // leave the next one the cells below its own box
			if r := other.it.rect; other.rank <= n.rank && r.Min.Y == n.it.rect.Min.Y && r.Min.X > n.it.rect.Min.X {
				end = min(end, r.Min.X)
			}
		}
		p.drawNote(n, end)
	}
}

func (p *painting) noteOn(it *item, row int) note {
	r := p.rows[row]
	n, scope := r.Shown(), r.Holder()
	say := func(rank noteRank, words string) note { return note{rank, it, row, words} }
	switch cancelled, failed := observe.Losses(n); {
	case r.More:
	case isCause(n):
		return say(ofFailure, messages.Blame(n))
	case observe.AllFailed(scope):
		return say(ofHandler, messages.Say("all %d failed", scope.Tally[engine.Failed]))
	case observe.BlameOf(n).Route == observe.OwnCancel:
		return say(ofCancel, messages.Blame(n))
	case observe.BlameOf(scope).Route == observe.OwnCancel && scope.Below.Alive+scope.Below.Cancelled > 0:
		return say(ofCancel, messages.Blame(scope))
	case r.Parent >= 0 && won(n, p.rows[r.Parent].Holder().Group):
		return say(ofCancel, messages.Say("finished first"))
	case cancelled+failed > 0 && (it.form < titled || cells(wordsOf(r, lookOf(r).glyph)[0]) > it.rect.Dx()-2):
		return say(ofLosses, messages.Status(n))
	case n.State.Ended():
	case !passesOn(r) && slices.ContainsFunc(it.children, func(c *item) bool { return p.waveTo(c) == rising }):
		return say(ofHandler, handling(scope))
	default:
		return say(ofWait, p.waiting(it, r))
	}
	return note{}
}

func won(n *engine.Node, g *engine.GroupInfo) bool { return g != nil && g.Winner == n.Name }

// handling says what a scope does with a failure that goes no further.
func handling(scope *engine.Node) string {
	switch {
	case scope.Scope == nil:
		return ""
	case scope.Group != nil:
		return messages.Say("keeps the error")
	case scope.Scope.Strategy == engine.Restart:
		return messages.Say("the failure stops here, and it restarts")
	}
	return messages.Say("the failure stops here")
}

// waiting tells of a deadline to come, or of what delays a leaf that was asked to stop.
func (p *painting) waiting(it *item, r observe.Row) string {
	n, scope := r.Shown(), r.Holder().Scope
	switch {
	case it.form == tall && (r.Opened == nil || scope.Deadline == 0): // the box says it
	case n.State == engine.Cancelling && !r.Open && n.Wait != nil && (n.Wait.Shielded || p.now > n.Since):
		return p.Detail(r)
	case n.State != engine.Cancelling && scope != nil && scope.Deadline > p.now:
		return messages.Say("deadline in %s", messages.Span(scope.Deadline-p.now))
	}
	return ""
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

// drawNote takes the first spot that holds the whole note, or else the largest.
func (p *painting) drawNote(n note, end int) {
	var best spot
	var lines []text.Line
	for _, s := range p.spots(n.it, end) {
		if s.Dx() < narrowestNote {
			continue
		}
		wrapped := text.Plain(n.words).Wrap(s.Dx()-2, 0)
		if len(wrapped) == 1 && cells(n.words) > s.Dx()-2 { // too narrow to wrap
			s.Max.Y = s.Min.Y + 1
		} else if len(wrapped) <= s.Dy() {
			best, lines = s, wrapped
			break
		}
		if n.mayBeCutTo(s) && s.Dx()*s.Dy() > best.Dx()*best.Dy() {
			best, lines = s, wrapped
		}
	}
	i := inkOf(noteStyles[n.rank], n.row)
	for y, line := range lines[:min(len(lines), best.Dy())] {
		words := strings.TrimRight(line.String(), " ")
		if y == best.Dy()-1 && len(lines) > best.Dy() {
			words += theme.Ellipsis
		}
		x, arrowX := best.Min.X+2, best.Min.X
		if best.arrow == theme.FlowRight {
			x, arrowX = max(best.Min.X, best.Max.X-2-cells(words)), best.Max.X-1
		}
		p.fill(image.Rect(min(x, arrowX), best.Min.Y+y, max(x, arrowX+1), best.Min.Y+y+1), i, " ")
		p.write(x, best.Min.Y+y, best.Dx()-2, i, words)
		if y == 0 {
			p.put(arrowX, best.Min.Y, i, best.arrow)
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
