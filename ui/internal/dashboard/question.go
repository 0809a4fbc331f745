package dashboard

import (
	"slices"
	"strconv"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/progress"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

func (g *guide) questionCard() *card {
	lesson, steps := g.run.Lesson, progress.Steps(g.run.Course)
	c := &card{title: lesson.ID, keepEnd: true, style: theme.Accent, paragraphs: []text.Line{text.Plain(messages.ProgramText(lesson.Intro))}}
	switch number, core := slices.Index(steps, lesson)+1, len(coreOf(steps)); {
	case lesson.Core && core > 1:
		c.title = messages.Say("Core lesson %d of %d: %s", number, core, lesson.ID)
	case number > 0 && len(steps) > 1:
		c.title = messages.Say("Lesson %d of %d: %s", number, len(steps), lesson.ID)
	}
	if q := lesson.Question; q.Text != "" {
		c.paragraphs = append(c.paragraphs, choices(messages.ProgramText(q.Text), q.Answers)...)
	}
	return c
}

// choices sets numbered lines below a question. A click on one presses its number.
func choices(question string, answers []string) []text.Line {
	lines := []text.Line{text.Styled(theme.Bold, question)}
	for i, answer := range answers {
		number := strconv.Itoa(i + 1)
		lines = append(lines, text.Styled(theme.Accent|theme.Bold, "  "+number+"  ").Add(theme.Plain, messages.ProgramText(answer)).For(text.Owner{Key: number}))
	}
	return lines
}

// choiceKeys take the number of one of count choices.
func (g *guide) choiceKeys(count int, hint string, choose func(number int)) (keys widget.Keys) {
	for number := 1; number <= numberKeys; number++ {
		keys = append(keys, widget.Key{Names: strconv.Itoa(number), Do: func() {
			if number <= count {
				choose(number)
			} else {
				g.notice.refuse(messages.Say("The question has no answer %d.", number))
			}
		}})
	}
	keys[0].Label, keys[0].Hint = "1-"+strconv.Itoa(count), when(count > 0, hint)
	return keys
}

// questionKeys come before the main keys while the question or the fixes are up.
func (g *guide) questionKeys() widget.Keys {
	scroll := widget.MoveKeys(when(g.board.Code().Overflows(), messages.Say("scroll the code")), g.board.Code().Scroll)
	if g.choosing {
		return append(g.fixKeys(), scroll...)
	}
	count := len(g.run.Lesson.Question.Answers)
	start := widget.Key{Names: "space enter esc", Hint: messages.Say("start"), Do: func() { g.begin(0) }}
	if count > 0 {
		start.Hint = messages.Say("skip")
	}
	return slices.Concat(g.choiceKeys(count, messages.Say("answer and start"), g.begin), widget.Keys{start}, scroll)
}

func (g *guide) begin(answer int) {
	g.answer = answer
	g.closeQuestion()
	g.run.send(source.Begin)
}

func (g *guide) closeQuestion() {
	if g.asking {
		g.asking, g.choosing, g.card = false, false, nil
		g.board.Code().Reset()
	}
}

// verdict marks the learner's answer, once.
func (g *guide) verdict() []text.Line {
	if g.answer == 0 {
		return nil
	}
	q, chosen := g.run.Lesson.Question, g.answer-1
	g.answer = 0
	g.note(progress.Record{Answer: &progress.Try{Choice: q.Answers[chosen], Right: chosen == q.Right}})
	lines := []text.Line{text.Styled(theme.Bold, messages.ProgramText(q.Text))}
	if right := messages.ProgramText(q.Answers[q.Right]); chosen == q.Right {
		lines = append(lines, text.Styled(theme.Good|theme.Bold, messages.Say("You were right: %s", right)))
	} else {
		lines = append(lines, text.Styled(theme.Wait, messages.Say("You said: %s", messages.ProgramText(q.Answers[chosen]))),
			text.Styled(theme.Good|theme.Bold, messages.Say("The answer: %s", right)))
	}
	return append(lines, text.Plain(messages.ProgramText(q.Because)))
}
