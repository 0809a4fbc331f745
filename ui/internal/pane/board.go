package pane

import (
	"image"
	"slices"

	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
	"canopy/ui/internal/stage"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// A pane is one box of the board.
type pane interface {
	Scroll(rows int)
	// fit brings the pane's state in line with its room and the latest snapshot.
	fit(room)
	// draw changes nothing.
	draw(room) (text.Box, []text.Line)
}

// A room is the inside of a pane's border.
type room struct {
	width, height int
	focused       bool
	level         bool // its rows are level with the tree's
	question      bool // a lesson's question is on screen
}

// A paneID names a pane. They are in the order of the tab key.
type paneID uint8

const (
	treePane paneID = iota
	outputPane
	codePane
	detailsPane
	errorsPane
	timelinePane
	storyPane
	paneCount
)

// A Host is what panes ask of the dashboard.
type Host interface {
	// Refuse tells the user why a key cannot act.
	Refuse(why string)
	// Reload asks for a new snapshot, and makes later keys wait for it.
	Reload()
	// Reloading reports whether some key's effect is not in the snapshot yet.
	Reloading() bool
}

// A Board sets the panes out, and gives keys to the one that has the focus.
type Board struct {
	Tree    *Tree
	stage   *stageView
	code    *codeView
	details *detailsView
	errors  *errorsView
	story   *storyView
	output  *outputView

	focus  paneID
	needs  needs
	layout layout

	usersView View // which returns when a script names none
}

// NewBoard returns a board that needs a Take before any other use, but for Query and SetView.
func NewBoard(host Host, timeline bool) *Board {
	t := &Tree{host: host, filter: widget.NewInput(" /")}
	return &Board{
		Tree: t, stage: &stageView{tree: t}, code: &codeView{tree: t}, details: &detailsView{tree: t}, errors: &errorsView{tree: t}, story: &storyView{tree: t},
		output: &outputView{tree: t}, needs: needs{timeline: timeline},
	}
}

func (b *Board) pane(id paneID) pane {
	return [paneCount]pane{b.Tree, b.output, b.code, b.details, b.errors, timelineView{b.Tree}, b.story}[id]
}

// Take shows a new state. For another lesson or scene, every pane starts again.
func (b *Board) Take(s source.State) {
	t := b.Tree
	opened := t.state == nil || s.Opened != t.state.Opened
	rerun := opened || s.Run != t.state.Run
	if opened {
		b.back()
		b.stage.reset()
		*t = Tree{host: t.host, filter: t.filter, folds: map[uint64]fold{}, Unmarked: t.Unmarked}
	}
	if edited := !opened && s.Lesson != t.state.Lesson; opened || edited {
		b.code.files = sourceFiles{embedded: s.Code, onDisk: s.CodeOnDisk, ofLesson: s.Lesson != nil}
		b.code.lessonCode = lessonCode{}
		b.code.Reset()
		t.refolded = edited
	}
	if opened && s.Lesson != nil {
		t.Select(s.Lesson.Select)
	}
	if rerun && s.Lesson != nil {
		b.code.findOpening(&s)
	}
	if s.Program != nil && s.Outcome != engine.OutcomeRunning {
		t.mostRows = 0 // the tree grows no more, so its spare rows can go to the output
	}
	t.take(&s, rerun)
}

// Keys returns the keys for looking at the run.
func (b *Board) Keys() widget.Keys {
	move := widget.MoveKeys(messages.Say("scroll"), b.Move)
	move[0].Help = messages.Say("move, or scroll the focused pane (also k j, home, end)")
	if b.selecting() {
		move[0].Hint = messages.Say("move")
	}
	sideways := b.Tree.foldKeys()
	if b.onStage() {
		move[0].Label = theme.AllArrows
		sideways[0].Do, sideways[1].Do = func() { b.moveOnStage(stage.Left) }, func() { b.moveOnStage(stage.Right) }
	}
	return slices.Concat(move, sideways, b.viewKeys(), widget.Keys{
		{Names: "enter", Help: messages.Say("show or hide details; open a row that counts many nodes"), Hint: messages.Say("details"), Do: b.enter},
		{Names: "tab", Help: b.tabHelp(), Hint: messages.Say("panes"), NeedsPanes: true, Do: func() { b.turn(1) }},
		{Names: "shift+tab", NeedsPanes: true, Do: func() { b.turn(paneCount - 1) }},
		{Names: "/", Help: messages.Say("filter the tree by name or state"), NeedsPanes: true, Do: b.openFilter},
	})
}

// Escape returns what the esc key does to the board now, and its hint.
func (b *Board) Escape() (hint string, do func()) {
	switch {
	case b.Tree.filtered():
		return messages.Say("clear filter"), b.Tree.ClearFilter
	case b.needs.zoomed:
		return messages.Say("back"), func() { b.Zoom(false) }
	case b.needs.asked != treePane:
		return messages.Say("back"), b.back
	}
	return "", b.back
}

func (b *Board) selecting() bool { return b.focus == treePane || b.focus == timelinePane }

// Move moves the selection, or scrolls the pane that has the focus.
func (b *Board) Move(rows int) {
	if b.onStage() && (rows == 1 || rows == -1) {
		b.moveOnStage(stage.Down.Mul(rows))
		return
	}
	b.pane(b.focus).Scroll(rows)
	if b.selecting() {
		b.selectionMoved()
	}
}

func (b *Board) selectionMoved() {
	b.code.excerpt = nil
	b.code.Reset()
	b.details.Reset()
}

// Code returns the code pane's scroller, which a lesson's question takes over.
func (b *Board) Code() *widget.Scroller { return &b.code.Scroller }

// EssentialLines returns how many lines of a lesson's code matter, or 0 if it has marked none.
func (b *Board) EssentialLines() int { return len(b.code.essence) }

func (b *Board) turn(step paneID) {
	b.focus = (b.focus + step) % paneCount
	if b.focus == timelinePane && !b.needs.timeline || b.focus == outputPane && !b.hasOutput() {
		b.turn(step)
	}
	b.needs.asked = b.focus
}

func (b *Board) enter() {
	switch t := b.Tree; {
	case t.rows[t.cursor].More && t.unfold(), t.openAlike():
	case b.needs.asked == detailsPane:
		b.focus, b.needs.asked = treePane, treePane
	default:
		b.focus, b.needs.asked, b.needs.zoomed = treePane, detailsPane, false
	}
}

func (b *Board) back() {
	b.focus, b.needs.asked = treePane, treePane
	b.code.Reset()
	b.details.Reset()
	b.errors.Reset()
	b.story.Reset()
	b.output.Reset()
}

// MakeRoomFor keeps the tree's last rows from under a headline that needs more than the border.
func (b *Board) MakeRoomFor(headline text.Line, width int) {
	b.Tree.covered = max(0, len(text.Announcement(width, headline))-1)
}

// Fit decides the layout, and what each pane in it shows.
func (b *Board) Fit(width, height int, beside Beside) {
	b.needs.width, b.needs.height, b.needs.treeRows, b.needs.Beside = width, height, b.Tree.mostRows, beside
	b.layout = b.arrange()
	b.showExcerptWhole()
	if !b.layout.has(b.focus) { // a pane that was clicked has lost its room
		b.focus = b.needs.asked
	}
	b.each(func(id paneID, r room, _ image.Point) { b.pane(id).fit(r) })
}

// each visits the panes on screen from left to right, with the top left corner of each.
func (b *Board) each(visit func(id paneID, r room, at image.Point)) {
	top := 0
	for _, band := range b.layout.bands {
		at := image.Pt(0, top)
		for _, c := range band {
			at.Y = top
			for _, s := range c.slots {
				level := !b.layout.staged && at.X > 0 && band[0].slots[0] == slot{pane: treePane, height: s.height}
				visit(s.pane, room{c.width - 2, s.height - 2, s.pane == b.focus, level, b.needs.Beside == BesideQuestion}, at)
				at.Y += s.height
			}
			at.X += c.width
		}
		top = at.Y
	}
}

// Draw returns the board at the size of the last Fit. The headline goes into the
// first pane's bottom border, next to what it is about.
func (b *Board) Draw(headline text.Line) []text.Line {
	lines := make([]text.Line, b.needs.height)
	b.each(func(id paneID, r room, at image.Point) {
		for i, line := range b.drawPane(id, r, len(headline) > 0) {
			lines[at.Y+i] = lines[at.Y+i].Join(line)
		}
	})
	text.Announce(lines[:b.layout.bands[0][0].slots[0].height], b.needs.width, headline)
	if story := b.layout.story; story > 0 {
		copy(lines[len(lines)-story:], text.Indent(latest(b.Tree.state.Snapshot, b.needs.width-2, story), 1))
	}
	return lines
}

func (b *Board) drawPane(id paneID, r room, headline bool) []text.Line {
	if id == treePane && b.layout.staged {
		return b.stage.draw(r, b.code, headline)
	}
	box, body := b.pane(id).draw(r)
	if id == codePane && b.code.bare {
		for i := range body {
			body[i] = body[i].Fit(r.width + 2)
		}
		return body
	}
	box.Focused = r.focused
	return box.Around(body, r.width+2, r.height+2)
}
