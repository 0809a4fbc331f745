package scenarios

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"io/fs"
	"time"

	"canopy/engine"
)

//canopy:show broken
func (d disk) backUp(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var cleanupErr error
	err := firstError(ctx, readTables, func(ctx context.Context) error {
		err := writeArchive(ctx)
		if err != nil {
			cancel(err)
			cleanupErr = engine.Shield(ctx, time.Minute, d.removeArchive)
		}
		return err
	})
	return errors.Join(err, cleanupErr)
}

//canopy:show fixed
func (d disk) backUpWithCause(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var cleanupErr error
	err := firstError(ctx, readTables, func(ctx context.Context) error {
		err := writeArchive(ctx)
		if err != nil {
			cancel(err)
			cleanupErr = engine.Shield(ctx, time.Minute, d.removeArchive)
		}
		return err
	})
	err = cmp.Or(context.Cause(ctx), err) // the first that is not nil
	return errors.Join(err, cleanupErr)
}

type backupStep = func(context.Context) error

// firstError runs both and waits for both. Like errgroup's Wait, it
// returns the first error to arrive.
func firstError(ctx context.Context, read, write backupStep) error {
	arrived := make(chan error, 2)
	parts := engine.NewScope(ctx, "parts")
	start := func(name string, part backupStep) {
		parts.Spawn(name, func(ctx context.Context) error {
			err := part(ctx)
			arrived <- err
			return err
		})
	}
	start("reader", read)
	start("writer", write)
	outcome := parts.Wait(ctx, engine.Forever)
	parts.Dispose(ctx) // after this, nobody sends
	close(arrived)
	for err := range arrived {
		if err != nil {
			return err
		}
	}
	return outcome
}

func logged(run backupStep) func(context.Context, Settings) error {
	return func(ctx context.Context, _ Settings) error {
		err := run(ctx)
		_, stopped := errors.AsType[*engine.Cancellation](err)
		wanted := stopped && engine.OnlyCancelled(err) // by the user
		if err != nil && !wanted {
			engine.Note(ctx, "The log says: backup failed: %s.", brief(err))
		}
		return err
	}
}

//go:embed cause.go
var causeSource embed.FS

//go:embed cause_plain_test.go
var causePlain string

var causeLesson = &Lesson{
	ID:    "cause",
	Title: "The first error is not always the cause",
	Intro: "firstError runs a reader and a writer, waits for both, and returns the first error to arrive. " +
		"The reader stops with ctx.Err() if ctx ends. writeArchive fails: the disk is full. removeArchive succeeds after 2 seconds.",
	Question: Question{
		Text:     "Which error does backUp return?",
		Answers:  []string{"context canceled", "the disk is full", "Both, joined in one error"},
		Right:    0,
		Because:  "The writer cancelled the reader, and then spent 2 seconds on its cleanup. So the reader's error, only a consequence, arrived first.",
		Answered: backupHasEnded,
	},
	Goals: []Goal{{
		Prompt:  "Watch which of the two ends first.",
		Version: "broken",
		Hint:    "Let it run. The last lines of the story show what the program wrote to its log.",
		Met:     func(s Seen) bool { return !s.fixed() && backupHasEnded(s) },
	}, {
		Prompt:  "context.Cause gives the error passed to cancel. Watch how backup ends.",
		Version: "fixed",
		Hint:    "Let it run. The reader still ends first, but backUp asks ctx why it was cancelled.",
		Met:     func(s Seen) bool { return s.fixed() && backupHasEnded(s) },
	}},
	Takeaway: "The error \"context canceled\" says that work was stopped, but not why. " +
		"When you cancel because of an error, pass that error to cancel. Whoever reports the failure can then get it from context.Cause.",
	InGo:   "These are plain Go's own calls. errgroup's Wait also gives the first error to arrive, which may be only \"context canceled\".",
	Rule:   "ctx.Err() says that work was stopped; context.Cause(ctx) says why.",
	Root:   "backup",
	Select: "backup",
	Broken: logged(disk{}.backUp),
	Run:    logged(disk{}.backUpWithCause),
	Source: []fs.FS{causeSource},
	Plain:  causePlain,
}

func backupHasEnded(s Seen) bool {
	return s.Outcome != engine.OutcomeRunning && s.State("backup/parts/writer") == engine.Failed
}
