package dashboard

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// Choose lets the user pick one of some lines, and returns its index, or -1 if
// they quit or ctx ends. It needs a terminal.
func Choose(ctx context.Context, title string, lines []string, ascii bool) (int, error) {
	c := newChooser(title, lines)
	err := show(ctx, c, ascii)
	return c.chosen, err
}

type chooser struct {
	title  string
	rows   []text.Line
	list   *widget.List
	chosen int
	quit   tea.Cmd // set once the user is done
	window
}

func newChooser(title string, lines []string) *chooser {
	c := &chooser{title: title, chosen: -1}
	for _, line := range lines {
		c.rows = append(c.rows, text.Plain(line))
	}
	c.list = widget.NewList(c.rows, 0)
	return c
}

func (c *chooser) keys() widget.Keys {
	return append(c.list.Keys(),
		widget.Key{Names: "enter", Hint: messages.Say("attach"), Do: func() { c.chosen, c.quit = c.list.Index(), tea.Quit }},
		quitKey(func() { c.quit = tea.Quit }))
}

func (c *chooser) update(msg tea.Msg) (cmd tea.Cmd, changed bool) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		c.width, c.height = msg.Width, msg.Height
		c.list.Fill(c.rows, min(len(c.rows), c.height-3))
	case tea.KeyMsg:
		pressEach(msg, c.keys, &c.quit)
	}
	return c.quit, true
}

func (c *chooser) draw() text.Screen {
	if c.width < 10 || c.height < 4 {
		return nil
	}
	return append(c.list.Draw(text.Box{Title: text.Styled(theme.Bold, c.title)}, c.width), c.keys().Footer(c.width))
}
