package engine_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"canopy/engine"
)

func TestWithTimeoutWorksOnBothClocks(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		timed, cancel := engine.WithTimeout(context.WithValue(ctx, userKey{}, 1), 3*sec)
		defer cancel()
		derived, stop := context.WithCancel(timed)
		defer stop()
		is(t, engine.Sleep(derived, 9*sec), context.DeadlineExceeded)
		equal(t, [3]any{timed.Err(), derived.Err(), derived.Value(userKey{})}, [3]any{context.DeadlineExceeded, context.DeadlineExceeded, 1})
		timeIs(t, ctx, 3*sec)

		parent, fail := context.WithCancelCause(ctx)
		timed, cancel = engine.WithTimeout(parent, time.Hour)
		defer cancel()
		fail(errOther)
		equal(t, context.Cause(timed), errOther)

		timed, cancel = engine.WithTimeout(ctx, sec)
		defer cancel()
		is(t, engine.Run(timed, "branch", untilCancelled), context.DeadlineExceeded)
	})
}

func TestAWallClockTimeoutInASimulationIsAClearErrorOnceItIsReached(t *testing.T) {
	thrice := func(ctx context.Context) error {
		return errors.Join(engine.Sleep(ctx, 3*time.Minute/2), engine.Sleep(ctx, time.Minute), engine.Sleep(ctx, time.Minute))
	}
	uses := map[string]body{
		"one wait":      after(9*time.Minute, nil),
		"several waits": thrice,
		"a branch":      func(ctx context.Context) error { return engine.Run(ctx, "r", thrice) },
		"a spawn": func(ctx context.Context) error {
			return engine.Spawn(ctx, "w", thrice).Await(context.WithoutCancel(ctx))
		},
	}
	for name, use := range uses {
		t.Run(name, func(t *testing.T) {
			under := func(limit time.Duration) error {
				return engine.Simulate(1, "root", func(ctx context.Context) (err error) {
					for i := 0; i < 3 && err == nil; i++ {
						timed, cancel := context.WithTimeout(ctx, limit)
						err = use(timed)
						cancel()
					}
					return err
				})
			}
			check := func(t *testing.T) {
				is(t, under(3*time.Minute), engine.ErrWallClock)
				ok(t, under(10*time.Minute))
			}
			check(t)
			synctest.Test(t, check) // where the wall clock stands still
		})
	}
}

func TestAWallClockTimeoutCountsFromWhenItWasMade(t *testing.T) {
	ok(t, engine.Simulate(1, "root", func(ctx context.Context) error {
		guard, stop := context.WithTimeout(ctx, time.Hour)
		defer stop()
		early, cancel := context.WithTimeout(ctx, 3*time.Minute)
		defer cancel()
		pause(ctx, 9*time.Minute)
		is(t, engine.Sleep(early, sec), engine.ErrWallClock)
		inner, cancel := context.WithTimeout(guard, 3*time.Minute)
		defer cancel()
		return engine.Sleep(inner, sec)
	}))
}

func TestAWallClockTimeoutIsSeenBehindShorterOnes(t *testing.T) {
	for name, meet := range map[string]bool{"never met": false, "met on every turn": true} {
		t.Run(name, func(t *testing.T) {
			is(t, engine.Simulate(1, "root", func(ctx context.Context) error {
				ctx, cancel := context.WithTimeout(ctx, 3*sec)
				defer cancel()
				for range 90 {
					if meet {
						if err := engine.Sleep(ctx, 50*ms); err != nil {
							return err
						}
					}
					try, cancel := context.WithTimeout(ctx, sec)
					err := engine.Sleep(try, 100*ms)
					cancel()
					if err != nil {
						return err
					}
				}
				return nil
			}), engine.ErrWallClock)
		})
	}
}

func TestAWallClockTimeoutLeavesAFinishedPoolAlone(t *testing.T) {
	once(t, func(t *testing.T, ctx context.Context) {
		guard, cancel := context.WithTimeout(ctx, 3*sec)
		defer cancel()
		p := engine.NewPool(guard, "p")
		p.Spawn("x", after(sec, nil))
		ok(t, p.Wait(guard, forever))
		ok(t, engine.Sleep(ctx, 9*sec))
	})
}
