package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

//canopy:show broken
func (j *rowJob) checkRows(ctx context.Context) error {
	j.queue = engine.NewChannel[int](ctx, "queue", 4)
	engine.Spawn(ctx, "producer", j.produce) // sends, then closes
	workers := engine.NewScope(ctx, "workers",
		engine.Isolate, engine.OnFailure(j.log))
	defer workers.Dispose(ctx)
	j.startWorkers(workers, 3) // each runs j.work
	return workers.Wait(ctx, time.Minute)
}

//canopy:show fixed
func (j *rowJob) checkAndReplace(ctx context.Context) error {
	j.queue = engine.NewChannel[int](ctx, "queue", 4)
	producer := engine.Spawn(ctx, "producer", j.produce)
	defer producer.Cancel(ctx) // never leave it without workers
	workers := engine.NewScope(ctx, "workers",
		engine.Isolate, engine.OnFailure(j.logAndReplace))
	defer workers.Dispose(ctx)
	j.startWorkers(workers, 3) // each runs j.work
	defer j.tellUser(ctx)      // how many rows were lost
	return workers.Wait(ctx, time.Minute)
}

//canopy:show fixed
func (j *rowJob) logAndReplace(ctx context.Context,
	workers *engine.Scope, failed engine.Coroutine, err error) error {
	j.startWorkers(workers, 1)
	return j.log(ctx, workers, failed, err)
}

//canopy:show buffer
func (j *rowJob) checkWithRoom(ctx context.Context) error {
	j.queue = engine.NewChannel[int](ctx, "queue", 30)
	engine.Spawn(ctx, "producer", j.produce) // sends, then closes
	workers := engine.NewScope(ctx, "workers",
		engine.Isolate, engine.OnFailure(j.log))
	defer workers.Dispose(ctx)
	j.startWorkers(workers, 3) // each runs j.work
	return workers.Wait(ctx, time.Minute)
}

//canopy:show cancel
func (j *rowJob) checkAndCancel(ctx context.Context) error {
	j.queue = engine.NewChannel[int](ctx, "queue", 4)
	producer := engine.Spawn(ctx, "producer", j.produce)
	defer producer.Cancel(ctx)
	workers := engine.NewScope(ctx, "workers",
		engine.Isolate, engine.OnFailure(j.log))
	defer workers.Dispose(ctx)
	j.startWorkers(workers, 3) // each runs j.work
	return workers.Wait(ctx, time.Minute)
}

//canopy:show
func (j *rowJob) work(ctx context.Context) error {
	// Each is a range over the queue. It returns check's first error.
	return j.queue.Each(ctx, j.check)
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

//go:embed isolate.go
var isolateSource embed.FS

//go:embed isolate_plain_test.go
var isolatePlain string

var isolateLesson = &Lesson{
	ID:    "isolate",
	Title: "The rest go on, until nobody is left",
	Core:  true,
	Intro: "Under the isolate strategy, a failure cancels nobody. It goes to a handler: the function given to OnFailure, which here logs it. " +
		"A producer sends 30 rows to three workers, through a channel that holds four.",
	Question: Question{
		Text:     "The check fails for rows 5, 11 and 16. What happens to the producer?",
		Answers:  []string{"It sends all 30 rows, and ends", "It waits forever", "Its send returns an error"},
		Right:    1,
		Because:  "Each failure ended a worker. After the third, nobody received from the queue. It filled up, and the producer's send never returned.",
		Answered: threeWorkersFailed,
	},
	Goals: []Goal{{
		Prompt:  "The import is stuck. Cancel the coroutine that still waits, with c.",
		Version: "broken",
		Hint:    "All three workers have failed, so nobody takes rows now. Select producer and press c.",
		Ready:   threeWorkersFailed,
		Met: func(s Seen) bool {
			return threeWorkersFailed(s) && !s.fixed() && s.stoppedBy("import/producer", engine.ByUser)
		},
	}, {
		Prompt:  "The import must reach row 30. Watch whether it does.",
		Version: "fixed",
		Hint:    "The stuck producer was only a symptom. Who is left to check row 17?",
		Met:     func(s Seen) bool { return s.Outcome == engine.OutcomeDone && s.Counter("rows") == jobRows },
	}},
	Fixes: []Fix{{
		Version: "buffer",
		Label:   "Make the queue big enough for all 30 rows",
		Run:     runRowJob((*rowJob).checkWithRoom),
		Fails:   endedWithoutWorkers,
		Because: "Nothing is stuck now, but no worker is left. The last 14 rows stay in the queue, unchecked, and nobody is told.",
	}, {
		Version: "fixed",
		Label:   "Replace each failed worker, and report the lost rows",
	}, {
		Version: "cancel",
		Label:   "Cancel the producer when the workers have ended",
		Run:     runRowJob((*rowJob).checkAndCancel),
		Fails:   endedWithoutWorkers,
		Because: "That frees the producer, which is good. But no worker is left, so the last 14 rows are never checked, and nobody is told.",
	}},
	Takeaway: "Use isolate when one failure does not spoil the other results, as with these rows. But logging a failure does not fix it. " +
		"Replace a worker that others depend on, and tell the user what was lost.",
	InGo:   "In plain Go too, the sender gets stuck if all workers return. Start a failed worker again, unless ctx is cancelled, and return the errors.",
	Rule:   "Keep the receivers alive, or stop the sender: ch <- x can block forever.",
	Root:   "import",
	Select: "import/producer",
	Broken: runRowJob((*rowJob).checkRows),
	Run:    runRowJob((*rowJob).checkAndReplace),
	Source: []fs.FS{isolateSource},
	Plain:  isolatePlain,
}
