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

//canopy:show
func (j *poolJob) checkAll(ctx context.Context, limit int) error {
	group := engine.NewGroup[int](ctx, "pool", engine.Limit(limit))
	defer group.Dispose(ctx)
	for row := 1; row <= poolRows; row++ {
		key := fmt.Sprint("row-", row)
		if err := group.SpawnKey(ctx, key, j.geo.task(row)); err != nil {
			return err
		}
	}
	group.Close() // no more tasks will come
	return group.Each(ctx, j.count)
}

func (g *fakeGeo) task(row int) func(context.Context) (int, error) {
	return func(ctx context.Context) (int, error) {
		return row, g.check(ctx, row)
	}
}

const poolRows = 100

type poolJob struct {
	geo        *fakeGeo
	rows, lost *engine.Counter
}

func (j *poolJob) count(
	_ context.Context, result engine.Result[int],
) error {
	j.rows.Add(1)
	if result.Err != nil { // one more result: it cancels nobody
		j.lost.Add(1)
	}
	return nil
}

func runPoolJob(ctx context.Context, s Settings) error {
	j := &poolJob{
		geo:  newFakeGeo(s, 1500*time.Millisecond),
		rows: engine.NewCounter(ctx, "rows"),
		lost: engine.NewCounter(ctx, "lost").As(engine.CountsLost),
	}
	j.geo.capacity = 25
	j.rows.SetTotal(poolRows)
	err := j.checkAll(ctx, s.Int("limit"))
	took := engine.Elapsed(ctx).Truncate(time.Second / 10)
	engine.Note(ctx, "%d rows in %v, %d of them lost.",
		j.rows.Value(), took, j.lost.Value())
	return err
}

//go:embed limit.go
var limitSource embed.FS

//go:embed limit_plain_test.go
var limitPlain string

var limitLesson = &Lesson{
	ID:    "limit",
	Title: "A limit on how many tasks run at once",
	Intro: "GeoDirectory must check a hundred rows, and refuses too many requests at once. " +
		"Each check takes from 1 to 2 seconds. The group has a Limit: at most ten of its tasks run at the same time.",
	Question: Question{
		Text:     "Rows 1 to 10 start together. When does row 11 start?",
		Answers:  []string{"When any one of the ten has ended", "When row 1 has ended", "When all ten have ended"},
		Right:    0,
		Because:  "The tasks do not run in batches. The group has ten slots, and a queued task starts as soon as any slot is free.",
		Answered: func(s Seen) bool { return s.Counter("rows") > 0 },
	},
	Goals: []Goal{{
		Prompt:  "Raise limit (press m) until GeoDirectory refuses some rows.",
		Setting: "limit",
		Hint:    "Press m and raise limit to 30 or more. A refused row counts as lost, and the other tasks go on.",
		Ready:   func(s Seen) bool { return s.Counter("rows") > 0 },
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
	Takeaway: "A group with a Limit runs a few tasks at once and queues the others, so you write no workers. " +
		"Its method Each gives the results as they come. Choose a limit that the server can handle.",
	InGo:     "errgroup's SetLimit gives the same limit, but it has no queue: g.Go blocks the caller until a slot is free.",
	Rule:     "Limit goroutines with errgroup's SetLimit; g.Go then waits for a slot.",
	Root:     "import",
	Select:   "import",
	Run:      runPoolJob,
	Settings: []Setting{Number("limit", "tasks that run at once", 10, 1, poolRows)},
	Source:   []fs.FS{limitSource},
	Plain:    limitPlain,
}
