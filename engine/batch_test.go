package engine_test

import (
	"context"
	"reflect"
	"testing"
	"time"

	"canopy/engine"
)

func TestRunAndSingleStepsGiveTheSameRun(t *testing.T) {
	relay := func(ctx context.Context) error {
		queue := engine.NewChannel[int](ctx, "queue", 3)
		defer queue.Close()
		for range 3 {
			engine.Spawn(ctx, "worker", func(ctx context.Context) error {
				return queue.Each(ctx, func(ctx context.Context, item int) error {
					engine.Note(ctx, "took %d", item)
					return engine.Sleep(ctx, ms*time.Duration(item%3))
				})
			})
		}
		for item := range 40 {
			if err := queue.Send(ctx, item); err != nil {
				return err
			}
		}
		return nil
	}
	for seed := range uint64(8) {
		run, stepped := engine.NewSimulation(seed, "root", relay), engine.NewSimulation(seed, "root", relay)
		for step := 7; step < 300; step += 7 {
			ok(t, run.Run(engine.Moment{Step: step, ByStep: true}))
			for more := true; more; {
				more = stepped.Position().Step < step && stepped.Step(forever)
			}
			if !reflect.DeepEqual(run.Snapshot(engine.Query{}), stepped.Snapshot(engine.Query{})) {
				t.Errorf("seed %d: the runs differ at step %d", seed, step)
			}
		}
		run.Close()
		stepped.Close()
	}
}

func TestALargeCancelWakesEveryCoroutine(t *testing.T) {
	once(t, func(t *testing.T, ctx context.Context) {
		const count = 1000
		s := engine.NewScope(ctx, "s")
		for range count {
			s.Spawn("w", untilCancelled)
		}
		for nodeAt(ctx, "root/s").Tally[engine.Sleeping] < count {
			pause(ctx, ms)
		}
		s.Dispose(ctx)
		equal(t, nodeAt(ctx, "root/s").Below, engine.Count{Cancelled: count})
	})
}
