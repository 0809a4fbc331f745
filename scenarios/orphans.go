package scenarios

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"time"

	"canopy/engine"
)

// Broken: the workers outlive the function that started them.
func (u *upload) startAndReturn(ctx context.Context) error {
	if err := request(ctx, "reads the file", readTime); err != nil {
		return err
	}
	for _, name := range numbered("worker", 3) {
		engine.Spawn(ctx, name, u.saveRows) // joins the app's scope
	}
	return nil // "success", with every row still to save
}

// Fixed: a scope of its own, and a wait.
func (u *upload) startAndWait(ctx context.Context) error {
	if err := request(ctx, "reads the file", readTime); err != nil {
		return err
	}
	workers := engine.NewScope(ctx, "workers")
	defer workers.Dispose(ctx)
	for _, name := range numbered("worker", 3) {
		workers.Spawn(name, u.saveRows)
	}
	return workers.Wait(ctx, time.Minute) // or a worker's error
}

func (u *upload) saveRows(ctx context.Context) error {
	for u.taken < uploadRows {
		u.taken++
		row := u.taken
		if err := saveRow(ctx, row); err != nil {
			return err
		}
		if row == 17 {
			return fmt.Errorf("row %d is bad", row)
		}
		u.saved.Add(1)
	}
	return nil
}

// serve runs a website, and an upload that calls the import.
func (u *upload) serve(ctx context.Context, call importFunc) error {
	u.saved = engine.NewCounter(ctx, "rows")
	u.saved.SetTotal(uploadRows)
	engine.Spawn(ctx, "website", func(ctx context.Context) error {
		return keepBusy(ctx, "serves visitors")
	})
	engine.Spawn(ctx, "upload", func(ctx context.Context) error {
		if err := call(ctx); err != nil {
			importFailed.tell(ctx, err)
			return ctx.Err() // dealt with: the user has been told
		}
		engine.Note(ctx, "The import reports success: %d of %d saved.",
			u.saved.Value(), uploadRows)
		return nil
	})
	return nil
}

const uploadRows, readTime = 30, 3 * time.Second

type importFunc = func(context.Context) error

type upload struct {
	taken int
	saved *engine.Counter
}

//go:embed orphans.go
var orphansSource embed.FS

var importFailed = errorNotes{
	failure: "upload hears of the error: %s.",
	cancel:  "upload hears of the error: a cancellation.",
	several: "upload hears of the error: %d errors in one.",
}

var orphansLesson = &Lesson{
	ID:    "orphans",
	Title: "Work that outlives its caller",
	Core:  true,
	Intro: "A coroutine is a function that runs alongside others. Each belongs to a scope, its parent in the tree. " +
		"Here upload calls an import function, which starts three workers in the app's scope and returns without waiting.",
	Question: Question{
		Text:    "Later a worker fails on a bad row. Who gets the error?",
		Answers: []string{"upload, which called the import", "The whole app, website and all", "Nobody: it is lost"},
		Right:   1,
		Because: "The broken import had returned, so its caller was gone. The error went to the workers' scope: the app itself.",
	},
	Goals: []Goal{{
		Prompt:  "See what the bad row stops. Then press b to run the fixed code.",
		Version: "fixed",
		Then:    "Watch the bad row again. Who gets the error this time?",
		Hint:    "b flips between the broken and the fixed code. Let the fixed one reach the bad row, and watch website.",
		Met: func(s Seen) bool {
			return s.State("app/upload/workers") == engine.Failed && s.State("app/upload") == engine.Done && s.goesOn("app/website")
		},
	}},
	Takeaway: "A function that starts work should open a scope for it and wait. Then returning means finished, " +
		"and errors come back to the caller. That rule is structured concurrency.",
	Root:   "app",
	Select: "app/upload",
	Broken: func(ctx context.Context, _ Settings) error { u := &upload{}; return u.serve(ctx, u.startAndReturn) },
	Run:    func(ctx context.Context, _ Settings) error { u := &upload{}; return u.serve(ctx, u.startAndWait) },
	Limit:  20 * time.Second,
	Source: []fs.FS{orphansSource},
}
