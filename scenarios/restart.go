package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

//canopy:show
func supervise(ctx context.Context, geo *fakeGeo, budget int) error {
	policy := engine.RestartPolicy{
		Budget: budget, Window: 20 * time.Second,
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

func runSupervised(ctx context.Context, s Settings) error {
	geo := newFakeGeo(s, time.Second)
	geo.failsOn = func(row int) bool { return row%40 == 7 }
	geo.offerOutage(ctx)
	return supervise(ctx, geo, s.Int("budget"))
}

//go:embed restart.go
var restartSource embed.FS

//go:embed restart_plain_test.go
var restartPlain string

var restartLesson = &Lesson{
	ID:    "restart",
	Title: "Failed workers come back, within a budget",
	Intro: "Three workers check addresses with GeoDirectory, a server that sometimes fails. " +
		"Under the Restart strategy, a failed coroutine starts again after a delay. The scope's budget is six restarts in any twenty seconds.",
	Question: Question{
		Text:     "The server goes down and stays down. Which failure makes Wait return?",
		Answers:  []string{"The third: one from each worker", "The seventh within twenty seconds", "The nineteenth: after six restarts of each worker"},
		Right:    1,
		Because:  "The workers share one budget of six restarts. The seventh failure gets no restart: it cancels the other workers, and Wait returns it.",
		Answered: budgetIsSpent,
	},
	Goals: []Goal{{
		Prompt: "Press 1 to take GeoDirectory down, and count the restarts.",
		Hint:   "Press 1. The workers row adds up the restarts.",
		Met:    budgetIsSpent,
	}, {
		Prompt: "Fail one worker with f, and watch it come back.",
		Hint:   "Select a worker and press f. With c it would not come back: a cancelled coroutine is never restarted.",
		Met: func(s Seen) bool {
			return s.did(engine.VerbFail, func(path string) bool { return s.goesOn(path) && s.node(path).Restarts > 0 })
		},
	}},
	Takeaway: "Restarting handles a temporary fault. It cannot fix a permanent one, so there is a budget. " +
		"When the budget is used up, the whole scope fails, and the error reaches someone who can act on it.",
	InGo:     "Plain Go has no restart strategy: write a loop that stops when ctx is cancelled, waits between tries, and gives up after a budget.",
	Rule:     "A retry loop needs a delay, a budget, and a check of ctx.Err().",
	Root:     "import",
	Select:   "import/workers/worker-2",
	Run:      runSupervised,
	Settings: []Setting{Number("budget", "restarts allowed in twenty seconds", 6, 1, 10)},
	Limit:    30 * time.Second,
	Source:   []fs.FS{restartSource},
	Plain:    restartPlain,
}

func budgetIsSpent(s Seen) bool {
	workers := s.node("import/workers")
	return workers.State == engine.Failed && workers.Restarts >= s.Settings.Int("budget")
}
