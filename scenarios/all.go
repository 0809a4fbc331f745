package scenarios

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"io/fs"
	"slices"
	"time"

	"canopy/engine"
)

//canopy:show broken
func (p *profile) load(ctx context.Context) error {
	p.page = engine.NewScope(ctx, "page", engine.Isolate)
	var requests []engine.Coroutine
	for _, part := range p.parts {
		requests = append(requests, p.page.Spawn(part.name, part.store))
	}
	for _, request := range requests { // user, orders, reviews
		if err := request.AwaitWithin(ctx, p.bound); err != nil {
			return showErrors(ctx, err)
		}
	}
	return showPage(ctx, p.stored)
}

//canopy:show fixed
func (p *profile) loadAll(ctx context.Context) error {
	page := engine.NewGroup[string](ctx, "page")
	defer page.Dispose(ctx) // cancels what a timeout leaves running
	for _, part := range p.parts {
		if err := page.SpawnKey(ctx, part.name, part.fetch); err != nil {
			return showErrors(ctx, err)
		}
	}
	values, err := page.All().AwaitWithin(ctx, p.bound)
	if err != nil {
		return showErrors(ctx, err)
	}
	return showPage(ctx, values.Get)
}

// showErrors lists the errors of a Composite, the cause first.
func showErrors(ctx context.Context, err error) error {
	noPage.tell(ctx, err)
	all, ok := errors.AsType[*engine.Composite](err)
	if ok && len(all.Errors) > 1 {
		for i, one := range all.Errors {
			engine.Note(ctx, "Error %d is %s.", i+1, brief(one))
		}
	}
	return err
}

func showPage(ctx context.Context, get func(string) string) error {
	engine.Note(ctx, "The page, after %v: %s, %s orders, %s reviews.",
		engine.Elapsed(ctx), get("user"), get("orders"), get("reviews"))
	return nil
}

type profile struct {
	parts []*pagePart
	bound time.Duration
	page  *engine.Scope
}

type pagePart struct {
	server
	content, stored string
}

func (p *pagePart) fetch(ctx context.Context) (string, error) {
	return p.content, p.answer(ctx, "fetches the %s", p.name)
}

func (p *pagePart) store(ctx context.Context) (err error) {
	p.stored, err = p.fetch(ctx)
	return err
}

func (p *profile) stored(name string) string {
	named := func(part *pagePart) bool { return part.name == name }
	return p.parts[slices.IndexFunc(p.parts, named)].stored
}

// serveInTurn stands for a server, which lives on after the request.
// So nothing cancels what load leaves running.
func serveInTurn(ctx context.Context, s Settings) error {
	p := newProfile(s)
	err := p.load(ctx)
	return cmp.Or(err, p.page.Wait(ctx, engine.Forever))
}

func serveAll(ctx context.Context, s Settings) error {
	return newProfile(s).loadAll(ctx)
}

func newProfile(s Settings) *profile {
	user := server{"user", 2 * time.Second, s.Text("user") == "down"}
	orders := server{"orders", 6 * time.Second, false}
	if s.Text("orders") == "down" {
		orders.down, orders.takes = true, user.takes
	}
	reviews := server{"reviews", 5 * time.Second, false}
	reviews.down = s.Text("reviews") == "down"
	return &profile{bound: s.Duration("bound"), parts: []*pagePart{
		{server: user, content: "Ada"},
		{server: orders, content: "3"},
		{server: reviews, content: "12"},
	}}
}

//go:embed all.go
var allSource embed.FS

//go:embed all_plain_test.go
var allPlain string

var noPage = errorNotes{
	failure: "No page. The wait gave %s.",
	cancel:  "No page. The wait gave a cancellation.",
	timeout: "No page. The wait gave a timeout.",
	several: "No page. The wait gave %d errors in one.",
}

var allLesson = &Lesson{
	ID:    "all",
	Title: "All: every result, or none",
	Intro: "A profile page needs three requests: user takes 2 seconds, orders 6 and reviews 5. " +
		"AwaitWithin waits for a result, and gives up after a bound: 8 seconds here.",
	Question: Question{
		Text:     "When is the page ready?",
		Answers:  []string{"After 6 seconds", "After 8 seconds", "After 13 seconds"},
		Right:    0,
		Because:  "All three were started before the first wait, so they ran at the same time. The page takes as long as the slowest.",
		Answered: pageHasEnded,
	},
	Goals: []Goal{{
		Prompt:  "Set user to down (press m). What do the other two do?",
		Version: "broken",
		Setting: "user",
		Hint:    "Press m and set user to down. There is no page after 2 seconds, but orders and reviews go on, although nobody needs them.",
		Ready:   pageHasEnded,
		Met: func(s Seen) bool {
			return !s.fixed() && s.State("profile/page/user") == engine.Failed && s.State("profile/page/reviews").Ended()
		},
	}, {
		Prompt:  "A group is a scope whose tasks return values. Watch the other two now.",
		Version: "fixed",
		Hint:    "With user down, let it run. All needs every value, so the first failure cancels the other tasks.",
		Met: func(s Seen) bool {
			page := s.node("profile/page")
			return s.fixed() && page.State == engine.Failed && page.Tally[engine.Cancelled] > 0
		},
	}, {
		Prompt:  "Set orders to down too (press m). Which error does All give?",
		Version: "fixed",
		Setting: "orders",
		Hint:    "Press m, and set both user and orders to down. They fail at the same moment, and the story lists the errors.",
		Met: func(s Seen) bool {
			return s.fixed() && s.Outcome == engine.OutcomeFailed && s.node("profile/page").Tally[engine.Failed] > 1
		},
	}},
	Takeaway: "Waiting for requests one by one leaves the others running when one fails. A group's All gives every value by key, or none: " +
		"one failure cancels the other tasks. Its error is a Composite, a list of every failure.",
	InGo:           "errgroup.WithContext cancels the rest in the same way, but Wait gives only the first error. For a list, keep each error and use errors.Join.",
	Rule:           "When you need every result, let errgroup.WithContext stop the rest.",
	Root:           "profile",
	Select:         "profile",
	Broken:         serveInTurn,
	Run:            serveAll,
	FixedByDefault: true,
	Settings: []Setting{
		Choice("user", "whether the user server works", "up", "down"),
		Choice("orders", "whether the orders server works", "up", "down"),
		Choice("reviews", "whether the reviews server works", "up", "down"),
		Span("bound", "how long a wait may last", 8*time.Second, time.Second, 16*time.Second),
	},
	Source: []fs.FS{allSource},
	Plain:  allPlain,
}

func pageHasEnded(s Seen) bool { return s.Outcome != engine.OutcomeRunning }
