// Package stage draws a tree as a diagram: boxes joined by edges, and channels as
// pipes. A cancel runs down the edges and a failure up.
//
// [New] decides the geometry from the tree's shape and names alone, so no box moves
// when a state changes. [Stage.Draw] then paints the states into it.
package stage

import (
	"image"

	"canopy/engine/observe"
)

// A Stage is the rows of a snapshot, laid out for one size.
type Stage struct {
	*builder
	room   image.Point
	size   image.Point // of the whole diagram, which is beyond room only if it pans
	scale  scale
	levels [][]*item // by depth, from left to right
	itemOf []*item   // by row
}

// New lays rows out at the largest scale that fits. If none does, the stage pans.
func New(rows []observe.Row, width, height int) *Stage {
	return newBuilder(rows).layOut(width, height)
}

// Resize is New for the same rows, and cheaper. s must not be used afterwards.
func (s *Stage) Resize(width, height int) *Stage { return s.layOut(width, height) }

func (b *builder) layOut(width, height int) *Stage {
	s := &Stage{builder: b, room: image.Pt(width, height), itemOf: make([]*item, len(b.rows))}
	fits := false
	for i := 0; i < len(scales) && !fits; i++ {
		s.scale, s.levels = scales[i], b.items(scales[i].alike)
		fits = s.measure() && s.place()
	}
	if !fits {
		s.scale, s.levels = panning, b.items(panning.alike)
		s.measure()
		s.place()
	}
	for _, level := range s.levels {
		s.stretchPipes(level)
		for _, it := range level {
			for _, row := range it.rows {
				s.itemOf[row] = it
			}
		}
	}
	return s
}

// Room returns the size that the stage was laid out for.
func (s *Stage) Room() image.Point { return s.room }

// Height returns the lines that the diagram takes of its room.
func (s *Stage) Height() int { return min(s.size.Y, s.room.Y) }

// Boxed reports whether all of the diagram is in view, with a border around each leaf.
func (s *Stage) Boxed() bool {
	return s.scale.leaves >= titled && (s.scale.alike == apart || s.scale.leaves == told)
}

// Roomy is Boxed, with room in each box for more than its state.
func (s *Stage) Roomy() bool { return s.Boxed() && s.scale.parents >= full }
