package play

import (
	"slices"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/scenarios"
)

// A Frame is all that the dashboard draws from.
type Frame struct {
	*engine.Snapshot
	Overview *engine.Snapshot // the same instant, with nothing folded or filtered by hand
	News

	Lesson   *scenarios.Lesson
	Settings scenarios.Settings
	Opened   int // changes whenever a lesson or scene is opened
	Run      int // changes whenever the run is started again, as by a rewind

	Paused     bool
	Speed      Speed
	SlowMotion bool
	Seeking    bool // it is on its way somewhere, and this is not a state to show
	InPast     bool
	Commands   int // that have landed
	Waiting    int // that have yet to

	Change   observe.Difference // what the last step by hand changed
	Upcoming *engine.Cue        // a command that is about to land

	Goal int // how many of the lesson's have been met

	Scripted      bool // and on the script
	OffScript     bool
	Caption       string
	Scene, Scenes int
	SceneOver     bool
}

// Frame returns the present state, and the news since the last call.
func (p *Player) Frame() Frame {
	f := Frame{
		Lesson: p.scene.Lesson, Settings: p.scene.Settings, Opened: p.opened, Run: p.runs, Waiting: len(p.waiting()),
		Paused: p.paused, Speed: p.speed, SlowMotion: p.slow != nil, Seeking: len(p.errands) > 0,
		InPast: later(p.furthest, p.at), Change: p.change, Upcoming: p.upcoming(),
		Scripted: p.onScript(), OffScript: p.offScript, Caption: p.caption(), Scene: p.index, Scenes: len(p.scenes), SceneOver: p.sceneOver(),
	}
	f.Snapshot = p.sim.Snapshot(p.Query)
	if f.Overview = f.Snapshot; len(p.Query.Show) > 0 || p.Query.Filter != "" {
		f.Overview = p.sim.Snapshot(engine.Query{Budget: p.Query.Budget, Recent: p.Query.Recent})
	}
	var commands []engine.Command
	for _, landing := range p.sim.Landings(0) {
		if landing.Err == nil {
			commands = append(commands, landing.Cue.Command)
		}
	}
	f.Commands = len(commands)
	if goals := f.Lesson.Goals; !p.scripted && !f.Seeking && p.goal < len(goals) && p.judged != p.at {
		p.judged = p.at
		if goals[p.goal].Met(scenarios.Seen{Snapshot: f.Overview, Settings: f.Settings, Commands: commands, Undone: p.undone}) {
			p.goal, p.judged = p.goal+1, engine.Position{}
		}
	}
	f.Goal = p.goal
	f.News, p.news = p.news, News{}
	return f
}

// waiting returns the cues that may yet land.
func (p *Player) waiting() []engine.Cue {
	select {
	case <-p.sim.Done():
		return nil
	default:
		return p.sim.Scheduled()
	}
}

func (p *Player) upcoming() *engine.Cue {
	const warning, steps = 2 * time.Second, 60
	if p.paused && p.atPause() { // the audience may be guessing
		return nil
	}
	cues := p.waiting()
	i := slices.IndexFunc(cues, func(c engine.Cue) bool {
		if c.When.ByStep {
			return c.When.Step-p.at.Step <= steps
		}
		return float64(c.When.At-p.at.Now) <= float64(warning)*max(1, float64(p.speed))
	})
	if i < 0 {
		return nil
	}
	return &cues[i]
}
