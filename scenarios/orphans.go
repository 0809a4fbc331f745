package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

// ctx is Go's context.Context: it tells a call when to stop.
// Here it also holds the caller's place in the tree.
//
//canopy:show broken
func (u *upload) importFile(ctx context.Context) error {
	if err := u.readFile(ctx); err != nil {
		return err
	}
	for _, name := range numbered("worker", 3) {
		engine.Spawn(ctx, name, u.saveRows)
	}
	return nil
}

//canopy:show fixed
func (u *upload) importAndWait(ctx context.Context) error {
	if err := u.readFile(ctx); err != nil {
		return err
	}
	workers := engine.NewScope(ctx, "workers")
	defer workers.Dispose(ctx) // stops and awaits what still runs
	for _, name := range numbered("worker", 3) {
		workers.Spawn(name, u.saveRows)
	}
	return workers.Wait(ctx, time.Minute) // waits a minute at most
}

//canopy:show sleep
func (u *upload) importAndSleep(ctx context.Context) error {
	if err := u.readFile(ctx); err != nil {
		return err
	}
	for _, name := range numbered("worker", 3) {
		engine.Spawn(ctx, name, u.saveRows)
	}
	return engine.Sleep(ctx, 5*time.Second)
}

//canopy:show log
func (u *upload) importAndLog(ctx context.Context) error {
	if err := u.readFile(ctx); err != nil {
		return err
	}
	for _, name := range numbered("worker", 3) {
		engine.Spawn(ctx, name, func(ctx context.Context) error {
			if err := u.saveRows(ctx); err != nil {
				logUnlessCancelled(ctx, err)
			}
			return ctx.Err()
		})
	}
	return nil
}

// saveRows is a worker. The three share the file's rows.
func (u *upload) saveRows(ctx context.Context) error {
	for row := range u.rowsLeft {
		if err := u.save(ctx, row); err != nil {
			return err
		}
	}
	return nil
}

// serve runs a website, and an upload that calls the import.
func (u *upload) serve(ctx context.Context, call importFunc) error {
	engine.Spawn(ctx, "website", func(ctx context.Context) error {
		return keepBusy(ctx, "serves visitors")
	})
	engine.Spawn(ctx, "upload", func(ctx context.Context) error {
		return u.tellUser(ctx, call(u, ctx))
	})
	return nil
}

//go:embed orphans.go
var orphansSource embed.FS

//go:embed orphans_plain_test.go
var orphansPlain string

var orphansLesson = &Lesson{
	ID:    "orphans",
	Title: "Work that runs on after its caller has returned",
	About: "The scope app holds coroutines. It is fail-together: one failure stops all.",
	Core:  true,
	Intro: "A coroutine is a goroutine with a place in a tree. engine is canopy's own small library, which records that tree. " +
		"engine.Spawn is its go statement. Here a user uploads 30 rows, and row 17 is bad.",
	Question: Question{
		Text:     "How many rows have been saved when importFile returns?",
		Answers:  []string{"All but the bad row", "Those before the bad row", "None"},
		Right:    2,
		Because:  "Spawn, like go, starts the work and does not wait. So importFile reported success, and its workers ran on as orphans.",
		Answered: func(s Seen) bool { return s.Find("app/worker-1") != nil && s.State("app/upload").Ended() },
	},
	Goals: []Goal{{
		Prompt:  "Row 17 is bad. Watch who gets its error.",
		Version: "broken",
		Hint:    "No key is needed. upload has ended, so the error goes to app, the scope that holds the workers.",
		Met:     func(s Seen) bool { return !s.fixed() && s.Outcome == engine.OutcomeFailed },
	}, {
		Prompt:  "upload must tell the user what really happened. Watch whether it does.",
		Version: "fixed",
		Hint:    "The import can return a worker's error only if it has not returned yet.",
		Met: func(s Seen) bool {
			return s.State("app/upload/workers") == engine.Failed && s.State("app/upload") == engine.Done && s.goesOn("app/website")
		},
	}},
	Fixes: []Fix{{
		Version: "sleep",
		Label:   "Sleep before returning, to give the workers time",
		Run:     serveUpload((*upload).importAndSleep),
		Fails:   func(s Seen) bool { return s.Outcome == engine.OutcomeFailed },
		Because: "A sleep is only a guess. The import reported success before all rows were saved. And a sleep cannot return a worker's error.",
	}, {
		Version: "fixed",
		Label:   "Start the workers in a new scope, and wait for it",
	}, {
		Version: "log",
		Label:   "Make each worker log its error, so that the app goes on",
		Run:     serveUpload((*upload).importAndLog),
		Fails:   func(s Seen) bool { return s.Counter("rows") > badRow },
		Because: "The website goes on, but the import still reported success with no row saved. The user never learns that row 17 is missing.",
	}},
	Takeaway: "A function that starts work should wait for it. Then the work is over when the function returns, " +
		"and errors come back to the caller. That rule is structured concurrency.",
	InGo:   "In plain Go, go f() drops f's error. Use the package golang.org/x/sync/errgroup: its Go starts a goroutine, and its Wait returns the first error.",
	Rule:   "Wait for each goroutine that you start, and return its error.",
	Root:   "app",
	Select: "app/upload",
	Broken: serveUpload((*upload).importFile),
	Run:    serveUpload((*upload).importAndWait),
	Limit:  20 * time.Second,
	Source: []fs.FS{orphansSource},
	Plain:  orphansPlain,
}
