package scenarios

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"time"

	"canopy/engine"
)

// Broken: it waits for the coroutines that it knows of.
func awaitHandles(ctx context.Context, _ Settings) error {
	db := &database{}
	jobs := engine.NewScope(ctx, "jobs")
	photo := jobs.Spawn("photo", db.savePhoto)
	order := jobs.Spawn("order", db.saveOrder)
	for _, handle := range []engine.Coroutine{photo, order} {
		if err := handle.Await(ctx); err != nil {
			return err
		}
	}
	return db.close(ctx)
}

// Fixed: it waits for the scope, which knows of them all.
func awaitScope(ctx context.Context, _ Settings) error {
	db := &database{}
	jobs := engine.NewScope(ctx, "jobs")
	defer jobs.Dispose(ctx)
	jobs.Spawn("photo", db.savePhoto)
	jobs.Spawn("order", db.saveOrder)
	if err := jobs.Wait(ctx, time.Minute); err != nil {
		return err
	}
	return db.close(ctx)
}

func (db *database) savePhoto(ctx context.Context) error {
	return db.write(ctx, "writes the photo", 5*time.Second)
}

func (db *database) saveOrder(ctx context.Context) error {
	err := db.write(ctx, "writes the order", 2*time.Second)
	if err != nil {
		return err
	}
	db.audit(ctx)
	return db.write(ctx, "writes the receipt", 2*time.Second)
}

// audit spawns a coroutine, and its callers get no handle on it.
func (db *database) audit(ctx context.Context) {
	engine.Spawn(ctx, "audit", func(ctx context.Context) error {
		return db.write(ctx, "writes the audit trail", 7*time.Second)
	})
}

type database struct {
	writers int
	closed  bool
}

func (db *database) write(
	ctx context.Context, label string, takes time.Duration,
) error {
	db.writers++
	err := request(ctx, label, takes)
	db.writers--
	if err == nil && db.closed {
		return errors.New("the database is closed")
	}
	return err
}

func (db *database) close(ctx context.Context) error {
	db.closed = true
	engine.Note(ctx, "Closed the database, with %d still writing.",
		db.writers)
	return nil
}

//go:embed scope.go
var scopeSource embed.FS

var scopeLesson = &Lesson{
	ID:    "scope",
	Title: "Wait for the scope, not for a list",
	Core:  true,
	Intro: "This program starts two jobs and keeps a handle on each. It awaits both handles, then closes the database. " +
		"But deep inside the order job, a helper starts a third coroutine: audit.",
	Question: Question{
		Text:    "Both handles have been awaited. Is all the work finished?",
		Answers: []string{"Yes: awaiting order covers what order started", "No: audit is still writing"},
		Right:   1,
		Because: "A handle stands for one coroutine. audit was on nobody's list, so the broken code closed the database under it.",
	},
	Goals: []Goal{{
		Prompt:  "See what happens to audit. Then press b to wait for the scope.",
		Version: "fixed",
		Then:    "Watch audit again. Does the database wait for it this time?",
		Hint:    "b flips between the broken and the fixed code. Let the fixed one run to its end, and see when the database closes.",
		Met:     func(s Seen) bool { return s.Outcome == engine.OutcomeDone && s.State("shop/jobs/audit") == engine.Done },
	}},
	Takeaway: "A list of handles holds only the coroutines you knew of. A scope holds all that were started in it, " +
		"however deep in a call. When its Wait succeeds, nothing below is still running.",
	Root:   "shop",
	Select: "shop",
	Broken: awaitHandles,
	Run:    awaitScope,
	Limit:  30 * time.Second, // under restart, audit would try forever
	Source: []fs.FS{scopeSource},
}
