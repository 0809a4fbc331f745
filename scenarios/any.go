package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

// Broken: a loser's failure is left unread in the group.
func locateCarelessly(ctx context.Context, s Settings) error {
	providers := engine.NewGroup[answer](ctx, "providers")
	defer providers.Dispose(ctx)
	for _, p := range threeProviders(s.Text("down")) {
		_ = providers.SpawnKey(ctx, p.name, p.locate)
	}
	first, err := providers.Any().Await(ctx) // the first success
	return drawMap(ctx, first, err)
}

// Fixed: it says that it does not need the losers' errors.
func locateAndAcknowledge(ctx context.Context, s Settings) error {
	providers := engine.NewGroup[answer](ctx, "providers")
	defer providers.Dispose(ctx)
	for _, p := range threeProviders(s.Text("down")) {
		_ = providers.SpawnKey(ctx, p.name, p.locate)
	}
	providers.SuppressErrors()
	first, err := providers.Any().Await(ctx) // the first success
	return drawMap(ctx, first, err)
}

func drawMap(ctx context.Context, first answer, err error) error {
	if err != nil {
		noPlace.tell(ctx, err)
		return err
	}
	engine.Note(ctx, "Any gave the first success: %s, says %s.",
		first.place, first.provider)
	return request(ctx, "draws the map", 3*time.Second)
}

func (p provider) locate(ctx context.Context) (answer, error) {
	return answer{"Lyon", p.name}, p.ask(ctx, "looks up the address")
}

type answer struct{ place, provider string }
type provider struct{ server }

func threeProviders(down string) []provider {
	return []provider{
		{server{"quick", 2 * time.Second, down != "none"}},
		{server{"steady", 5 * time.Second, down == "all"}},
		{server{"slow", 8 * time.Second, down == "all"}},
	}
}

//go:embed any.go
var anySource embed.FS

var noPlace = errorNotes{
	failure: "No place. Any gave %s.",
	cancel:  "No place. Any gave a cancellation.",
	several: "No place. Any gave %d errors in one.",
}

var anyLesson = &Lesson{
	ID:    "any",
	Title: "Any: the first to succeed",
	Intro: "Three providers can place an address on a map. Any asks them all and takes the first success, " +
		"passing over failures. Today quick is down and steady answers. The code never looks at quick's error.",
	Question: Question{
		Text:    "steady answers, and the map is drawn. How does the run end?",
		Answers: []string{"Done: one success was all it needed", "Failed, with the error from quick"},
		Right:   1,
		Because: "No error vanishes. Nobody in the broken code received or acknowledged quick's failure, so it went up the tree.",
	},
	Goals: []Goal{{
		Prompt:  "See how the run ends. Then press b to acknowledge the losers.",
		Version: "fixed",
		Then:    "Let it run. Does the failure of quick still end it?",
		Hint:    "Press b and let it run. The fixed code has one more line: SuppressErrors.",
		Met: func(s Seen) bool {
			return s.Outcome == engine.OutcomeDone && s.node("map/providers").Tally[engine.Failed] > 0
		},
	}, {
		Prompt:  "Set down to all (press m). What does Any give with no success?",
		Setting: "down",
		Hint:    "Press m and set down to all. Or run again with r, and fail each provider with f.",
		Met: func(s Seen) bool {
			return s.Outcome == engine.OutcomeFailed && s.node("map/providers").Tally[engine.Failed] == 3
		},
	}},
	Takeaway: "Any gives the first success and cancels the rest. If every task fails, it gives all the errors as one composite. " +
		"A loser's error is never dropped silently: SuppressErrors says that you mean to ignore it.",
	Root:     "map",
	Select:   "map",
	Broken:   locateCarelessly,
	Run:      locateAndAcknowledge,
	Settings: []Setting{Choice("down", "which providers fail", "quick", "all", "none")},
	Source:   []fs.FS{anySource},
}
