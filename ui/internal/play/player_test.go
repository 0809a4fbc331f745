package play

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/report"
)

const payment = "shop/checkout/parts/payment"

func TestACancelHoldsAndThenEndsRowsOneByOneChildrenFirst(t *testing.T) {
	p := start(t, sceneOf("cancel-tree"))
	watch(p, time.Second)
	at := do(t, p, "cancel shop/checkout").Now
	alive := p.Status().Find("shop/checkout").Below.Alive + 1

	ended := map[string]time.Duration{}
	for i, f := range watch(p, 2*time.Second) {
		for _, n := range f.Nodes {
			if _, known := ended[n.Path]; !known && n.Kind == engine.KindCoroutine && n.State == engine.Cancelled {
				ended[n.Path] = time.Duration(i+1) * frameTime
				if f.Now != at {
					t.Errorf("%s ended at %v of virtual time, want the instant of the cancel, %v", n.Path, f.Now, at)
				}
			}
		}
	}
	if len(ended) != alive {
		t.Fatalf("%d ended, want %d", len(ended), alive)
	}
	for path, when := range ended {
		if when < cancelHold || when > 1600*time.Millisecond {
			t.Errorf("%s ended %v after the key", path, when)
		}
		for other, otherWhen := range ended {
			if other != path && (otherWhen == when || strings.HasPrefix(other, path+"/") && otherWhen > when) {
				t.Errorf("%s ended at %v and %s at %v", path, when, other, otherWhen)
			}
		}
	}
	if f := p.Status(); f.SlowMotion || f.Now == at {
		t.Errorf("the run did not go back to its pace: at %v", f.Now)
	}
}

func TestSwitchingStrategyHoldsTheClockForASecond(t *testing.T) {
	p := start(t, sceneOf("import"))
	at := do(t, p, "strategy import/workers isolate").Now
	if frames := watch(p, strategyHold); frames[len(frames)-1].Now != at {
		t.Error("the clock moved during the hold")
	}
	if frames := watch(p, 5*frameTime); frames[4].Now == at {
		t.Error("the clock stands still after the hold")
	}
}

func TestACancelWhilePausedStaysPausedAndStepsThroughEachCoroutine(t *testing.T) {
	p := start(t, sceneOf("cancel-tree"))
	p.SetPaused(true)
	do(t, p, "cancel "+payment)
	if frames := watch(p, 3*time.Second); frames[len(frames)-1].Find(payment).State != engine.Cancelling {
		t.Fatal("a paused run went on unwinding")
	}
	var told []string
	for p.Status().Find(payment).State != engine.Cancelled {
		p.StepOn()
		f := settle(p)
		if !f.Paused || len(f.Change.Nodes) == 0 {
			t.Fatalf("a step marked no row, or left the pause: %+v", f.Change)
		}
		told = append(told, messages.Difference(f.Change))
	}
	for _, name := range []string{"card", "fraud-check", "payment"} {
		if !slices.ContainsFunc(told, func(s string) bool { return strings.HasPrefix(s, name+" ") }) {
			t.Errorf("no step was about %s: %q", name, told)
		}
	}
}

func TestStepsBackRetraceStepsOn(t *testing.T) {
	p := start(t, sceneOf("backpressure"))
	var trail []Status
	for range 40 {
		p.StepOn()
		trail = append(trail, settle(p))
	}
	for _, want := range slices.Backward(trail[:len(trail)-1]) {
		p.StepBack()
		if got := settle(p); asJSON(got.Snapshot) != asJSON(want.Snapshot) || messages.Difference(got.Change) != messages.Difference(want.Change) || !got.InPast {
			t.Fatalf("back at step %d %q, want step %d %q", got.Step, messages.Difference(got.Change), want.Step, messages.Difference(want.Change))
		}
	}
}

