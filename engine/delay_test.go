package engine_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"canopy/engine"
)

func TestWorkGoesOnBetweenTheSleepsWithinIt(t *testing.T) {
	var ends []error
	sim := engine.NewSimulation(1, "app", func(ctx context.Context) error {
		engine.Spawn(ctx, "job", func(ctx context.Context) error {
			return engine.Work(ctx, "asks", func(ctx context.Context) error {
				ends = append(ends, engine.Sleep(ctx, time.Second))
				ends = append(ends, engine.Sleep(ctx, time.Hour), engine.Sleep(ctx, time.Hour))
				engine.Compute(ctx, time.Second)
				return ends[1]
			})
		})
		return nil
	})
	defer sim.Close()
	lines := map[int]bool{}
	for _, at := range []time.Duration{time.Millisecond, 2 * time.Second} {
		_ = sim.Run(engine.Moment{At: at})
		job := sim.Snapshot(engine.Query{Lines: true}).Find("app/job")
		if job.State != engine.Working || job.Wait.Label != "asks" || job.Wait.Since != 0 || len(job.Stack) == 0 {
			t.Fatalf("at %v: %+v", at, job)
		}
		lines[job.Stack[0].Line] = true
	}
	if len(lines) != 2 {
		t.Errorf("two sleeps stand at the lines %v", lines)
	}
	if err := sim.Do(engine.Command{Verb: engine.VerbCancel, Path: "app/job"}); err != nil {
		t.Fatal(err)
	}
	_ = sim.Run(engine.Moment{At: engine.Forever})
	if ends[0] != nil || !errors.Is(ends[1], context.Canceled) || !errors.Is(ends[2], context.Canceled) || sim.Position().Now != 3*time.Second {
		t.Errorf("the sleeps ended with %v, and the run at %v", ends, sim.Position().Now)
	}
}
