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

func waitForReports(ctx context.Context, s Settings) error {
	var you keypad
	you.offer(ctx, "wait", "wait longer")
	you.offer(ctx, "cancel", "cancel the reports")
	reports := startReports(ctx)
	defer reports.Dispose(ctx)
	for {
		err := reports.Wait(ctx, s.Duration("bound"))
		if !timedOut(ctx, err) {
			return err
		}
		// Only the wait has ended. What happens to the work?
		choice, _ := you.await(ctx, "asks you: 1 wait, 2 cancel")
		if choice != "wait" {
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

//go:embed timeout.go
var timeoutSource embed.FS

var timeoutLesson = &Lesson{
	ID:    "timeout",
	Title: "A timeout ends the wait, not the work",
	Intro: "Three reports run in a scope: one quick, one slow, and one stuck forever. " +
		"Every Wait has a bound, the longest that the caller will wait. Here it is four seconds.",
	Question: Question{
		Text:    "The bound runs out. What happens to the unfinished reports?",
		Answers: []string{"They are cancelled", "They fail with a timeout", "They go on working"},
		Right:   2,
		Because: "The bound belongs to the wait. sales and archive heard nothing of it, and worked on until they finished or were cancelled.",
	},
	Goals: []Goal{{
		Prompt: "When the wait gives up, press 1 to wait once more.",
		Hint:   "Press 1, and let the second wait run out too. See who is still running then. If the run has ended, r starts it again.",
		Met:    func(s Seen) bool { return s.Counter("timeouts") >= 2 },
	}, {
		Prompt: "archive will never finish. Press 2 to stop the work itself.",
		Hint:   "Press 2. The program cancels the scope, and waits again while it unwinds.",
		Met:    func(s Seen) bool { return s.State("office/reports") == engine.Cancelled },
	}},
	Takeaway: "When a bound runs out, only the wait ends. The error names who is still running, and you choose: " +
		"wait again, or cancel. To put a time limit on the work itself, give its scope a Deadline.",
	Root:     "office",
	Select:   "office",
	Run:      waitForReports,
	Settings: []Setting{Span("bound", "how long each wait lasts", 4*time.Second, time.Second, 16*time.Second)},
	Limit:    20 * time.Second,
	Source:   []fs.FS{timeoutSource},
}
