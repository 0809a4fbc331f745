package dashboard

import (
	"slices"

	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/progress"
	"canopy/ui/internal/source"
	"canopy/ui/internal/widget"
)

func coreOf(course []*scenarios.Lesson) []*scenarios.Lesson {
	return slices.DeleteFunc(slices.Clone(course), func(l *scenarios.Lesson) bool { return !l.Core })
}

func (g *guide) open(lesson *scenarios.Lesson) {
	g.board.Tree.ClearFilter()
	g.board.Tree.ForgetFolds()
	g.run.send(source.Open{Lesson: lesson, Seed: g.run.Settings.Seed})
}

// following returns the lesson after this one. After the last, which is also the
// demo, that is the first other one that is not finished, or nil.
func (g *guide) following() *scenarios.Lesson {
	steps := progress.Steps(g.run.Course)
	if next := slices.Index(steps, g.run.Lesson) + 1; 0 < next && next < len(steps) {
		return steps[next]
	}
	return g.book.Next(slices.DeleteFunc(steps, func(l *scenarios.Lesson) bool { return l == g.run.Lesson }))
}

// leadsToTheCourse reports whether this is the demo, seen before the course was begun.
func (g *guide) leadsToTheCourse() bool {
	steps := progress.Steps(g.run.Course)
	return len(steps) > 1 && g.run.Lesson == steps[len(steps)-1] && g.following() == steps[0]
}

// endsAPart reports whether the page of rules comes next: after the core lessons, and after all.
func (g *guide) endsAPart() bool {
	next := g.following()
	return len(g.run.Course) > 1 && (next == nil || g.concluded && g.run.Lesson.Core && !next.Core)
}

func (g *guide) nextHint() string {
	switch {
	case g.run.Lesson == nil || g.run.InScript():
	case g.run.Goal > 0 && g.leadsToTheCourse():
		return messages.Say("the course")
	case !g.concluded:
	case g.endsAPart():
		return messages.Say("your score")
	case g.following() != nil:
		return messages.Say("next: %s", g.following().ID)
	}
	return ""
}

func (g *guide) next() {
	switch next := g.following(); {
	case g.run.InScript(): // a stray key must not end a talk
		g.run.send(source.NextScene)
	case g.endsAPart():
		g.dialogs.open(g.scorePage())
	case next != nil:
		g.open(next)
	default:
		g.notice.refuse(messages.Say("This program has one lesson only."))
	}
}

// leaveFor opens a lesson from a dialog.
func (g *guide) leaveFor(lesson *scenarios.Lesson) {
	g.dialogs.resume = false
	g.open(lesson)
	g.dialogs.close()
}

// A scorePage ends the course.
type scorePage struct {
	reader
	guide *guide
}

func (g *guide) scorePage() *scorePage {
	return &scorePage{reader{dialogs: g.dialogs, title: messages.Say("Your score, and the rules")}, g}
}

func (p *scorePage) keys() (keys widget.Keys) {
	if next := p.guide.book.Next(p.guide.run.Course); next != nil {
		keys = widget.Keys{{Names: "n", Hint: messages.Say("next: %s", next.ID), Do: func() { p.guide.leaveFor(next) }}}
	}
	return append(keys, p.reader.keys()...)
}

func (p *scorePage) fit(width, height int) {
	p.Fill(p.guide.book.Page(p.guide.run.Course, width-4), 0, height-2)
}
