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
	Title string // one line, for the list of lessons; hidden while the question is open
	About string // one sentence that says what is on the screen, above the goal
	Core  bool   // part of the half-hour course

	// Intro and Question open the lesson, paused. Without an Intro it opens running.
	Intro    string
	Question Question

	// Goals are set one at a time. One that has been met stays met when the run
	// starts again. Takeaway is shown after the last.
	Goals    []Goal
	Takeaway string
	InGo     string // one sentence after the takeaway: how plain Go does it, or differs
	Rule     string // one line that holds in plain Go, for the page that ends the course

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

	// Fixes are offered when a goal needs the fixed version. One of them is Run.
	Fixes []Fix

	// FixedByDefault gives the fixed version to a script, or a run without a
	// dashboard, that names none. A learner still starts on the broken one.
	FixedByDefault bool

	Settings []Setting
	Check    func(Settings) error // for limits that span several settings

	// Limit is where a run without a dashboard stops, for a lesson that does not
	// end by itself. Zero means 1000 hours, far beyond any lesson that ends.
	Limit time.Duration

	// Source holds the Go files that the code pane may show, found by base name.
	// A line such as "//canopy:show broken fixed" above a declaration marks it as
	// code that matters in those versions, or with none named in all. The pane opens
	// on the marked code, and leaves out what is marked for other versions only.
	// With no marks, it opens on the function under a comment that starts "Broken"
	// or "Fixed", or else on the first one that takes a ctx.
	Source []fs.FS

	// Plain is a Go file with the same program in plain Go. The g key shows the
	// declarations that it marks with "//canopy:show".
	Plain string

	// Tree is set by [FromTree]: the user can edit it, and the code pane shows it as plain Go.
	// AsTree, if set, gives a tree like another lesson's program, which the e key opens.
	Tree   *tree.Node
	AsTree func(Settings) (*tree.Node, error)
}

// A Question asks the learner to predict the run that the lesson opens on.
type Question struct {
	Text    string
	Answers []string // two or three
	Right   int      // an index into Answers
	Because string   // shown with the mark

	// Answered reports whether the run has shown the answer, and then the learner's
	// is marked. Without it, the mark waits for the end of the run or the last goal.
	Answered func(Seen) bool
}

// A Fix is a change to the broken code that the learner may choose. Each one runs.
type Fix struct {
	Version string // its value of the setting "version"; "fixed" for the right one
	Label   string // what it changes, in one line

	// The rest is for a wrong fix. Fails reports whether the run has shown its
	// fault, and Because then explains it.
	Run     func(context.Context, Settings) error
	Fails   func(Seen) bool
	Because string
}

// A Goal is something for the learner to bring about with the keys.
type Goal struct {
	Prompt string // one line
	Hint   string // on request: the keys to press
	Met    func(Seen) bool

	// Ready, if set, holds the prompt back until the run has got far enough.
	Ready func(Seen) bool

	// Setting, if the goal is about one, is where the m key opens.
	Setting string

	// Version, if set, is the one that the goal needs. In another, the learner is
	// asked for b or for a fix, unless Then is set: then Prompt does so itself, and
	// Then takes its place in the right version. A wrong fix is tried on a goal
	// that needs "fixed".
	Version, Then string

	// Anew says that Prompt begins another run, with r or u. Otherwise a run that
	// has ended short of the goal gets a prompt that asks for r.
	Anew bool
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
	case len(l.Fixes) > 0 && !l.fixesAreWhole():
		mistake = `it needs a Broken and two or three Fixes: one with the Version "fixed", and the others with a Run and a Fails`
	case slices.ContainsFunc(l.Settings, func(s Setting) bool { return s.parse == nil }):
		mistake = "each setting must come from Number, Share, Span or Choice"
	default:
		return nil
	}
	return fmt.Errorf("lesson %q: %s", l.ID, mistake)
}

func (l *Lesson) fixesAreWhole() bool {
	wrong := l.wrongFixes()
	return l.Broken != nil && len(l.Fixes) == len(wrong)+1 && len(wrong) >= 1 && len(wrong) <= 2 &&
		!slices.ContainsFunc(wrong, func(f Fix) bool { return f.Run == nil || f.Fails == nil })
}

func (l *Lesson) wrongFixes() []Fix {
	return slices.DeleteFunc(slices.Clone(l.Fixes), func(f Fix) bool { return f.Version == "fixed" })
}

// Start sets the lesson up on the simulated clock. The caller must Close the result.
func (l *Lesson) Start(settings Settings) *engine.Simulation {
	return engine.NewSimulation(settings.Seed, cmp.Or(l.Root, l.ID), func(ctx context.Context) error {
		return l.Body(settings)(ctx, settings)
	}, l.Options...)
}

// Body returns the version that settings choose.
func (l *Lesson) Body(settings Settings) func(context.Context, Settings) error {
	version := settings.Text(VersionSetting)
	if l.Broken != nil && version == "broken" {
		return l.Broken
	}
	for _, fix := range l.wrongFixes() {
		if fix.Version == version {
			return fix.Run
		}
	}
	return l.Run
}

// End returns where a run without a dashboard stops.
func (l *Lesson) End() engine.Moment { return engine.Moment{At: cmp.Or(l.Limit, 1000*time.Hour)} }
