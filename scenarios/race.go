package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"slices"
	"time"

	"canopy/engine"
)

//canopy:show
func (q *priceQuery) lookUp(ctx context.Context) (string, error) {
	q.group = engine.NewGroup[string](ctx, "replicas")
	defer q.group.Dispose(ctx)
	for _, r := range q.replicas {
		if err := q.group.SpawnKey(ctx, r.name, r.price); err != nil {
			return "", err
		}
	}
	return q.first(ctx)
}

//canopy:show
func (q *priceQuery) first(ctx context.Context) (string, error) {
	return q.group.Race().AwaitWithin(ctx, time.Minute)
}

func (r replica) price(ctx context.Context) (string, error) {
	return r.name, r.ask(ctx, "looks up the price")
}

func lookUpTwice(ctx context.Context, s Settings) error {
	// paris is usually the quickest, but has its slow moments.
	for _, paris := range []time.Duration{3, 20} {
		q := &priceQuery{replicas: threeReplicas(s, paris*time.Second)}
		began := engine.Elapsed(ctx)
		winner, err := q.lookUp(ctx)
		if err != nil {
			noPrice.tell(ctx, err)
		} else {
			engine.Note(ctx, "The answer came from %s, after %v.",
				winner, engine.Elapsed(ctx)-began)
		}
		if s.Text("ask") == "twice" {
			q.askAgain(ctx)
		}
		if err != nil {
			return err
		}
		if err := engine.Sleep(ctx, 2*time.Second); err != nil {
			return err
		}
	}
	return nil
}

func (q *priceQuery) askAgain(ctx context.Context) {
	winner, err := q.first(ctx)
	engine.NewCounter(ctx, "asked again").Add(1)
	if err != nil {
		noPriceAgain.tell(ctx, err)
		return
	}
	engine.Note(ctx, "Asked again, Race gave the answer of %s.", winner)
}

type priceQuery struct {
	replicas []replica
	group    *engine.Group[string]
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

//go:embed race_plain_test.go
var racePlain string

var noPrice = errorNotes{
	failure: "Race gave %s.",
	cancel:  "Race gave a cancellation.",
}

var noPriceAgain = errorNotes{
	failure: "Asked again, Race gave %s.",
	cancel:  "Asked again, Race gave a cancellation.",
}

var raceLesson = &Lesson{
	ID:    "race",
	Title: "Race: the first to finish",
	About: "There are two lookups. In the second, named replicas~2, paris is slow.",
	Intro: "Three servers, called replicas, hold the same prices. paris answers in 3 seconds, dublin in 5 and tokyo in 7. " +
		"The program asks all three, and Race gives the result of the first task to finish.",
	Question: Question{
		Text: "When does lookUp return, and what happens to dublin and tokyo?",
		Answers: []string{
			"After 3 seconds, and they run on until they answer",
			"After 3 seconds, and they are cancelled",
			"After 7 seconds, when they have answered too",
		},
		Right:    1,
		Because:  "paris won, and the other two were cancelled. They watch their ctx, so they stopped at once, and Dispose did not have to wait.",
		Answered: func(s Seen) bool { return s.State("shop/replicas").Ended() },
	},
	Goals: []Goal{{
		Prompt:  "Set tokyo to down (press m), so that it fails after 2 s. Who wins?",
		Setting: "tokyo",
		Hint:    "Press m and set tokyo to down. A task that fails has finished too, and errors are often quick.",
		Ready:   func(s Seen) bool { return s.Outcome != engine.OutcomeRunning },
		Met:     aFailureHasWon,
	}, {
		Prompt:  "Set ask to twice (press m). Does a second Race give a new answer?",
		Setting: "ask",
		Hint:    "Press m and set ask to twice. The program then calls Race again on the same group, and the story says what it gave.",
		Met:     func(s Seen) bool { return s.Counter("asked again") > 0 },
	}},
	Takeaway: "With Race, a slow replica does not delay you: the first to finish wins, even with an error. The same group always gives the same answer. " +
		"This engine cancels the losers; many other libraries let them run on.",
	InGo:   "In plain Go, the losers run on unless you cancel their ctx. And each call starts a new race: to keep the first answer, use sync.OnceValues.",
	Rule:   "In a race, cancel the losers, and give the chan room for every reply.",
	Root:   "shop",
	Select: "shop",
	Run:    lookUpTwice,
	Settings: []Setting{
		Choice("tokyo", "whether the farthest replica works", "up", "down"),
		Choice("ask", "how often Race is called on each group", "once", "twice"),
	},
	Source: []fs.FS{raceSource},
	Plain:  racePlain,
}

func aFailureHasWon(s Seen) bool {
	return slices.ContainsFunc(s.Nodes, func(n engine.Node) bool {
		return n.Group != nil && n.Group.Winner != "" && n.Tally[engine.Failed] > 0 && n.Tally[engine.Done] == 0
	})
}
