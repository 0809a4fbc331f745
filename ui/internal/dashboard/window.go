package dashboard

import (
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
)

// Below this size the dashboard only says what it needs.
const (
	MinWidth  = 50
	MinHeight = 14
)

// A window is the terminal's size in cells. It is zero until the terminal has reported it.
type window struct{ width, height int }

func (w window) tooSmall() bool { return w.width < MinWidth || w.height < MinHeight }

func (w window) tooSmallSentence() string {
	return messages.Say("canopy needs %dx%d, and has %dx%d.", MinWidth, MinHeight, w.width, w.height)
}

// screenOf returns a screen that holds as much of a message as fits, and nothing else.
func (w window) screenOf(message string) text.Screen {
	if w.width <= 0 || w.height <= 0 {
		return nil
	}
	lines := text.Plain(message).Wrap(w.width, 0)
	return lines[:min(len(lines), w.height)]
}
