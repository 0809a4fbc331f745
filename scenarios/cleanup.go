package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

// Broken: the last flush gets the ctx that has just been cancelled.
func (b *rowBuffer) writeBare(ctx context.Context) error {
	stopped := b.fill(ctx) // until it is cancelled
	if err := b.flush(ctx); err != nil {
		return err
	}
	return stopped
}

// Fixed: a shield keeps the cancel out, for a limited time.
func (b *rowBuffer) writeShielded(ctx context.Context) error {
	stopped := b.fill(ctx) // until it is cancelled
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

var cleanupLesson = &Lesson{
	ID:    "cleanup",
	Title: "Shield the cleanup from the cancel",
	Intro: "A writer gathers rows in memory and flushes them to disk in batches of ten. " +
		"When it is cancelled, it flushes once more on its way out, so that no row should be lost.",
	Question: Question{
		Text:    "You cancel the writer. Are the rows in memory saved?",
		Answers: []string{"Yes: the last flush saves them", "No: the last flush is cancelled too"},
		Right:   1,
		Because: "After a cancel, every later wait point returns it too. The unshielded flush had to wait for the disk, so it gave up at once.",
	},
	Goals: []Goal{{
		Prompt:  "Cancel writer with c, and count the rows that are lost.",
		Version: "broken",
		Hint:    "In the broken code, select writer and press c. The header counts the rows in memory, saved and lost.",
		Met:     func(s Seen) bool { return !s.fixed() && s.Counter("lost") > 0 },
	}, {
		Prompt:  "Press b for the shielded flush, and cancel writer again.",
		Version: "fixed",
		Then:    "Cancel writer with c, and watch the shielded flush.",
		Hint:    "Press b, select writer and press c. It stays cancelling while it flushes, and its scope waits for it.",
		Met: func(s Seen) bool {
			return s.State("import/writer").Ended() && s.Counter("saved") > 0 && s.Counter("lost") == 0
		},
	}, {
		Prompt:  "A shield has a limit. Set shield to 1s (press m), and cancel.",
		Version: "fixed",
		Setting: "shield",
		Hint:    "In the fixed code, press m and lower shield to 1s. The flush needs 1.5s. Then select writer and press c.",
		Met:     func(s Seen) bool { return s.fixed() && s.Counter("lost") > 0 },
	}},
	Takeaway: "Cleanup that has to wait needs a shield, or the cancel that started it stops it too. " +
		"A shield always has a time limit, so stuck cleanup ends as an error and cannot hang the program.",
	Root:     "import",
	Select:   "import/writer",
	Broken:   withBuffer((*rowBuffer).writeBare),
	Run:      withBuffer((*rowBuffer).writeShielded),
	Settings: []Setting{Span("shield", "the limit of the fixed code's shield", 4*time.Second, time.Second, 16*time.Second)},
	Limit:    20 * time.Second,
	Source:   []fs.FS{cleanupSource},
}
