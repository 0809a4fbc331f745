package play

import (
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/scenarios"
)

// A Status is how the player and its run stand at one instant.
type Status struct {
	*engine.Snapshot
	Overview *engine.Snapshot // the same instant, with nothing folded or filtered by hand
	News
	ScriptState
	GoalState

	Lesson   *scenarios.Lesson
	Settings scenarios.Settings
	Opened   int // changes whenever a lesson or scene is opened
	Run      int // changes whenever the run is started again, as by a rewind

	Paused     bool
	Speed      Speed
	SlowMotion bool
	Seeking    bool // it is on its way somewhere, and this is not a state to show
	InPast     bool
	Commands   int // how many have landed
	Edits      int // how many can be undone
	Waiting    int // how many may still land

	Change   observe.Difference // what the last step by hand changed
	Upcoming *engine.Cue        // a command that is about to land
}

// News is what has happened since the last status.
type News struct {
	Notice string // for the user, as a sentence
	Select string // a path that the script selects
	Undone *engine.Command
	Landed *engine.Landing // a command that came from a script or from the old future
}

// ScriptState is where the player stands in its script.
type ScriptState struct {
	Scripted  bool // a script is playing as written
	OffScript bool // the presenter has left it
	Direction
	Pause, Pauses int // how many of the whole script's pauses have been reached, and how many it has
	Scene, Scenes int
	SceneOver     bool
}

// Status returns the present state, and the news since the last call.
func (p *Player) Status() Status {
	r, s := &p.run, &p.script
	f := Status{
		News: p.news, Change: p.change,
		ScriptState: s.state(r),
		Lesson:      s.scene.Lesson, Settings: s.scene.Settings, Opened: s.opened, Run: r.starts,
		Paused: p.pace.paused, Speed: p.pace.speed, SlowMotion: p.pace.slow != nil,
		Seeking: len(p.moves) > 0, InPast: later(r.furthest, p.viewerAt()), Commands: len(r.commands),
	}
	f.Edits = len(s.edits)
	past := p.trail.shown()
	if past == nil {
		f.Snapshot, f.Overview = p.snapshots()
	} else {
		f.Snapshot, f.Overview = past.snapshot, past.overview
	}
	f.Waiting, f.Upcoming = p.upcoming()
	if !s.scripted && !f.Seeking && past == nil {
		p.goals.judge(&f, r)
	}
	f.GoalState, p.news = p.goals.GoalState, News{}
	return f
}

// snapshots returns a Status's Snapshot and Overview.
func (p *Player) snapshots() (asked, overview *engine.Snapshot) {
	q, sim := p.Query, p.run.sim
	asked = sim.Snapshot(q)
	if len(q.Show) == 0 && q.Filter == "" {
		return asked, asked
	}
	return asked, sim.Snapshot(engine.Query{Budget: q.Budget, Recent: q.Recent})
}

// upcoming returns how many cues wait, and the one that is about to land, if any.
func (p *Player) upcoming() (waiting int, soon *engine.Cue) {
	const warning, steps = 2 * time.Second, 60
	at := p.viewerAt()
	waiting, next := p.run.waiting()
	if p.pace.paused && p.script.atPause(len(p.script.passed), at) { // the audience may be guessing what comes
		return waiting, nil
	}
	for _, c := range next {
		if c.When.ByStep && c.When.Step-at.Step <= steps ||
			!c.When.ByStep && float64(c.When.At-at.Now) <= float64(warning)*max(1, float64(p.pace.speed)) {
			return waiting, &c
		}
	}
	return waiting, nil
}
