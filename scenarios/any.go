package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

//canopy:show broken
func locate(ctx context.Context, all []provider) error {
	providers := engine.NewGroup[answer](ctx, "providers")
	defer providers.Dispose(ctx)
	for _, p := range all {
		if err := providers.SpawnKey(ctx, p.name, p.locate); err != nil {
			return err
		}
	}
	first, err := providers.Any().AwaitWithin(ctx, time.Minute)
	if err != nil {
		return showNoMap(ctx, err)
	}
	return drawMap(ctx, first)
}

//canopy:show fixed
func locateQuietly(ctx context.Context, all []provider) error {
	providers := engine.NewGroup[answer](ctx, "providers")
	defer providers.Dispose(ctx)
	for _, p := range all {
		if err := providers.SpawnKey(ctx, p.name, p.locate); err != nil {
			return err
		}
	}
	providers.SuppressErrors() // the losers' errors do not matter
	first, err := providers.Any().AwaitWithin(ctx, time.Minute)
	if err != nil {
		return showNoMap(ctx, err)
	}
	return drawMap(ctx, first)
}

func showNoMap(ctx context.Context, err error) error {
	noPlace.tell(ctx, err)
	return err
}

func drawMap(ctx context.Context, first answer) error {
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

func withProviders(
	locate func(context.Context, []provider) error,
) func(context.Context, Settings) error {
	return func(ctx context.Context, s Settings) error {
		return locate(ctx, threeProviders(s.Text("down")))
	}
}

//go:embed any.go
var anySource embed.FS

//go:embed any_plain_test.go
var anyPlain string

var noPlace = errorNotes{
	failure: "No place. Any gave %s.",
	cancel:  "No place. Any gave a cancellation.",
	several: "No place. Any gave %d errors in one.",
}

var anyLesson = &Lesson{
	ID:    "any",
	Title: "Any: the first to succeed",
	Intro: "Any gives a group's first success. Of three map providers, quick fails after 2 seconds and steady answers after 5. " +
		"Drawing takes 3 more. If it is certain that nobody will read an error, this engine fails the run.",
	Question: Question{
		Text:     "Plain Go would drop the error from quick. When does this engine report it?",
		Answers:  []string{"After 2 seconds, when quick fails", "After 5 seconds, when Any returns", "After 8 seconds, when locate returns"},
		Right:    2,
		Because:  "Until locate returned, it could still have read the error from the group. After that nobody could, so the error went up the tree.",
		Answered: func(s Seen) bool { return s.Outcome == engine.OutcomeFailed },
	},
	Goals: []Goal{{
		Prompt:  "Watch what happens to the error from quick.",
		Version: "broken",
		Hint:    "Let it run to its end. The map is drawn first.",
		Met:     func(s Seen) bool { return !s.fixed() && s.Outcome == engine.OutcomeFailed },
	}, {
		Prompt:  "SuppressErrors says that the losers may fail. Watch how the run ends.",
		Version: "fixed",
		Hint:    "Let it run, with down set to quick. The fixed code has one more line.",
		Met: func(s Seen) bool {
			return s.Outcome == engine.OutcomeDone && s.node("map/providers").Tally[engine.Failed] > 0
		},
	}, {
		Prompt:  "Set down to all (press m). What does Any give if every task fails?",
		Setting: "down",
		Hint:    "Press m and set down to all.",
		Met: func(s Seen) bool {
			return s.Outcome == engine.OutcomeFailed && s.node("map/providers").Tally[engine.Failed] == 3
		},
	}},
	Takeaway: "Any gives the first success and cancels the rest. If every task fails, it gives all the errors in one list. " +
		"The engine never drops a loser's error by itself: SuppressErrors says that you mean to ignore it.",
	InGo:     "In plain Go an unread error just disappears, and the program succeeds. Log the losers' errors, and return errors.Join of them if all fail.",
	Rule:     "Take the first success, but log or return the errors of the others.",
	Root:     "map",
	Select:   "map",
	Broken:   withProviders(locate),
	Run:      withProviders(locateQuietly),
	Settings: []Setting{Choice("down", "which providers fail", "quick", "all", "none")},
	Source:   []fs.FS{anySource},
	Plain:    anyPlain,
}
