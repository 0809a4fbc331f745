package scenarios

import (
	"cmp"
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

//canopy:show
func (s *service) run(ctx context.Context) error {
	progress := s.scope.Spawn("progress", s.report)
	defer progress.Cancel(ctx)
	queue := engine.NewChannel[int](ctx, "queue", 20)
	pool := engine.NewPool(ctx, "pool", engine.Deadline(time.Hour))
	pool.Spawn("producer", s.sendRowsTo(queue))
	for _, name := range numbered("worker", 10) {
		pool.Spawn(name, s.checkRowsFrom(queue))
	}
	return pool.Wait(ctx, engine.Forever)
}

//canopy:show
func (s *service) Close(ctx context.Context) { s.scope.Dispose(ctx) }

func (s *service) Start(ctx context.Context) {
	s.scope = engine.NewScope(ctx, "service")
	s.job = s.scope.Spawn("run", s.run)
}

// Wait returns nil only if every row was checked.
func (s *service) Wait(ctx context.Context) error {
	return cmp.Or(s.scope.Wait(ctx, engine.Forever), s.job.Await(ctx))
}

func (s *service) sendRowsTo(queue *engine.Channel[int]) serviceTask {
	return func(ctx context.Context) error {
		defer queue.Close()
		for row := 1; row <= s.rows; row++ {
			if err := queue.Send(ctx, row); err != nil {
				return err
			}
		}
		return nil
	}
}

func (s *service) checkRowsFrom(q *engine.Channel[int]) serviceTask {
	return func(ctx context.Context) error {
		return q.Each(ctx, s.check)
	}
}

func (s *service) check(ctx context.Context, row int) error {
	if err := s.geo.check(ctx, row); err != nil {
		return err
	}
	s.checked.Add(1) // a Counter is safe to share
	return nil
}

func (s *service) report(ctx context.Context) error {
	for {
		if err := engine.Sleep(ctx, 5*time.Second); err != nil {
			return err
		}
		engine.Note(ctx, "Progress: %d of %d rows.",
			s.checked.Value(), s.rows)
	}
}

type service struct {
	rows    int
	geo     *fakeGeo
	checked *engine.Counter
	scope   *engine.Scope
	job     engine.Coroutine
}

type serviceTask = func(context.Context) error

func runService(ctx context.Context, settings Settings) error {
	s := &service{
		rows:    settings.Int("rows"),
		geo:     newFakeGeo(settings, time.Second),
		checked: engine.NewCounter(ctx, "rows"),
	}
	s.checked.SetTotal(s.rows)
	s.Start(ctx)
	defer s.Close(ctx)

	var you keypad
	you.offer(ctx, "close", "close the service")
	closeOnKey := func(ctx context.Context) error {
		_, err := you.await(ctx, "closes it when you press 1")
		if err == nil {
			s.Close(ctx)
		}
		return err
	}
	admin := engine.Spawn(ctx, "admin", closeOnKey)
	defer admin.Cancel(ctx)
	return s.Wait(ctx)
}

//go:embed service.go
var serviceSource embed.FS

//go:embed service_plain_test.go
var servicePlain string

const servicePool = "app/service/run/pool"

var serviceLesson = &Lesson{
	ID:    "service",
	Title: "A whole service on one screen",
	Intro: "This import service owns a scope, and starts run in it. A producer fills a queue, ten workers check the rows, and progress reports the count. " +
		"The pool is like an errgroup: all of its tasks are needed.",
	Question: Question{
		Text: "One worker fails. What stops progress, which is not in the pool?",
		Answers: []string{
			"The pool cancels it along with the workers",
			"Nothing, until somebody calls Close",
			"The deferred Cancel, after Wait has returned",
		},
		Right:    2,
		Because:  "The pool cancelled only its own tasks: the producer and nine workers. Then Wait returned, and the defer in run cancelled progress.",
		Answered: serviceHasFailed,
	},
	Goals: []Goal{{
		Prompt: "Fail one worker with f. Who stops, and in which order?",
		Hint:   "Select a worker and press f. The story shows the order.",
		Met:    serviceHasFailed,
	}, {
		Prompt: "Press 1 to close the service in the middle of its work.",
		Hint:   "Press 1 while it runs. Close cancels the service's scope, and waits until all of it has stopped.",
		Met:    func(s Seen) bool { return s.stoppedBy("app/service", engine.ByOwner) },
	}, {
		Prompt:  "Lower rows (press m) until an import ends by itself.",
		Setting: "rows",
		Hint:    "Press m and lower rows to 50. The producer closes the queue, and each worker ends when the queue is empty.",
		Met:     func(s Seen) bool { return s.Outcome == engine.OutcomeDone },
	}},
	Takeaway: "The queue limits the memory, and ten workers limit the load. The pool stops them all after one failure. " +
		"The service owns the scope around them, so nothing is left running after a success, a failure or Close.",
	InGo:     "In plain Go, this service is an errgroup, a buffered chan and a goroutine for progress. Close cancels their ctx, and waits for run to return.",
	Rule:     "Start no goroutine until you know who stops it and who waits for it.",
	Root:     "app",
	Select:   servicePool + "/worker-3",
	Run:      runService,
	Settings: []Setting{Number("rows", "addresses in the file", 5000, 50, 10_000)},
	Limit:    20 * time.Second,
	Source:   []fs.FS{serviceSource},
	Plain:    servicePlain,
}

func serviceHasFailed(s Seen) bool {
	return s.Outcome == engine.OutcomeFailed && s.State(servicePool) == engine.Failed
}