func TestGoingOnAgainAnnouncesAndRepeatsACommand(t *testing.T) {
	p := start(t, sceneOf("cancel-tree"))
	watch(p, 3*time.Second)
	do(t, p, "cancel "+payment)
	watch(p, 2*time.Second)
	p.Seek(1)
	settle(p)
	p.SetPaused(false)
	frames := watch(p, 6*time.Second)
	announced := slices.IndexFunc(frames, func(f Status) bool { return f.Upcoming != nil })
	landed := slices.IndexFunc(frames, func(f Status) bool { return f.Landed != nil })
	if announced < 0 || landed-announced < int(time.Second/frameTime) {
		t.Errorf("announced in frame %d, landed in frame %d", announced, landed)
	}
	if state := p.Status().Find(payment).State; state != engine.Cancelled {
		t.Errorf("payment is %v", state)
	}
}

func TestUndoDropsTheLastCommandOnly(t *testing.T) {
	p := start(t, sceneOf("cancel-tree"))
	watch(p, time.Second)
	do(t, p, "cancel shop/search")
	watch(p, 3*time.Second)
	before := p.Status()
	do(t, p, "cancel "+payment)
	watch(p, 3*time.Second)

	p.Undo()
	f := settle(p)
	if asJSON(f.Snapshot) != asJSON(before.Snapshot) || !f.Paused || f.Waiting != 0 || f.InPast {
		t.Fatalf("after undo at %v with %d waiting, want %v, paused and none", f.Now, f.Waiting, before.Now)
	}
	do(t, p, "fail "+payment)
	p.SetPaused(false)
	watch(p, 6*time.Second)
	if f := p.Status(); f.Outcome != engine.OutcomeFailed {
		t.Errorf("the other branch ended as %s", f.Outcome)
	}
}

func TestACommandInThePastReplacesTheFuture(t *testing.T) {
	p := start(t, sceneOf("cancel-tree"))
	early := p.run.at.Step
	watch(p, time.Second)
	do(t, p, "cancel "+payment)
	p.Seek(early)
	settle(p)
	if f := do(t, p, "cancel shop/search"); !strings.Contains(f.Notice, "1 later command") || f.Waiting != 0 || f.InPast {
		t.Errorf("notice %q, %d waiting", f.Notice, f.Waiting)
	}
}

func TestJumpsGoFromFailureToFailure(t *testing.T) {
	p := start(t, sceneOf("import"))
	var stops []int
	for i := range 3 {
		p.JumpOn()
		f := settle(p)
		if f.FailureCount != i+1 || !f.Paused || !strings.Contains(messages.Difference(f.Change), "503") {
			t.Fatalf("jump %d: %d failures, %q", i, f.FailureCount, messages.Difference(f.Change))
		}
		stops = append(stops, f.Step)
	}
	for _, want := range []int{stops[1], stops[0], stops[0]} {
		p.JumpBack()
		if f := settle(p); f.Step != want {
			t.Errorf("back at step %d, want %d", f.Step, want)
		}
	}
}

func TestAJumpWithNothingAheadStaysPut(t *testing.T) {
	p := start(t, sceneOf("cancel-tree"))
	watch(p, time.Second)
	before := p.Status()
	p.JumpOn()
	if f := settle(p); asJSON(f.Snapshot) != asJSON(before.Snapshot) || f.Notice == "" {
		t.Errorf("at %v with notice %q, want %v", f.Now, f.Notice, before.Now)
	}
}

func TestALongRewindComesInSlices(t *testing.T) {
	p := start(t, sceneOf("import", "rows=3000"))
	p.SkipTo(engine.Moment{At: time.Hour})
	end := settle(p)
	p.StepBack()
	slices := 0
	for p.Advance(0, func() bool { return true }); p.Status().Seeking; slices++ {
		p.Advance(0, func() bool { return true })
	}
	if f := p.Status(); end.Outcome != engine.OutcomeDone || f.Outcome != engine.OutcomeRunning || slices < end.Step/1024 {
		t.Errorf("from %s to %s in %d slices of %d steps", end.Outcome, f.Outcome, slices, end.Step)
	}
}

