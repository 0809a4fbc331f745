package dashboard

import (
	"reflect"
	"runtime"
	"slices"

	"canopy/engine"
	"canopy/scenarios"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/play"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// lessonState is the learner's way through the course.
type lessonState struct {
	course   []*scenarios.Lesson
	finished map[string]bool // since launch

	skipIntro   bool // for the first lesson only
	startPaused bool
	opened      int // play.Frame.Opened, when last seen

	opening engine.Location
	asking  bool
	answer  int  // counted from 1; 0 if there is none to mark
	finale  bool // the takeaway has been shown
}

// followLesson brings the cards in line with a new frame.
func (m *model) followLesson(previous play.Frame) {
	f, l := &m.frame, &m.lesson
	entered := f.Opened != l.opened
	if entered {
		m.enterLesson()
	}
	if f.Run != previous.Run {
		if opening := m.findOpening(); opening != l.opening {
			l.opening, m.panes.scroll[codePane] = opening, 0
		}
	}
	if entered || l.asking || m.inScript() || f.SlowMotion && !f.Paused {
		return
	}
	goals := len(f.Lesson.Goals)
	stopped := f.Outcome != engine.OutcomeRunning
	switch {
	case !l.finale && (goals > 0 && f.Goal == goals || goals == 0 && stopped && f.Lesson.Takeaway != ""):
		l.finale, l.finished[f.Lesson.ID] = true, true
		m.card = &card{title: theme.Tick + " Goal reached" + theme.Dot + "What to take away", style: theme.Good, paragraphs: append(m.mark(), text.Plain(f.Lesson.Takeaway))}
		if goals == 0 {
			m.card.title = "What to take away"
		}
		rest := l.course[slices.Index(l.course, f.Lesson)+1:]
		if core := slices.IndexFunc(rest, func(next *scenarios.Lesson) bool { return next.Core }); f.Lesson.Core && core > 0 {
			m.card.foot = "the half-hour course goes on with " + rest[core].ID + ": press m"
		}
	case l.answer > 0 && stopped && m.otherVersion() != "broken": // the question is about the broken code
		m.card = &card{title: "Your answer", style: theme.Accent, paragraphs: m.mark()}
	}
}

func (m *model) enterLesson() {
	f, l := &m.frame, &m.lesson
	l.asking = f.Lesson.Intro != "" && !l.skipIntro && !f.Scripted
	l.opened, l.skipIntro, l.answer, l.finale = f.Opened, false, 0, false
	m.card, m.panes = nil, paneState{}
	m.tree = treeState{selected: pane.Key{Path: f.Lesson.Select}}
	m.sources = &pane.Sources{Embedded: f.Lesson.Source, OnDisk: len(f.Lesson.Source) == 0}
	m.wanted = true
	if l.asking {
		m.card = introCard(f.Lesson)
	}
}

func (m *model) openLesson(lesson *scenarios.Lesson) {
	settings, err := lesson.Configure(m.frame.Settings.Seed)
	if err != nil {
		m.refuse(err.Error())
		return
	}
	m.filter.Reset()
	m.tree.folds, m.lesson.startPaused = nil, false
	m.withPlayer(func(p *play.Player) {
		p.Open(lesson, settings)
		p.SetPaused(lesson.Intro != "")
	})
}

// following returns the lesson after this one, or nil if the course has no other.
func (m *model) following() *scenarios.Lesson {
	course := m.lesson.course
	if len(course) < 2 {
		return nil
	}
	return course[(slices.Index(course, m.frame.Lesson)+1)%len(course)]
}

func (m *model) nextLesson() {
	if m.inScript() { // a stray key must not end a talk
		m.withPlayer(func(p *play.Player) {
			if !p.NextScene() {
				p.Announce(scriptOver)
			}
		})
		return
	}
	if next := m.following(); next != nil {
		m.openLesson(next)
	} else {
		m.refuse("This program has one lesson only")
	}
}

func (m *model) offerNext() string {
	if next := m.following(); next != nil && m.lesson.finale {
		return "next: " + next.ID
	}
	return ""
}

// findOpening returns where the code pane opens for the running version.
func (m *model) findOpening() engine.Location {
	pc := reflect.ValueOf(m.frame.Lesson.Body(m.frame.Settings)).Pointer()
	file, line := runtime.FuncForPC(pc).FileLine(pc)
	mark := "Fixed"
	if m.otherVersion() == "fixed" {
		mark = "Broken"
	}
	return m.sources.Opening(engine.Location{File: file, Line: line}, mark)
}
