package engine_test

import (
	"context"
	"runtime"
	"testing"

	"canopy/engine"
)

// staysFlat calls step rounds times, and checks that the last four fifths of
// them leave less on the heap than even a pointer each would take.
func staysFlat(t *testing.T, rounds int, step func()) {
	heap := func() int {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int(m.HeapAlloc)
	}
	var before int
	for i := range rounds {
		if i == rounds/5 {
			before = heap()
		}
		step()
	}
	if grown := heap() - before; grown > 6*rounds {
		t.Errorf("the heap grew by %d bytes in %d rounds", grown, rounds)
	}
}

func TestHeapIsFlatOverShortCoroutinesInOneScope(t *testing.T) {
	once(t, func(t *testing.T, ctx context.Context) {
		s := engine.NewScope(ctx, "s")
		spawned := 0
		staysFlat(t, 100_000, func() {
			s.Spawn("w", succeed)
			spawned++
			if spawned%50 == 0 {
				ok(t, s.Wait(ctx, forever))
			}
		})
	})
}

func TestHeapIsFlatOverATaskSetWithAQueueLimit(t *testing.T) {
	once(t, func(t *testing.T, ctx context.Context) {
		set := engine.NewTaskSet[int](ctx, "set", engine.Limit(10), engine.QueueLimit(100))
		taken, spawned := 0, 0
		taker := engine.Spawn(ctx, "taker", func(ctx context.Context) error {
			return set.Each(ctx, func(context.Context, engine.Result[int]) error { taken++; return nil })
		})
		staysFlat(t, 100_000, func() {
			spawned++
			ok(t, set.Spawn(ctx, task(spawned, succeed)))
		})
		set.Close()
		ok(t, taker.Await(ctx))
		equal(t, taken, spawned)
	})
}

func TestHeapIsFlatOverChannelsAndDisposedScopes(t *testing.T) {
	once(t, func(t *testing.T, ctx context.Context) {
		staysFlat(t, 30_000, func() {
			ok(t, engine.NewChannel[int](ctx, "reply", 1).Send(ctx, 1))
			engine.NewScope(ctx, "request", engine.Deadline(sec)).Dispose(ctx)
		})
	})
}

func TestHeapIsFlatOverCollectedFailures(t *testing.T) {
	once(t, func(t *testing.T, ctx context.Context) {
		staysFlat(t, 45_000, func() {
			is(t, engine.Run(ctx, "try", func(context.Context) error { return errBoom }), errBoom)
		})
	})
}
