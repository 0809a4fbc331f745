package play

import (
	"testing"

	"canopy/engine"
)

func TestStepsBackInALongRunShowWhatARerunWouldAndSeldomNeedOne(t *testing.T) {
	scene := sceneOf("import", "rows=20000")
	p, rerun := start(t, scene), start(t, scene)
	p.Query, rerun.Query = engine.Query{Budget: 160, Recent: 8}, engine.Query{Budget: 160, Recent: 8}
	p.SkipTo(engine.Moment{Step: dearSteps + 1000, ByStep: true})
	rerun.SkipTo(engine.Moment{Step: dearSteps + 1000, ByStep: true})
	first, _ := settle(p).Run, settle(rerun)
	both := func(what string, do func(*Player)) Status {
		t.Helper()
		rerun.trail = trail{}
		do(p)
		do(rerun)
		got, want := settle(p), settle(rerun)
		if asJSON(got.Snapshot) != asJSON(want.Snapshot) || asJSON(got.Change) != asJSON(want.Change) || got.Paused != want.Paused {
			t.Fatalf("after %s it shows step %d, and a rerun %d:\n%s\n%s", what, got.Step, want.Step, asJSON(got.Change), asJSON(want.Change))
		}
		return got
	}
	for range 6 {
		both("a step back", (*Player).StepBack)
	}
	if reruns := both("a step on", (*Player).StepOn).Run - first; reruns != 1 {
		t.Errorf("it ran again %d times", reruns)
	}
	both("a fold", func(p *Player) { p.Query.Show = map[uint64]int{1: 3} })
	both("a step back", (*Player).StepBack)
	both("a command", func(p *Player) { _ = p.Do(engine.Command{Verb: engine.VerbCancel, Path: "import/workers/worker-2"}) })
	both("a step back over it", (*Player).StepBack)
	both("a step back", (*Player).StepBack)
	both("going on", func(p *Player) { p.SetPaused(false) })
}
