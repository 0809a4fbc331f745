package play

import (
	"flag"
	"runtime"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"canopy/engine"
	"canopy/scenarios"
	"canopy/ui/internal/report"
)

// quick seeds rapid and keeps it short, unless its flags were given.
func quick(checks string) {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]string{"rapid.checks": checks, "rapid.seed": "1"} {
		if !given[name] {
			_ = flag.Set(name, value)
		}
	}
}

func randomCommand(t *rapid.T, s *engine.Snapshot) engine.Command {
	c := engine.Command{
		Verb: engine.Verb(rapid.IntRange(0, 3).Draw(t, "verb")),
		Path: s.Nodes[rapid.IntRange(0, len(s.Nodes)-1).Draw(t, "node")].Path,
	}
	switch {
	case c.Verb == engine.VerbStrategy:
		c.Strategy = engine.Strategy(rapid.IntRange(0, 2).Draw(t, "strategy"))
	case c.Verb == engine.VerbAction && len(s.Actions) > 0:
		c.Path = rapid.SampledFrom(s.Actions).Draw(t, "action").Name
	}
	return c
}

func TestGoingBackGivesTheStateFirstSeenAndAScriptRepeatsTheRun(t *testing.T) {
	quick("12")
	for _, lesson := range scenarios.All() {
		t.Run(lesson.ID, rapid.MakeCheck(func(t *rapid.T) {
			var assignments []string
			if lesson.Broken != nil {
				assignments = append(assignments, "version="+rapid.SampledFrom([]string{"broken", "fixed"}).Draw(t, "version"))
			}
			if lesson.ID == "memory" {
				assignments = append(assignments, "tasks=1000")
			}
			p := New([]Scene{{Lesson: lesson, Settings: must(lesson.Configure(rapid.Uint64().Draw(t, "seed"), assignments...))}}, false)
			defer p.Close()
			p.Query = engine.Query{Budget: 160, Recent: 120, Lines: true, Changes: true}

			seen := map[int]string{}
			var steps []int
			note := func() {
				if f := settle(p); seen[f.Step] == "" {
					seen[f.Step], steps = asJSON(f.Snapshot), append(steps, f.Step)
				}
			}
			note()
			for range rapid.IntRange(3, 25).Draw(t, "moves") {
				before := p.run.at.Step
				switch rapid.IntRange(0, 3).Draw(t, "move") {
				case 0:
					p.SetPaused(false)
					watch(p, time.Duration(rapid.IntRange(1, 40).Draw(t, "frames"))*frameTime)
					p.SetPaused(true)
					continue // the clock has moved on since the last step
				case 1:
					_ = p.Do(randomCommand(t, p.Status().Snapshot))
				default:
					p.StepOn()
				}
				settle(p)
				if p.run.at.Step != before {
					note()
				}
			}

			var saved strings.Builder
			if err := WriteScript(&saved, p.Scene()); err != nil {
				t.Fatal(err)
			}
			want := asJSON(report.New(p.run.sim.Snapshot(engine.Query{})))
			if got := reportOf(must(ReadScript(strings.NewReader(saved.String()), scenarios.All()))[0]); got != want {
				t.Fatalf("the script\n%s\ngave\n%s\nwant\n%s", &saved, got, want)
			}

			for _, step := range rapid.Permutation(steps).Draw(t, "order") {
				p.Seek(step)
				if got := asJSON(settle(p).Snapshot); got != seen[step] {
					t.Fatalf("back at step %d:\n%s\nfirst seen:\n%s", step, got, seen[step])
				}
			}
		}))
	}
}

func TestAThousandRewindsLeakNothing(t *testing.T) {
	p := start(t, sceneOf("import"))
	watch(p, time.Second)
	last := p.run.at.Step
	held := func(rewinds int) (heap uint64, goroutines int) {
		for i := range rewinds {
			p.Seek(last - i%50)
			settle(p)
		}
		p.Seek(last)
		settle(p)
		p.run.closing.Wait()
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc, runtime.NumGoroutine()
	}
	heap, goroutines := held(100)
	heapAfter, goroutinesAfter := held(1000)
	// One abandoned run alone holds 15 goroutines and about 50 KB.
	if goroutinesAfter > goroutines+5 || heapAfter > heap+2<<20 {
		t.Errorf("goroutines went from %d to %d, and the heap from %d to %d", goroutines, goroutinesAfter, heap, heapAfter)
	}
}
