package engine_test

import (
	"context"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"canopy/engine"
)

// firstToLand is the rule for the order of cues, written as a plain search.
func firstToLand(cues []engine.Cue, steps int) int {
	first := -1
	for i, c := range cues {
		if c.When.ByStep && c.When.Step <= steps {
			return i
		}
		if !c.When.ByStep && (first < 0 || c.When.At < cues[first].When.At) {
			first = i
		}
	}
	return first
}

func TestCuesLandInOrderHoweverTheyWereListed(t *testing.T) {
	seeded(t, func(t *rapid.T) {
		var cues []engine.Cue
		for i := range rapid.IntRange(1, 30).Draw(t, "cues") {
			when := at(durations(0, 4*sec).Draw(t, "at").Truncate(sec))
			if rapid.Bool().Draw(t, "by step") {
				when = engine.Moment{Step: rapid.IntRange(0, 20).Draw(t, "step"), ByStep: true}
			}
			cues = append(cues, engine.Cue{When: when, Command: engine.Command{Path: strconv.Itoa(i)}})
		}
		sim := engine.NewSimulation(1, "root", func(ctx context.Context) error {
			for {
				if err := engine.Sleep(ctx, sec); err != nil {
					return err
				}
			}
		})
		defer sim.Close()
		sim.Schedule(cues...)
		for landed := 0; len(cues) > 0; {
			first := firstToLand(cues, sim.Position().Step)
			count, next := sim.Upcoming()
			if count != len(cues) || !slices.Equal(sim.Scheduled(), cues) || first >= 0 && !cues[first].When.ByStep && !slices.Contains(next, cues[first]) {
				t.Fatalf("%d are scheduled, %v, with %v next; want %v", count, sim.Scheduled(), next, cues)
			}
			sim.Step(forever)
			for _, landing := range sim.LandingsAfter(landed) {
				if landing.Cue != cues[first] {
					t.Fatalf("%v landed, want %v", landing.Cue, cues[first])
				}
				cues, landed = slices.Delete(cues, first, first+1), landed+1
			}
		}
	})
}
