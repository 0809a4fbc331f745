// Package practice is the screen and the report of "canopy practice".
package practice

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/scenarios/practice"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/practice/workbook"
	"canopy/ui/internal/text"
	"canopy/ui/internal/widget"
)

// An exercise is what the screen knows of one.
type exercise struct {
	workbook.Work        // as it was last saved
	glimpsed      string // the Sum at the last look, which may have come in the middle of a save
	due           bool   // it waits for a verdict

	verdict *workbook.Verdict // the latest, which may be that of earlier work
	figure  *pane.Figure      // of that verdict
	legend  string            // of the figure
	noTree  error             // why it has none
}

// A page is what fills the lower part of the screen.
type page uint8

const (
	workPage page = iota // the tree and the learner's code
	contractPage
	outputPage
	solutionPage
	listPage
)

// A Screen shows one exercise at a time, and tests it on each save.
type Screen struct {
	book      *workbook.Book
	exercises []*exercise
	current   *exercise
	jobs      jobs

	page     page
	hint     int // the one on screen, from 1, or 0
	notice   string
	list     *widget.List
	scroller widget.Scroller

	lines []text.Line // as Fit has laid them out
}

// NewScreen opens the first exercise that does not pass. Its tests end with ctx.
func NewScreen(ctx context.Context, book *workbook.Book) *Screen {
	s := &Screen{book: book, jobs: newJobs(ctx, book)}
	for _, e := range practice.Exercises() {
		w := book.Read(e)
		s.exercises = append(s.exercises, &exercise{Work: w, glimpsed: w.Sum, due: !w.Untouched && !book.Progress.Passes(w)})
	}
	s.open(s.exercises[max(0, slices.IndexFunc(s.exercises, s.unsolved))])
	return s
}

func (s *Screen) unsolved(e *exercise) bool { return !s.book.Progress.Passes(e.Work) }

func (s *Screen) solved() (count int) {
	for _, e := range s.exercises {
		if !s.unsolved(e) {
			count++
		}
	}
	return count
}

func (s *Screen) open(e *exercise) {
	if e != s.current {
		s.current, s.hint = e, min(s.book.Progress.Hints[e.ID], len(e.Hints))
	}
	s.turnTo(workPage)
	if e.verdict == nil {
		s.test(e)
	}
}

func (s *Screen) turnTo(p page) {
	s.page, s.notice = p, ""
	s.scroller.Reset()
}

func (s *Screen) test(e *exercise) { e.due, s.jobs.outdated = true, true }

// Update takes the results of the screen's own work.
func (s *Screen) Update(msg tea.Msg) (changed bool) {
	switch msg := msg.(type) {
	case looked:
		return s.noticeSaves(msg)
	case judged:
		s.takeVerdicts(msg)
	case drawn:
		s.takeTree(msg)
	}
	return true
}

// noticeSaves takes work that two looks in a row have found alike, because an
// editor may empty or remove a file for a moment as it saves.
func (s *Screen) noticeSaves(works looked) (changed bool) {
	var saved []*exercise
	s.jobs.looking, s.jobs.unsettled = false, false
	for i, e := range s.exercises {
		switch w := works[i]; {
		case w.Sum != e.glimpsed:
			e.glimpsed, s.jobs.unsettled = w.Sum, true
		case w.Sum != e.Sum:
			e.Work, saved = w, append(saved, e)
			s.test(e)
		case w.TestChanged != e.TestChanged:
			e.Work, changed = w, true
		}
	}
	if len(saved) == 1 && (saved[0] != s.current || s.page != outputPage) {
		s.open(saved[0])
	}
	return changed || len(saved) > 0
}

func (s *Screen) takeVerdicts(msg judged) {
	if msg.run != s.jobs.run || s.jobs.outdated {
		return
	}
	s.jobs.trouble = msg.err
	for _, e := range s.exercises {
		e.due = false
		if i := slices.IndexFunc(msg.verdicts, func(v workbook.Verdict) bool { return v.ID == e.ID }); i >= 0 {
			e.verdict, e.figure, e.noTree = &msg.verdicts[i], nil, nil
			s.book.Progress.Record(*e.verdict)
			s.jobs.tested = true
		}
	}
	if s.page == workPage {
		s.scroller.Reset()
	}
	s.save()
}

