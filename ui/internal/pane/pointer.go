package pane

import (
	"image"
	"slices"
	"time"

	"canopy/engine/observe"
	"canopy/ui/internal/text"
)

// wheelRows is how far one notch of the wheel scrolls a pane of text.
const wheelRows = 3

// paneAt returns the pane at a place on the board, its border included.
func (b *Board) paneAt(p image.Point) (found paneID, inside room, corner image.Point, ok bool) {
	b.each(func(id paneID, r room, at image.Point) {
		if p.In(image.Rect(0, 0, r.width+2, r.height+2).Add(at)) {
			found, inside, corner, ok = id, r, at, true
		}
	})
	return found, inside, corner, ok
}

// Click focuses the pane at a place on the board, and selects the owner of the cell
// there. In the lanes of the timeline it returns their axis.
func (b *Board) Click(p image.Point, owner text.Owner) *Axis {
	id, r, corner, ok := b.paneAt(p)
	if !ok {
		return nil
	}
	if !r.question {
		b.focus = id
	}
	if row := slices.IndexFunc(b.Tree.rows, func(row observe.Row) bool { return ownerOf(row) == owner }); row >= 0 {
		b.Tree.moveTo(row)
		b.selectionMoved()
	}
	if id != timelinePane {
		return nil
	}
	w, nameWidth := timelineView{b.Tree}.window(r)
	axis := &Axis{w, corner.X + 2 + nameWidth, corner.X + r.width}
	if !p.In(image.Rect(axis.left, corner.Y+1, axis.right+1, corner.Y+1+r.height)) {
		return nil
	}
	return axis
}

// An Axis turns columns into times. It stays as it was at a click, though the
// timeline moves with the run, so that a drag has one scale.
type Axis struct {
	window      window
	left, right int
}

// At returns the end of the time that a column shows, so that all in it has happened.
func (a *Axis) At(x int) time.Duration {
	if x < a.left {
		return a.window.start
	}
	return a.window.start + time.Duration(min(x, a.right)-a.left+1)*a.window.cell - 1
}

// Wheel scrolls the pane at a place on the board. In the tree it moves the selection.
func (b *Board) Wheel(p image.Point, notches int) {
	switch id, _, _, ok := b.paneAt(p); {
	case !ok:
	case id == treePane || id == timelinePane:
		b.Tree.Scroll(notches)
		b.selectionMoved()
	case id == storyPane: // only with the focus does it hold the whole story
		b.focus = id
		fallthrough
	default:
		b.pane(id).Scroll(notches * wheelRows)
	}
}
