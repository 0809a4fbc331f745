package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"canopy/engine"
)

func TestSpawnDeepInACallJoinsTheScopeOfItsContext(t *testing.T) {
	type key struct{}
	inRoot(t, func(t *testing.T, ctx context.Context) {
		s := engine.NewScope(ctx, "s")
		s.Spawn("caller", func(ctx context.Context) error {
			deep := engine.Spawn(context.WithValue(ctx, key{}, 1), "deep", after(sec, nil))
			equal(t, deep.Path(), "root/s/deep")
			return nil
		})
		ok(t, s.Wait(ctx, forever))
		timeIs(t, ctx, sec)
	})
}

func TestScopeFollowsTheFateOfItsOpener(t *testing.T) {
	opens := func(then body) body {
		return func(ctx context.Context) error {
			engine.NewScope(ctx, "s").Spawn("child", after(5*sec, nil))
			return then(ctx)
		}
	}
	inRoot(t, func(t *testing.T, ctx context.Context) {
		s := engine.NewScope(ctx, "all", engine.Isolate)
		s.Spawn("fails", opens(after(sec, errBoom)))
		s.Spawn("returns", opens(succeed))
		cancelled := s.Spawn("cancelled", opens(untilCancelled))
		pause(ctx, sec)
		cancelled.Cancel(ctx)
		pause(ctx, sec)
		stateIs(t, ctx, engine.Cancelled, "root/all/fails/s/child", "root/all/cancelled/s/child")
		stateIs(t, ctx, engine.Done, "root/all/returns")
		stateIs(t, ctx, engine.Running, "root/all/returns/s")
		ok(t, s.Wait(ctx, forever))
		timeIs(t, ctx, 5*sec)
		stateIs(t, ctx, engine.Done, "root/all/returns/s", "root/all/returns/s/child")
	})
}

func TestRootReturnsOnlyWhenItsWholeTreeHasEnded(t *testing.T) {
	bothClocks(t, func(t *testing.T, run clock) {
		ended := false
		ok(t, run(func(ctx context.Context) error {
			engine.Spawn(ctx, "a", func(ctx context.Context) error {
				engine.NewScope(ctx, "s").Spawn("b", func(ctx context.Context) error {
					defer func() { ended = true }()
					return engine.Sleep(ctx, sec)
				})
				return nil
			})
			return nil
		}))
		equal(t, ended, true)
	})
}

func TestRootBodyMeetsNoStrategy(t *testing.T) {
	bothClocks(t, func(t *testing.T, run clock) {
		for _, strategy := range []engine.Strategy{engine.FailTogether, engine.Isolate, engine.Restart} {
			var seen error
			runs := 0
			err := run(func(ctx context.Context) error {
				runs++
				engine.Spawn(ctx, "other", func(ctx context.Context) error { seen = untilCancelled(ctx); return seen })
				return errBoom
			}, strategy)
			equal(t, err, errBoom)
			equal(t, runs, 1)
			equal(t, cancellation(t, seen, engine.ByFailure).By, "root")
		}
	})
}

func TestRootBodyThatReturnsACancellationCancelsTheTree(t *testing.T) {
	bothClocks(t, func(t *testing.T, run clock) {
		err := run(func(ctx context.Context) error {
			engine.Spawn(ctx, "other", untilCancelled)
			s := engine.NewScope(ctx, "s")
			s.Cancel(ctx)
			return s.Wait(ctx, forever)
		})
		equal(t, cancellation(t, err, engine.ByCode).Origin, "root/s")
	})
}

func TestBoundEndsOnlyTheWaitAndNamesWhoStillRuns(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		s := engine.NewScope(ctx, "s")
		s.Spawn("slow", after(3*sec, nil))
		s.Spawn("quick", func(ctx context.Context) error {
			engine.NewScope(ctx, "inner").Spawn("deep", after(9*sec, nil))
			return nil
		})
		err := s.Wait(ctx, sec)
		equal(t, as[engine.TimeoutError](t, err).Running, []string{"slow", "quick/inner/deep"})
		equal(t, err.Error(), "gave up waiting for root/s after 1s; still running: slow, quick/inner/deep")
		equal(t, errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled), false)

		equal(t, as[engine.TimeoutError](t, s.Wait(ctx, 3*sec)).Count, 1)
		stateIs(t, ctx, engine.Done, "root/s/slow")
		s.Cancel(ctx)
		cancelledBy(t, s.Wait(ctx, sec), engine.ByCode)
		timeIs(t, ctx, 4*sec)
	})
}

