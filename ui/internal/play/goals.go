package play

import (
	"canopy/engine"
	"canopy/scenarios"
)

// GoalState is how far the learner has come in a lesson.
type GoalState struct {
	Goal      int  // how many of the goals have been met
	GoalReady bool // this run has got far enough for the next one's prompt
	Answered  bool // some run has shown the answer to the question
	FixFailed bool // this run is of a wrong fix, and has shown its fault
}

type goals struct {
	GoalState
	judged engine.Position // where they were last judged
	undone bool            // this run began by undoing a command
}

// runAgain forgets what held only for the last run.
func (g *goals) runAgain() { g.judged, g.GoalReady, g.FixFailed = engine.Position{}, false, false }

// judge looks at the run, once at each position.
func (g *goals) judge(f *Status, r *run) {
	if g.judged == r.at {
		return
	}
	g.judged = r.at
	lesson, version := f.Lesson, f.Settings.Text(scenarios.VersionSetting)
	seen := scenarios.Seen{Snapshot: f.Overview, Settings: f.Settings, Commands: r.commands, Undone: g.undone}
	if answered := lesson.Question.Answered; !g.Answered && answered != nil && (lesson.Broken == nil || version == "broken") {
		g.Answered = answered(seen)
	}
	for _, fix := range lesson.Fixes {
		if fix.Version == version && fix.Fails != nil {
			g.FixFailed = g.FixFailed || fix.Fails(seen)
		}
	}
	for len(lesson.Fixes) > 0 && version != "broken" && g.Goal < len(lesson.Goals) && lesson.Goals[g.Goal].Version == "broken" {
		g.Goal, g.GoalReady = g.Goal+1, false // who tries a fix has seen enough of the fault
	}
	if g.Goal < len(lesson.Goals) && lesson.Goals[g.Goal].Met(seen) {
		g.Goal, g.GoalReady, g.judged = g.Goal+1, false, engine.Position{}
	}
	if g.Goal < len(lesson.Goals) && !g.GoalReady {
		ready := lesson.Goals[g.Goal].Ready
		g.GoalReady = ready == nil || ready(seen)
	}
}

// LearnersStart returns the assignments with which a learner opens a lesson.
func LearnersStart(lesson *scenarios.Lesson) []string {
	if lesson.Broken == nil {
		return nil
	}
	return []string{scenarios.VersionSetting + "=broken"}
}
