package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"slices"
	"time"

	"canopy/engine"
)

func lookUp(ctx context.Context, all []replica) (string, error) {
	replicas := engine.NewGroup[string](ctx, "replicas")
	defer replicas.Dispose(ctx)
	for _, r := range all {
		_ = replicas.SpawnKey(ctx, r.name, r.price)
	}
	return replicas.Race().Await(ctx) // the first to finish
}

func (r replica) price(ctx context.Context) (string, error) {
	return r.name, r.ask(ctx, "looks up the price")
}

func lookUpTwice(ctx context.Context, s Settings) error {
	// paris is usually the quickest, but has its slow moments.
	for _, paris := range []time.Duration{3, 20} {
		began := engine.Elapsed(ctx)
		winner, err := lookUp(ctx, threeReplicas(s, paris*time.Second))
		if err != nil {
			noPrice.tell(ctx, err)
			return err
		}
		engine.Note(ctx, "The answer came from %s, after %v.",
			winner, engine.Elapsed(ctx)-began)
		if err := engine.Sleep(ctx, 2*time.Second); err != nil {
			return err
		}
	}
	return nil
}

type replica struct{ server }

func threeReplicas(s Settings, paris time.Duration) []replica {
	tokyo := server{name: "tokyo", takes: 7 * time.Second}
	if s.Text("tokyo") == "down" {
		tokyo.down, tokyo.takes = true, 2*time.Second // errors are quick
	}
	return []replica{
		{server{name: "paris", takes: paris}},
		{server{name: "dublin", takes: 5 * time.Second}},
		{tokyo},
	}
}

//go:embed race.go
var raceSource embed.FS

var noPrice = errorNotes{
	failure: "Race gave %s.",
	cancel:  "Race gave a cancellation.",
}

var raceLesson = &Lesson{
	ID:    "race",
	Title: "Race: the first to finish",
	Intro: "Three replicas hold the same prices. The program asks all three, and Race takes the first to finish. " +
		"It does this twice. paris is usually the quickest, but the second time it is slow.",
	Question: Question{
		Text:    "One replica has answered. What happens to the other two?",
		Answers: []string{"They are cancelled", "They run on, and their answers are dropped", "Race waits for them before it returns"},
		Right:   0,
		Because: "Race cancels the losers as soon as it has a winner, so no request runs on for an answer that nobody wants.",
	},
	Goals: []Goal{{
		Prompt:  "Make a failure win the race: set tokyo to down (press m).",
		Setting: "tokyo",
		Hint:    "Press m and set tokyo to down. Or select a replica that is still working and press f.",
		Met: func(s Seen) bool {
			return slices.ContainsFunc(s.Nodes, func(n engine.Node) bool {
				return n.Group != nil && n.Group.Winner != "" && n.Tally[engine.Failed] > 0 && n.Tally[engine.Done] == 0
			})
		},
	}},
	Takeaway: "Race hides a slow replica: the first to finish wins, and the losers are cancelled. " +
		"But failing is finishing too, and errors are often quick. For the first success, use Any.",
	Root:     "shop",
	Select:   "shop",
	Run:      lookUpTwice,
	Settings: []Setting{Choice("tokyo", "whether the farthest replica works", "up", "down")},
	Source:   []fs.FS{raceSource},
}
