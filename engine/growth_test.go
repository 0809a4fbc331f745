package engine_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"canopy/engine"
)

func TestHeapIsFlatWithNoDispose(t *testing.T) {
	looks := func(ctx context.Context) (int, error) {
		ctx.Done()
		return 0, engine.Run(ctx, "inner", func(ctx context.Context) error {
			derived, cancel := context.WithCancel(ctx)
			defer cancel()
			return derived.Err()
		})
	}
	turns := map[string]body{
		"pool": func(ctx context.Context) error {
			pool := engine.NewPool(ctx, "pool", engine.Deadline(sec))
			pool.Spawn("w", succeed)
			return pool.Wait(ctx, forever)
		},
		"scope": func(ctx context.Context) error {
			s := engine.NewScope(context.WithoutCancel(ctx), "s")
			s.Spawn("w", succeed)
			return s.Wait(ctx, forever)
		},
		"unused scope": func(ctx context.Context) error { engine.NewScope(ctx, "s"); return nil },
		"async":        func(ctx context.Context) error { return errOf(engine.Async(ctx, "a", looks).Await(ctx)) },
		"group": func(ctx context.Context) error {
			g := engine.NewGroup[int](ctx, "g")
			return errors.Join(g.Spawn(ctx, looks), errOf(g.All().Await(ctx)))
		},
		"set": func(ctx context.Context) error {
			s := engine.NewTaskSet[int](ctx, "s")
			return errors.Join(s.Spawn(ctx, looks), errOf(s.Next(ctx)))
		},
	}
	for name, turn := range turns {
		t.Run(name, func(t *testing.T) {
			ok(t, live(func(ctx context.Context) error {
				growsLessThan(t, 100, 3000, func() { ok(t, turn(ctx)) })
				return nil
			}))
			once(t, func(t *testing.T, ctx context.Context) {
				growsLessThan(t, 100, 3000, func() { ok(t, turn(ctx)) })
			})
		})
	}
}

// growsLessThan is staysFlat for work whose garbage takes cleanups to free. The
// maps that held it keep their size, so the bound is a few words a round.
func growsLessThan(t *testing.T, bytesEach, rounds int, step func()) {
	heap := func() int {
		for range 3 {
			collectGarbage()
			step() // in a bubble, the next result does the cleanups' work
		}
		var m runtime.MemStats
		runtime.ReadMemStats(&m)
		return int(m.HeapAlloc)
	}
	run := func() {
		for i := range rounds {
			step()
			if i%500 == 0 {
				runtime.GC()
			}
		}
	}
	run()
	before := heap()
	run()
	if grown := heap() - before; grown > bytesEach*rounds {
		t.Errorf("the heap grew by %d bytes a round", grown/rounds)
	}
}

func TestUnacknowledgedFailuresAreBoundedAndStillCounted(t *testing.T) {
	var turns int
	err := live(func(ctx context.Context) error {
		growsLessThan(t, 40, 10_000, func() {
			turns++
			set := engine.NewTaskSet[int](ctx, "set", engine.Limit(1))
			ok(t, errors.Join(set.Spawn(ctx, task(0, after(0, errBoom))), set.Spawn(ctx, task(1, succeed)), errOf(set.Any(ctx))))
			if turns%2 == 0 {
				set.Close()
			}
		})
		return nil
	})
	is(t, err, errBoom)
	told := 0
	for _, err := range as[engine.Composite](t, err).Errors {
		count := 1
		_, _ = fmt.Sscanf(err.Error(), "root: %d more failures", &count)
		told += count
	}
	equal(t, told, turns)
}

func TestFailuresThatAreCollectedLateDoNotCount(t *testing.T) {
	once(t, func(t *testing.T, ctx context.Context) {
		pools := make([]*engine.Pool, 2000)
		for i := range pools {
			pools[i] = engine.NewPool(ctx, "pool")
			pools[i].Spawn("bad", after(0, errBoom))
		}
		pause(ctx, sec)
		for _, pool := range pools {
			is(t, pool.Wait(ctx, forever), errBoom)
		}
	})
}

func TestAnIdleScopeThatWasPutAwayMissesNothing(t *testing.T) {
	crowdOut := func(ctx context.Context) {
		for range 200 {
			engine.NewScope(ctx, "other")
		}
	}
	inRoot(t, func(t *testing.T, ctx context.Context) {
		derived, cancel := context.WithCancel(ctx)
		open, timed, followed := engine.NewScope(ctx, "open"), engine.NewScope(ctx, "timed", engine.Deadline(sec)), engine.NewScope(derived, "followed")
		var shielded, ended, cancelled *engine.Scope
		ok(t, engine.Shield(ctx, forever, func(ctx context.Context) error {
			shielded = engine.NewScope(ctx, "shielded")
			crowdOut(ctx)
			return nil
		}))
		ok(t, engine.Run(ctx, "ends", func(ctx context.Context) error { ended = engine.NewScope(ctx, "s"); crowdOut(ctx); return nil }))
		cancelledBy(t, engine.Run(ctx, "stops", func(ctx context.Context) error {
			cancelled = engine.NewScope(ctx, "s")
			crowdOut(ctx)
			return untilCancelled(ctx)
		}, engine.Deadline(2*sec)), engine.ByDeadline)
		equal(t, nodeAt(ctx, "root/open"), nil)
		cancel()

		ok(t, open.Spawn("w", after(sec, nil)).Await(ctx))
		stateIs(t, ctx, engine.Done, "root/open/w")
		ok(t, shielded.Spawn("w", succeed).Await(ctx))
		cancelledBy(t, timed.Spawn("w", mustNotRun(t)).Await(ctx), engine.ByDeadline)
		cancelledBy(t, followed.Wait(ctx, forever), engine.ByContext)
		is(t, ended.Spawn("w", mustNotRun(t)).Await(ctx), engine.ErrClosed)
		cancelledBy(t, cancelled.Wait(ctx, forever), engine.ByDeadline)
		ok(t, checkTallies(snapshot(ctx)))
	})
}

