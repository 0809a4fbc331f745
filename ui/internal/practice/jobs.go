package practice

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/engine"
	"canopy/scenarios/practice"
	"canopy/ui/internal/practice/workbook"
)

// The screen reads the files again and again. That finds a save by any editor, on any file system.
const (
	lookPeriod = 100 * time.Millisecond
	settleTime = 25 * time.Millisecond
)

// The results of the three kinds of job.
type (
	looked []workbook.Work
	judged struct {
		run      int
		verdicts []workbook.Verdict
		err      error
	}
	drawn struct {
		of   *workbook.Verdict
		tree *engine.Snapshot
		err  error
	}
)

// jobs is the work that goes on beside the screen: at most one of each kind.
type jobs struct {
	ctx  context.Context
	book *workbook.Book

	looking   bool
	unsettled bool // the last look found a change

	run      int // counts the test runs; only the latest matters
	stopRun  context.CancelFunc
	outdated bool  // a new run must take its place
	trouble  error // why it gave no verdicts

	drawing       bool
	tested, built bool // once at least, so the standard library has been compiled for that
}

func newJobs(ctx context.Context, book *workbook.Book) jobs {
	return jobs{ctx: ctx, book: book, stopRun: func() {}}
}

// Work starts the jobs that are due.
func (s *Screen) Work() tea.Cmd {
	var cmds []tea.Cmd
	j := &s.jobs
	if !j.looking {
		cmds = append(cmds, j.look())
	}
	if j.outdated {
		var works []workbook.Work
		for _, e := range s.exercises {
			if e.due {
				works = append(works, e.Work)
			}
		}
		cmds = append(cmds, j.judge(works))
	}
	// A save does not stop a tree, or the first build might never finish.
	if s.current.wantsTree() && !j.drawing {
		cmds = append(cmds, j.draw(s.current.verdict))
	}
	return tea.Batch(cmds...)
}

func (e *exercise) wantsTree() bool {
	return !e.due && e.verdict != nil && e.verdict.HasTree() && e.figure == nil && e.noTree == nil
}

func (j *jobs) look() tea.Cmd {
	wait, book := lookPeriod, j.book
	if j.unsettled {
		wait = settleTime
	}
	j.looking = true
	return tea.Tick(wait, func(time.Time) tea.Msg {
		var works looked
		for _, e := range practice.Exercises() {
			works = append(works, book.Read(e))
		}
		return works
	})
}

func (j *jobs) judge(works []workbook.Work) tea.Cmd {
	j.stopRun()
	ctx, stop := context.WithCancel(j.ctx)
	j.run, j.stopRun, j.outdated = j.run+1, stop, false
	run, book := j.run, j.book
	return func() tea.Msg {
		defer stop()
		verdicts, err := book.Judge(ctx, works...)
		return judged{run, verdicts, err}
	}
}

func (j *jobs) draw(v *workbook.Verdict) tea.Cmd {
	j.drawing = true
	ctx, book := j.ctx, j.book
	return func() tea.Msg {
		tree, err := book.Tree(ctx, *v)
		return drawn{v, tree, err}
	}
}
