package engine_test

import (
	"context"
	"strconv"
	"testing"
	"time"

	"canopy/engine"
)

func TestASnapshotHoldsWhatAPictureNeeds(t *testing.T) {
	const tasks = 10
	sim := engine.NewSimulation(1, "root", func(ctx context.Context) error {
		results := engine.NewChannel[int](ctx, "results", tasks)
		engine.Spawn(ctx, "opener", func(ctx context.Context) error {
			pool := engine.NewPool(ctx, "pool")
			for i := range tasks {
				pool.Spawn("task-"+strconv.Itoa(i), func(ctx context.Context) error {
					_ = engine.Sleep(ctx, time.Duration(tasks-i)*time.Second)
					return results.Send(ctx, i)
				})
			}
			return pool.Wait(ctx, engine.Forever)
		})
		return nil
	})
	defer sim.Close()
	_ = sim.Run(engine.Moment{At: 9500 * time.Millisecond})
	if err := sim.Do(engine.Command{Verb: engine.VerbCancel, Path: "root/opener/pool"}); err != nil {
		t.Fatal(err)
	}
	s := sim.Snapshot(engine.Query{Budget: 100, Steady: true})
	for i := 1; i < tasks; i++ {
		n, next := s.Find("root/opener/pool/task-"+strconv.Itoa(i)), s.Find("root/opener/pool/task-"+strconv.Itoa(i-1))
		if n == nil || next == nil {
			t.Fatalf("task %d or the one before is not listed", i)
		}
		if n.Order == 0 || (i == 1) != (next.Order == 0) || i > 1 && n.Order >= next.Order {
			t.Errorf("%s has order %d, and %s has %d", n.Name, n.Order, next.Name, next.Order)
		}
		if want := (engine.Use{Channel: s.Find("root/results").ID, Sends: true}); n.Uses != nil || len(n.Used) != 1 || n.Used[0] != want {
			t.Errorf("%s uses %v, and used %v", n.Name, n.Uses, n.Used)
		}
	}
	if cause := s.Find("root/opener/pool/task-0").Cause; cause.Opener != "opener" || s.LastCommand.Opener != "opener" {
		t.Errorf("the cause is %+v, and the command %+v", cause, s.LastCommand)
	}
	if sampled := sim.Snapshot(engine.Query{Budget: 100}); len(sampled.Nodes) >= len(s.Nodes) {
		t.Errorf("%d nodes without Steady, and %d with it", len(sampled.Nodes), len(s.Nodes))
	}
}
