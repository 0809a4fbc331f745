package dashboard

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// Choose lets the user pick one of some lines, and returns its index, or -1 if
// they quit or ctx ends. It needs a terminal.
func Choose(ctx context.Context, title string, lines []string, ascii bool) (int, error) {
	c := &chooser{title: title, lines: lines, chosen: -1}
	err := show(ctx, c, ascii)
	return c.chosen, err
}

type chooser struct {
	title          string
	lines          []string
	cursor, chosen int
	width, height  int
	painter        text.Painter
}

func (c *chooser) setPainter(p text.Painter) { c.painter = p }

func (*chooser) Init() tea.Cmd { return nil }

func (c *chooser) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		c.width, c.height = msg.Width, msg.Height
	case tea.KeyMsg:
		for _, key := range keysOf(msg) {
			switch keyName(key) {
			case "up", "k":
				c.cursor = max(c.cursor-1, 0)
			case "down", "j":
				c.cursor = min(c.cursor+1, len(c.lines)-1)
			case "enter":
				c.chosen = c.cursor
				return c, tea.Quit
			case "q", "ctrl+c":
				return c, tea.Quit
			}
		}
	}
	return c, nil
}

func (c *chooser) View() string {
	if c.width < 10 || c.height < 4 {
		return ""
	}
	rows := make([]text.Line, len(c.lines))
	for i, line := range c.lines {
		rows[i] = text.Plain(line)
	}
	height := min(len(rows)+2, c.height-1)
	box := text.Box{Title: text.Styled(theme.Bold, c.title), Focused: true}.Around(choices(rows, c.cursor, height-2), c.width, height)
	return c.painter.Paint(append(box, footer([]hint{{theme.Arrows, "move"}, {"enter", "attach"}, {"q", "quit"}}, c.width)))
}
