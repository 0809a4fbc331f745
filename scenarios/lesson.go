// Package scenarios holds canopy's lessons, and the [Lesson] type with which
// anyone can write another. A lesson is ordinary code on the engine's public
// API, run on the simulated clock.
package scenarios

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"canopy/engine"
	"canopy/scenarios/tree"
)

// A Lesson is a program, and the words that go with it. Only ID and Run are required.
type Lesson struct {
	ID    string
	Title string // one line, for the list of lessons
	About string // one sentence that says what is on the screen, above the goal
	Core  bool   // part of the half-hour course

	// Intro and Question open the lesson, paused. Without an Intro it opens running.
	Intro    string
	Question Question

	// Goals are set one at a time. One that has been met stays met when the run
	// starts again. Takeaway is shown after the last.
	Goals    []Goal
	Takeaway string

	Root   string   // the name of the root scope, if not ID
	Select string   // the path at which the selection starts
	Folded []string // the paths of nodes that start folded

	// Stage opens the lesson as a diagram at any size. Without it, the diagram is
	// the default only where it leaves room for the code.
	Stage bool

	// Run is the root's body. If there is a Broken one too, the lesson opens on
	// that, and the setting "version" chooses between them. Several runs may
	// exist at once, and each is repeated to go back, so a body must take its
	// random choices from Settings.Seed and keep no state outside the call.
	Run, Broken func(context.Context, Settings) error
	Options     []engine.Option // for the root

	Settings []Setting
	Check    func(Settings) error // for limits that span several settings

	// Limit is where a run without a dashboard stops, for a lesson that does not
	// end by itself. Zero means 1000 hours, far beyond any lesson that ends.
	Limit time.Duration

	// Source holds the Go files that the code pane may show, found by base name.
	// The pane opens on the function under a comment that starts "Broken" or
	// "Fixed", or else on the first one that takes a ctx.
	Source []fs.FS

	// Tree is set by [FromTree]: the user can edit it, and the code pane shows it as plain Go.
	// AsTree, if set, gives a tree like another lesson's program, which the e key opens.
	Tree   *tree.Node
	AsTree func(Settings) (*tree.Node, error)
}

// A Question asks the learner to predict the run. It is marked afterwards.
type Question struct {
	Text    string
	Answers []string // two or three
	Right   int      // an index into Answers
	Because string   // shown with the mark
}

// A Goal is something for the learner to bring about with the keys.
type Goal struct {
	Prompt string // one line
	Hint   string // on request: the keys to press
	Met    func(Seen) bool

	// Setting, if the goal is about one, is where the m key opens.
	Setting string

	// Version, if set, is the one that the goal needs. In the other, the prompt
	// starts by asking for b, unless Then is set: then Prompt does so itself, and
	// Then takes its place in the right version.
	Version, Then string

	// Anew says that Prompt begins another run, with r or u. Otherwise a run that
	// has ended short of the goal gets a prompt that starts by asking for r.
	Anew bool
}

// PromptFor returns what to ask of the learner in a run as it stands, as whole
// sentences that can each be translated.
func (g Goal) PromptFor(outcome engine.Outcome, settings Settings) []string {
	wrongVersion := g.Version != "" && g.Version != settings.Text(VersionSetting)
	prompt := cmp.Or(g.Then, g.Prompt)
	switch {
	case wrongVersion && g.Then != "":
		return []string{g.Prompt}
	case wrongVersion:
		return []string{"Press b first.", prompt}
	case outcome == engine.OutcomeRunning, outcome == engine.OutcomeDeadlock, g.Anew, g.Setting != "":
		return []string{prompt}
	}
	return []string{"Press r first.", prompt}
}

// Seen is what a goal is judged from. Goals are judged while a run goes on, and
// when it has ended.
type Seen struct {
	*engine.Snapshot // of a big tree, only the top levels and a sample of many siblings
	Settings         Settings
	Commands         []engine.Command // those that have landed in this run
	Undone           bool             // this run began by undoing a command
}

// State returns the state of the node at path, or Running if it is not listed.
func (s Seen) State(path string) engine.State { return s.node(path).State }

// validate catches the mistakes that would otherwise show in the middle of a lesson.
func (l *Lesson) validate() error {
	var mistake string
	switch q := l.Question; {
	case l.ID == "" || l.Run == nil:
		mistake = "it needs an ID and a Run"
	case len(q.Answers) > 3 || len(q.Answers) > 0 && (q.Right < 0 || q.Right >= len(q.Answers)):
		mistake = "its question needs up to three answers, and Right must be the index of one"
	case slices.ContainsFunc(l.Goals, func(g Goal) bool { return g.Met == nil }):
		mistake = "each goal needs a Met"
	case slices.ContainsFunc(l.Settings, func(s Setting) bool { return s.parse == nil }):
		mistake = "each setting must come from Number, Share, Span or Choice"
	default:
		return nil
	}
	return fmt.Errorf("lesson %q: %s", l.ID, mistake)
}

// Start sets the lesson up on the simulated clock. The caller must Close the result.
func (l *Lesson) Start(settings Settings) *engine.Simulation {
	return engine.NewSimulation(settings.Seed, cmp.Or(l.Root, l.ID), func(ctx context.Context) error {
		return l.Body(settings)(ctx, settings)
	}, l.Options...)
}

// Body returns the version that settings choose.
func (l *Lesson) Body(settings Settings) func(context.Context, Settings) error {
	if l.Broken != nil && settings.Text(VersionSetting) == "broken" {
		return l.Broken
	}
	return l.Run
}

// End returns where a run without a dashboard stops.
func (l *Lesson) End() engine.Moment { return engine.Moment{At: cmp.Or(l.Limit, 1000*time.Hour)} }
