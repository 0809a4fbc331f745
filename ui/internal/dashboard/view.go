package dashboard

import (
	"fmt"

	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

func (m *model) tooSmall() bool { return m.width < MinWidth || m.height < MinHeight }

// compose lays the whole screen out, at exactly its size or less.
func (m *model) compose() []text.Line {
	switch {
	case m.width <= 0 || m.height <= 0:
		return nil
	case m.tooSmall():
		return m.plea(fmt.Sprintf("canopy needs %dx%d, and has %dx%d. q quits.", MinWidth, MinHeight, m.width, m.height))
	case m.stalled != "" && m.frame.Snapshot == nil:
		return m.plea(m.stalled + " blocks outside the engine, which stalls a simulation. q quits.")
	case m.trouble != nil && m.frame.Snapshot == nil:
		return m.plea(capital(m.trouble.Error()) + ". q quits.")
	case m.frame.Snapshot == nil:
		return nil
	}
	lines := append(make([]text.Line, 0, m.height), pane.Header(m.frame.Snapshot, m.title(), m.pace(), m.width))
	var body []text.Line
	if m.dialog != nil {
		if body = m.dialog.draw(m, m.width, m.height-2); body != nil && m.notice.line != nil {
			m.overlay(body, m.notice.line)
		}
	}
	if body == nil {
		lines = append(lines, m.prompt()...)
		body = m.body(m.height - len(lines) - 1)
	}
	return append(append(lines, body...), footer(m.hints(), m.width))
}

func (m *model) plea(sentence string) []text.Line {
	lines := text.Plain(sentence).Wrap(m.width, 0)
	return lines[:min(len(lines), m.height)]
}

func (m *model) body(height int) []text.Line {
	const leastTree = 3
	var card []text.Line
	if c, ok := m.dialog.(*confirmation); ok {
		card = c.card().draw(m.width, height-leastTree)
	} else if m.lesson.asking {
		if card = m.card.draw(m.width, height); height-len(card) < leastTree {
			return append(make([]text.Line, height-len(card)), card...)
		}
	} else if m.card != nil {
		card = m.card.draw(m.width, height-leastTree)
	}
	height -= len(card)

	n := needs{width: m.width, height: height, treeRows: m.tree.mostRows, timeline: m.hasTimeline(), asked: m.panes.asked}
	var l layout
	switch {
	case m.lesson.asking && m.width < wideFrom: // the question is about the code
		l.bands = [][]column{{{m.width, []slot{{pane: codePane, height: height}}}}}
	case m.lesson.asking:
		l.bands = [][]column{{{treeWidth, []slot{{pane: codePane, height: height}}}, {m.width - treeWidth, []slot{{pane: treePane, height: height}}}}}
	case height < 8, card != nil && m.width < wideFrom && n.asked == treePane && n.treeRows+2+storyLines(height) > height:
		l.bands = [][]column{{{m.width, []slot{{pane: treePane, height: height}}}}}
	default:
		l = arrange(n)
	}

	var lines []text.Line
	for _, band := range l.bands {
		var columns [][]text.Line
		for _, c := range band {
			var drawn []text.Line
			for _, s := range c.slots {
				level := band[0].slots[0] == slot{pane: treePane, height: s.height}
				drawn = append(drawn, m.drawPane(s.pane, c.width, s.height, level)...)
			}
			columns = append(columns, drawn)
		}
		lines = append(lines, text.Beside(columns...)...)
	}
	// In the tree's own bottom border the headline is next to what it is about.
	if headline := m.headline(m.width - 4); headline != nil {
		m.overlay(lines[:l.bands[0][0].slots[0].height], headline)
	}
	if l.story > 0 {
		lines = append(lines, text.Indent(pane.Latest(m.frame.Snapshot, m.width-2, l.story), 1)...)
	}
	for len(lines) < height {
		lines = append(lines, nil)
	}
	return append(lines, card...)
}

// overlay writes a message into the last of the lines. One that is too long for
// that takes the lines above it too.
func (m *model) overlay(lines []text.Line, message text.Line) {
	parts := message.Wrap(m.width-4, 1)
	parts = parts[:min(len(parts), 3, len(lines))]
	for i, part := range parts {
		if len(parts) > 1 {
			part = part.Fit(m.width - 4).With(theme.Bold)
		}
		at := len(lines) - len(parts) + i
		lines[at] = lines[at].Overlay(2, part)
	}
}

func (m *model) title() string {
	if m.live != nil {
		return m.live.Title
	}
	if m.frame.Lesson.Broken != nil {
		return m.frame.Lesson.ID + " (" + m.frame.Settings.Text(scenarios.VersionSetting) + ")"
	}
	return m.frame.Lesson.ID
}

// prompt is what stands under the header: the goal, a script's caption, or what runs.
func (m *model) prompt() []text.Line {
	const captionLines = 3
	f := &m.frame
	var line text.Line
	switch {
	case m.live != nil:
		line = text.Plain(m.live.About)
	case f.OffScript:
		line = text.Styled(theme.Wait|theme.Bold, "Off the script. ").Add(theme.Bold, "PageDown returns to it.")
	case f.Scripted && f.Caption != "":
		lines := text.Styled(theme.Bold, f.Caption).Wrap(m.width-2, 0)
		return text.Indent(lines[:min(len(lines), captionLines)], 1)
	case f.Scripted || m.lesson.asking || len(f.Lesson.Goals) == 0:
		line = text.Styled(theme.Bold, f.Lesson.Title)
	case f.Goal == len(f.Lesson.Goals) && m.card != nil: // the card says it, and needs the row
		return nil
	case f.Goal == len(f.Lesson.Goals):
		line = text.Styled(theme.Good|theme.Bold, theme.Tick+" Goal reached. ").Add(theme.Plain, "Play on as you like.")
	default:
		label := "Try: "
		if goals := len(f.Lesson.Goals); goals > 1 {
			label = "Try " + messages.Number(f.Goal+1) + "/" + messages.Number(goals) + ": "
		}
		line = text.Styled(theme.Wait|theme.Bold, label).Add(theme.Bold, messages.Texts(f.Lesson.Goals[f.Goal].PromptFor(f.Outcome, f.Settings)))
		return text.Indent(line.Wrap(m.width-1, len(label)), 1)
	}
	return text.Indent([]text.Line{line.Cut(m.width - 1)}, 1)
}
