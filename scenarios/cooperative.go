//nolint:errorlint // One of the wrong fixes compares errors with ==.
package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

//canopy:show broken
func crunch(ctx context.Context) error {
	for ctx.Err() == nil {
		engine.Compute(ctx, 15*time.Second)
	}
	return ctx.Err()
}

//canopy:show broken
func sendFiles(ctx context.Context) error {
	err := uploadFiles(ctx)
	for try := 1; err != nil && try <= 6; try++ {
		err = uploadAgain(ctx, try) // computes for 1 s, then uploads
	}
	return err
}

//canopy:show fixed compare first
func crunchInSlices(ctx context.Context) error {
	for ctx.Err() == nil {
		engine.Compute(ctx, 200*time.Millisecond)
	}
	return ctx.Err()
}

//canopy:show fixed
func sendUntilCancelled(ctx context.Context) error {
	err := uploadFiles(ctx)
	for try := 1; err != nil && try <= 6; try++ {
		if ctx.Err() != nil {
			break
		}
		err = uploadAgain(ctx, try) // computes for 1 s, then uploads
	}
	return err
}

//canopy:show compare
func sendAndCompare(ctx context.Context) error {
	err := uploadFiles(ctx)
	for try := 1; err != nil && try <= 6; try++ {
		if err == context.Canceled {
			break
		}
		err = uploadAgain(ctx, try) // computes for 1 s, then uploads
	}
	return err
}

//canopy:show first
func checkAndSend(ctx context.Context) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	err := uploadFiles(ctx)
	for try := 1; err != nil && try <= 6; try++ {
		err = uploadAgain(ctx, try) // computes for 1 s, then uploads
	}
	return err
}

func sendNewsletter(ctx context.Context) error {
	for {
		// request watches ctx: after a cancel it returns at once.
		if err := request(ctx, "sends mail", time.Second); err != nil {
			return err
		}
	}
}

func runWorkers(
	ctx context.Context, cruncher, stubborn func(context.Context) error,
) error {
	workers := engine.NewScope(ctx, "workers")
	defer workers.Dispose(ctx)
	workers.Spawn("polite", sendNewsletter)
	workers.Spawn("cruncher", cruncher)
	workers.Spawn("stubborn", stubborn)
	return workers.Wait(ctx, engine.Forever) // until the last has ended
}

//go:embed cooperative.go
var cooperativeSource embed.FS

//go:embed cooperative_plain_test.go
var cooperativePlain string

var cooperativeLesson = &Lesson{
	ID:    "cooperative",
	Title: "A cancel is a request",
	About: "cruncher runs the computation, and stubborn the uploads. polite sends mail.",
	Core:  true,
	Intro: "Two workers run these functions. A wait point is a call that watches ctx while it waits, as an upload does: " +
		"after a cancel it returns an error. engine.Compute stands for plain computing, with no wait point.",
	Question: Question{
		Text:     "You cancel both workers after 3 seconds. Which returns at once?",
		Answers:  []string{"crunch, because it checks ctx.Err()", "sendFiles, because its upload returns an error", "Neither of them"},
		Right:    2,
		Because:  "crunch looks at ctx only every 15 seconds. sendFiles treats the cancel as a temporary error, and tries six more times.",
		Answered: workersAreLate,
	},
	Goals: []Goal{{
		Prompt:  "Cancel workers with c, and see how long each takes to stop.",
		Version: "broken",
		Hint:    "Select workers and press c. Then select cruncher or stubborn to see the line that delays it. + speeds up the run.",
		Met:     func(s Seen) bool { return !s.fixed() && s.State("app/workers") == engine.Cancelled },
	}, {
		Prompt:  "Cancel workers with c. Do all three stop at once now?",
		Version: "fixed",
		Hint:    "Select workers and press c. With the right fix, all three stop within a fifth of a second.",
		Met:     func(s Seen) bool { return s.fixed() && s.State("app/workers") == engine.Cancelled },
	}},
	Fixes: []Fix{{
		Version: "fixed",
		Label:   "Compute in steps; stop retrying if ctx.Err() != nil",
	}, {
		Version: "compare",
		Label:   "Compute in steps; stop retrying if err == context.Canceled",
		Run:     withWorkers(crunchInSlices, sendAndCompare),
		Fails:   workersAreLate,
		Because: "The upload's error wraps context.Canceled, as net/http's does, so == is false. Ask ctx.Err(), which also covers a timeout.",
	}, {
		Version: "first",
		Label:   "Compute in steps; check ctx.Err() before the first upload",
		Run:     withWorkers(crunchInSlices, checkAndSend),
		Fails:   workersAreLate,
		Because: "That check ran once, before the cancel came. A cancel can come at any time, so a loop must check every time it repeats.",
	}},
	Takeaway: "A cancel asks a coroutine to stop, and never kills it. So check ctx often in a long computation, and before each retry. " +
		"If one coroutine does not check, its whole scope must wait.",
	InGo:   "In plain Go, time.Sleep and ch <- x do not see a cancel either. Wait in a select that also has case <-ctx.Done().",
	Rule:   "A cancel is a request: check ctx.Err() in loops; select on ctx.Done().",
	Root:   "app",
	Select: "app/workers",
	Broken: withWorkers(crunch, sendFiles),
	Run:    withWorkers(crunchInSlices, sendUntilCancelled),
	Limit:  30 * time.Second,
	Source: []fs.FS{cooperativeSource},
	Plain:  cooperativePlain,
}
