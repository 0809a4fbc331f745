package scenarios

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"strings"
	"time"

	"canopy/engine"
)

//canopy:show
func (o *office) waitForReports(ctx context.Context) error {
	reports := startReports(ctx)
	defer reports.Dispose(ctx)
	for {
		err := reports.Wait(ctx, o.bound)
		if !timedOut(ctx, err) {
			return err
		}
		if !o.askToWaitAgain(ctx) {
			reports.Cancel(ctx)
		}
	}
}

func startReports(ctx context.Context) *engine.Scope {
	reports := engine.NewScope(ctx, "reports")
	reports.Spawn("stock", func(ctx context.Context) error {
		return request(ctx, "counts the stock", 2*time.Second)
	})
	reports.Spawn("sales", func(ctx context.Context) error {
		return request(ctx, "adds up the sales", 7*time.Second)
	})
	reports.Spawn("archive", func(ctx context.Context) error {
		return keepBusy(ctx, "polls a silent server")
	})
	return reports
}

func timedOut(ctx context.Context, err error) bool {
	late, ok := errors.AsType[*engine.TimeoutError](err)
	if ok {
		engine.NewCounter(ctx, "timeouts").Add(1)
		engine.Note(ctx, "Still running: %s.",
			strings.Join(late.Running, ", "))
	}
	return ok
}

type office struct {
	bound time.Duration
	you   keypad
}

func (o *office) askToWaitAgain(ctx context.Context) bool {
	choice, err := o.you.await(ctx, "asks you: 1 wait, 2 cancel")
	return err == nil && choice == "wait"
}

func runOffice(ctx context.Context, s Settings) error {
	o := &office{bound: s.Duration("bound")}
	o.you.offer(ctx, "wait", "wait longer")
	o.you.offer(ctx, "cancel", "cancel the reports")
	return o.waitForReports(ctx)
}

//go:embed timeout.go
var timeoutSource embed.FS

//go:embed timeout_plain_test.go
var timeoutPlain string

var timeoutLesson = &Lesson{
	ID:    "timeout",
	Title: "Wait's bound limits the wait, not the work",
	Intro: "Three reports run in a scope. stock needs 2 seconds, sales needs 7, and archive is stuck. " +
		"Wait takes a bound: the longest time that the caller will wait, here 4 seconds. Then the program asks you what to do.",
	Question: Question{
		Text:     "You think for a minute, and then wait again. When is sales done?",
		Answers:  []string{"7 seconds after the start", "3 seconds after you choose", "7 seconds after you choose"},
		Right:    0,
		Because:  "The bound belongs to the wait. It does not pause, restart or cancel the reports, so sales continued while nobody waited.",
		Answered: func(s Seen) bool { return s.State("office/reports/sales") == engine.Done },
	},
	Goals: []Goal{{
		Prompt: "Press 1 to wait once more. Who is still running after that?",
		Hint:   "Press 1, and let the second wait reach its bound too. The story names who is still running.",
		Ready:  func(s Seen) bool { return s.Counter("timeouts") > 0 && s.State("office/reports/sales").Ended() },
		Met:    func(s Seen) bool { return s.Counter("timeouts") >= 2 },
	}, {
		Prompt: "archive will never finish. Press 2 to cancel the work itself.",
		Hint:   "Press 2. The program cancels the scope, and then waits until archive has stopped.",
		Met:    func(s Seen) bool { return s.State("office/reports") == engine.Cancelled },
	}},
	Takeaway: "There are two kinds of time limit. A deadline cancels the work. A bound on Wait ends only the wait: " +
		"the error names who is still running, and you choose to wait again or to cancel.",
	InGo:     "A select on time.After is a bound: the goroutines run on. context.WithTimeout is a deadline: it cancels the work that has its ctx.",
	Rule:     "time.After ends only your wait; context.WithTimeout cancels the work.",
	Root:     "office",
	Select:   "office",
	Run:      runOffice,
	Settings: []Setting{Span("bound", "how long each wait lasts", 4*time.Second, time.Second, 16*time.Second)},
	Limit:    20 * time.Second,
	Source:   []fs.FS{timeoutSource},
	Plain:    timeoutPlain,
}
