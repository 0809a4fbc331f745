package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

func checkTogether(ctx context.Context, s Settings) error {
	geo := newFakeGeo(s, 2*time.Second)
	geo.offerOutage(ctx)

	workers := engine.NewScope(ctx, "workers", engine.FailTogether)
	defer workers.Dispose(ctx)
	for _, name := range numbered("worker", 10) {
		workers.Spawn(name, geo.checkUntilError)
	}
	err := workers.Wait(ctx, engine.Forever) // the first failure
	waitReturned.tell(ctx, err)
	return err
}

// A worker knows nothing of the others. It just returns its error.
func (g *fakeGeo) checkUntilError(ctx context.Context) error {
	for {
		if err := g.checkNext(ctx); err != nil {
			return err
		}
	}
}

//go:embed fail_together.go
var failTogetherSource embed.FS

var waitReturned = errorNotes{
	failure: "Wait returned %s.",
	cancel:  "Wait returned a cancellation.",
	several: "Wait returned %d errors in one.",
}

var failTogetherLesson = &Lesson{
	ID:    "fail-together",
	Title: "One failure stops the rest",
	Core:  true,
	Intro: "Ten workers check addresses with a service called GeoDirectory, while the import waits for their scope. " +
		"A scope has a strategy, which says what one failure means for the others. This one has the default: fail-together.",
	Question: Question{
		Text:    "GeoDirectory goes down. How many of the ten workers fail?",
		Answers: []string{"All ten, each with its own error", "One, and the other nine are cancelled", "None: they wait until it is back"},
		Right:   1,
		Because: "The first error makes the scope cancel the other nine in mid-request. Wait returns that one error: the cause.",
	},
	Goals: []Goal{{
		Prompt: "Press 1 to take GeoDirectory down, and count the failures.",
		Hint:   "Press 1. The next worker to get an answer gets a 503. If the run has ended, r starts it again.",
		Met: func(s Seen) bool {
			workers := s.node("import/workers")
			return s.Outcome == engine.OutcomeFailed && workers.Failure != nil && !workers.Failure.Injected
		},
	}, {
		Prompt: "Run again (r), switch to isolate (s), then fail one worker (f).",
		Anew:   true,
		Hint:   "Press r. Select workers and press s once, for isolate. Then select any worker and press f.",
		Met: func(s Seen) bool {
			tally := s.node("import/workers").Tally
			return s.goesOn("import/workers") && tally[engine.Working] > 0 &&
				s.did(engine.VerbFail, func(path string) bool { return s.State(path) == engine.Failed })
		},
	}},
	Takeaway: "Under fail-together the first failure cancels the rest, and whoever waits gets the cause. " +
		"It is the default because no effort is wasted and no error is missed. The scope decides this; the workers' code stays the same.",
	Root:   "import",
	Select: "import/workers/worker-3",
	Run:    checkTogether,
	Limit:  20 * time.Second,
	Source: []fs.FS{failTogetherSource},
}
