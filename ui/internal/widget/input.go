package widget

import (
	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"

	"canopy/ui/internal/theme"
)

// NewInput returns an input for one short line. Draw it with text.Parse.
func NewInput(prompt string) textinput.Model {
	input, style := textinput.New(), (theme.Accent | theme.Bold).Gloss()
	input.Prompt, input.PromptStyle, input.TextStyle, input.CharLimit = prompt, style, style, 60
	input.KeyMap.Paste.SetEnabled(false) // the terminal pastes; no clipboard program is run

	// Bubbles' own cursor blinks, and cannot be seen without colour.
	input.Cursor.SetMode(cursor.CursorHide)
	input.Cursor.TextStyle = style.Transform(func(next string) string { return "_" + next })
	return input
}
