package pane

import (
	"image"
	"slices"

	"canopy/engine/observe"
	"canopy/ui/internal/stage"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// codeRows is the room, with its borders, in which a lesson's code can be read.
const codeRows = 9

// stageView shows the tree's rows as a diagram. It has no border: its last line
// is for the headline, and the lines left above that for the selected node.
type stageView struct {
	tree   *Tree
	chosen View
	first  bool // a script has asked for the tree, so the code gives way

	// The default view is judged as a run begins, and again only for another
	// size, so that it does not change while the user watches.
	unfit  bool
	judged image.Point

	sizedFor needs
	diagram  *stage.Stage
	room     image.Point // that the diagram was laid out for
	corner   image.Point // of the part in view
	tallest  int         // the most lines that it has needed in that room, so that the screen keeps still
	centred  bool
	withCode bool // the code pane is on screen
}

func (v *stageView) reset() { *v = stageView{tree: v.tree, chosen: v.chosen} }

func (v *stageView) shown() bool {
	s := v.tree.state
	return v.chosen == StageView || v.chosen == DefaultView && s != nil && s.Lesson != nil && !v.unfit
}

// needsCode reports whether the run is a lesson that is about its code.
func (v *stageView) needsCode() bool {
	lesson := v.tree.state.Lesson
	return lesson != nil && !lesson.Stage && !v.first
}

// judge decides whether a lesson's diagram fits beside its code. A queue of tasks
// never does: its boxes would come and go too fast to read.
func (v *stageView) judge(n needs) {
	t := v.tree
	if !v.needsCode() || n.Beside != BesideNothing || t.filtered() || v.judged.X == n.width && max(v.judged.Y-n.height, n.height-v.judged.Y) <= 2 {
		return
	}
	was := v.unfit
	streams := slices.ContainsFunc(t.rows, func(r observe.Row) bool { return r.More || r.Holder().Group != nil && r.Holder().Group.Queued > 0 })
	v.unfit = streams || !stage.New(t.rows, n.width, n.height-storyLines(n.height)-codeRows-1).Boxed()
	if t.state.Now > 0 {
		v.judged = image.Pt(n.width, n.height)
	}
	if v.unfit != was {
		t.host.Reload()
	}
}

func (v *stageView) layOut(width, height int) { v.take(stage.New(v.tree.rows, width, max(1, height))) }

func (v *stageView) take(diagram *stage.Stage) {
	if room := diagram.Room(); room != v.room {
		v.room, v.tallest = room, 0
	}
	v.diagram, v.tallest = diagram, max(v.tallest, diagram.Height())
}

// arrange gives the diagram the whole width, and what height it leaves to other panes.
func (v *stageView) arrange(n needs) (l layout) {
	l.story = storyLines(n.height)
	if n.Beside == BesideCard && n.height < 24 && n.asked == treePane {
		return v.besideCard(n)
	}
	top := v.share(n, v.steadyHeight(n)-l.story)
	l.story = max(0, min(l.story, n.height-v.diagram.Height()-1))
	height := n.height - l.story
	switch rest := height - top; {
	case n.asked == treePane && (rest < leastCode || rest < leastPane && !v.needsCode()):
		l.bands = [][]column{{alone(treePane, n.width, height)}}
	case rest < leastCode:
		l.bands = [][]column{{alone(n.asked, n.width, height)}}
	default:
		l.bands = [][]column{{alone(treePane, n.width, top)}, below(n, rest)}
		l.show(n.asked)
	}
	return l
}

// besideCard leaves the code out, as the card talks of what the diagram and the story show.
func (v *stageView) besideCard(n needs) (l layout) {
	const mostStory = 4
	v.layOut(n.width, n.height-1-storyLines(n.height))
	if !v.diagram.Boxed() {
		v.layOut(n.width, n.height-1)
	}
	l.story = max(0, min(mostStory, n.height-v.diagram.Height()-1))
	l.bands = [][]column{{alone(treePane, n.width, n.height-l.story)}}
	return l
}

// steadyHeight is the board's height as it was, if a prompt has only grown or shrunk by
// a line or two. The story then gives or takes those lines, and no box changes.
func (v *stageView) steadyHeight(n needs) int {
	was := v.sizedFor
	was.height, was.treeRows = n.height, n.treeRows
	if was != n || n.asked != treePane || n.Beside != BesideNothing || max(v.sizedFor.height-n.height, n.height-v.sizedFor.height) > 2 {
		v.sizedFor = n
	}
	return v.sizedFor.height
}

// share lays the diagram out, and returns the lines that it takes with its headline.
// It leaves room for another pane if the user asks for one, or if that costs it little.
func (v *stageView) share(n needs, height int) int {
	small := height - max(min(codeRows, height/2), height/3)
	trial := stage.New(v.tree.rows, n.width, max(1, small-1))
	switch {
	case n.asked != treePane, v.needsCode() && v.chosen == DefaultView, v.needsCode() && trial.Boxed(), trial.Roomy():
		v.take(trial)
		if height >= 24 { // a line for the notes below the leaves
			small++
		}
		return min(small, v.tallest+2)
	}
	v.take(trial.Resize(n.width, max(1, height-1)))
	return min(height, v.tallest+3)
}

// below is the band of panes under the stage.
func below(n needs, height int) []column {
	whole := func(id paneID) []slot { return []slot{{id, height, true}} }
	halves := func(upper, lower paneID, rows int) []slot {
		return []slot{{upper, rows, false}, {lower, height - rows, true}}
	}
	left := max(treeWidth, n.width/2)
	switch {
	case n.width < wideFrom && height >= 23:
		return []column{{n.width, halves(codePane, detailsPane, height-codeRows)}}
	case n.width < wideFrom:
		return []column{{n.width, whole(codePane)}}
	case height < 2*leastPane+2:
		return []column{{left, whole(codePane)}, {n.width - left, whole(detailsPane)}}
	case n.timeline && n.width >= storyBoxFrom:
		return []column{{left, whole(codePane)}, {n.width - left, halves(detailsPane, timelinePane, leastPane+1)}}
	}
	return []column{{left, whole(codePane)}, {n.width - left, halves(detailsPane, errorsPane, height*3/5)}}
}

func (v *stageView) pan() { v.corner = v.diagram.Pan(v.corner, v.tree.cursor) }

// move follows an arrow key. Down from a folded node opens it.
func (v *stageView) move(direction image.Point) {
	t := v.tree
	switch {
	case t.lost:
		t.moveTo(t.cursor)
	case direction == stage.Down && !t.rows[t.cursor].More && !t.filtered() && t.unfold():
	default: // the rows may be newer than the last picture
		t.moveTo(stage.New(t.rows, v.room.X, v.room.Y).Move(t.cursor, direction))
	}
}

// draw fills the room and the place of its border.
func (v *stageView) draw(r room, code *codeView, headline bool) []text.Line {
	t, width, height := v.tree, r.width+2, r.height+2
	view := stage.View{
		Snapshot: t.state.Snapshot, Cursor: t.marked(), Lost: t.lost, Corner: v.corner, Changed: t.state.Change.Nodes,
		Detail: func(row observe.Row) string { return reason(t.state.Snapshot, row) },
	}
	free := height - v.tallest
	if above := (free - 3) / 2; v.centred && above > 0 {
		view.Corner.Y, free = -above, free-above
	}
	lines := make([]text.Line, height)
	about := v.aboutSelection(width-2, code, free, headline)
	copy(lines, v.diagram.Draw(view, height-max(1, len(about))))
	copy(lines[height-len(about):], text.Indent(about, 1))
	for i := range lines {
		lines[i] = lines[i].Fit(width)
	}
	if notes := t.notes(len(t.rows)).Cut(width / 3); len(notes) > 0 {
		lines[0] = lines[0].Overlay(0, notes)
	}
	return lines
}

// aboutSelection returns the last lines of the stage: the selected node's row,
// and its line of code. The headline takes the last of them.
func (v *stageView) aboutSelection(width int, code *codeView, free int, headline bool) []text.Line {
	t := v.tree
	if t.marked() < 0 {
		return nil
	}
	row := t.rows[t.cursor]
	label := text.Styled(theme.Accent|theme.Bold, theme.Cursor+" ").Join(name(row).With(theme.Bold)).Cut(width / 3).Space(2)
	lines := []text.Line{label.Join(t.facts(row, min(width, treeWidth)-label.Width())).For(ownerOf(row))}
	if free >= 3 && !v.withCode {
		lines = append(lines, text.Plain("  ").Join(code.selectedLine()).Cut(width))
	}
	if free >= 4 && !v.withCode {
		lines = append(lines, nil)
	}
	if headline {
		lines[len(lines)-1] = nil
	}
	return lines
}
