package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

//canopy:show broken
func (db *shopDB) saveAll(ctx context.Context) error {
	jobs := engine.NewScope(ctx, "jobs")
	photo := jobs.Spawn("photo", db.savePhoto) // takes 5 s
	order := jobs.Spawn("order", db.saveOrder)
	return awaitEach(ctx, photo, order)
}

//canopy:show fixed
func (db *shopDB) saveAndWait(ctx context.Context) error {
	jobs := engine.NewScope(ctx, "jobs")
	defer jobs.Dispose(ctx)
	jobs.Spawn("photo", db.savePhoto) // takes 5 s
	jobs.Spawn("order", db.saveOrder)
	return jobs.Wait(ctx, time.Minute)
}

//canopy:show dispose
func (db *shopDB) saveAndDispose(ctx context.Context) error {
	jobs := engine.NewScope(ctx, "jobs")
	defer jobs.Dispose(ctx)
	photo := jobs.Spawn("photo", db.savePhoto) // takes 5 s
	order := jobs.Spawn("order", db.saveOrder)
	return awaitEach(ctx, photo, order)
}

//canopy:show broken fixed dispose
func (db *shopDB) saveOrder(ctx context.Context) error {
	if err := db.writeOrder(ctx); err != nil { // takes 2 s
		return err
	}
	engine.Spawn(ctx, "audit", db.saveAudit) // takes 7 s
	return db.writeReceipt(ctx)              // takes 2 s
}

//canopy:show detach
func (db *shopDB) saveDetached(ctx context.Context) error {
	jobs := engine.NewScope(ctx, "jobs")
	photo := jobs.Spawn("photo", db.savePhoto) // takes 5 s
	order := jobs.Spawn("order", db.saveOrderDetached)
	return awaitEach(ctx, photo, order)
}

//canopy:show detach
func (db *shopDB) saveOrderDetached(ctx context.Context) error {
	if err := db.writeOrder(ctx); err != nil { // takes 2 s
		return err
	}
	detached := context.WithoutCancel(ctx)
	engine.Spawn(detached, "audit", db.saveAudit)
	return db.writeReceipt(ctx) // takes 2 s
}

func (db *shopDB) savePhoto(ctx context.Context) error {
	return db.write(ctx, "writes the photo", 5*time.Second)
}

func (db *shopDB) saveAudit(ctx context.Context) error {
	return db.write(ctx, "writes the audit trail", 7*time.Second)
}

func awaitEach(ctx context.Context, list ...engine.Coroutine) error {
	for _, handle := range list {
		if err := handle.Await(ctx); err != nil {
			return err
		}
	}
	return nil
}

//go:embed scope.go
var scopeSource embed.FS

//go:embed scope_plain_test.go
var scopePlain string

var scopeLesson = &Lesson{
	ID:    "scope",
	Title: "Wait for the scope, not for a list",
	Core:  true,
	Intro: "Spawn returns a handle on the new coroutine, and awaitEach waits for each handle in turn. " +
		"engine.Spawn uses the scope that ctx belongs to. This shop closes its database when saveAll returns.",
	Question: Question{
		Text:     "When does saveAll return?",
		Answers:  []string{"After 4 seconds", "After 5 seconds", "After 9 seconds"},
		Right:    1,
		Because:  "A handle stands for one coroutine, and not for those that it starts. So saveAll waited for photo and order, but not for audit.",
		Answered: func(s Seen) bool { return s.State("shop/jobs/photo").Ended() && s.State("shop/jobs/order").Ended() },
	},
	Goals: []Goal{{
		Prompt:  "Watch what happens to audit.",
		Version: "broken",
		Hint:    "No key is needed. The shop closes its database at 5 seconds, and audit writes until 9.",
		Met:     func(s Seen) bool { return !s.fixed() && s.State("shop/jobs/audit") == engine.Failed },
	}, {
		Prompt:  "The audit trail must be saved. Watch whether it is.",
		Version: "fixed",
		Hint:    "The database must stay open until audit has ended. What knows that audit exists?",
		Met: func(s Seen) bool {
			return s.fixed() && s.Outcome == engine.OutcomeDone && s.State("shop/jobs/audit") == engine.Done
		},
	}},
	Fixes: []Fix{{
		Version: "detach",
		Label:   "Protect audit with a ctx that nothing can cancel",
		Run:     saveAndClose((*shopDB).saveDetached),
		Fails:   func(s Seen) bool { return s.State("shop/jobs/audit") == engine.Failed },
		Because: "Nothing had cancelled audit. The problem is that nobody waits for it. So the shop again closed the database while audit wrote.",
	}, {
		Version: "dispose",
		Label:   "Clean up the scope before returning, with Dispose",
		Run:     saveAndClose((*shopDB).saveAndDispose),
		Fails:   func(s Seen) bool { return s.State("shop/jobs/audit") == engine.Cancelled },
		Because: "The error is gone, but so is the audit trail. Dispose, like defer cancel(), stops the work instead of letting it finish.",
	}, {
		Version: "fixed",
		Label:   "Drop the handles, and call Wait on the scope",
	}},
	Takeaway: "A list of handles holds only the coroutines that you know about. A scope holds all that were started in it, " +
		"even by a helper function. When its Wait succeeds, nothing in it is still running.",
	InGo:   "In plain Go, an errgroup does not wait for what a go statement starts. Pass the errgroup to the helper, and let it call g.Go.",
	Rule:   "g.Wait waits only for what g.Go started, so pass g to your helpers.",
	Root:   "shop",
	Select: "shop",
	Broken: saveAndClose((*shopDB).saveAll),
	Run:    saveAndClose((*shopDB).saveAndWait),
	Limit:  30 * time.Second, // under restart, audit would try forever
	Source: []fs.FS{scopeSource},
	Plain:  scopePlain,
}
