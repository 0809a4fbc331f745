package launch

import (
	"cmp"
	"fmt"

	"canopy/scenarios"
	"canopy/ui/internal/dashboard"
	"canopy/ui/internal/play"
	"canopy/ui/internal/progress"
	"canopy/ui/internal/text"
)

// Learn holds the flags of "canopy learn".
type Learn struct {
	Reset bool `help:"Forget your progress and answers, and start again."`
	Plain bool `help:"Print your score and the rules that the lessons teach. This is the default without a terminal."`
	Look
}

// Open goes on with the course at its first lesson that is not finished. After the last, it shows the score.
func (l Learn) Open(course []*scenarios.Lesson) error {
	if l.Reset {
		if err := progress.Reset(progress.Path()); err != nil {
			return err
		}
	}
	options := withProgress(l.options())
	if l.Plain || !onTerminal() {
		if options.Notice != "" {
			l.warn(options.Notice)
		}
		_, err := fmt.Println(text.Painter{ASCII: options.ASCII}.Paint(options.Book.Page(course, 80)))
		return err
	}
	steps, next := progress.Steps(course), options.Book.Next(course)
	lesson := cmp.Or(next, steps[len(steps)-1])
	options.OnScore = next == nil
	p, err := Flags{Set: play.LearnersStart(lesson)}.plan(lesson, course)
	if err != nil {
		return err
	}
	return showPlan(p, options)
}

func withProgress(o dashboard.Options) dashboard.Options {
	book, err := progress.Open(progress.Path())
	o.Book = book
	if err != nil {
		o.Notice = err.Error()
	}
	return o
}
