package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

func loadProfile(ctx context.Context, s Settings) error {
	page := engine.NewGroup[string](ctx, "page")
	defer page.Dispose(ctx) // cancels what a timeout leaves running
	for _, part := range pageParts(s) {
		_ = page.SpawnKey(ctx, part.name, part.fetch)
	}
	parts, err := page.All().AwaitWithin(ctx, s.Duration("bound"))
	if err != nil {
		noPage.tell(ctx, err)
		return err
	}
	engine.Note(ctx, "The page, after %v: %s, %s orders, %s reviews.",
		engine.Elapsed(ctx),
		parts.Get("user"), parts.Get("orders"), parts.Get("reviews"))
	return nil
}

func (p pagePart) fetch(ctx context.Context) (string, error) {
	return p.content, p.ask(ctx, "fetches the %s", p.name)
}

type pagePart struct {
	server
	content string
}

func pageParts(s Settings) []pagePart {
	down := s.Text("reviews") == "down"
	return []pagePart{
		{server{"user", 2 * time.Second, false}, "Ada"},
		{server{"orders", 6 * time.Second, false}, "3"},
		{server{"reviews", 5 * time.Second, down}, "12"},
	}
}

//go:embed all.go
var allSource embed.FS

var noPage = errorNotes{
	failure: "No page. All gave %s.",
	cancel:  "No page. All gave a cancellation.",
	timeout: "No page. All gave a timeout.",
	several: "No page. All gave %d errors in one.",
}

var allLesson = &Lesson{
	ID:    "all",
	Title: "All: every result, or none",
	Intro: "A group is a scope whose tasks return values. This one builds a profile page from three requests: " +
		"user takes 2 seconds, reviews 5 and orders 6. All waits for them, and gives the values by key.",
	Question: Question{
		Text:    "When is the page ready?",
		Answers: []string{"After 2 seconds, with the first value", "After 6 seconds, with the slowest", "After 13 seconds: the three add up"},
		Right:   1,
		Because: "The three tasks run at the same time, so All takes as long as the slowest of them.",
	},
	Goals: []Goal{{
		Prompt:  "Set reviews to down (press m). What happens to orders?",
		Setting: "reviews",
		Hint:    "Press m and set reviews to down. Or run again with r, select reviews and press f.",
		Met: func(s Seen) bool {
			page := s.node("profile/page")
			return page.State == engine.Failed && page.Tally[engine.Cancelled] > 0
		},
	}, {
		Prompt:  "Now lower bound to 4s (press m), so that the wait gives up first.",
		Setting: "bound",
		Hint:    "Press m and lower bound to 4s. The wait ends with a timeout, and the deferred Dispose cancels the tasks.",
		Met:     func(s Seen) bool { return s.stoppedBy("profile/page", engine.ByOwner) },
	}},
	Takeaway: "All gives every value by key, or none. One failure cancels the other tasks, and the error is a composite " +
		"of every real failure. A bound limits only the wait, so defer Dispose to stop what is left.",
	Root:   "profile",
	Select: "profile",
	Run:    loadProfile,
	Settings: []Setting{
		Choice("reviews", "whether the reviews server works", "up", "down"),
		Span("bound", "how long to wait for the page", 8*time.Second, time.Second, 16*time.Second),
	},
	Source: []fs.FS{allSource},
}
