package scenarios

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"time"

	"canopy/engine"
)

//canopy:show
func (b *batchJob) run(ctx context.Context) error {
	limit, queue := engine.Limit(20), engine.QueueLimit(50)
	group := engine.NewGroup[int](ctx, "group", limit, queue)
	set := engine.NewTaskSet[int](ctx, "set", limit, queue)
	feedBoth(ctx, b.tasks, group, set)
	if _, err := readBoth(ctx, group, set); err != nil {
		return err
	}
	return b.offerSecondRead(ctx, group, set)
}

// readBoth takes all the results that each of the two will give.
func readBoth(ctx context.Context, group, set intPool) (int, error) {
	var fromGroup, fromSet resultCount
	err := errors.Join(
		set.Each(ctx, fromSet.add),     // hands each over, and forgets it
		group.Each(ctx, fromGroup.add), // starts from its first result
	)
	engine.Note(ctx, "Results read: %d from group, %d from set.",
		fromGroup, fromSet)
	return int(fromGroup + fromSet), err
}

// feedBoth gives the two the same tasks, as fast as they take them.
func feedBoth(ctx context.Context, tasks int, group, set intPool) {
	progress := engine.NewCounter(ctx, "tasks")
	progress.SetTotal(tasks)
	engine.NewCounter(ctx, heldCounters["group"]).SetTotal(tasks)
	engine.NewCounter(ctx, heldCounters["set"]).SetTotal(tasks)
	engine.Spawn(ctx, "meter", meterHeld)
	engine.Spawn(ctx, "feeder", func(ctx context.Context) error {
		defer group.Close()
		defer set.Close()
		for range tasks {
			if group.Spawn(ctx, oneRow) != nil ||
				set.Spawn(ctx, oneRow) != nil {
				break // one was cancelled, and its Each reports why
			}
			progress.Add(1)
		}
		return ctx.Err()
	})
}

type batchJob struct {
	tasks int
	you   keypad
}

func (b *batchJob) offerSecondRead(
	ctx context.Context, group, set intPool,
) error {
	if _, err := b.you.await(ctx, "asks you to press 1"); err != nil {
		return err
	}
	again, err := readBoth(ctx, group, set)
	engine.NewCounter(ctx, "replayed").Set(again)
	return err
}

func runBatchJob(ctx context.Context, s Settings) error {
	b := &batchJob{tasks: s.Int("tasks")}
	b.you.offer(ctx, "replay", "read the results again")
	return b.run(ctx)
}

func oneRow(ctx context.Context) (int, error) {
	return 1, request(ctx, "checks a row", 2*time.Millisecond)
}

// An intPool is what a group and a task set have in common.
type intPool interface {
	Spawn(context.Context, func(context.Context) (int, error)) error
	Each(context.Context,
		func(context.Context, engine.Result[int]) error) error
	Close()
}

type resultCount int

func (n *resultCount) add(context.Context, engine.Result[int]) error {
	*n++
	return nil
}

//go:embed memory.go memory_meter.go
var memorySource embed.FS

//go:embed memory_plain_test.go
var memoryPlain string

var memoryLesson = &Lesson{
	ID:    "memory",
	Title: "A group remembers, a task set forgets",
	Intro: "The same 100,000 tasks go to a group and to a task set. Both run 20 at once, and queue 50. " +
		"A group can give its results many times. A task set gives each result only once.",
	Question: Question{
		Text:     "Every result has been read once. How many are still in memory?",
		Answers:  []string{"At most 70 in each", "100,000 in the group, and none in the set", "100,000 in each"},
		Right:    1,
		Because:  "To give its results again, the group must keep them all. The set forgets each one as it is read, so its memory does not grow.",
		Answered: batchIsRead,
	},
	Goals: []Goal{{
		Prompt: "Watch the two bars at the top: the results that each one holds.",
		Hint:   "Let it run until all the tasks have ended. + makes it faster.",
		Met:    batchIsRead,
	}, {
		Prompt: "Press 1 to read both again. How many results does each give?",
		Hint:   "Press 1. The story says how many results each gave.",
		Ready:  batchIsRead,
		Met:    func(s Seen) bool { return s.Counter("replayed") > 0 },
	}},
	Takeaway: "A group's memory grows with its results, so use it when you need them all together. " +
		"For a long or endless stream, use a task set with a limit and a queue limit: its memory does not grow.",
	InGo:     "A slice of results grows like the group. If a limited number of goroutines send their results on a chan, memory does not grow, like the task set.",
	Rule:     "A slice keeps every result; for a long stream, send them on a chan.",
	Root:     "batch",
	Select:   "batch",
	Folded:   []string{"batch/group", "batch/set"},
	Run:      runBatchJob,
	Settings: []Setting{Number("tasks", "tasks given to each of the two", 100_000, 100, 200_000)},
	Limit:    25 * time.Second,
	Source:   []fs.FS{memorySource},
	Plain:    memoryPlain,
}

func batchIsRead(s Seen) bool { return s.Counter(heldCounters["group"]) == s.Settings.Int("tasks") }
