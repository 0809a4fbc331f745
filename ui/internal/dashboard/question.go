package dashboard

import (
	"strconv"

	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

func questionCard(lesson *scenarios.Lesson) *card {
	c := &card{title: lesson.ID, keepEnd: true, style: theme.Accent, paragraphs: []text.Line{text.Plain(messages.Text(lesson.Intro))}}
	if q := lesson.Question; q.Text != "" {
		c.paragraphs = append(c.paragraphs, nil, text.Styled(theme.Bold, messages.Text(q.Text)))
		for i, answer := range q.Answers {
			c.paragraphs = append(c.paragraphs, text.Styled(theme.Accent|theme.Bold, "  "+strconv.Itoa(i+1)+"  ").Add(theme.Plain, messages.Text(answer)))
		}
	}
	return c
}

// questionKeys come before the main keys while the question is up.
func (g *guide) questionKeys() (keys widget.Keys) {
	count := len(g.run.Lesson.Question.Answers)
	for answer := 1; answer <= numberKeys; answer++ {
		keys = append(keys, widget.Key{Names: strconv.Itoa(answer), Do: func() {
			if answer <= count {
				g.begin(answer)
			} else {
				g.notice.refuse(messages.Say("The question has no answer %d.", answer))
			}
		}})
	}
	start := widget.Key{Names: "space enter esc", Hint: messages.Say("start"), Do: func() { g.begin(0) }}
	if count > 0 {
		keys[0].Label, keys[0].Hint, start.Hint = "1-"+strconv.Itoa(count), messages.Say("answer and start"), messages.Say("skip")
	}
	return append(append(keys, start), widget.MoveKeys(messages.Say("scroll the code"), g.board.Code().Scroll)...)
}

func (g *guide) begin(answer int) {
	g.answer = answer
	g.closeQuestion()
	g.run.send(source.Begin)
}

func (g *guide) closeQuestion() {
	if g.asking {
		g.asking, g.card = false, nil
		g.board.Code().Reset()
	}
}

// verdict marks the learner's answer, once.
func (g *guide) verdict() []text.Line {
	q, answer := g.run.Lesson.Question, g.answer
	g.answer = 0
	switch because := text.Plain(messages.Text(q.Because)); answer {
	case 0:
		return nil
	case q.Right + 1:
		return []text.Line{text.Styled(theme.Good|theme.Bold, messages.Say("You were right.")+" ").Join(because)}
	default:
		return []text.Line{text.Styled(theme.Wait|theme.Bold, messages.Say("Not quite. It was “%s”.", messages.Text(q.Answers[q.Right]))), because}
	}
}
