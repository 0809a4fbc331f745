package play

import (
	"canopy/engine"
	"canopy/scenarios"
)

// goals is the learner's progress through the goals of one lesson.
type goals struct {
	met    int
	judged engine.Position // where the next goal was last judged
	undone bool            // this run began by undoing a command
}

// judge checks the next goal, once at each position.
func (g *goals) judge(f *Status, r *run) {
	if g.met == len(f.Lesson.Goals) || g.judged == r.at {
		return
	}
	g.judged = r.at
	if f.Lesson.Goals[g.met].Met(scenarios.Seen{Snapshot: f.Overview, Settings: f.Settings, Commands: r.commands, Undone: g.undone}) {
		g.met, g.judged = g.met+1, engine.Position{}
	}
}
