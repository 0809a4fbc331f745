package dashboard

import (
	"fmt"

	"canopy/ui/internal/play"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// mark gives the verdict on the learner's answer, once.
func (m *model) mark() []text.Line {
	q, answer := m.frame.Lesson.Question, m.lesson.answer
	m.lesson.answer = 0
	switch {
	case answer == 0:
		return nil
	case answer-1 == q.Right:
		return []text.Line{text.Styled(theme.Good|theme.Bold, "You were right. ").Add(theme.Plain, q.Because)}
	}
	return []text.Line{text.Styled(theme.Wait|theme.Bold, "Not quite. It was “"+q.Answers[q.Right]+"”."), text.Plain(q.Because)}
}

// answer takes a key while the question is up, and reports whether it is used up.
// A key that needs the run puts the question away first.
func (m *model) answer(key string) bool {
	count := len(m.frame.Lesson.Question.Answers)
	switch key {
	case "1", "2", "3":
		if m.lesson.answer = int(key[0] - '0'); m.lesson.answer > count {
			m.lesson.answer = 0
			return true
		}
	case " ", "enter", "esc":
	default:
		if a := actionFor(key); a != nil && (a.needs == aControls || a.needs == timeTrip) {
			m.closeQuestion()
		}
		return false
	}
	m.closeQuestion()
	paused := m.lesson.startPaused
	m.withPlayer(func(p *play.Player) { p.SetPaused(paused) })
	return true
}

func (m *model) closeQuestion() {
	if m.lesson.asking {
		m.lesson.asking, m.card, m.panes.scroll[codePane] = false, nil, 0
	}
}

func (m *model) questionHints() []hint {
	hints := []hint{{"space", "start"}}
	if count := len(m.frame.Lesson.Question.Answers); count > 0 {
		hints = []hint{{fmt.Sprintf("1-%d", count), "answer and start"}, {"space", "skip"}}
	}
	return append(hints, hint{theme.Arrows, "scroll the code"}, hint{"m", "lessons"}, hint{"?", "help"}, hint{"q", "quit"})
}