func TestWaitReturnsAfterUnwindingAndKeepsItsOutcome(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		s := engine.NewScope(ctx, "s")
		s.Spawn("bad", after(sec, errBoom))
		s.Spawn("slow", unwindsIn(2*sec, nil))
		first := s.Wait(ctx, forever)
		is(t, first, errBoom)
		timeIs(t, ctx, 3*sec)
		equal(t, s.Wait(ctx, 0), first)
		engine.Spawn(ctx, "late", func(ctx context.Context) error {
			equal(t, s.Wait(ctx, 0), first)
			return nil
		})
	})
}

func TestCancelledWaiterLetsItsOwnScopeUnwindButLeavesAnother(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		other := engine.NewScope(ctx, "other")
		other.Spawn("w", after(9*sec, nil))
		onlooker := engine.Spawn(ctx, "onlooker", func(ctx context.Context) error { return other.Wait(ctx, forever) })
		opener := engine.Spawn(ctx, "opener", func(ctx context.Context) error {
			defer timeIs(t, ctx, 3*sec)
			own := engine.NewScope(ctx, "own")
			own.Spawn("w", unwindsIn(2*sec, nil))
			return own.Wait(ctx, forever)
		})
		pause(ctx, sec)
		onlooker.Cancel(ctx)
		opener.Cancel(ctx)
		cancelledBy(t, onlooker.Await(ctx), engine.ByCode)
		timeIs(t, ctx, sec)
		ok(t, other.Wait(ctx, forever))
	})
}

func TestWaitingOnOnesOwnScopeOrAnAncestorIsRefused(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		outer := engine.NewScope(ctx, "outer")
		outer.Spawn("a", func(ctx context.Context) error {
			is(t, outer.Wait(ctx, forever), engine.ErrWaitOnSelf)
			engine.NewScope(ctx, "inner").Spawn("b", func(ctx context.Context) error {
				is(t, outer.Wait(ctx, forever), engine.ErrWaitOnSelf)
				return nil
			})
			return nil
		})
		ok(t, outer.Wait(ctx, forever))

		var self engine.Coroutine
		known, tell := engine.NewFuture[bool](ctx, "known")
		self = outer.Spawn("self", func(ctx context.Context) error {
			ok(t, errOf(known.Await(ctx)))
			is(t, self.Await(ctx), engine.ErrWaitOnSelf)
			return nil
		})
		tell(true, nil)
	})
}

func TestWaitingDoesNotEndAScope(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		s := engine.NewScope(ctx, "s")
		for range 3 {
			equal(t, s.Spawn("w", after(sec, nil)).Started(), true)
			ok(t, s.Wait(ctx, forever))
		}
		timeIs(t, ctx, 3*sec)
	})
}

func TestDisposeCancelsAndWaitsEvenForACancelledCaller(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		s := engine.NewScope(ctx, "service")
		ticker := s.Spawn("ticker", unwindsIn(2*sec, nil))
		owner := engine.Spawn(ctx, "owner", func(ctx context.Context) error {
			defer s.Dispose(ctx)
			return untilCancelled(ctx)
		})
		owner.Cancel(ctx)
		cancelledBy(t, owner.Await(ctx), engine.ByCode)
		timeIs(t, ctx, 2*sec)
		equal(t, cancellation(t, ticker.Await(ctx), engine.ByOwner).By, "root/owner")
	})
}

func TestDisposeAfterCompletionCancelsNothing(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		s := engine.NewScope(ctx, "s")
		s.Spawn("w", succeed)
		ok(t, s.Wait(ctx, forever))
		s.Dispose(ctx)
		s.Dispose(ctx)
		ok(t, s.Wait(ctx, 0))
		stateIs(t, ctx, engine.Done, "root/s", "root/s/w")
		equal(t, len(snapshot(ctx).Events), 0)
	})
}

func TestDisposeFromInsideOnlyCancels(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		s := engine.NewScope(ctx, "s")
		s.Spawn("w", func(ctx context.Context) error { s.Dispose(ctx); return untilCancelled(ctx) })
		cancelledBy(t, s.Wait(ctx, forever), engine.ByOwner)
	})
}

