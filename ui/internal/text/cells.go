package text

import (
	"cmp"
	"iter"
	"slices"
)

// Cells yields each character of the line, with the number of columns that it takes.
func (l Line) Cells() iter.Seq2[Cell, int] {
	return func(yield func(Cell, int) bool) {
		for _, s := range l {
			owner := *cmp.Or(s.owner, &Owner{})
			for cluster, width := range clusters(s.text) {
				if !yield(Cell{cluster, s.style, owner}, width) {
					return
				}
			}
		}
	}
}

// LooksLike reports whether two lines were made of the same texts and styles.
func (l Line) LooksLike(other Line) bool {
	return slices.EqualFunc(l, other, func(a, b span) bool { return a.text == b.text && a.style == b.style })
}
