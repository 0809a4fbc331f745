package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

//canopy:show broken
func (b *rowBuffer) write(ctx context.Context) error {
	stopped := b.fill(ctx) // returns when ctx is cancelled
	if err := b.flush(ctx); err != nil {
		return err
	}
	return stopped
}

//canopy:show fixed
func (b *rowBuffer) writeShielded(ctx context.Context) error {
	stopped := b.fill(ctx) // returns when ctx is cancelled
	if err := engine.Shield(ctx, b.shieldLimit, b.flush); err != nil {
		return err
	}
	return stopped
}

func (b *rowBuffer) flush(ctx context.Context) error {
	err := saveBatch(ctx, b.held.Value()) // takes 1.5 s
	if err == nil {
		b.saved.Add(b.held.Value())
		b.held.Set(0)
	}
	return err
}

type rowBuffer struct {
	held, saved, lost *engine.Counter
	shieldLimit       time.Duration
}

// withBuffer runs a writer, and counts what it leaves in memory.
func withBuffer(
	write func(*rowBuffer, context.Context) error,
) func(context.Context, Settings) error {
	return func(ctx context.Context, s Settings) error {
		b := &rowBuffer{shieldLimit: s.Duration("shield")}
		b.held = engine.NewCounter(ctx, "in memory")
		b.saved = engine.NewCounter(ctx, "saved")
		b.lost = engine.NewCounter(ctx, "lost").As(engine.CountsLost)
		engine.Spawn(ctx, "writer", func(ctx context.Context) error {
			err := write(b, ctx)
			b.lost.Set(b.held.Value())
			b.held.Set(0)
			engine.Note(ctx, "Rows saved: %d. Rows lost: %d.",
				b.saved.Value(), b.lost.Value())
			return err
		})
		return nil
	}
}

//go:embed cleanup.go
var cleanupSource embed.FS

//go:embed cleanup_plain_test.go
var cleanupPlain string

var cleanupLesson = &Lesson{
	ID:    "cleanup",
	Title: "Cleanup needs a ctx that is not cancelled",
	Intro: "A writer gathers rows in memory, and saves them in batches of ten. " +
		"flush saves a batch: it passes its ctx to a database call that takes 1.5 seconds. Before it returns, the writer flushes once more.",
	Question: Question{
		Text:     "You cancel the writer. What happens to the rows in memory?",
		Answers:  []string{"They are saved, and the writer ends 1.5 seconds later", "They are lost, and the writer ends at once", "They are saved after the writer has ended"},
		Right:    1,
		Because:  "A cancelled ctx stays cancelled. The last flush got that ctx, so its database call gave up at once.",
		Answered: func(s Seen) bool { return s.Counter("lost") > 0 },
	},
	Goals: []Goal{{
		Prompt:  "Cancel writer with c.",
		Version: "broken",
		Hint:    "Select writer and press c. The top line counts the rows in memory, saved and lost.",
		Met:     func(s Seen) bool { return !s.fixed() && s.Counter("lost") > 0 },
	}, {
		Prompt:  "Shield gives flush a ctx that no cancel reaches. Cancel writer again.",
		Version: "fixed",
		Hint:    "Select writer and press c. It stays cancelling while it flushes, and its scope waits for it.",
		Met: func(s Seen) bool {
			return s.State("import/writer").Ended() && s.Counter("saved") > 0 && s.Counter("lost") == 0
		},
	}, {
		Prompt:  "A shield has a time limit. Set shield to 1s (press m).",
		Version: "fixed",
		Setting: "shield",
		Hint:    "Press m and lower shield to 1s. The flush needs 1.5s.",
		Met:     func(s Seen) bool { return s.fixed() && s.Settings.Duration("shield") < 1500*time.Millisecond },
	}, {
		Prompt:  "Cancel writer with c. Is one second enough for the flush?",
		Version: "fixed",
		Hint:    "With shield set to 1s, select writer and press c.",
		Met:     func(s Seen) bool { return s.fixed() && s.Counter("lost") > 0 },
	}},
	Takeaway: "Cleanup that uses ctx needs a shield, or the cancel stops the cleanup too. " +
		"Give the shield a time limit. That limit is also only a cancel, so cleanup that ignores its ctx can still take longer.",
	InGo:     "Plain Go's shield is context.WithoutCancel(ctx), with a context.WithTimeout around it for the limit.",
	Rule:     "Clean up under context.WithoutCancel, with a timeout of its own.",
	Root:     "import",
	Select:   "import/writer",
	Broken:   withBuffer((*rowBuffer).write),
	Run:      withBuffer((*rowBuffer).writeShielded),
	Settings: []Setting{Span("shield", "the limit of the fixed code's shield", 4*time.Second, time.Second, 16*time.Second)},
	Limit:    20 * time.Second,
	Source:   []fs.FS{cleanupSource},
	Plain:    cleanupPlain,
}
