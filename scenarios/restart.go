package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

func superviseWorkers(ctx context.Context, s Settings) error {
	geo := newFakeGeo(s, time.Second)
	geo.failsOn = func(row int) bool { return row%40 == 7 }
	geo.offerOutage(ctx)

	policy := engine.RestartPolicy{
		Budget: s.Int("budget"), Window: 20 * time.Second,
		Delay: time.Second, MaxDelay: 2 * time.Second,
	}
	workers := engine.NewScope(ctx, "workers", engine.Restart, policy)
	defer workers.Dispose(ctx)
	for _, name := range numbered("worker", 3) {
		workers.Spawn(name, geo.connectAndCheck)
	}
	return workers.Wait(ctx, engine.Forever)
}

// A restart calls this again from the top, under the same name.
func (g *fakeGeo) connectAndCheck(ctx context.Context) error {
	err := request(ctx, "connects", time.Second/2)
	for err == nil {
		err = g.checkNext(ctx)
	}
	return err
}

//go:embed restart.go
var restartSource embed.FS

var restartLesson = &Lesson{
	ID:    "restart",
	Title: "Failed workers come back, within a budget",
	Intro: "Under the restart strategy, a coroutine that fails starts again after a delay. GeoDirectory fails now and then, " +
		"and the workers recover. The scope allows six restarts in any twenty seconds: its budget.",
	Question: Question{
		Text:    "GeoDirectory goes down and stays down. What happens?",
		Answers: []string{"The workers restart forever", "The workers end one by one, with no error", "The budget runs out, and the scope fails"},
		Right:   2,
		Because: "A failure that finds the budget spent is handled as in fail-together: the rest are cancelled, and Wait returns the error.",
	},
	Goals: []Goal{{
		Prompt: "Fail a worker with f, and watch it come back.",
		Hint:   "Select a worker and press f. With c it would stay away: a cancel is never followed by a restart.",
		Met: func(s Seen) bool {
			return s.did(engine.VerbFail, func(path string) bool { return s.goesOn(path) && s.node(path).Restarts > 0 })
		},
	}, {
		Prompt: "Press 1 to take GeoDirectory down, and spend the budget.",
		Hint:   "Press 1 and watch the restarts add up on the workers row. If the run has ended, r starts it again.",
		Met: func(s Seen) bool {
			workers := s.node("import/workers")
			return workers.State == engine.Failed && workers.Restarts >= s.Settings.Int("budget")
		},
	}},
	Takeaway: "Restarting handles a temporary fault. It cannot fix a lasting one, so there is a budget: " +
		"when that is spent the scope fails together, and the error reaches someone who can act on it.",
	Root:     "import",
	Select:   "import/workers/worker-2",
	Run:      superviseWorkers,
	Settings: []Setting{Number("budget", "restarts allowed in twenty seconds", 6, 1, 10)},
	Limit:    30 * time.Second,
	Source:   []fs.FS{restartSource},
}
