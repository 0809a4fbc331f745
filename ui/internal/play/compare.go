package play

import (
	"context"
	"slices"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
)

// A comparison of a lesson with no end runs this long past the present.
const compareMargin = 10 * time.Second

// A Trial is one run under one strategy.
type Trial struct {
	Strategy engine.Strategy
	*engine.Snapshot
}

// Comparison returns a function that runs this branch's seed and commands under
// each strategy for the scope at path. The function shares nothing with the
// player, so it may run on any goroutine; it returns nil if ctx ends first.
func (p *Player) Comparison(path string) func(context.Context) []Trial {
	p.moves.run(never)
	cues := slices.DeleteFunc(p.run.timedCues(), func(c engine.Cue) bool {
		return c.Command.Verb == engine.VerbStrategy && p.run.scopeAt(c.Command.Path) == p.run.scopeAt(path)
	})
	scene := Scene{Lesson: p.script.scene.Lesson, Settings: p.script.scene.Settings, Cues: cues}
	end := max(scene.End().At, p.viewerAt().Now+compareMargin)
	return func(ctx context.Context) (trials []Trial) {
		for _, strategy := range []engine.Strategy{engine.FailTogether, engine.Isolate, engine.Restart} {
			s := try(ctx, scene, engine.Command{Verb: engine.VerbStrategy, Path: path, Strategy: strategy}, end)
			if ctx.Err() != nil {
				return nil
			}
			trials = append(trials, Trial{strategy, s})
		}
		return trials
	}
}

// scopeAt returns the whole path of the scope that a strategy command's path means.
func (r *run) scopeAt(path string) string {
	s := r.sim.Snapshot(engine.Query{Budget: 1, Recent: 1, Keep: path})
	n := s.Find(path)
	if n == nil {
		return path
	}
	for _, row := range observe.Outline(s, false) {
		if row.Node == n {
			return row.Holder().Path
		}
	}
	return n.Path
}

// try runs a scene, and gives the command as soon as its scope exists.
func try(ctx context.Context, scene Scene, command engine.Command, end time.Duration) *engine.Snapshot {
	const maxSteps = 20_000_000 // for a lesson that never ends and names no limit
	sim := scene.start()
	defer sim.Close()
	given := false
	for steps := 0; steps < maxSteps && ctx.Err() == nil; steps++ {
		given = given || sim.Do(command) == nil
		if !sim.Step(end) {
			break
		}
	}
	return sim.Snapshot(engine.Query{Budget: 60, Steady: true, Recent: 20})
}
