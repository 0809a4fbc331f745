package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

//canopy:show
func checkAddresses(ctx context.Context, geo *fakeGeo) error {
	workers := engine.NewScope(ctx, "workers", engine.FailTogether)
	defer workers.Dispose(ctx)
	for _, name := range numbered("worker", 10) {
		// Each worker passes its ctx to one request after another,
		// and returns the first error that it gets.
		workers.Spawn(name, geo.checkUntilError)
	}
	return workers.Wait(ctx, engine.Forever)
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

//go:embed fail_together_plain_test.go
var failTogetherPlain string

var failTogetherLesson = &Lesson{
	ID:    "fail-together",
	Title: "One failure stops the rest",
	Core:  true,
	Intro: "A scope has a strategy, which says what one failure means for its other coroutines. The default is fail-together. " +
		"Here ten workers check addresses with GeoDirectory, a remote service.",
	Question: Question{
		Text: "One request fails with a 503. What happens to the other nine?",
		Answers: []string{
			"They finish, and then Wait returns the 503",
			"They are cancelled, and Wait returns \"context canceled\"",
			"They are cancelled, and Wait returns the 503",
		},
		Right:    2,
		Because:  "The first error cancels the other nine during their requests. Their errors only follow from that cancel, so Wait returns the first one.",
		Answered: func(s Seen) bool { return s.Outcome == engine.OutcomeFailed },
	},
	Goals: []Goal{{
		Prompt: "Press 1 to take GeoDirectory down.",
		Hint:   "Press 1. The next worker to get an answer gets a 503.",
		Met: func(s Seen) bool {
			workers := s.node("import/workers")
			return s.Outcome == engine.OutcomeFailed && workers.Failure != nil && !workers.Failure.Injected
		},
	}, {
		Prompt: "Press s to switch workers to another strategy: isolate.",
		Hint:   "Select workers, or any worker, and press s once. Under isolate, a failure cancels nobody.",
		Met: func(s Seen) bool {
			workers := s.node("import/workers").Scope
			return workers != nil && workers.Strategy == engine.Isolate
		},
	}, {
		Prompt: "Under isolate, press f to make one worker fail. What else stops?",
		Hint:   "The strategy of workers must be isolate: s switches it. Then select any worker and press f.",
		Met: func(s Seen) bool {
			tally := s.node("import/workers").Tally
			return s.goesOn("import/workers") && tally[engine.Working] > 0 &&
				s.did(engine.VerbFail, func(path string) bool { return s.State(path) == engine.Failed })
		},
	}},
	Takeaway: "Under fail-together the first failure cancels the rest, and whoever waits gets that error. " +
		"Under isolate the rest go on. The scope decides this, and the workers' code stays the same.",
	InGo:   "errgroup.WithContext returns a new ctx for the workers. The first error cancels it. Wait cancels it too, even on success, so do not use it after Wait.",
	Rule:   "With errgroup.WithContext, the first error cancels the ctx of the rest.",
	Root:   "import",
	Select: "import/workers/worker-3",
	Run:    checkUntilOutage,
	Limit:  20 * time.Second,
	Source: []fs.FS{failTogetherSource},
	Plain:  failTogetherPlain,
}
