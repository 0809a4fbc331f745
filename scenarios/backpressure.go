package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

//canopy:show
func produce(ctx context.Context, queue *engine.Channel[int]) error {
	defer queue.Close() // however it ends: no more rows will come
	for row := 1; ; row++ {
		if err := request(ctx, "reads a row", time.Second/4); err != nil {
			return err
		}
		if err := queue.Send(ctx, row); err != nil {
			return err
		}
	}
}

func runPipeline(ctx context.Context, s Settings) error {
	geo := newFakeGeo(s, 2*time.Second)
	queue := engine.NewChannel[int](ctx, "queue", s.Int("capacity"))
	producer := engine.Spawn(ctx, "producer",
		func(ctx context.Context) error { return produce(ctx, queue) })
	defer producer.Cancel(ctx) // it is no use without the workers

	workers := engine.NewScope(ctx, "workers")
	defer workers.Dispose(ctx)
	for _, name := range numbered("worker", 2) {
		workers.Spawn(name, func(ctx context.Context) error {
			return queue.Each(ctx, geo.check) // until closed and empty
		})
	}
	err := workers.Wait(ctx, engine.Forever)
	engine.Note(ctx, "The workers have ended, with %d rows queued.",
		queue.Len())
	return err
}

//go:embed backpressure.go
var backpressureSource embed.FS

//go:embed backpressure_plain_test.go
var backpressurePlain string

var backpressureLesson = &Lesson{
	ID:    "backpressure",
	Title: "A full queue makes the producer wait",
	Intro: "A producer can read four rows a second from an endless file. " +
		"It sends each row to queue, a channel made with a capacity of 8. Two workers take rows out, and together check one row a second.",
	Question: Question{
		Text:     "After ten seconds, how many rows a second does the producer read?",
		Answers:  []string{"Four, and the queue keeps growing", "Four, and three of them are dropped", "One"},
		Right:    2,
		Because:  "Send waits while the queue is full, so the producer reads only as fast as the workers check.",
		Answered: queueHasFilled,
	},
	Goals: []Goal{{
		Prompt: "Cancel producer with c. What happens to the queued rows?",
		Hint:   "Select producer and press c. It closes the queue as it ends; the workers finish the queued rows and then stop.",
		Ready:  queueHasFilled,
		Met: func(s Seen) bool {
			queue := s.node("import/queue").Channel
			return s.stoppedBy("import/producer", engine.ByUser) && s.State("import/workers") == engine.Done &&
				queue != nil && queue.Sent > 0 && queue.Length == 0
		},
	}, {
		Prompt:  "Set capacity to 0 (press m). Do rows still get through?",
		Setting: "capacity",
		Hint:    "Press m and lower capacity to 0. Each Send then waits until a worker takes the row.",
		Met: func(s Seen) bool {
			queue := s.node("import/queue").Channel
			return queue != nil && queue.Capacity == 0 && queue.Received >= 5
		},
	}},
	Takeaway: "A queue of fixed capacity makes the fast side wait for the slow side, so memory does not grow: that is backpressure. " +
		"Closing the queue loses nothing. The receivers take what is left, and then their loops end.",
	InGo:     "A buffered chan works the same way, but ch <- row does not notice a cancel: put the send in a select with <-ctx.Done().",
	Rule:     "A full chan makes its sender wait, so select on ctx.Done() as you send.",
	Root:     "import",
	Select:   "import/producer",
	Run:      runPipeline,
	Settings: []Setting{Number("capacity", "rows that the queue holds", 8, 0, 100)},
	Limit:    20 * time.Second,
	Source:   []fs.FS{backpressureSource},
	Plain:    backpressurePlain,
}

// queueHasFilled reports whether a queue of the default capacity has had time to hold the producer back.
func queueHasFilled(s Seen) bool {
	queue := s.node("import/queue").Channel
	return queue != nil && queue.Received >= 7
}
