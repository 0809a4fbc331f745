package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

//canopy:show broken
func showItem(ctx context.Context) error {
	ctx, cancel := engine.WithTimeout(ctx, 4*time.Second)
	defer cancel()
	parts := engine.NewScope(ctx, "parts")
	defer parts.Dispose(ctx)
	parts.Spawn("prices", loadPrices) // takes 6 s, and watches ctx
	parts.Spawn("stock", loadStock)
	return parts.Wait(ctx, engine.Forever)
}

//canopy:show fixed
func showItemInTime(ctx context.Context) error {
	ctx, cancel := engine.WithTimeout(ctx, 4*time.Second)
	defer cancel()
	parts := engine.NewScope(ctx, "parts")
	defer parts.Dispose(ctx)
	parts.Spawn("prices", loadPrices) // takes 6 s, and watches ctx
	parts.Spawn("stock", loadStockInTime)
	return parts.Wait(ctx, engine.Forever)
}

//canopy:show shorter
func showItemSooner(ctx context.Context) error {
	ctx, cancel := engine.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	parts := engine.NewScope(ctx, "parts")
	defer parts.Dispose(ctx)
	parts.Spawn("prices", loadPrices) // takes 6 s, and watches ctx
	parts.Spawn("stock", loadStock)
	return parts.Wait(ctx, engine.Forever)
}

//canopy:show leave
func showItemOrLeave(ctx context.Context) error {
	ctx, cancel := engine.WithTimeout(ctx, 4*time.Second)
	defer cancel()
	parts := engine.NewScope(ctx, "parts")
	parts.Spawn("prices", loadPrices) // takes 6 s, and watches ctx
	parts.Spawn("stock", loadStock)
	return parts.Wait(ctx, 4*time.Second)
}

//canopy:show broken shorter leave
func loadStock(ctx context.Context) error {
	db := connect(ctx)       // takes no time
	return db.Query("stock") // takes 10 s
}

//canopy:show fixed
func loadStockInTime(ctx context.Context) error {
	db := connect(ctx) // takes no time
	return db.QueryContext(ctx, "stock")
}

func loadPrices(ctx context.Context) error {
	db := connect(ctx)
	return db.QueryContext(ctx, "prices")
}

//go:embed deadline.go
var deadlineSource embed.FS

//go:embed deadline_plain_test.go
var deadlinePlain string

var deadlineLesson = &Lesson{
	ID:    "deadline",
	Title: "A deadline is a cancel that comes by itself",
	Core:  true,
	Intro: "engine.WithTimeout is Go's context.WithTimeout: it sets a deadline, a time at which ctx is cancelled. " +
		"This page needs two queries, and the database is slow today. db is like a connection of database/sql.",
	Question: Question{
		Text:     "When does showItem return?",
		Answers:  []string{"After 10 seconds, when stock has ended", "After 4 seconds, with both queries stopped", "After 4 seconds, while stock runs on"},
		Right:    0,
		Because:  "The deadline cancelled both, and prices stopped. But Query takes no ctx, so stock ran to its end, and Wait waited for it.",
		Answered: func(s Seen) bool { return s.State("site/parts/stock").Ended() },
	},
	Goals: []Goal{{
		Prompt:  "Watch what each query does at the deadline.",
		Version: "broken",
		Hint:    "No key is needed. The deadline is at 4 seconds. Select stock to see the line that it waits at.",
		Met:     func(s Seen) bool { return !s.fixed() && stockRanToItsEnd(s) },
	}, {
		Prompt:  "The page must return by 4 s, and leave no query running. Does it?",
		Version: "fixed",
		Hint:    "A call can stop at the deadline only if it knows of the deadline.",
		Met: func(s Seen) bool {
			return s.fixed() && s.Outcome == engine.OutcomeDone && s.State("site/parts/stock") == engine.Cancelled
		},
	}},
	Fixes: []Fix{{
		Version: "leave",
		Label:   "Stop waiting after 4 seconds, and return",
		Run:     servePage(showItemOrLeave),
		Fails:   stockRanToItsEnd,
		Because: "The page returned in time, but its query ran on as an orphan. Under load, such queries pile up in a database that is already slow.",
	}, {
		Version: "fixed",
		Label:   "Call QueryContext instead of Query",
	}, {
		Version: "shorter",
		Label:   "Shorten the timeout to 2 seconds, to leave a margin",
		Run:     servePage(showItemSooner),
		Fails:   stockRanToItsEnd,
		Because: "The cancel came sooner, but Query still could not see it. The page took 10 seconds again.",
	}},
	Takeaway: "A deadline cancels all the work below it, and that cancel is only a request. " +
		"One call that does not get ctx makes the whole function late. So pass ctx to every call that can be slow.",
	InGo:   "Plain Go is the same. Use QueryContext, http.NewRequestWithContext and exec.CommandContext. Give them the request's ctx, not context.Background().",
	Rule:   "context.WithTimeout stops only the calls that watch its ctx.",
	Root:   "site",
	Select: "site/parts/stock",
	Broken: servePage(showItem),
	Run:    servePage(showItemInTime),
	Source: []fs.FS{deadlineSource},
	Plain:  deadlinePlain,
}
