package scenarios

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"canopy/engine"
)

func startImportDemo(t testing.TB, seed uint64, set string, cues ...string) *engine.Simulation {
	t.Helper()
	settings, err := importLesson.Configure(seed, strings.Fields(set)...)
	if err != nil {
		t.Fatal(err)
	}
	var script []engine.Cue
	for _, text := range cues {
		cue, err := engine.ParseCue(text)
		if err != nil {
			t.Fatal(err)
		}
		script = append(script, cue)
	}
	sim := importLesson.Start(settings)
	t.Cleanup(sim.Close)
	sim.Schedule(script...)
	return sim
}

func finishImportDemo(t testing.TB, seed uint64, set string, cues ...string) *engine.Snapshot {
	t.Helper()
	sim := startImportDemo(t, seed, set, cues...)
	_ = sim.Run(importLesson.End()) // the snapshot has the outcome
	return sim.Snapshot(engine.Query{})
}

func TestImportDemoLeftAloneEndsDone(t *testing.T) {
	for set, seeds := range map[string]uint64{
		"": 40, "rows=1": 5, "rows=20": 10, "workers=1 rows=60": 10, "buffer=0": 5, "failures=0.0001": 5,
		"workers=100 rows=5000": 2, "workers=2000 rows=10000": 1, "rows=20000": 1,
	} {
		for seed := range seeds {
			s := finishImportDemo(t, seed, set)
			if s.Outcome != engine.OutcomeDone || s.Counter("rows/unchecked") != 0 || s.Counter("rows") != s.Counters[0].Total {
				t.Fatalf("%q, seed %d: %s with %v", set, seed, s.Outcome, s.Counters)
			}
			if s.FailureCount == 0 || s.Failures[0].At > 5*time.Second || s.Failures[0].Message != "503 from GeoDirectory" {
				t.Fatalf("%q, seed %d: want a 503 within five seconds, got %v", set, seed, s.Failures)
			}
			if set == "" && (s.Now < 55*time.Second || s.Now > 75*time.Second || s.FailureCount < 12 || s.FailureCount > 24) {
				t.Errorf("seed %d: %d failures in %v, want one every few seconds for about a minute", seed, s.FailureCount, s.Now)
			}
		}
	}
}

func TestImportDemoQueueRisesAndFalls(t *testing.T) {
	sim := startImportDemo(t, 1, "")
	swings, full := 0, false
	for at := time.Duration(0); at < 50*time.Second; at += 250 * time.Millisecond {
		_ = sim.Run(engine.Moment{At: at})
		length := sim.Snapshot(engine.Query{}).Find("import/queue").Channel.Length
		if full && length < 40 || !full && length == 100 {
			swings, full = swings+1, !full
		}
	}
	if swings < 5 {
		t.Errorf("the queue filled or emptied %d times, want at least 5", swings)
	}
}

func TestImportDemoCancelStopsOneWorker(t *testing.T) {
	for seed := range uint64(5) {
		s := finishImportDemo(t, seed, "failures=0", "2s cancel import/workers/worker-3")
		for i := 1; i <= 10; i++ {
			want := engine.Done
			if i == 3 {
				want = engine.Cancelled
			}
			if got := s.Find(fmt.Sprint("import/workers/worker-", i)).State; got != want {
				t.Errorf("seed %d: worker-%d is %s, want %s", seed, i, got, want)
			}
		}
		if s.Outcome != engine.OutcomeDone || s.Counter("rows/unchecked") != 0 {
			t.Errorf("seed %d: %s with %v, want done with no row lost", seed, s.Outcome, s.Counters)
		}
	}
}

func TestImportDemoFailsTogetherWithOneError(t *testing.T) {
	s := finishImportDemo(t, 1, "failures=0 strategy=fail-together", "2s fail import/workers/worker-3")
	if s.Outcome != engine.OutcomeFailed || s.FailureCount != 1 || s.Failures[0].Path != importLesson.Select {
		t.Errorf("%s with %v, want failed with worker-3's error alone", s.Outcome, s.Failures)
	}
}

func TestImportDemoWithADeadDirectoryEnds(t *testing.T) {
	for _, set := range []string{"strategy=restart", "strategy=isolate", "workers=1 rows=20"} {
		s := finishImportDemo(t, 1, set+" failures=1")
		if s.Outcome != engine.OutcomeFailed && s.Outcome != engine.OutcomeDone || s.Counter("rows/unchecked") != s.Counter("rows/read") {
			t.Errorf("%s: %s with %v", set, s.Outcome, s.Counters)
		}
	}
}

func TestImportDemoRepeatsExactly(t *testing.T) {
	run := func() *engine.Snapshot { return finishImportDemo(t, 7, "", "9s cancel import/producer") }
	if !reflect.DeepEqual(run(), run()) {
		t.Error("two runs with one seed differ")
	}
}

func TestImportDemoGoalsAreMetByTheirCommandsAlone(t *testing.T) {
	for _, c := range []struct {
		cue  string
		want []int
	}{
		{"1s strategy import/workers restart", nil},
		{"1s cancel import", nil},
		{"1s fail import/producer", nil},
		{"1s cancel import/workers/worker-3", []int{0}},
		{"1s strategy import/workers fail-together", []int{3, 4}},
		{"1s cancel import/workers", []int{1}},
	} {
		seen := Seen{Snapshot: finishImportDemo(t, 1, "", c.cue)}
		var met []int
		for i, goal := range importLesson.Goals {
			if goal.Met(seen) {
				met = append(met, i)
			}
		}
		if !slices.Equal(met, c.want) {
			t.Errorf("%s meets goals %v, want %v", c.cue, met, c.want)
		}
	}
	if !importLesson.Goals[2].Met(Seen{Undone: true}) {
		t.Error("an undo does not meet its goal")
	}
}

func TestImportDemoTextFits(t *testing.T) {
	for _, goal := range importLesson.Goals {
		if utf8.RuneCountInString(goal.Prompt) > 70 || utf8.RuneCountInString(goal.Hint) > 70 {
			t.Errorf("too long: %q or %q", goal.Prompt, goal.Hint)
		}
	}
	if words := len(strings.Fields(importLesson.Takeaway)); words > 40 {
		t.Errorf("the takeaway has %d words", words)
	}
}

func BenchmarkImportDemo100000Rows(b *testing.B) {
	for b.Loop() {
		if s := finishImportDemo(b, 1, "rows=100000"); s.Outcome != engine.OutcomeDone || s.Counter("rows/unchecked") != 0 {
			b.Fatal(s.Outcome, s.Counters)
		}
	}
}