// Allocation stands in for time here: each quadratic step built a path or an error.
func TestFailingCancellingAndReportingAreLinearInDepth(t *testing.T) {
	nest := map[string]func(context.Context, body) error{
		"pools": func(ctx context.Context, b body) error {
			pool := engine.NewPool(ctx, "pool")
			pool.Spawn("task", b)
			return pool.Wait(ctx, forever)
		},
		"groups": func(ctx context.Context, b body) error {
			g := engine.NewGroup[int](ctx, "group")
			return cmp.Or(g.Spawn(ctx, task(0, b)), errOf(g.All().Await(ctx)))
		},
		"runs": func(ctx context.Context, b body) error { return engine.Run(ctx, "run", b) },
	}
	bottoms := map[string]body{
		"failure": after(0, errBoom),
		"cancel from below": func(ctx context.Context) error {
			equal(t, len(snapshot(ctx).Nodes) > 500, true)
			return errors.Join(command(ctx, "cancel "+engine.Path(ctx)), untilCancelled(ctx))
		},
		"cancel from above": func(ctx context.Context) error { return errors.Join(command(ctx, "cancel root"), untilCancelled(ctx)) },
	}
	for shape, nest := range nest {
		for name, bottom := range bottoms {
			bytes := func(depth int) uint64 {
				b := bottom
				for range depth {
					inner := b
					b = func(ctx context.Context) error { return nest(ctx, inner) }
				}
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				if err := live(b); !strings.HasPrefix(err.Error(), "root") {
					t.Errorf("got %v", err)
				}
				runtime.ReadMemStats(&after)
				return after.TotalAlloc - before.TotalAlloc
			}
			if small, large := bytes(1000), bytes(4000); large > 5*small {
				t.Errorf("%s, %s: %d bytes at depth 1,000 and %d at 4,000", shape, name, small, large)
			}
		}
	}
}

func TestEndedTreesAreFreed(t *testing.T) {
	inner := func(ctx context.Context) (int, error) {
		_ = ctx.Done()
		p := engine.NewPool(ctx, "inner")
		p.Spawn("x", succeed)
		return 1, p.Wait(ctx, forever)
	}
	for name, request := range map[string]body{
		"control": func(ctx context.Context) error { return errOf(engine.Async(ctx, "a", inner).Await(ctx)) },
		"value, task opens a pool": func(ctx context.Context) error {
			ctx = context.WithValue(ctx, userKey{}, 1)
			return errOf(engine.Async(ctx, "a", inner).Await(ctx))
		},
		"timeout, group, Dispose": func(ctx context.Context) error {
			ctx, cancel := context.WithTimeout(ctx, time.Minute)
			defer cancel()
			g := engine.NewGroup[int](ctx, "g")
			defer g.Dispose(ctx)
			_ = g.Spawn(ctx, inner)
			return errOf(g.All().Await(ctx))
		},
		"race loser": func(ctx context.Context) error {
			g := engine.NewGroup[int](ctx, "g")
			started := make(chan int)
			_ = g.Spawn(ctx, func(ctx context.Context) (int, error) {
				_, _ = inner(ctx)
				close(started)
				<-ctx.Done()
				return 0, ctx.Err()
			})
			_ = g.Spawn(ctx, func(context.Context) (int, error) { return <-started, nil })
			return errOf(g.Race().Await(ctx))
		},
	} {
		t.Run(name, func(t *testing.T) {
			growsLessThan(t, 100, 1000, func() { ok(t, live(request)) })
		})
	}
}

func TestAScopeThatComesBackHasItsOwnPath(t *testing.T) {
	once(t, func(t *testing.T, ctx context.Context) {
		first := engine.NewScope(ctx, "db")
		for range 100 {
			engine.NewScope(ctx, "other")
		}
		second := engine.NewScope(ctx, "db")
		a, b := first.Spawn("w", after(sec, nil)), second.Spawn("w", after(sec, nil))
		if a.Path() == b.Path() {
			t.Errorf("two running coroutines are both %s", a.Path())
		}
		ok(t, command(ctx, "cancel "+a.Path()))
		cancelledBy(t, a.Await(ctx), engine.ByUser)
		ok(t, b.Await(ctx))
	})
}

func TestTheTextOfNestedCompositesStaysShort(t *testing.T) {
	var err error = &engine.Composite{Errors: []error{errBoom}}
	for range 1000 {
		err = &engine.Composite{Errors: []error{err, errOther}}
	}
	equal(t, err.Error(), "boom; other; other; other; other and 996 more")
}
