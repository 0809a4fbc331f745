package pane

import (
	tea "github.com/charmbracelet/bubbletea"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

func (b *Board) openFilter() {
	b.Tree.filter.Focus()
	b.focus = treePane
}

func (t *Tree) filtered() bool { return t.filter.Value() != "" }

// ClearFilter shows the whole tree again.
func (t *Tree) ClearFilter() {
	t.filter.Reset()
	t.filter.Blur()
	t.host.Reload()
}

// Typing reports whether the filter is open. It then takes [Board.FilterKeys], and all others as text.
func (t *Tree) Typing() bool { return t.filter.Focused() }

// FilterKeys are those that the open filter does not take as text.
func (b *Board) FilterKeys() widget.Keys {
	return widget.Keys{
		{Names: "enter", Hint: messages.Say("keep the filter"), Do: b.Tree.filter.Blur},
		{Names: "esc", Hint: messages.Say("clear it"), Do: b.Tree.ClearFilter},
		{Names: "up", Label: theme.Arrows, Help: messages.Say("move"), Do: func() { b.Move(-1) }},
		{Names: "down", Do: func() { b.Move(1) }},
	}
}

// Type edits the filter.
func (t *Tree) Type(key tea.KeyMsg) {
	t.filter, _ = t.filter.Update(key) // its command would only blink a cursor
	t.host.Reload()
}

// FilterLine draws the filter's input.
func (t *Tree) FilterLine() text.Line {
	const around = 4 // the prompt, the cursor and a space
	return text.Parse(t.filter.View())[0].Fit(text.Plain(t.filter.Value()).Width() + around)
}
