package pane

import (
	"image"
	"slices"

	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/widget"
)

// A View is a way to show the tree.
type View uint8

// The views. The default is the stage for a lesson that asks for it or leaves it room.
const (
	DefaultView View = iota
	StageView
	ListView
)

// ParseView reads "stage" or "list".
func ParseView(name string) (v View, ok bool) {
	i := slices.Index([]string{"stage", "list"}, name)
	return View(i + 1), i >= 0
}

// SetView holds for every lesson from now on. The caller must ask for a new snapshot.
func (b *Board) SetView(v View) { b.stage.chosen, b.usersView = v, v }

// Zoom gives the focused pane all of the room, or takes that back.
func (b *Board) Zoom(on bool) { b.needs.zoomed = on }

// Staged reports whether the tree is shown as the stage.
func (b *Board) Staged() bool { return b.stage.shown() }

// onStage reports whether the arrow keys move on the stage.
func (b *Board) onStage() bool { return b.focus == treePane && b.Staged() }

// Query asks for what the panes show.
func (b *Board) Query() engine.Query {
	q := b.Tree.query()
	q.Steady = b.Staged()
	return q
}

func (b *Board) viewKeys() widget.Keys {
	other, hint := StageView, messages.Say("stage")
	if b.Staged() {
		other, hint = ListView, messages.Say("list")
	}
	return widget.Keys{
		{Names: "t", Help: messages.Say("show the tree as the stage or as a list"), Hint: hint, NeedsPanes: true, Do: func() {
			b.SetView(other)
			b.Tree.host.Reload()
		}},
		{Names: "z", Help: messages.Say("show the focused pane full screen; press again to return"), NeedsPanes: true, Do: func() { b.Zoom(!b.needs.zoomed) }},
	}
}

func (b *Board) moveOnStage(direction image.Point) {
	b.stage.move(direction)
	b.selectionMoved()
}

// arrange sets the panes out for the view and the zoom.
func (b *Board) arrange() (l layout) {
	n := b.needs
	b.stage.judge(n)
	if b.Staged() && !n.zoomed && n.Beside != BesideQuestion && n.height >= 8 {
		l = b.stage.arrange(n)
	} else {
		l = b.arrangeWhole(n)
	}
	b.placeOutput(l)
	l.staged = b.Staged() && l.has(treePane)
	b.stage.centred, b.stage.withCode = n.zoomed, l.has(codePane)
	if l.staged {
		b.stage.pan()
	}
	return l
}

// arrangeWhole is for layouts in which the tree takes whatever room it is given.
func (b *Board) arrangeWhole(n needs) layout {
	l := layout{bands: [][]column{{alone(b.focus, n.width, n.height)}}}
	if !n.zoomed || n.Beside == BesideQuestion {
		l = arrange(n)
	}
	if last := l.bands[0][len(l.bands[0])-1]; b.Staged() {
		b.stage.layOut(last.width, n.height-1)
	}
	return l
}
