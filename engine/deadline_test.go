package engine_test

import (
	"context"
	"errors"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"canopy/engine"
)

func TestDeadlineIsTheEarliestAndAShieldHasItsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		expect := func(want time.Duration) body {
			return func(ctx context.Context) error {
				got, has := ctx.Deadline()
				if has != (want != forever) || has && got.Sub(began) != want {
					t.Errorf("%s has the deadline %v, %t; want %v", engine.Path(ctx), got.Sub(began), has, want)
				}
				return nil
			}
		}
		ok(t, live(func(ctx context.Context) error {
			short, cancel := context.WithTimeout(ctx, 2*sec)
			defer cancel()
			return errors.Join(
				engine.Run(ctx, "later", expect(5*sec), engine.Deadline(time.Hour)),
				engine.Run(ctx, "earlier", expect(sec), engine.Deadline(sec)),
				engine.Spawn(short, "added", expect(2*sec)).Await(ctx),
				engine.Shield(short, forever, expect(forever)),
				engine.Shield(short, 9*sec, func(ctx context.Context) error {
					return errors.Join(
						engine.Run(ctx, "shielded", expect(9*sec)),
						engine.Run(ctx, "within", expect(7*sec), engine.Deadline(7*sec)),
						engine.Spawn(ctx, "joins the scope", expect(5*sec)).Await(ctx))
				}))
		}, engine.Deadline(5*sec)))
	})
	ok(t, engine.Simulate(1, "root", func(ctx context.Context) error {
		_, has := ctx.Deadline()
		equal(t, has, false)
		return nil
	}, engine.Deadline(sec)))
}

func TestALibrarysTimeoutIsTheCancellationOnlyOnceTheDeadlineHasPassed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for range 50 {
			cancelledBy(t, live(readUntilDeadline, engine.Deadline(sec)), engine.ByDeadline)
			isA[*engine.TimeoutError](t, live(func(ctx context.Context) error { return engine.Shield(ctx, sec, readUntilDeadline) }))
			outer, cancel := context.WithTimeoutCause(t.Context(), sec, errOther)
			is(t, cancellation(t, engine.Run(outer, "root", readUntilDeadline), engine.ByContext), errOther, context.DeadlineExceeded)
			cancel()
		}
		isA[*engine.Failure](t, live(func(ctx context.Context) error {
			engine.Spawn(ctx, "early", after(sec/2, os.ErrDeadlineExceeded))
			return nil
		}, engine.Deadline(sec)))
	})
}

func TestAScopesDeadlineReachesDerivedContextsAsDeadlineExceeded(t *testing.T) {
	bothClocks(t, func(t *testing.T, run clock) {
		err := run(func(ctx context.Context) error {
			derived, cancel := context.WithCancel(context.WithValue(ctx, userKey{}, 1))
			defer cancel()
			cause := untilCancelled(derived)
			equal(t, [2]error{ctx.Err(), derived.Err()}, [2]error{context.DeadlineExceeded, context.DeadlineExceeded})
			equal(t, derived.Value(userKey{}), any(1))
			return cause
		}, engine.Deadline(sec))
		isNetTimeout(t, cancellation(t, err, engine.ByDeadline))
		isNetTimeout(t, run(func(ctx context.Context) error { return engine.Shield(ctx, sec, untilCancelled) }))
	})
}

// spawners start a body with a ctx in each way that takes one, and return a wait for it.
var spawners = map[string]func(root, ctx context.Context, b body) func() error{
	"spawn": func(root, ctx context.Context, b body) func() error {
		c := engine.Spawn(ctx, "w", b)
		return func() error { return c.Await(root) }
	},
	"async": func(root, ctx context.Context, b body) func() error {
		f := engine.Async(ctx, "w", task(0, b))
		return func() error { return errOf(f.Await(root)) }
	},
	"queued task": func(root, ctx context.Context, b body) func() error {
		g := engine.NewGroup[int](root, "g", engine.Limit(1))
		err := errors.Join(g.Spawn(root, task(0, after(sec/2, nil))), g.Spawn(ctx, task(0, b)))
		return func() error { return errors.Join(err, errOf(g.All().Await(root))) }
	},
}

func TestAScopeOutlastsItsShieldButNotTheShieldsLimit(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		var s *engine.Scope
		ok(t, engine.Shield(ctx, 2*sec, func(ctx context.Context) error {
			derived, cancel := context.WithCancel(ctx)
			t.Cleanup(cancel)
			s = engine.NewScope(derived, "s")
			s.Spawn("w", untilCancelled)
			return nil
		}))
		cancelledBy(t, s.Wait(ctx, forever), engine.ByDeadline)
		timeIs(t, ctx, 2*sec)
	})
}

func TestATimeoutOnACoroutinesOwnWorkIsAFailure(t *testing.T) {
	bothClocks(t, func(t *testing.T, run clock) {
		is(t, as[engine.Failure](t, run(func(ctx context.Context) error {
			engine.Spawn(ctx, "loop", func(ctx context.Context) error {
				ctx, cancel := engine.WithTimeout(ctx, 2*sec)
				defer cancel()
				pool := engine.NewPool(ctx, "turn")
				pool.Spawn("slow", untilCancelled)
				return pool.Wait(ctx, forever)
			})
			return nil
		})), context.DeadlineExceeded)
	})
}

func TestADeadlineAfterAPoolsLastTaskIsNoError(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		pool := engine.NewPool(ctx, "pool", engine.Deadline(2*sec))
		pool.Spawn("commit", after(sec, nil))
		pause(ctx, 3*sec)
		ok(t, pool.Wait(ctx, forever))
		pool.Spawn("late", mustNotRun(t))
		cancelledBy(t, pool.Wait(ctx, forever), engine.ByDeadline)
	})
}

func TestATimeoutLongerThanTheSpawnersStillStops(t *testing.T) {
	once(t, func(t *testing.T, ctx context.Context) {
		var c engine.Coroutine
		var cancel func()
		_ = engine.Shield(ctx, sec, func(ctx context.Context) error {
			ctx, cancel = engine.WithTimeout(ctx, 5*sec)
			c = engine.Spawn(ctx, "job", after(time.Hour, nil))
			return nil
		})
		defer cancel()
		is(t, c.Await(ctx), context.DeadlineExceeded)
		timeIs(t, ctx, 5*sec)
	})
}

func TestWithoutCancelLeavesAShieldsLimitBehind(t *testing.T) {
	once(t, func(t *testing.T, ctx context.Context) {
		ok(t, engine.Shield(ctx, sec, func(ctx context.Context) error {
			ctx, cancel := engine.WithTimeout(context.WithoutCancel(ctx), time.Minute)
			defer cancel()
			return engine.Run(ctx, "flush", after(5*sec, nil))
		}))
	})
}

func TestAKeptDeadlineReachesADerivedCtx(t *testing.T) {
	once(t, func(t *testing.T, ctx context.Context) {
		g := engine.NewGroup[context.Context](ctx, "g", engine.Deadline(2*sec))
		var cancel func()
		_ = g.Spawn(ctx, func(ctx context.Context) (derived context.Context, _ error) {
			derived, cancel = context.WithCancel(ctx)
			return derived, nil
		})
		all, _ := g.All().Await(ctx)
		defer cancel()
		is(t, engine.Sleep(all.Values()[0], time.Hour), context.DeadlineExceeded)
		timeIs(t, ctx, 2*sec)
	})
}
