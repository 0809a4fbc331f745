package stage

import (
	"image"
	"slices"
)

// A span is the columns from left up to right.
type span struct{ left, right int }

// place gives every measured item its columns, and reports whether they fit the room.
func (s *Stage) place() bool {
	root, whole := s.levels[0][0], span{}
	for _, level := range s.tidy(root) {
		whole = span{min(whole.left, level.left), max(whole.right, level.right)}
	}
	s.size.X = whole.right - whole.left
	margin := (s.room.X - s.size.X) / 2
	if s.scale == panning {
		margin = max(0, margin)
	}
	root.moveTo(margin - whole.left)
	for _, level := range s.levels[1:] {
		for _, it := range level {
			it.moveTo(it.parent.rect.Min.X + it.offset)
		}
	}
	if s.size.X <= s.room.X || s.scale == panning {
		return s.size.X <= s.room.X
	}
	over := s.size.X - s.room.X
	s.size.X = s.room.X
	// A hard squeeze pulls parents away from their children. That is still better than cutting names.
	return (over <= s.room.X/10 || s.scale.leaves <= chip) && s.squeeze()
}

func (it *item) moveTo(x int) { it.rect = it.rect.Add(image.Pt(x-it.rect.Min.X, 0)) }

// tidy packs each subtree as close to the one before as their outlines allow, and
// centres a parent over its children. It returns the subtree's outline: a span for
// each level, counted from the item's left side.
func (s *Stage) tidy(it *item) []span {
	it.moveTo(0)
	outline := []span{{0, it.rect.Dx()}}
	if len(it.children) == 0 {
		return outline
	}
	var below []span
	for _, child := range it.children {
		next := s.tidy(child)
		child.offset = 0
		for i := range min(len(below), len(next)) {
			child.offset = max(child.offset, below[i].right+s.scale.gap-next[i].left)
		}
		for i, level := range next {
			if i == len(below) {
				below = append(below, span{left: level.left + child.offset})
			}
			below[i].right = level.right + child.offset
		}
	}
	hanging := it.hanging()
	first, last := hanging[0], hanging[len(hanging)-1]
	shift := it.port() - (first.offset+first.port()+last.offset+last.port())/2
	for _, child := range it.children {
		child.offset += shift
	}
	for _, level := range below {
		outline = append(outline, span{level.left + shift, level.right + shift})
	}
	return outline
}

// squeeze pushes what sticks out of the room back in, level by level. It reports
// whether the edges of different parents still keep apart.
func (s *Stage) squeeze() bool {
	for _, level := range s.levels {
		free := 0
		for _, it := range level {
			it.moveTo(max(it.rect.Min.X, free))
			free = it.rect.Max.X + s.scale.gap
		}
		free = s.room.X
		for _, it := range slices.Backward(level) {
			it.moveTo(min(it.rect.Min.X, free-it.rect.Dx()))
			free = it.rect.Min.X - s.scale.gap
		}
	}
	for _, level := range s.levels {
		free := 0
		for _, it := range level {
			if len(it.children) == 0 {
				continue
			}
			bus := it.bus()
			if bus.left < free {
				return false
			}
			free = bus.right
		}
	}
	return true
}

// bus returns the columns of the line that joins a parent to its children.
func (it *item) bus() span {
	hanging := it.hanging()
	return span{min(it.stem(), hanging[0].port()), max(it.stem(), hanging[len(hanging)-1].port()) + 1}
}

// stem returns the column in which the edge leaves a parent. It lines up with a
// child that is nearly below, to save a kink.
func (it *item) stem() int {
	for _, child := range it.children {
		if away := child.port() - it.port(); it.form >= titled && child.kind != pipe && away >= -1 && away <= 1 {
			return child.port()
		}
	}
	return it.port()
}

// stretchPipes makes each pipe reach the siblings beside it.
func (s *Stage) stretchPipes(level []*item) {
	for i, it := range level {
		if it.kind != pipe {
			continue
		}
		if i > 0 && level[i-1].parent == it.parent && level[i-1].kind != pipe {
			it.rect.Min.X = level[i-1].rect.Max.X
		}
		if i+1 < len(level) && level[i+1].parent == it.parent && level[i+1].kind != pipe {
			it.rect.Max.X = level[i+1].rect.Min.X
		}
	}
}
