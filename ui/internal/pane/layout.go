package pane

import "slices"

const (
	wideFrom     = 116 // panes stand side by side
	storyBoxFrom = 160 // half the width holds a sentence
	treeWidth    = 76  // what a tree row or a line of code needs
	leastCode    = 5
	leastPane    = 7 // rows, with its borders
)

// A layout is bands from top to bottom, then the lines of story left unboxed.
type layout struct {
	bands  [][]column
	story  int
	staged bool // the tree is drawn as the stage
}

type column struct {
	width int
	slots []slot
}

type slot struct {
	pane   paneID
	height int
	spare  bool // it gives way to a pane that the user asks for
}

// needs is what a layout is decided from.
type needs struct {
	Beside
	width, height int
	treeRows      int
	timeline      bool
	asked         paneID // to be shown whatever the room, if not the tree
	zoomed        bool   // the focused pane has all the room
}

// Beside says what shares the screen with the panes.
type Beside uint8

// A card takes the place of the story if room is short. A question is about the code.
const (
	BesideNothing Beside = iota
	BesideCard
	BesideQuestion
)

// alone is a column of one pane.
func alone(id paneID, width, height int) column {
	return column{width, []slot{{pane: id, height: height}}}
}

func arrange(n needs) layout {
	var l layout
	switch crowded := n.Beside == BesideCard && n.treeRows+2+storyLines(n.height) > n.height; {
	case n.Beside == BesideQuestion && n.width < wideFrom:
		return layout{bands: [][]column{{alone(codePane, n.width, n.height)}}}
	case n.Beside == BesideQuestion:
		return layout{bands: [][]column{{alone(codePane, treeWidth, n.height), alone(treePane, n.width-treeWidth, n.height)}}}
	case n.height < 8, crowded && n.width < wideFrom && n.asked == treePane:
		return layout{bands: [][]column{{alone(treePane, n.width, n.height)}}}
	case n.width >= wideFrom && n.height >= 24:
		l = arrangeWide(n)
	case n.width >= wideFrom:
		l.story = storyLines(n.height)
		n.height -= l.story
		left := max(treeWidth, n.width/2)
		l.bands = [][]column{{{left, stack(needs{height: n.height, treeRows: n.treeRows})}, {n.width - left, []slot{{detailsPane, n.height, true}}}}}
	default:
		l.story = storyLines(n.height)
		n.height -= l.story
		l.bands = [][]column{{{n.width, stack(n)}}}
	}
	l.show(n.asked)
	return l
}

// show gives a spare slot to a pane that has none.
func (l layout) show(id paneID) {
	if id != treePane && !l.has(id) {
		l.find(func(s *slot) bool { return s.spare }).pane = id
	}
}

func (l layout) has(id paneID) bool { return l.find(func(s *slot) bool { return s.pane == id }) != nil }

func storyLines(height int) int { return max(2, min(height/9, 6)) }

// find returns the last slot that matches.
func (l layout) find(match func(*slot) bool) *slot {
	for _, band := range slices.Backward(l.bands) {
		for _, c := range slices.Backward(band) {
			for i := len(c.slots) - 1; i >= 0; i-- {
				if match(&c.slots[i]) {
					return &c.slots[i]
				}
			}
		}
	}
	return nil
}

// stack fills one column: the tree, and below it whatever has room.
func stack(n needs) []slot {
	tree := max(n.treeRows+2, 5)
	switch {
	case n.height-tree >= leastCode:
	case n.height >= 32:
		tree = n.height * 2 / 3
	case n.asked == treePane:
		return []slot{{pane: treePane, height: n.height}}
	case n.height < 10:
		return []slot{{n.asked, n.height, true}}
	default:
		tree = min(tree, max(3, n.height/3))
	}
	slots, rest := []slot{{pane: treePane, height: tree}}, n.height-tree
	switch {
	case rest >= 34:
		return append(slots, slot{codePane, rest - 20, false}, slot{detailsPane, 11, false}, slot{errorsPane, 9, true})
	case rest >= 23:
		return append(slots, slot{codePane, rest - 9, false}, slot{errorsPane, 9, true})
	}
	return append(slots, slot{codePane, rest, true})
}

// arrangeWide sets the timeline level with the tree's rows, and the rest below.
func arrangeWide(n needs) (l layout) {
	storyBoxed := n.width >= storyBoxFrom && n.height >= 38
	if !storyBoxed {
		l.story = storyLines(n.height)
		n.height -= l.story
	}
	top := min(max(n.treeRows+2, 8), n.height-leastPane, max(n.height*3/5, 20))
	bottom := n.height - top
	whole := func(id paneID, height int) []slot { return []slot{{id, height, id != treePane}} }
	halves := func(upper, lower paneID, height int) []slot {
		return []slot{{upper, height, false}, {lower, bottom - height, true}}
	}

	beside := timelinePane
	left, right := whole(codePane, bottom), halves(detailsPane, errorsPane, min(bottom*3/5, 14))
	switch {
	case !n.timeline && storyBoxed:
		beside, right = detailsPane, halves(errorsPane, storyPane, bottom/2)
	case !n.timeline:
		beside, right = detailsPane, whole(errorsPane, bottom)
	case storyBoxed:
		left, right = halves(detailsPane, codePane, min(bottom*2/5, 10)), halves(errorsPane, storyPane, bottom/2)
	case bottom < 2*leastPane: // too low for three: the code waits behind tab
		left, right = whole(detailsPane, bottom), []slot{{pane: errorsPane, height: bottom}}
	}
	width := max(treeWidth, n.width/2)
	l.bands = [][]column{
		{{width, whole(treePane, top)}, {n.width - width, whole(beside, top)}},
		{{width, left}, {n.width - width, right}},
	}
	return l
}
