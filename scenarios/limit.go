package scenarios

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"canopy/engine"
)

func checkInPool(ctx context.Context, s Settings) error {
	geo, tally := newFakeGeo(s, 1500*time.Millisecond), newTally(ctx)
	geo.capacity = 25

	limit := engine.Limit(s.Int("limit"))
	pool := engine.NewGroup[int](ctx, "pool", limit)
	defer pool.Dispose(ctx)
	for row := 1; row <= poolRows; row++ { // queues them, at no cost
		_ = pool.SpawnKey(ctx, fmt.Sprint("row-", row), geo.task(row))
	}
	pool.Close()
	defer tally.report(ctx)
	return pool.Each(ctx, tally.count) // each result, as it comes
}

func (g *fakeGeo) task(row int) func(context.Context) (int, error) {
	return func(ctx context.Context) (int, error) {
		return row, g.check(ctx, row)
	}
}

const poolRows = 100

type poolTally struct{ rows, lost *engine.Counter }

func newTally(ctx context.Context) poolTally {
	rows := engine.NewCounter(ctx, "rows")
	rows.SetTotal(poolRows)
	lost := engine.NewCounter(ctx, "lost").As(engine.CountsLost)
	return poolTally{rows, lost}
}

func (t poolTally) count(
	_ context.Context, result engine.Result[int],
) error {
	t.rows.Add(1)
	if result.Err != nil { // one more result: it cancels nobody
		t.lost.Add(1)
	}
	return nil
}

func (t poolTally) report(ctx context.Context) {
	took := engine.Elapsed(ctx).Truncate(time.Second / 10)
	engine.Note(ctx, "%d rows in %v, %d of them lost.",
		t.rows.Value(), took, t.lost.Value())
}

//go:embed limit.go
var limitSource embed.FS

var limitLesson = &Lesson{
	ID:    "limit",
	Title: "A worker pool in a few lines",
	Intro: "A hundred rows need checking, and GeoDirectory refuses callers who ask too much at once. " +
		"The program adds all hundred tasks to a group with a limit of ten, and reads the results as they come.",
	Question: Question{
		Text:    "All 100 tasks have been added. How many coroutines do they have?",
		Answers: []string{"100, of which 90 are blocked", "10: a queued task has none yet"},
		Right:   1,
		Because: "A queued task is only a function in a list. It gets a coroutine when one of the ten slots comes free.",
	},
	Goals: []Goal{{
		Prompt:  "Raise limit (press m) until GeoDirectory refuses some rows.",
		Setting: "limit",
		Hint:    "Press m and raise limit to 30 or more. A refusal is one more result, and cancels nobody.",
		Met: func(s Seen) bool {
			return slices.ContainsFunc(s.Failures, func(f engine.FailureInfo) bool { return !f.Injected })
		},
	}, {
		Prompt:  "Find a limit that checks all 100 within 10s, and loses none.",
		Setting: "limit",
		Hint:    "GeoDirectory takes 25 requests at once. Press m and set limit to 20.",
		Met: func(s Seen) bool {
			return s.Counter("rows") == poolRows && s.Counter("lost") == 0 && s.Now <= 10*time.Second
		},
	}},
	Takeaway: "A group with a Limit is a worker pool, with no queue or workers to write. Queued tasks cost no coroutine, " +
		"and Each streams the results. Choose the limit by what the other side can bear.",
	Root:     "import",
	Select:   "import",
	Run:      checkInPool,
	Settings: []Setting{Number("limit", "tasks that run at once", 10, 1, poolRows)},
	Source:   []fs.FS{limitSource},
}
