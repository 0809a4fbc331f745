package play

import (
	"testing"
	"time"

	"canopy/engine"
	"canopy/scenarios/tree"
)

// besideARerun returns a player at a step of a long run. both does something to it and
// to a player that keeps no trail, and checks that they show the same.
func besideARerun(t *testing.T, step int, open func() *Player) (firstRun int, both func(what string, do func(*Player)) Status) {
	p, rerun := open(), open()
	for _, p := range []*Player{p, rerun} {
		p.Query = engine.Query{Budget: 160, Recent: 8}
		p.SkipTo(engine.Moment{Step: step, ByStep: true})
		firstRun = settle(p).Run
	}
	shown := func(s Status) string {
		return asJSON([]any{s.Snapshot, s.Change, s.Paused, s.ScriptState, s.Upcoming, s.SlowMotion})
	}
	return firstRun, func(what string, do func(*Player)) Status {
		t.Helper()
		rerun.trail = trail{}
		do(p)
		do(rerun)
		got, want := settle(p), settle(rerun)
		if shown(got) != shown(want) {
			t.Fatalf("after %s it shows step %d, and a rerun %d:\n%s\n%s", what, got.Step, want.Step, shown(got), shown(want))
		}
		return got
	}
}

func TestStepsBackInALongScriptedTreeFollowItsCaptionsAndEdits(t *testing.T) {
	scenes := scenesOf("tree app\n  a takes=1ms sends=c\n  channel c\n  b takes=1ms receives=c\n1s caption early\n#50990 caption late\n1h end")
	first, both := besideARerun(t, costlySteps+1000, func() *Player {
		p := New(scenes, true)
		t.Cleanup(p.Close)
		return p
	})
	both("a step back", (*Player).StepBack)
	if s := both("a step back", (*Player).StepBack); s.Run-first != 1 || s.Caption != "late" {
		t.Errorf("it ran again %d times, and shows %q", s.Run-first, s.Caption)
	}
	for range 10 {
		both("a step back", (*Player).StepBack)
	}
	if s := both("a step back", (*Player).StepBack); s.Caption != "early" {
		t.Errorf("at step %d it shows %q", s.Step, s.Caption)
	}
	root := scenes[0].Lesson.Tree
	both("an edit", func(p *Player) { p.Edit(tree.Change{Old: root, Root: root, OldPath: "app/a", Path: "app/a"}, "") })
	both("undoing it", (*Player).Undo)
}

func TestStepsBackInALongRunShowWhatARerunWouldAndSeldomNeedOne(t *testing.T) {
	first, both := besideARerun(t, costlySteps+1000, func() *Player { return start(t, sceneOf("import", "rows=20000")) })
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

func TestTheFirstStepBackInALargeTreeNeedsNoRerun(t *testing.T) {
	last, both := besideARerun(t, 0, func() *Player {
		p := New([]Scene{sceneOf("cancel-tree", "depth=3", "fanout=20")}, false)
		t.Cleanup(p.Close)
		return p
	})
	backWithoutRerun := func(after string) {
		t.Helper()
		for range 2 {
			if s := both("a step back after "+after, (*Player).StepBack); s.Run != last || !s.InPast {
				t.Fatalf("after %s it ran again %d times, and is in the past: %v", after, s.Run-last, s.InPast)
			}
		}
	}
	both("playing", func(p *Player) { p.SkipTo(engine.Moment{At: time.Second}) })
	backWithoutRerun("building")
	last = both("a command", func(p *Player) {
		_ = p.Do(engine.Command{Verb: engine.VerbCancel, Path: "shop/search"})
		p.SkipTo(engine.Moment{At: time.Second})
	}).Run
	backWithoutRerun("a cancel")
}

func TestTheTrailKeepsThePaceAndTheWarningOfTheMomentShown(t *testing.T) {
	scenes := scenesOf("tree app\n  w times=70\n    x times=70 takes=1h\n  a takes=1s sends=c\n  channel c\n  b receives=c\n12s cancel app/w-1\n1m end")
	_, both := besideARerun(t, 0, func() *Player {
		p := New(scenes, true)
		t.Cleanup(p.Close)
		return p
	})
	playFor := func(d time.Duration) func(*Player) {
		return func(p *Player) {
			p.SetPaused(false)
			settle(p)
			watch(p, d)
		}
	}
	both("playing until a command is near", playFor(10500*time.Millisecond))
	for range 8 {
		both("a step back", (*Player).StepBack)
	}
	both("space twice", func(p *Player) {
		p.SetPaused(false)
		p.Advance(0, func() bool { return true })
		p.SetPaused(true)
	})
	both("going to just before the command", func(p *Player) { p.GoTo(11900 * time.Millisecond) })
	if !both("playing into its unwinding", playFor(900*time.Millisecond)).SlowMotion {
		t.Fatal("there is no slow motion to end")
	}
	both("a step back", (*Player).StepBack)
}