func TestComparisonRunsTheSameCommandsUnderEachStrategy(t *testing.T) {
	p := start(t, sceneOf("import", "failures=0", "rows=60"))
	watch(p, time.Second)
	do(t, p, "strategy import/workers isolate")
	do(t, p, "fail import/workers/worker-3")
	want := map[engine.Strategy]engine.State{engine.FailTogether: engine.Failed, engine.Isolate: engine.Failed, engine.Restart: engine.Done}
	trials := p.Comparison("import/workers")(context.Background())
	for _, trial := range trials {
		failed := observe.Outcome(trial.Snapshot) == engine.OutcomeFailed
		if got := trial.Find("import/workers/worker-3").State; got != want[trial.Strategy] || trial.FailureCount != 1 || failed != (trial.Strategy == engine.FailTogether) {
			t.Errorf("%v: worker-3 %v, %d failures, outcome %s", trial.Strategy, got, trial.FailureCount, trial.Outcome)
		}
	}
	if len(trials) != 3 {
		t.Errorf("%d trials", len(trials))
	}
}

func TestSpeedsRunFromASixteenthToUnpaced(t *testing.T) {
	var seen []string
	for speed := must(ParseSpeed("1/16x")); !slices.Contains(seen, speed.String()); speed = speed.Faster() {
		seen = append(seen, speed.String())
		if again := must(ParseSpeed(speed.String())); again != speed || speed != unpaced && speed.Faster().Slower() != speed {
			t.Errorf("%v does not come back", speed)
		}
	}
	if seen[0] != "1/16×" || seen[len(seen)-1] != "max" {
		t.Errorf("speeds: %q", seen)
	}
	for text, want := range map[string]Speed{"MAX": unpaced, "2X": 2, "“1/4”": 0.25, "\u00a08\u00a0": 8} {
		if got, err := ParseSpeed(text); got != want {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	for _, bad := range []string{"0", "-1", "NaN", "Inf", "1/0", "1e99", "fast", ""} {
		if _, err := ParseSpeed(bad); err == nil {
			t.Errorf("%q was taken as a speed", bad)
		}
	}
}

func TestACommandGivenDuringARewindLandsWhereItEnds(t *testing.T) {
	p := start(t, sceneOf("import", "rows=3000"))
	p.SkipTo(engine.Moment{At: 2 * time.Minute})
	step := settle(p).Step
	do(t, p, "cancel import/workers/worker-3")
	p.Undo()
	p.Advance(0, func() bool { return true })
	do(t, p, "cancel import/workers/worker-4")
	if l := p.run.sim.Landings(); len(l) != 1 || l[0].Step != step || l[0].Cue.Command.Path != "import/workers/worker-4" {
		t.Errorf("landed %+v, want worker-4 at step %d", l, step)
	}
}

func TestSkippingStopsWhereAHeadlessRunDoes(t *testing.T) {
	for _, until := range []string{"#0", "#3", "#200", "0s", "2s", "2.5s", "1h"} {
		scene, moment := sceneOf("import"), must(engine.ParseMoment(until))
		scene.Cues = []engine.Cue{must(engine.ParseCue("2s cancel import/workers"))}
		p := New([]Scene{scene}, false)
		p.SkipTo(moment)
		got := asJSON(report.New(settle(p).Snapshot))
		p.Close()
		scene.Marks = []Mark{{When: moment, Kind: MarkEnd}}
		if got != reportOf(scene) {
			t.Errorf("at %s:\n%s\nwant\n%s", until, got, reportOf(scene))
		}
	}
}

func TestAFirstInstantThatNeverEndsStillTakesCommands(t *testing.T) {
	spin := &scenarios.Lesson{ID: "spin", Run: func(ctx context.Context, _ scenarios.Settings) (err error) {
		for err == nil {
			err = engine.Sleep(ctx, 0)
		}
		return err
	}}
	p := New([]Scene{{Lesson: spin}}, false)
	defer p.Close()
	p.SetPaused(true)
	settle(p)
	if do(t, p, "cancel spin").Commands != 1 {
		t.Error("the command did not land")
	}
}

func TestAFruitlessJumpInThePastStaysInThePast(t *testing.T) {
	p := start(t, sceneOf("cancel-tree"))
	early := p.run.at.Step
	watch(p, time.Second)
	do(t, p, "strategy shop isolate")
	p.Seek(early)
	p.JumpOn()
	if f := settle(p); !f.InPast || f.Waiting != 1 || f.Step != early {
		t.Errorf("at step %d with %d waiting, in the past: %v", f.Step, f.Waiting, f.InPast)
	}
}
