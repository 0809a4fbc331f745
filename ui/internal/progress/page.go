package progress

import (
	"slices"

	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A tally counts first tries.
type tally struct{ right, all int }

func (t *tally) add(try *Try) {
	if try == nil {
		return
	}
	t.all++
	if try.Right {
		t.right++
	}
}

// Page returns the end of the course: the score, the way on, and the rules of the finished lessons.
func (b *Book) Page(course []*scenarios.Lesson, width int) (lines []text.Line) {
	say := func(line text.Line, indent int) { lines = append(lines, line.Wrap(width, indent)...) }
	steps := Steps(course)
	finished := slices.DeleteFunc(slices.Clone(steps), func(l *scenarios.Lesson) bool { return !b.Of(l).Finished })
	var answers, fixes tally
	for _, lesson := range steps {
		answers.add(b.Of(lesson).Answer)
		fixes.add(b.Of(lesson).Fix)
	}
	say(text.Styled(theme.Good|theme.Bold, messages.Say("Lessons finished: %d of %d.", len(finished), len(steps))), 0)
	if answers.all+fixes.all > 0 {
		say(text.Plain(messages.Say("Right the first time: %d of %d answers, and %d of %d fixes.", answers.right, answers.all, fixes.right, fixes.all)), 0)
	}

	lines = append(lines, nil, text.Styled(theme.Bold, messages.Say("What to do next")))
	command := func(command, use string) {
		const column = 22
		say(text.Styled(theme.Accent, "  "+command).Fit(column).Add(theme.Plain, use), column)
	}
	command("canopy practice", messages.Say("fix these faults yourself, in plain Go programs"))
	command("canopy watch ./app", messages.Say("see the contexts and goroutines of your own program"))
	if next := b.Next(course); next != nil {
		command("canopy learn", messages.Say("take the next lesson: %s", next.ID))
	}

	if len(finished) > 0 {
		lines = append(lines, nil, text.Styled(theme.Bold, messages.Say("The rules, as they hold in plain Go")))
	}
	for _, lesson := range finished {
		if lesson.Rule != "" {
			say(text.Styled(theme.Good, theme.Tick+" ").Add(theme.Plain, messages.Text(lesson.Rule)), 2)
		}
	}
	return lines
}
