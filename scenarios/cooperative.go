package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

// Broken: a long computation, with no wait point in it.
func crunchBlindly(ctx context.Context) error {
	for ctx.Err() == nil {
		engine.Compute(ctx, 15*time.Second) // cannot see a cancel
	}
	return ctx.Err()
}

// Broken: it treats the cancel as a temporary error, and tries again.
func retryAnyError(ctx context.Context) (err error) {
	for try := range 6 {
		err = keepBusy(ctx, "uploads files")
		engine.Note(ctx, "stubborn swallows the cancel, try %d.", try+1)
		engine.Compute(ctx, time.Second) // gets ready for another try
	}
	return err
}

// Fixed: the work comes in slices, with a look at ctx between.
func crunchInSlices(ctx context.Context) error {
	for ctx.Err() == nil {
		engine.Compute(ctx, 200*time.Millisecond)
	}
	return ctx.Err()
}

// Fixed: a cancel is passed on, and only other errors are retried.
func retryUnlessCancelled(ctx context.Context) (err error) {
	for range 6 {
		err = keepBusy(ctx, "uploads files")
		if ctx.Err() != nil {
			return err
		}
		engine.Compute(ctx, time.Second) // gets ready for another try
	}
	return err
}

func bePolite(ctx context.Context) error {
	for {
		// A wait point: after a cancel it returns an error at once.
		if err := request(ctx, "sends mail", time.Second); err != nil {
			return err
		}
	}
}

func threeWorkers(
	ctx context.Context, crunch, retry func(context.Context) error,
) error {
	workers := engine.NewScope(ctx, "workers")
	defer workers.Dispose(ctx)
	workers.Spawn("polite", bePolite)
	workers.Spawn("cruncher", crunch)
	workers.Spawn("stubborn", retry)
	return workers.Wait(ctx, engine.Forever) // until the last has ended
}

//go:embed cooperative.go
var cooperativeSource embed.FS

var cooperativeLesson = &Lesson{
	ID:    "cooperative",
	Title: "A cancel is a request",
	Core:  true,
	Intro: "A coroutine learns of a cancel at a wait point: any call that waits returns it as an error. " +
		"polite passes that error on. cruncher computes for long stretches and never waits. stubborn retries after any error.",
	Question: Question{
		Text:    "You cancel the scope of all three. When does it end?",
		Answers: []string{"At once: a cancel kills its coroutines", "When polite has stopped", "When the last of the three has stopped"},
		Right:   2,
		Because: "Nothing is killed. In the broken code cruncher and stubborn stayed cancelling, and held the scope open until their work ran out.",
	},
	Goals: []Goal{{
		Prompt:  "Cancel workers with c, and see how long each takes to stop.",
		Version: "broken",
		Hint:    "In the broken code, select workers and press c. Select cruncher or stubborn to see the line that holds it up. + speeds up the wait.",
		Met:     func(s Seen) bool { return !s.fixed() && s.State("app/workers") == engine.Cancelled },
	}, {
		Prompt:  "Press b for the fixed code, and cancel workers again.",
		Version: "fixed",
		Then:    "Cancel workers with c. How long do they take now?",
		Hint:    "Press b, select workers and press c. All three now stop within a fifth of a second.",
		Met:     func(s Seen) bool { return s.fixed() && s.State("app/workers") == engine.Cancelled },
	}},
	Takeaway: "A cancel asks; it never kills. So check ctx in long computations, and pass a cancellation on instead of " +
		"swallowing it. One coroutine that does neither keeps its whole scope waiting.",
	Root:   "app",
	Select: "app/workers",
	Broken: func(ctx context.Context, _ Settings) error { return threeWorkers(ctx, crunchBlindly, retryAnyError) },
	Run: func(ctx context.Context, _ Settings) error {
		return threeWorkers(ctx, crunchInSlices, retryUnlessCancelled)
	},
	Limit:  30 * time.Second,
	Source: []fs.FS{cooperativeSource},
}