func (s *Screen) takeTree(msg drawn) {
	s.jobs.drawing, s.jobs.built = false, true
	for _, e := range s.exercises {
		if e.verdict != msg.of {
			continue
		}
		e.noTree = msg.err
		if msg.err == nil {
			e.figure, e.legend = newFigure(msg.tree, *msg.of), legend(msg.tree)
		}
	}
}

func (s *Screen) save() {
	if err := s.book.Save(); err != nil {
		s.notice = notSaved(err)
	}
}

// Keys are those of the page on screen.
func (s *Screen) Keys() widget.Keys {
	back := widget.Key{Names: "esc", Do: func() { s.turnTo(workPage) }}
	if s.page != workPage {
		back.Hint = messages.Say("back")
	}
	if s.page == listPage {
		back.Names = "esc m"
		return append(s.list.Keys(), widget.Key{Names: "enter", Hint: messages.Say("open"), Do: func() { s.open(s.exercises[s.list.Index()]) }}, back)
	}
	hint := widget.Key{Names: "h ?", Do: s.nextHint}
	solution := widget.Key{Names: "s", Do: s.showSolution}
	if s.unsolved(s.current) {
		hint.Hint = messages.Say("hint")
	} else if s.page != solutionPage {
		solution.Hint = messages.Say("solution")
	}
	keys := widget.Keys{hint, solution,
		{Names: "c", Hint: messages.Say("contract"), Do: func() { s.toggle(contractPage) }},
		{Names: "n", Hint: messages.Say("next exercise"), Do: s.next},
		{Names: "m", Hint: messages.Say("list"), Do: s.openList},
		{Names: "o", Hint: messages.Say("output"), Do: func() { s.toggle(outputPage) }},
	}
	return slices.Concat(keys, widget.MoveKeys(messages.Say("scroll"), func(rows int) { s.scrolled().Scroll(rows) }), widget.Keys{
		{Names: "pgup", Do: func() { s.scrolled().Page(-1) }},
		{Names: "pgdown", Do: func() { s.scrolled().Page(1) }},
		{Names: "r", Hint: messages.Say("test again"), Do: s.testAgain},
		back,
	})
}

func (s *Screen) scrolled() *widget.Scroller {
	if s.page == workPage && s.current.figure != nil {
		return s.current.figure.Code()
	}
	return &s.scroller
}

func (s *Screen) toggle(p page) {
	if s.page == p {
		p = workPage
	}
	s.turnTo(p)
}

// nextHint goes round, so that the earlier hints can be read again on a small screen.
func (s *Screen) nextHint() {
	e, hints := s.current, s.book.Progress.Hints
	if !s.unsolved(e) {
		s.notice = messages.Say("This exercise passes. Press s to see the model solution.")
		return
	}
	s.hint, s.notice = (s.hint+1)%(len(e.Hints)+1), ""
	hints[e.ID] = max(hints[e.ID], s.hint)
	s.save()
}

func (s *Screen) showSolution() {
	if s.book.Progress.Passed[s.current.ID] == "" {
		s.notice = messages.Say("The model solution opens when your own passes. Press h for a hint.")
		return
	}
	s.toggle(solutionPage)
}

// next goes to the next exercise that does not pass, or simply to the next if there is none.
func (s *Screen) next() {
	after := slices.Index(s.exercises, s.current) + 1
	others := slices.Concat(s.exercises[after:], s.exercises[:after-1])
	s.open(others[max(0, slices.IndexFunc(others, s.unsolved))])
}

func (s *Screen) openList() {
	s.list = widget.NewList(s.rows(), slices.Index(s.exercises, s.current))
	s.turnTo(listPage)
}

func (s *Screen) testAgain() {
	s.notice = ""
	if _, err := s.book.Restore(); err != nil {
		s.notice = messages.Say("The missing files were not written: %v", err)
	}
	e := s.current
	e.Work = s.book.Read(e.Exercise)
	e.glimpsed = e.Sum
	s.test(e)
}
