package pane

import "maps"

// Arrangement returns a function that sets another board up as b is now: its view,
// its panes, its selection and its folds. That board must have had a Take.
func (b *Board) Arrangement() func(*Board) {
	view, focus, needs, selected, folds := b.stage.chosen, b.focus, b.needs, b.Tree.selected, maps.Clone(b.Tree.folds)
	return func(other *Board) {
		other.SetView(view)
		other.focus, other.needs.asked, other.needs.zoomed = focus, needs.asked, needs.zoomed
		other.Tree.selected, other.Tree.id, other.Tree.folds = selected, 0, folds
	}
}
