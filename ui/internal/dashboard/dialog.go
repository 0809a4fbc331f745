package dashboard

import (
	"canopy/ui/internal/play"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A dialog takes the keys until it is closed.
type dialog interface {
	press(m *model, key string)
	hints() []hint
	// draw returns nil if the dialog leaves the panes in view.
	draw(m *model, width, height int) []text.Line
}

// openDialog covers the run, so a simulation waits until the dialog closes.
func (m *model) openDialog(d dialog) {
	m.dialog = d
	if m.player != nil && !m.frame.Paused {
		m.resume = true
		m.withPlayer(func(p *play.Player) { p.SetPaused(true) })
	}
}

func (m *model) closeDialog() {
	if c, ok := m.dialog.(*comparison); ok {
		c.stop()
	}
	if m.resume {
		m.withPlayer(func(p *play.Player) { p.SetPaused(false) })
	}
	m.dialog, m.resume = nil, false
}

// A reader is a dialog that only scrolls.
type reader struct{ top int }

func (r *reader) press(m *model, key string) {
	switch key {
	case "up", "k":
		r.top--
	case "down", "j":
		r.top++
	case "pgup":
		r.top -= m.height - 6
	case "pgdown", " ":
		r.top += m.height - 6
	case "esc", "enter", "?", "v":
		m.closeDialog()
	}
}

func (*reader) hints() []hint {
	return []hint{{theme.Arrows, "scroll"}, {"esc", "close"}, {"q", "quit"}}
}

func (r *reader) box(title string, lines []text.Line, width, height int) []text.Line {
	box := text.Box{Title: text.Styled(theme.Bold, title), Focused: true}
	if r.top = max(0, min(r.top, len(lines)-height+2)); r.top+height-2 < len(lines) {
		box.Foot = text.Plain("more " + theme.Down)
	}
	return box.Around(text.Indent(lines[r.top:], 1), width, height)
}
