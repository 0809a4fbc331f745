package dashboard

import (
	"slices"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/text"
)

// leastPanes is the rows that a card leaves to the panes, unless it is the question.
const leastPanes = 3

// fit gives each part on screen its room. It ends every update that changes the
// screen, so that draw only has to read.
func (m *model) fit() {
	if m.tooSmall() || m.run.Snapshot == nil {
		return
	}
	if p, ok := m.dialogs.current.(page); ok {
		p.fit(m.width, m.height-2)
		return
	}
	_, height, card := m.aroundPanes()
	if slide := m.speaker.slide; slide != nil {
		slide.fit(m.width, height)
	}
	beside := pane.BesideNothing
	if m.guide.asking {
		beside = pane.BesideQuestion
	} else if card != nil {
		beside = pane.BesideCard
	}
	if height >= leastPanes {
		m.board.MakeRoomFor(m.headline(m.width-4), m.width)
		m.board.Fit(m.width, height, beside)
	}
}

// aroundPanes returns the prompt, the rows that are left to the panes, and the card.
func (m *model) aroundPanes() (prompt []text.Line, height int, card []text.Line) {
	prompt = text.Indent(append(m.about(), m.guide.prompt(m.width-1)...), 1)
	if m.run.lookingBack() {
		prompt = []text.Line{pastBar{m.run, m.width}.draw()}
	}
	height = m.height - 1 - m.headerRows() - len(prompt)
	if c, ok := m.dialogs.current.(cardDialog); ok {
		card = c.card(m.width).draw(m.width, height-leastPanes)
	} else if m.guide.asking {
		card = m.guide.card.draw(m.width, height)
	} else if m.guide.card != nil {
		card = m.guide.shownCard().draw(m.width, height-leastPanes)
	}
	return prompt, height - len(card), card
}

// headerRows is 0 if a question needs the header's row to show its code whole.
func (m *model) headerRows() int {
	if m.guide.asking && m.dialogs.current == nil && m.board.EssentialLines() > m.height-2-len(m.guide.card.draw(m.width, m.height)) {
		return 0
	}
	return 1
}

// about says what the screen shows. In the list it gives its row back after the
// first command; the stage would jump just as the user looks at it.
func (m *model) about() []text.Line {
	const leastHeight = 18
	run := m.run
	if run.Lesson == nil || run.Lesson.About == "" || m.guide.asking || run.InScript() || m.height < leastHeight || run.Commands > 0 && !m.board.Staged() {
		return nil
	}
	return text.Plain(messages.ProgramText(run.Lesson.About)).Wrap(m.width-1, 0)
}

// draw composes the screen, at exactly its size or less. It changes nothing.
func (m *model) draw() text.Screen {
	switch run := m.run; {
	case m.tooSmall():
		return m.onlySay(m.tooSmallSentence())
	case run.Snapshot != nil:
		header := pane.Header(run.Snapshot, m.guide.title(), pauseCount(run).Join(pace(run, m.guide.pictured)), m.width)
		return slices.Concat([]text.Line{header}[:m.headerRows()], m.body(), []text.Line{m.offered().Footer(m.width)})
	case run.stalled != "":
		return m.onlySay(stalledSentence(run.stalled))
	case run.trouble != nil:
		return m.onlySay(messages.Trouble(run.trouble))
	}
	return nil
}

func (m *model) onlySay(sentence string) text.Screen {
	return m.screenOf(sentence + " " + messages.Say("q quits."))
}

func (m *model) body() []text.Line {
	if p, ok := m.dialogs.current.(page); ok {
		lines := p.draw(m.width, m.height-2)
		text.Announce(lines, m.width, m.notice.line)
		return lines
	}
	prompt, height, card := m.aroundPanes()
	if height < leastPanes {
		return slices.Concat(prompt, make([]text.Line, height), card)
	}
	if slide := m.speaker.slide; slide != nil {
		lines := slide.draw(m.width, height)
		text.Announce(lines, m.width, m.notice.line)
		return slices.Concat(prompt, lines, card)
	}
	return slices.Concat(prompt, m.board.Draw(m.headline(m.width-4)), card)
}
