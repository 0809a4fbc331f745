package scenarios

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"time"

	"canopy/engine"
)

// Broken: each failure is logged, and the pool is one worker short.
func logFailures(ctx context.Context, s Settings) error {
	job := startRowJob(ctx, s)
	workers := engine.NewScope(ctx, "workers",
		engine.Isolate, engine.OnFailure(job.log))
	defer workers.Dispose(ctx)
	job.hire(workers, 3)
	return job.report(ctx, workers.Wait(ctx, time.Minute))
}

// Fixed: failed workers are replaced.
func replaceFailures(ctx context.Context, s Settings) error {
	job := startRowJob(ctx, s)
	defer job.producer.Cancel(ctx) // never leave it without workers
	workers := engine.NewScope(ctx, "workers",
		engine.Isolate, engine.OnFailure(job.logAndReplace))
	defer workers.Dispose(ctx)
	job.hire(workers, 3)
	return job.report(ctx, workers.Wait(ctx, time.Minute))
}

func (j *rowJob) log(ctx context.Context,
	_ *engine.Scope, _ engine.Coroutine, err error) error {
	engine.Note(ctx, "Logged %s.", brief(err))
	return nil
}

func (j *rowJob) logAndReplace(ctx context.Context,
	workers *engine.Scope, failed engine.Coroutine, err error) error {
	j.hire(workers, 1)
	return j.log(ctx, workers, failed, err)
}

func (j *rowJob) hire(workers *engine.Scope, count int) {
	for range count {
		j.hired++
		workers.Spawn(fmt.Sprint("worker-", j.hired), j.work)
	}
}

func (j *rowJob) work(ctx context.Context) error {
	return j.queue.Each(ctx, func(ctx context.Context, row int) error {
		defer j.progress.Add(1)
		err := j.geo.check(ctx, row)
		if err != nil {
			j.lost.Add(1)
		}
		return err // an error ends this worker
	})
}

func (j *rowJob) produce(ctx context.Context) error {
	defer j.queue.Close()
	for row := 1; row <= jobRows; row++ {
		if err := j.queue.Send(ctx, row); err != nil {
			return err
		}
	}
	return nil
}

func (j *rowJob) report(ctx context.Context, err error) error {
	if err == nil {
		engine.Note(ctx, "Wait returned no error, at row %d of %d.",
			j.progress.Value(), jobRows)
	}
	return err
}

const jobRows = 30

type rowJob struct {
	geo            *fakeGeo
	queue          *engine.Channel[int]
	producer       engine.Coroutine
	progress, lost *engine.Counter
	hired          int
}

func startRowJob(ctx context.Context, s Settings) *rowJob {
	j := &rowJob{geo: newFakeGeo(s, 1200*time.Millisecond)}
	j.geo.failsOn = func(row int) bool {
		return row == 5 || row == 11 || row == 16
	}
	j.progress = engine.NewCounter(ctx, "rows")
	j.progress.SetTotal(jobRows)
	j.lost = engine.NewCounter(ctx, "lost").As(engine.CountsLost)
	j.queue = engine.NewChannel[int](ctx, "queue", 4)
	j.producer = engine.Spawn(ctx, "producer", j.produce)
	return j
}

//go:embed isolate.go
var isolateSource embed.FS

var isolateLesson = &Lesson{
	ID:    "isolate",
	Title: "The rest go on, until nobody is left",
	Core:  true,
	Intro: "Under the isolate strategy a failure stops only the coroutine that failed. A handler logs it, and the rest go on. " +
		"Here a producer queues 30 rows for three workers, and three of the rows will fail.",
	Question: Question{
		Text:    "Each failure is logged and isolated. How does the import end?",
		Answers: []string{"It finishes, with three rows lost", "It fails at the third error", "It never ends"},
		Right:   2,
		Because: "Each failure cost the broken code a worker. With none left, the producer waited forever on a full queue.",
	},
	Goals: []Goal{{
		Prompt:  "Watch the workers. When progress sticks, cancel who is stuck.",
		Version: "broken",
		Hint:    "In the broken code, wait until all three workers have failed. Nobody takes rows now: select producer and press c.",
		Met: func(s Seen) bool {
			return s.node("import/workers").Tally[engine.Failed] == 3 && !s.fixed() && s.stoppedBy("import/producer", engine.ByUser)
		},
	}, {
		Prompt:  "Press b for a handler that replaces workers, and reach row 30.",
		Version: "fixed",
		Then:    "The handler replaces each worker now. Let it reach row 30.",
		Hint:    "Press b and let it run. The handler spawns a new worker for each one that fails.",
		Met:     func(s Seen) bool { return s.Outcome == engine.OutcomeDone && s.Counter("rows") == jobRows },
	}},
	Takeaway: "Isolate suits coroutines that do not need each other. But logging a failure does not fix it. " +
		"If others depend on the failed coroutine, replace it or stop them too, or they will wait forever.",
	Root:   "import",
	Select: "import/producer",
	Broken: logFailures,
	Run:    replaceFailures,
	Source: []fs.FS{isolateSource},
}