func TestSpawnIntoACancelledOrEndedScopeNeverRuns(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		cancelled, ended := engine.NewScope(ctx, "cancelled"), engine.NewScope(ctx, "ended")
		cancelled.Spawn("slow", unwindsIn(sec, nil))
		cancelled.Cancel(ctx)
		ended.Dispose(ctx)
		a, b := cancelled.Spawn("a", mustNotRun(t)), ended.Spawn("b", mustNotRun(t))
		equal(t, a.Started() || b.Started(), false)
		cancelledBy(t, a.Await(ctx), engine.ByCode)
		is(t, b.Await(ctx), engine.ErrClosed)
	})
}

func TestAwaitGivesTheSameAnswerEveryTime(t *testing.T) {
	bothClocks(t, func(t *testing.T, run clock) {
		ok(t, run(func(ctx context.Context) error {
			good := engine.Async(ctx, "good", task(7, after(2*sec, nil)))
			bad := engine.Spawn(ctx, "bad", after(3*sec, errBoom))
			isA[*engine.TimeoutError](t, errOf(good.AwaitWithin(ctx, sec)))
			equal(t, as[engine.TimeoutError](t, bad.AwaitWithin(ctx, 0)).Running, []string{"bad"})
			first := bad.Await(ctx)
			is(t, first, errBoom)
			for range 2 {
				value, err := good.Await(ctx)
				ok(t, err)
				equal(t, value, 7)
				equal(t, bad.Await(ctx), first)
			}
			return nil
		}, engine.Isolate))
	})
}

func TestFutureSettlesOnceForAllWhoAwaitIt(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		future, settle := engine.NewFuture[int](ctx, "answer")
		for range 3 {
			engine.Spawn(ctx, "reader", func(ctx context.Context) error {
				value, err := future.Await(ctx)
				equal(t, value, 1)
				return err
			})
		}
		isA[*engine.TimeoutError](t, errOf(future.AwaitWithin(ctx, sec)))
		equal(t, settle(1, nil), true)
		equal(t, settle(2, errBoom), false)
		ok(t, errOf(future.Await(ctx)))

		broken, fail := engine.NewFuture[int](ctx, "broken")
		fail(0, errBoom)
		is(t, errOf(broken.Await(ctx)), errBoom)
	})
}

func TestRepeatedNamesAreNumbered(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		s := engine.NewScope(ctx, "s")
		equal(t, engine.NewScope(ctx, "s").Path(), "root/s~2")
		equal(t, s.Spawn("", succeed).Path(), "root/s/coroutine")
		equal(t, s.Spawn("w", untilCancelled).Path(), "root/s/w")
		for i := 2; i < 100; i++ {
			equal(t, s.Spawn("w", untilCancelled).Path(), fmt.Sprint("root/s/w~", i))
		}
		ok(t, command(ctx, "cancel root/s/w~2"))
		pause(ctx, sec)
		stateIs(t, ctx, engine.Cancelled, "root/s/w~2")
		stateIs(t, ctx, engine.Sleeping, "root/s/w", "root/s/w~20")
		s.Dispose(ctx)
	})
}

func TestNestedRunIsABranchOfTheSameTree(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		tree := engine.TreeOf(ctx)
		err := engine.Run(ctx, "inner", func(ctx context.Context) error {
			equal(t, engine.TreeOf(ctx) == tree, true)
			engine.Spawn(ctx, "bad", after(sec, errBoom))
			return nil
		})
		equal(t, as[engine.Failure](t, err).Path, "root/inner/bad")
		ok(t, ctx.Err())

		caller := engine.Spawn(ctx, "caller", func(ctx context.Context) error {
			err := engine.Run(ctx, "inner", unwindsIn(sec, nil))
			timeIs(t, ctx, 3*sec)
			cancelledBy(t, engine.Run(ctx, "late", mustNotRun(t)), engine.ByCode)
			return err
		})
		pause(ctx, sec)
		caller.Cancel(ctx)
		cancelledBy(t, caller.Await(ctx), engine.ByCode)
	})
}

func TestANameThatLooksLikeARepeatCollidesWithNone(t *testing.T) {
	seeded(t, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "a", "a~1", "a~2", "a~3", "a~02", "a~2~2", "~2"}), 1, 30).Draw(t, "names")
		_ = engine.Simulate(1, "root", func(ctx context.Context) error {
			seen := map[string]bool{}
			for i, name := range names {
				path := engine.Spawn(ctx, name, succeed).Path()
				if seen[path] || !strings.HasPrefix(path, "root/"+name) || i == 0 && path != "root/"+name {
					t.Errorf("%q got the path %s", name, path)
				}
				seen[path] = true
			}
			return nil
		})
	})
}
