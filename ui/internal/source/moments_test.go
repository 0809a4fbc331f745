package source

import (
	"crypto/rand"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"canopy/engine"
	"canopy/scenarios"
	"canopy/ui/internal/play"
)

func stateAt(now time.Duration, name string) State {
	root := engine.Node{ID: 1, Name: name, Kind: engine.KindScope, Scope: &engine.ScopeInfo{}, Go: &engine.GoInfo{}}
	return State{Status: play.Status{Snapshot: &engine.Snapshot{Now: now, Outcome: engine.OutcomeRunning, Nodes: []engine.Node{root}, Program: &engine.ProgramInfo{Exit: &engine.Exit{}}}}}
}

func TestAMomentComesBackAsItWas(t *testing.T) {
	var past moments
	s := stateAt(time.Second, "not UTF-8: \xff")
	past.add(s)
	if got := past.list[0].open().Snapshot; !reflect.DeepEqual(got, s.Snapshot) {
		t.Errorf("got %+v, want %+v", got, s.Snapshot)
	}
}

func TestThePastIsBoundedInTime(t *testing.T) {
	var past moments
	for now := time.Duration(0); now <= time.Hour; now += time.Minute {
		past.add(stateAt(now, "small"))
	}
	if oldest := past.list[0].at; oldest != time.Hour-pastTime {
		t.Errorf("the oldest moment is at %v", oldest)
	}
}

func TestALargePastIsThinnedToItsBytesAndKeepsItsStops(t *testing.T) {
	var noise strings.Builder
	for noise.Len() < pastBytes/30 {
		noise.WriteString(rand.Text())
	}
	var past moments
	for i := range 100 {
		s := stateAt(time.Duration(i)*time.Second, noise.String())
		s.FailureCount = min(i/10, 1)
		past.add(s)
		held := 0
		for _, m := range past.list {
			held += cap(m.data)
		}
		if held > pastBytes {
			t.Fatalf("%d moments hold %d bytes", len(past.list), held)
		}
	}
	if past.list[0].at != 0 || past.find(0, 1, aStop) < 0 {
		t.Errorf("it starts at %v, and its failure is at moment %d", past.list[0].at, past.find(0, 1, aStop))
	}
}

func TestQuickFetchesKeepNoMoreMoments(t *testing.T) {
	var past moments
	for now := time.Duration(0); now < time.Second; now += 5 * time.Millisecond {
		past.add(stateAt(now, "small"))
	}
	if count := len(past.list); count < 10 || count > 21 {
		t.Errorf("a second has %d moments", count)
	}
}

func TestAMomentStaysAsItWasUntilTheClockMovesOrTheRunEnds(t *testing.T) {
	var past moments
	add := func(now time.Duration, state engine.State, outcome engine.Outcome, output ...string) view {
		s := stateAt(now, "shop")
		s.Nodes[0].State, s.Outcome, s.Output = state, outcome, output
		past.add(s)
		return past.list[len(past.list)-1].open()
	}
	add(0, engine.Running, engine.OutcomeRunning)
	add(time.Second, engine.Cancelling, engine.OutcomeRunning)
	if v := add(time.Second, engine.Cancelling, engine.OutcomeRunning, "later"); len(v.Output) != 0 || len(v.Changed) != 1 {
		t.Errorf("with the clock still it has %q, and the changes %v", v.Output, v.Changed)
	}
	if v := add(time.Second, engine.Cancelling, engine.OutcomeDone, "later"); len(v.Output) != 1 || len(v.Changed) != 1 || len(past.list) != 2 {
		t.Errorf("at the end it has %q, and the changes %v", v.Output, v.Changed)
	}
}

func TestAPagePausesAtTheFirstLeakEvenJustAfterAnotherStop(t *testing.T) {
	var past moments
	for i := range 4 {
		s := stateAt(time.Duration(i)*time.Second, "shop")
		s.FailureCount, s.Program.Leaked = min(i, 1), i/2
		past.add(s)
	}
	if beats := slices.Collect((&Recording{moments: past.list}).Play()); beats[0].Stop || !beats[1].Stop || !beats[2].Stop {
		t.Errorf("got %+v", beats)
	}
}

// BenchmarkKeepAMoment keeps the demo's import, with its changes, as a live one would be kept.
func BenchmarkKeepAMoment(b *testing.B) {
	lesson, _ := scenarios.Find(scenarios.All(), "import")
	settings, _ := lesson.Configure(1)
	sim := lesson.Start(settings)
	defer sim.Close()
	sim.RecordHistory()
	_ = sim.Run(engine.Moment{At: 20 * time.Second})
	s := State{Status: play.Status{Snapshot: sim.Snapshot(engine.Query{Budget: 160, Recent: 120, Changes: true, Lines: true})}}
	var past moments
	for b.Loop() {
		s.Now++
		past.add(s)
	}
	b.ReportMetric(float64(past.bytes), "bytes/moment")
}
