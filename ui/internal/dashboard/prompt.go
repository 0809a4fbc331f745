package dashboard

import (
	"slices"

	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// A prompt is a dialog that asks for one line of text. It opens with a suggestion,
// which enter accepts and typing replaces.
type prompt struct {
	dialogs           *dialogs
	title, help, foot string
	choices           []string // what the arrows go through
	accept            func(string) error

	input     textinput.Model
	suggested bool
	refusal   error
}

func newPrompt(d *dialogs, title, help, suggestion string, accept func(string) error) *prompt {
	p := &prompt{dialogs: d, title: title, help: help, accept: accept, input: widget.NewInput("")}
	p.input.CharLimit = 400
	p.input.Focus()
	p.suggest(suggestion)
	return p
}

func (p *prompt) suggest(value string) {
	p.input.SetValue(value)
	p.input.CursorEnd()
	p.suggested = true
}

func (p *prompt) keys() widget.Keys {
	keys := widget.Keys{{Names: "enter", Hint: messages.Say("apply"), Do: p.submit}}
	if count := len(p.choices); count > 0 {
		choose := func(by int) func() {
			return func() { p.suggest(p.choices[(max(slices.Index(p.choices, p.input.Value()), 0)+by+count)%count]) }
		}
		keys = append(keys, widget.Key{Names: "up", Label: theme.Arrows, Hint: messages.Say("choose"), Do: choose(-1)}, widget.Key{Names: "down tab", Do: choose(1)})
	}
	return append(keys, widget.Key{Names: "esc", Hint: messages.Say("close"), Do: p.dialogs.close})
}

// submit stays open after a refusal, so that nothing typed is lost.
func (p *prompt) submit() {
	p.refusal = p.accept(p.input.Value())
	if p.refusal == nil {
		p.dialogs.close()
	}
}

func (p *prompt) typeKey(key tea.KeyMsg) {
	if p.suggested && (key.Type == tea.KeyRunes || key.Type == tea.KeyBackspace || key.Type == tea.KeyDelete) {
		p.input.Reset()
	}
	p.suggested, p.refusal = false, nil
	p.input, _ = p.input.Update(key) // its command would only blink a cursor
}

func (p *prompt) card(int) *card {
	typed, below := text.Parse(p.input.View())[0], text.Styled(theme.Quiet, p.help)
	if p.suggested {
		typed = chosen(p.input.Value()).Add(theme.Quiet, "  "+messages.Say("Press enter, or type another."))
	}
	if p.refusal != nil {
		below = text.Styled(theme.Wait|theme.Bold, messages.Refusal(p.refusal))
	}
	return &card{title: p.title, foot: p.foot, style: theme.Accent, paragraphs: []text.Line{typed, below}}
}
