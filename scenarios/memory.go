package scenarios

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"time"

	"canopy/engine"
)

func keepOrForget(ctx context.Context, s Settings) error {
	var you keypad
	you.offer(ctx, "replay", "read the results again")
	slots, queue := engine.Limit(20), engine.QueueLimit(50)
	group := engine.NewGroup[int](ctx, "group", slots, queue)
	set := engine.NewTaskSet[int](ctx, "set", slots, queue)
	feedBoth(ctx, s.Int("tasks"), group, set)
	if _, err := readBoth(ctx, group, set); err != nil {
		return err
	}
	if _, err := you.await(ctx, "asks you to press 1"); err != nil {
		return err
	}
	again, err := readBoth(ctx, group, set)
	engine.NewCounter(ctx, "replayed").Set(again)
	return err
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
	engine.Spawn(ctx, "meter", meterHeld)
	engine.Spawn(ctx, "feeder", func(ctx context.Context) error {
		defer group.Close()
		defer set.Close()
		for range tasks {
			if group.Spawn(ctx, oneRow) != nil ||
				set.Spawn(ctx, oneRow) != nil {
				break // one of the two was cancelled
			}
			progress.Add(1)
		}
		return ctx.Err()
	})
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

var memoryLesson = &Lesson{
	ID:    "memory",
	Title: "A group remembers, a task set forgets",
	Intro: "The same 100,000 tasks go to a group and to its twin, a task set. A group keeps every result. " +
		"A task set hands each result over once. Each row counts the results that it holds in memory.",
	Question: Question{
		Text:    "Every result has been read once. What does a second read give?",
		Answers: []string{"All of them again, from both", "All from the group, none from the set", "None from either"},
		Right:   1,
		Because: "The group still holds every result, and replays them. The set forgot each as it was read, which kept its memory flat.",
	},
	Goals: []Goal{{
		Prompt: "Compare what the two hold. At the end, press 1 to read again.",
		Hint:   "Wait until the bar is full (+ speeds it up), then press 1. The story says how many results each gave.",
		Met:    func(s Seen) bool { return s.Counter("replayed") > 0 },
	}},
	Takeaway: "A group's memory grows with its results, which suits a batch that you want whole. " +
		"For a long or endless stream, use a task set with a queue limit: its memory stays flat.",
	Root:     "batch",
	Select:   "batch",
	Folded:   []string{"batch/group", "batch/set"},
	Run:      keepOrForget,
	Settings: []Setting{Number("tasks", "tasks given to each of the two", 100_000, 100, 200_000)},
	Limit:    25 * time.Second,
	Source:   []fs.FS{memorySource},
}
