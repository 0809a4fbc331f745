package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

// Broken: the mailer keeps a handle on the coroutine it knows of.
type handleMailer struct{ sender engine.Coroutine }

func (m handleMailer) Close(ctx context.Context) {
	m.sender.Cancel(ctx)
}

func useHandleMailer(ctx context.Context, _ Settings) error {
	mailer := handleMailer{engine.Spawn(ctx, "sender", sendMail)}
	defer mailer.Close(ctx)
	return untilClosed(ctx)
}

// Fixed: the mailer owns a scope, and so all that starts in it.
type scopeMailer struct{ scope *engine.Scope }

func (m scopeMailer) Close(ctx context.Context) {
	m.scope.Dispose(ctx) // cancels everything in it, and waits
}

func useScopeMailer(ctx context.Context, _ Settings) error {
	mailer := scopeMailer{engine.NewScope(ctx, "mailer")}
	mailer.scope.Spawn("sender", sendMail)
	defer mailer.Close(ctx)
	return untilClosed(ctx)
}

func sendMail(ctx context.Context) error {
	engine.Spawn(ctx, "ticker", showProgress) // added a year later
	for {
		if err := request(ctx, "sends mail", time.Second); err != nil {
			return err
		}
		engine.NewCounter(ctx, "sent").Add(1)
	}
}

func showProgress(ctx context.Context) error {
	sent := engine.NewCounter(ctx, "sent")
	for {
		if err := engine.Sleep(ctx, 3*time.Second); err != nil {
			return err
		}
		engine.Note(ctx, "Progress: %d sent.", sent.Value())
	}
}

//go:embed owner.go
var ownerSource embed.FS

var ownerLesson = &Lesson{
	ID:    "owner",
	Title: "A service owns its scope",
	Intro: "Some work outlives the call that starts it: this mailer runs until it is closed. Close cancels its sender. " +
		"Long after that was written, somebody made the sender start a ticker that reports progress.",
	Question: Question{
		Text:    "You close the mailer, which cancels sender. What happens to ticker?",
		Answers: []string{"It stops, because sender started it", "It ticks on, and the app cannot end"},
		Right:   1,
		Because: "A coroutine belongs to a scope, not to whoever spawned it. In the broken code that was the app's scope, beyond the reach of Close.",
	},
	Goals: []Goal{{
		Prompt:  "Press 1 to close the mailer. Does everything stop?",
		Version: "broken",
		Hint:    "In the broken code, press 1. Then watch the story: who still reports progress?",
		Met:     func(s Seen) bool { return s.stoppedBy("app/sender", engine.ByCode) && s.goesOn("app/ticker") },
	}, {
		Prompt:  "Press b for a mailer that owns a scope, and close it with 1.",
		Version: "fixed",
		Then:    "Press 1 to close the mailer that owns a scope.",
		Hint:    "Press b, then 1. sender and ticker now stand under mailer, and Close disposes of that scope.",
		Met:     func(s Seen) bool { return s.stoppedBy("app/mailer/ticker", engine.ByOwner) },
	}},
	Takeaway: "When work must outlive a call, give it an owner: an object that holds a scope and disposes of it in Close. " +
		"That stops everything the service ever started, including what nobody remembers.",
	Root:   "app",
	Select: "app",
	Broken: useHandleMailer,
	Run:    useScopeMailer,
	Limit:  20 * time.Second,
	Source: []fs.FS{ownerSource},
}
