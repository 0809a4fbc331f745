// Package source puts every kind of run behind one interface: a simulation, a live
// tree in this process, and one in another.
package source

import (
	"context"
	"io/fs"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/scenarios"
	"canopy/scenarios/tree"
	"canopy/ui/internal/play"
)

// A Source gives snapshots, takes commands, and says what it can do.
type Source interface {
	Can() Ability
	// Period is the time between two fetches while the run moves.
	Period() time.Duration
	// Fetch may block. Only one runs at a time, but the other methods may run beside it.
	Fetch(Request) Reply
	// Compare runs the run again under each strategy of the scope at path.
	Compare(ctx context.Context, path string) []play.Trial
	// Stalled names the coroutine that holds a fetch up, if one does.
	Stalled() string
	Close()
}

// An Ability is a set of things that a source can do.
type Ability uint16

// The abilities, with the commands that each allows.
const (
	Control  Ability = 1 << iota // Act
	Confirm                      // an Act needs the user's confirmation first
	Pace                         // Pause, Resume and SetSpeed
	Rewind                       // it runs again: Undo, a command in the past, and Save as a script
	Compare                      // Source.Compare
	Lessons                      // Open, Restart, Begin, the edits and the moves through a script
	History                      // its snapshots hold the changes that a timeline needs
	Process                      // Interrupt
	LookBack                     // the steps, the jumps, GoTo, Save, and Resume to leave a Past
)

// Has reports whether a holds all of wanted.
func (a Ability) Has(wanted Ability) bool { return a&wanted == wanted }

// A Request asks a source to carry out commands, move on, and take a snapshot.
type Request struct {
	Commands []Command
	Elapsed  time.Duration // of wall time, for a source that sets its own pace
	Query    engine.Query
}

// A Reply has a State, a Trouble, or both if the State is the last that is known.
type Reply struct {
	State
	Trouble error // why there is no new snapshot
	Refusal error // of the commands

	Recording *Recording // what Save gives on a live run
}

// A State is a run at one instant: all that the dashboard draws from.
type State struct {
	play.Status // a run that is no lesson has only its snapshots
	Diagnoses   []observe.Diagnosis
	Moving      bool  // it changes without a command
	Past        *Past // nil at the present. Moving and Interrupted are always of the present
	NoPast      bool  // a live run has ended too soon to have an earlier moment

	Title, About string
	Summary      []string // once the run has ended, if it has one
	Folded       []string // the paths of nodes that start folded
	Code         []fs.FS  // the program's source files
	CodeOnDisk   bool     // look there for the files that Code lacks

	Output      []string // the latest lines of a process
	Interrupted bool     // it has been asked to shut down

	Course []*scenarios.Lesson // what Open may choose from
	Asks   bool                // the lesson was opened with its question, and waited for Begin
}

// Version returns which code of the lesson runs, or "" if there is no choice.
func (s *State) Version() string {
	if s.Lesson == nil || s.Lesson.Broken == nil {
		return ""
	}
	return s.Settings.Text(scenarios.VersionSetting)
}

// InScript reports whether a script is playing, or has been left for the moment.
func (s *State) InScript() bool { return s.Scripted || s.OffScript }

// A Command is one of the types below.
type Command interface{ command() }

type (
	// Act is a command for the program itself.
	Act engine.Command
	// SetSpeed changes the pace.
	SetSpeed play.Speed
	// GoTo pauses the run at a time.
	GoTo time.Duration
	// Open starts another lesson, with its question if it has one.
	Open struct {
		Lesson *scenarios.Lesson
		Seed   uint64
	}
	// Restart runs the lesson again, after assignments such as "rows=500".
	Restart struct {
		Set    []string
		Seed   *uint64 // nil keeps it
		Paused bool
	}
	// Edit runs a changed own tree to the same moment. Done says what has changed.
	Edit struct {
		Change tree.Change
		Done   string
	}
	// OpenInSandbox is Edit for a lesson that has a tree like it.
	OpenInSandbox struct{ Selected string }
	// A Move is a command that has no arguments.
	Move uint8
)

// The moves. Most are the methods of [play.Player] that have the same names.
const (
	Pause Move = iota
	Resume
	Begin // the question is over
	StepOn
	StepBack
	JumpOn
	JumpBack
	Undo
	GoOn
	GoBack
	NextScene
	Save // write the run as a script, or give a Recording
)

func (Act) command()           {}
func (SetSpeed) command()      {}
func (Open) command()          {}
func (Restart) command()       {}
func (Edit) command()          {}
func (OpenInSandbox) command() {}
func (Move) command()          {}
func (GoTo) command()          {}
