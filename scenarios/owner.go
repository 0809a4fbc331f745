package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

//canopy:show broken
func (m *handleMailer) Open(app context.Context) {
	send := func(ctx context.Context) error {
		engine.Spawn(app, "ticker", showProgress) // added a year later
		return sendMail(ctx)
	}
	m.sender = engine.Spawn(app, "sender", send)
}

//canopy:show broken
func (m *handleMailer) Close(ctx context.Context) {
	m.sender.Cancel(ctx)
}

//canopy:show fixed
func (m *scopeMailer) Open(app context.Context) {
	m.scope = engine.NewScope(app, "mailer")
	send := func(ctx context.Context) error {
		m.scope.Spawn("ticker", showProgress) // added a year later
		return sendMail(ctx)
	}
	m.scope.Spawn("sender", send)
}

//canopy:show fixed
func (m *scopeMailer) Close(ctx context.Context) {
	m.scope.Dispose(ctx) // cancels everything in it, and waits
}

//canopy:show fixed
func (m *scopeMailer) Post(context.Context) (accepted bool) {
	return m.scope.Spawn("late-mail", sendOneMail).Started()
}

func (m *handleMailer) Post(app context.Context) (accepted bool) {
	return engine.Spawn(app, "late-mail", sendOneMail).Started()
}

type handleMailer struct{ sender engine.Coroutine }
type scopeMailer struct{ scope *engine.Scope }

type mailer interface {
	Open(context.Context)
	Post(context.Context) (accepted bool)
	Close(context.Context)
}

func useHandleMailer(ctx context.Context, _ Settings) error {
	return useMailer(ctx, &handleMailer{})
}

func useScopeMailer(ctx context.Context, _ Settings) error {
	return useMailer(ctx, &scopeMailer{})
}

func useMailer(ctx context.Context, m mailer) error {
	var you keypad
	you.offer(ctx, "close", "close the mailer")
	you.offer(ctx, "late", "close, then post a mail")
	m.Open(ctx)
	choice, err := you.await(ctx, "runs until you press 1")
	m.Close(ctx)
	if choice != "late" {
		return err
	}
	if m.Post(ctx) {
		engine.Note(ctx, "The mailer is closed, but it took a new mail.")
		return nil
	}
	engine.NewCounter(ctx, "refused").Add(1)
	engine.Note(ctx, "The mailer is closed, and refused a new mail.")
	return nil
}

func sendOneMail(ctx context.Context) error {
	return request(ctx, "sends mail", time.Second)
}

func sendMail(ctx context.Context) error {
	for {
		if err := sendOneMail(ctx); err != nil {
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

//go:embed owner_plain_test.go
var ownerPlain string

var ownerLesson = &Lesson{
	ID:    "owner",
	Title: "A service owns its scope",
	Intro: "Some work must go on after the call that starts it: this mailer runs from Open until Close. " +
		"app is the ctx of the whole application. A year after the mailer was written, somebody added a ticker that reports progress.",
	Question: Question{
		Text:     "You call Close. What happens to ticker?",
		Answers:  []string{"It stops, because sender started it", "It fails, because sender has gone", "It keeps running"},
		Right:    2,
		Because:  "Close cancels only sender. ticker was started with the application's ctx, so that cancel does not reach it.",
		Answered: func(s Seen) bool { return s.stoppedBy("app/sender", engine.ByCode) },
	},
	Goals: []Goal{{
		Prompt:  "Press 1 to close the mailer. Does everything stop?",
		Version: "broken",
		Hint:    "Press 1. The tree shows who is still there, and the story shows who still reports progress.",
		Met:     func(s Seen) bool { return s.stoppedBy("app/sender", engine.ByCode) && s.goesOn("app/ticker") },
	}, {
		Prompt:  "This mailer owns a scope. Press 1 to close it.",
		Version: "fixed",
		Hint:    "Press 1. sender and ticker are both in the scope mailer, and Close cancels that scope and waits for it.",
		Met:     func(s Seen) bool { return s.stoppedBy("app/mailer/ticker", engine.ByOwner) },
	}, {
		Prompt:  "Press 2 to post a mail just after Close. Does it start?",
		Version: "fixed",
		Hint:    "Press 2 while the mailer runs. Post spawns into the closed scope, and the story says what happened.",
		Met:     func(s Seen) bool { return s.Counter("refused") > 0 },
	}},
	Takeaway: "When work must go on after a call returns, give it an owner: an object that starts all its work in one scope. " +
		"The owner's Close then stops everything, waits for it, and refuses new work.",
	InGo:   "In plain Go, an owner holds a ctx, its cancel function and a WaitGroup. Close cancels that ctx, and then waits for the WaitGroup.",
	Rule:   "A service owns its goroutines: Close cancels, waits and refuses more.",
	Root:   "app",
	Select: "app",
	Broken: useHandleMailer,
	Run:    useScopeMailer,
	Limit:  20 * time.Second,
	Source: []fs.FS{ownerSource},
	Plain:  ownerPlain,
}
