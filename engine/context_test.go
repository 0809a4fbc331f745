package engine_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"canopy/engine"
)

type userKey struct{}

func TestValuesReachSpawnedCoroutinesScopesAndShields(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		check := func(ctx context.Context) error { equal(t, ctx.Value(userKey{}), any("ada")); return nil }
		ctx = context.WithValue(ctx, userKey{}, "ada")
		engine.Spawn(ctx, "direct", check)
		engine.NewScope(ctx, "s").Spawn("inside", check)
		ok(t, engine.NewGroup[int](ctx, "g").Spawn(ctx, task(0, check)))
		ok(t, engine.Shield(ctx, sec, check))
	})
}

func TestDerivedContextsSeeTheCancelAndItsCause(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		w := engine.Spawn(ctx, "w", func(ctx context.Context) error {
			valued := context.WithValue(ctx, userKey{}, 1)
			cancellable, cancel := context.WithCancel(valued)
			defer cancel()
			timed, stop := context.WithTimeout(cancellable, time.Hour)
			defer stop()
			ok(t, context.Cause(timed))
			cause := untilCancelled(timed)
			timeIs(t, ctx, sec)
			for _, derived := range []context.Context{ctx, valued, cancellable, timed} {
				<-derived.Done()
				equal(t, derived.Err(), context.Canceled)
				equal(t, context.Cause(derived), cause)
			}
			ok(t, engine.Sleep(context.WithoutCancel(ctx), sec))
			return timed.Err()
		})
		pause(ctx, sec)
		w.Cancel(ctx)
		cancelledBy(t, w.Await(ctx), engine.ByCode)
		timeIs(t, ctx, 2*sec)
	})
}

func TestPrivateCancelEndsWaitsScopesAndSpawns(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		private, cancel := context.WithCancelCause(ctx)
		s := engine.NewScope(private, "s")
		s.Spawn("w", untilCancelled)
		spawned := engine.Spawn(private, "spawned", after(2*sec, nil))
		engine.Spawn(ctx, "canceller", func(ctx context.Context) error { pause(ctx, sec); cancel(errOther); return nil })
		is(t, errOf(engine.NewChannel[int](ctx, "ch", 0).Receive(private)), errOther)
		is(t, cancellation(t, s.Wait(ctx, forever), engine.ByContext), errOther)
		timeIs(t, ctx, sec)
		is(t, cancellation(t, spawned.Await(ctx), engine.ByContext), errOther)
	})
}

func TestPrivateTimeoutIsAFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := live(func(ctx context.Context) error {
			engine.Spawn(ctx, "w", func(ctx context.Context) error {
				ctx, cancel := context.WithTimeout(ctx, sec)
				defer cancel()
				return untilCancelled(ctx)
			})
			return nil
		})
		is(t, as[engine.Failure](t, err), context.DeadlineExceeded)
	})
}

func TestOutsideContextCancelsTheTree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), sec)
		defer cancel()
		is(t, cancellation(t, engine.Run(ctx, "root", untilCancelled), engine.ByContext), context.DeadlineExceeded)
		cancelledBy(t, engine.Run(ctx, "root", mustNotRun(t)), engine.ByContext)
	})
}

func TestPlainGoroutinesShareAContextOnTheLiveClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := live(func(ctx context.Context) error {
			ch := engine.NewChannel[int](ctx, "ch", 0)
			group, derived := errgroup.WithContext(ctx)
			for i := range 5 {
				group.Go(func() error { return ch.Send(ctx, i) })
				group.Go(func() error { return errOf(ch.Receive(derived)) })
			}
			ok(t, group.Wait())

			var sleepers errgroup.Group
			for range 5 {
				sleepers.Go(func() error { return untilCancelled(ctx) })
			}
			synctest.Wait()
			equal(t, nodeAt(ctx, "root").Wait.Others, true)
			return sleepers.Wait()
		}, engine.Deadline(sec))
		cancelledBy(t, err, engine.ByDeadline)
	})
}

func TestPlainGoroutineCannotWaitInASimulation(t *testing.T) {
	ok(t, engine.Simulate(1, "root", func(ctx context.Context) error {
		ch := engine.NewChannel[int](ctx, "ch", 1)
		for _, wait := range []func() error{
			func() error { return engine.Sleep(ctx, sec) },
			func() error { return ch.Send(ctx, 1) },
			func() error { return engine.Work(ctx, "x", succeed) },
			func() error { return engine.Run(ctx, "in", succeed) },
		} {
			var group errgroup.Group
			group.Go(wait)
			is(t, group.Wait(), engine.ErrPlainGoroutine)
			ok(t, wait())
		}
		return nil
	}))
}

func TestCancelAbortsAnHTTPRequest(t *testing.T) {
	arrived, aborted := make(chan struct{}), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(arrived)
		<-r.Context().Done()
		close(aborted)
	}))
	defer server.Close()
	ok(t, live(func(ctx context.Context) error {
		w := engine.Spawn(ctx, "w", func(ctx context.Context) error {
			return engine.Work(ctx, "asks the server", func(ctx context.Context) error {
				request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.URL, nil)
				if err != nil {
					return err
				}
				response, err := server.Client().Do(request)
				if err != nil {
					return err
				}
				return response.Body.Close()
			})
		})
		<-arrived
		stateIs(t, ctx, engine.Working, "root/w")
		w.Cancel(ctx)
		cancelledBy(t, w.Await(ctx), engine.ByCode)
		<-aborted
		return nil
	}))
}

func TestWaitsWorkOutsideATreeAndSpawnDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*sec)
		defer cancel()
		ok(t, engine.Work(ctx, "x", after(sec, nil)))
		is(t, engine.Sleep(ctx, time.Hour), context.DeadlineExceeded)
		ok(t, engine.Shield(ctx, 2*sec, after(sec, nil)))
		isA[*engine.TimeoutError](t, engine.Shield(ctx, sec, untilCancelled))

		defer func() { equal(t, recover() != nil, true) }()
		engine.Spawn(ctx, "w", mustNotRun(t))
	})
}

func TestPathNamesTheCoroutineOfAnyDerivedCtx(t *testing.T) {
	equal(t, engine.Path(t.Context()), "")
	inRoot(t, func(t *testing.T, ctx context.Context) {
		engine.NewScope(ctx, "s").Spawn("w", func(ctx context.Context) error {
			equal(t, engine.Path(context.WithoutCancel(ctx)), "root/s/w")
			return nil
		})
	})
}

func TestAPlainGoroutineIsCaughtLateInARun(t *testing.T) {
	for strict, times := range map[bool]int{true: 20, false: 1} {
		sim := engine.NewSimulation(1, "root", func(ctx context.Context) error {
			for range times {
				for range 300 {
					ok(t, engine.Sleep(ctx, sec))
				}
				var group errgroup.Group
				group.Go(func() error { return engine.Sleep(ctx, sec) })
				is(t, group.Wait(), engine.ErrPlainGoroutine)
			}
			return nil
		})
		sim.Strict = strict
		ok(t, sim.Run(at(forever)))
		sim.Close()
	}
}

func TestALockedThreadInASimulationIsAnError(t *testing.T) {
	is(t, engine.Simulate(1, "root", func(ctx context.Context) error {
		runtime.LockOSThread() // and never unlocked, which Go allows
		return engine.Sleep(ctx, sec)
	}), engine.ErrLockedThread)
}
