package dashboard

import (
	"fmt"
	"strings"

	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// drawPane draws one pane with its border. level says that the timeline stands
// beside the tree, whose rows name its lanes.
func (m *model) drawPane(id paneID, width, height int, level bool) []text.Line {
	box := text.Box{Focused: m.panes.focus == id}
	inner, rows := width-4, height-2
	s := m.frame.Snapshot
	var title string
	var body []text.Line
	switch id {
	case treePane:
		title, body = "Scope tree", m.drawTree(&box, width-2, rows)
	case timelinePane:
		title, body = "Timeline", m.drawTimeline(&box, width-2, rows, level)
	case codePane:
		title, body = m.drawCode(width-2, rows)
	case detailsPane:
		row := m.tree.Rows[m.tree.Cursor]
		title = "Details" + theme.Dot + row.Node.Name
		body = m.scrolled(id, &box, pane.Details(s, row.Node, inner), rows, 0)
	case errorsPane:
		if title = "Errors"; s.FailureCount > 0 {
			title += theme.Dot + messages.Number(s.FailureCount)
		}
		body = m.scrolled(id, &box, pane.Errors(s, m.diagnoses, inner, rows+m.panes.scroll[id]), rows, 0)
	case storyPane:
		title, body = "Story", text.Indent(pane.Latest(s, inner, rows), 1)
		if box.Focused {
			lines := pane.Story(s, inner)
			body = m.scrolled(id, &box, lines, rows, max(0, len(lines)-rows))
		}
	}
	box.Title = text.Styled(theme.Bold, title)
	return box.Around(body, width, height)
}

// top returns the first line to show of a pane that would start at home.
func (p *paneState) top(id paneID, home, lines, rows int) int {
	top := max(0, min(home+p.scroll[id], lines-rows))
	p.scroll[id] = top - home
	return top
}

func (m *model) scrolled(id paneID, box *text.Box, lines []text.Line, rows, home int) []text.Line {
	top := m.panes.top(id, home, len(lines), rows)
	if top+rows < len(lines) {
		box.Foot = text.Styled(theme.Quiet, "more "+theme.Down)
	}
	return text.Indent(lines[top:min(len(lines), top+rows)], 1)
}

func (m *model) drawTree(box *text.Box, width, rows int) []text.Line {
	t := &m.tree
	t.scrollTo(rows)
	t.Changed = m.frame.Change.Nodes
	var notes []string
	if filter := m.filter.Value(); filter != "" {
		if notes = append(notes, "/"+filter); len(t.Rows) > nodeBudget {
			notes = append(notes, "the first matches")
		} else if len(t.Rows) == 1 {
			notes = append(notes, "nothing below the root matches")
		}
	}
	if t.Lost {
		notes = append(notes, engine.BaseName(t.selected.Path)+" is not here now")
	}
	if len(t.Rows) > rows {
		notes = append(notes, fmt.Sprintf("rows %d-%d of %d", t.Top+1, t.Top+rows, len(t.Rows)))
	}
	box.Corner = text.Plain(strings.Join(notes, theme.Dot))
	return t.Lines(t.nameWidth, width, rows)
}

func (m *model) drawTimeline(box *text.Box, width, rows int, level bool) []text.Line {
	t, names := m.tree, 0
	if !level {
		t.scrollTo(rows)
		names = 13
	}
	lanes, scale := t.Timeline(names, width, rows)
	box.Corner, box.Foot = text.Styled(theme.Quiet, scale), pane.LaneLegend(width-5)
	return lanes
}

func (m *model) drawCode(width, rows int) (title string, body []text.Line) {
	var code pane.Code
	if m.lesson.asking {
		code = pane.CodeAt(m.tree.Tree, m.sources, m.lesson.opening)
	} else {
		code = pane.CodeFor(m.tree.Tree, m.sources, m.lesson.opening)
	}
	if code.Name == "" {
		return "Code", text.Indent(text.Plain("There is no source to show: nothing here runs, or its file is not at hand.").Wrap(width-2, 0), 1)
	}
	top := m.panes.top(codePane, code.Top(rows), code.Len(), rows)
	return "Code" + theme.Dot + code.Name, code.Lines(top, width, rows)
}
