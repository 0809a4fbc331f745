package scenarios

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"canopy/engine"
)

var courseSeeds = []uint64{1, 2, 3, 42, 1 << 40}

// ownLessons are the lessons whose code is in this package. The import has tests of its own.
func ownLessons() []*Lesson {
	return slices.DeleteFunc(All(), func(l *Lesson) bool { return l.ID == "import" || l.Tree != nil })
}

// A trial is a lesson that has been set up to run.
type trial struct {
	*engine.Simulation
	t        *testing.T
	lesson   *Lesson
	settings Settings
}

// newTrial takes moves that are settings, as "bound=4s", or cues, as "2s cancel app".
func newTrial(t *testing.T, id string, seed uint64, moves ...string) *trial {
	t.Helper()
	lesson, err := Find(All(), id)
	if err != nil {
		t.Fatal(err)
	}
	var assignments []string
	var cues []engine.Cue
	for _, move := range moves {
		if strings.Contains(move, "=") {
			assignments = append(assignments, move)
		} else if cue, err := engine.ParseCue(move); err == nil {
			cues = append(cues, cue)
		} else {
			t.Fatal(err)
		}
	}
	settings, err := lesson.Configure(seed, assignments...)
	if err != nil {
		t.Fatal(err)
	}
	r := &trial{lesson.Start(settings), t, lesson, settings}
	r.Schedule(cues...)
	t.Cleanup(r.Close)
	return r
}

// seen is the run as the dashboard gives it to a goal.
func (r *trial) seen() Seen {
	r.t.Helper()
	seen := Seen{Snapshot: r.Snapshot(engine.Query{Budget: 300}), Settings: r.settings}
	for _, landing := range r.Landings() {
		if landing.Err != nil {
			r.t.Fatalf("%v was refused: %v", landing.Cue, landing.Err)
		}
		seen.Commands = append(seen.Commands, landing.Cue.Command)
	}
	return seen
}

func (r *trial) runTo(until engine.Moment) Seen {
	r.t.Helper()
	if stall, ok := errors.AsType[*engine.StallError](r.Run(until)); ok {
		r.t.Fatal(stall)
	}
	return r.seen()
}

func (r *trial) at(moment string) Seen {
	r.t.Helper()
	until, err := engine.ParseMoment(moment)
	if err != nil {
		r.t.Fatal(err)
	}
	return r.runTo(until)
}

func (r *trial) end() Seen { return r.runTo(r.lesson.End()) }

// ever reports whether holds is true after any step up to the lesson's end.
func (r *trial) ever(holds func(Seen) bool) bool {
	for !holds(r.seen()) {
		if !r.Step(r.lesson.End().At) {
			return holds(r.seen())
		}
	}
	return true
}

// underSeeds calls test once for each seed, with a way to start the lesson.
func underSeeds(t *testing.T, id string, test func(start func(moves ...string) *trial)) {
	for _, seed := range courseSeeds {
		test(func(moves ...string) *trial { return newTrial(t, id, seed, moves...) })
		if t.Failed() {
			t.Fatalf("under seed %d", seed)
		}
	}
}

// versionsOf returns the moves that start each version of a lesson, at a size
// that is quick to run many times. The broken one is first, and the fixed one last.
func versionsOf(l *Lesson) [][]string {
	switch {
	case l.ID == "memory":
		return [][]string{{"tasks=100"}}
	case l.Broken == nil:
		return [][]string{nil}
	}
	versions := [][]string{{"version=broken"}}
	for _, fix := range l.wrongFixes() {
		versions = append(versions, []string{"version=" + fix.Version})
	}
	return append(versions, []string{"version=fixed"})
}

func notesOf(s Seen) (notes []string) {
	for _, event := range s.Events {
		if event.Kind == engine.EventNote {
			notes = append(notes, event.Text)
		}
	}
	return notes
}

func expectSame[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func expectStates(t *testing.T, s Seen, want engine.State, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if n := s.Find(path); n == nil {
			t.Errorf("at %v there is no %s", s.Now, path)
		} else if n.State != want {
			t.Errorf("at %v %s is %v, want %v", s.Now, path, n.State, want)
		}
	}
}

func expectNote(t *testing.T, s Seen, part string) {
	t.Helper()
	if notes := notesOf(s); !strings.Contains(strings.Join(notes, "\n"), part) {
		t.Errorf("no note says %q among %q", part, notes)
	}
}
