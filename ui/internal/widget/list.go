package widget

import (
	"fmt"
	"io"

	"github.com/charmbracelet/bubbles/list"
	tea "github.com/charmbracelet/bubbletea"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A List lets the user pick one of some rows, a page at a time.
type List struct{ model list.Model }

// NewList starts with the cursor on a row.
func NewList(rows []text.Line, cursor int) *List {
	l := &List{list.New(nil, rowDrawer{}, 0, 0)}
	l.model.SetShowTitle(false)
	l.model.SetShowStatusBar(false)
	l.model.SetShowPagination(false)
	l.model.SetShowHelp(false)
	l.model.SetFilteringEnabled(false)
	l.model.InfiniteScrolling = true
	l.Fill(rows, 1)
	l.model.Select(cursor)
	return l
}

// Fill sets the rows and the height of a page.
func (l *List) Fill(rows []text.Line, height int) {
	items := make([]list.Item, len(rows))
	for i, line := range rows {
		items[i] = row(line)
	}
	l.model.SetItems(items)
	l.model.SetHeight(height)
}

// Index returns the row under the cursor.
func (l *List) Index() int { return l.model.Index() }

// Keys move the cursor, which goes round at the ends.
func (l *List) Keys() Keys {
	return Keys{
		{Names: "up k", Label: theme.Arrows, Hint: messages.Say("move"), Do: l.model.CursorUp},
		{Names: "down j", Do: l.model.CursorDown},
		{Names: "pgup", Do: l.model.PrevPage},
		{Names: "pgdown", Do: l.model.NextPage},
		{Names: "home", Do: l.model.GoToStart},
		{Names: "end", Do: l.model.GoToEnd},
	}
}

// Draw returns the page in a box, which counts the pages if there are several.
func (l *List) Draw(box text.Box, width int) []text.Line {
	if pages := l.model.Paginator; pages.TotalPages > 1 {
		box.Corner = text.Plain(messages.Say("page %d/%d", pages.Page+1, pages.TotalPages))
	}
	box.Focused = true
	return box.Around(text.Parse(l.model.View()), width, l.model.Height()+2)
}

type row text.Line

func (row) FilterValue() string { return "" }

type rowDrawer struct{}

func (rowDrawer) Height() int                         { return 1 }
func (rowDrawer) Spacing() int                        { return 0 }
func (rowDrawer) Update(tea.Msg, *list.Model) tea.Cmd { return nil }

func (rowDrawer) Render(w io.Writer, m list.Model, index int, item list.Item) {
	mark, line := text.Plain("  "), text.Line(item.(row))
	if index == m.Index() {
		mark, line = text.Styled(theme.Accent|theme.Bold, theme.Cursor+" "), line.With(theme.Bold)
	}
	fmt.Fprint(w, text.Markup(mark.Join(line)))
}
