package stage

import (
	"image"
	"slices"
)

// The directions of the arrow keys.
var (
	Left  = image.Pt(-1, 0)
	Right = image.Pt(1, 0)
	Up    = image.Pt(0, -1)
	Down  = image.Pt(0, 1)
)

// Move returns the row that an arrow key leads to from a row, which is that row at an edge.
// Down from a counted box goes in among those that it lists.
func (s *Stage) Move(row int, direction image.Point) int {
	it, depth := s.itemOf[row], s.rows[row].Depth
	if to, ok := s.moveWithin(it, slices.Index(it.rows, row), direction); ok {
		return to
	}
	switch beside := slices.Index(s.levels[depth], it) + direction.X; {
	case direction == Up && it.parent != nil:
		return it.parent.rows[0]
	case direction == Down && len(it.children) > 0:
		return s.nearest(it.hanging(), row)
	case direction == Down && depth+1 < len(s.levels):
		return s.nearest(s.levels[depth+1], row)
	case direction.X != 0 && beside >= 0 && beside < len(s.levels[depth]):
		return s.nearest(s.levels[depth][beside:beside+1], row)
	}
	return row
}

// moveWithin moves among the rows of a grid or a counted box, from the one at an index.
func (s *Stage) moveWithin(it *item, at int, direction image.Point) (row int, ok bool) {
	last := len(it.rows) - 1
	to := -1
	switch {
	case it.kind == grid && direction.X != 0:
		if column := at%it.columns + direction.X; column >= 0 && column < it.columns {
			to = at + direction.X
		}
	case it.kind == grid && (direction == Up || at/it.columns < last/it.columns):
		to = min(at+direction.Y*it.columns, last)
	case it.kind != counted:
	case !s.rows[it.rows[at]].More:
		to = at + direction.X
	case direction == Down:
		to = 0
	}
	if to < 0 || to > last || to == at {
		return 0, false
	}
	return it.rows[to], true
}

// nearest returns the row of items that is drawn closest to another row.
func (s *Stage) nearest(items []*item, from int) (row int) {
	centre := func(r image.Rectangle) image.Point { return r.Min.Add(r.Max) }
	origin, least := centre(s.rectOf(from)), -1
	for _, it := range items {
		for i, candidate := range it.rows {
			away := centre(it.part(i)).Sub(origin)
			if distance := away.X*away.X + away.Y*away.Y; least < 0 || distance < least || s.rows[candidate].More && distance == least {
				row, least = candidate, distance
			}
		}
	}
	return row
}

func (s *Stage) rectOf(row int) image.Rectangle {
	it := s.itemOf[row]
	return it.part(slices.Index(it.rows, row))
}

// part returns where the item draws the row at an index.
func (it *item) part(at int) image.Rectangle {
	if it.kind != grid {
		return it.rect
	}
	return image.Rect(0, 0, it.cell, 1).Add(it.rect.Min).Add(image.Pt(1+at%it.columns*it.cell, 1+at/it.columns))
}

// Pan returns the top left corner of a view that holds a row, as near to the one before as it can be.
func (s *Stage) Pan(before image.Point, row int) image.Point {
	r := s.rectOf(row)
	axis := func(at, from, to, margin, room, size int) int {
		margin = max(0, min(margin, (room-(to-from))/2))
		return max(0, min(max(at, to+margin-room), from-margin, size-room))
	}
	return image.Pt(axis(before.X, r.Min.X, r.Max.X, 12, s.room.X, s.size.X), axis(before.Y, r.Min.Y, r.Max.Y, 2, s.room.Y, s.size.Y))
}
