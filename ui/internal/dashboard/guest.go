package dashboard

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/ui/internal/text"
	"canopy/ui/internal/widget"
)

// A Guest is a screen of another package. It gets the dashboard's handling of the
// terminal, of keys and of a small window, and its footer and quit key.
type Guest interface {
	// Update takes any message but a key or a size, and reports whether the screen has changed. The first is nil.
	Update(tea.Msg) (changed bool)
	Keys() widget.Keys
	// Work returns what the messages and keys since the last call want done.
	Work() tea.Cmd
	// Fit comes before each Draw, which returns that many lines and changes nothing.
	Fit(width, height int)
	Draw() []text.Line
}

// ShowGuest gives the terminal to a guest until the user quits or ctx ends.
func ShowGuest(ctx context.Context, g Guest, ascii bool) error {
	return show(ctx, &host{guest: g}, ascii)
}

type host struct {
	guest Guest
	leave tea.Cmd
	window
}

func (h *host) keys() widget.Keys {
	return append(h.guest.Keys(), widget.Key{Names: "ctrl+z", Do: func() { h.leave = suspend() }}, quitKey(func() { h.leave = tea.Quit }))
}

func (h *host) update(msg tea.Msg) (cmd tea.Cmd, changed bool) {
	h.leave, changed = nil, true
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		h.width, h.height = msg.Width, msg.Height
	case tea.KeyMsg:
		pressEach(msg, h.keys, &h.leave)
	default:
		changed = h.guest.Update(msg)
	}
	if changed && !h.tooSmall() {
		h.guest.Fit(h.width, h.height-1)
	}
	return tea.Batch(h.guest.Work(), h.leave), changed
}

func (h *host) draw() text.Screen {
	if h.tooSmall() {
		return h.screenOf(h.tooSmallSentence())
	}
	return append(h.guest.Draw(), h.keys().Footer(h.width))
}
