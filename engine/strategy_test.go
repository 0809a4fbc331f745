package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"canopy/engine"
)

func TestFailTogetherCancelsTheRestAndReturnsTheCause(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		s := engine.NewScope(ctx, "s")
		s.Spawn("witness", func(ctx context.Context) error {
			err := untilCancelled(ctx)
			equal(t, len(s.Failures()), 1) // recorded before anyone is cancelled
			return err
		})
		s.Spawn("bad", after(sec, &fs.PathError{Op: "open", Path: "x", Err: errBoom}))
		err := s.Wait(ctx, forever)
		is(t, err, errBoom)
		equal(t, as[fs.PathError](t, err).Path, "x")
		equal(t, err.Error(), "root/s/bad: open x: boom")
		equal(t, errors.Is(err, context.Canceled), false)
		stateIs(t, ctx, engine.Cancelled, "root/s/witness")
		stateIs(t, ctx, engine.Failed, "root/s", "root/s/bad")
	})
}

func TestFailuresDuringUnwindingComeAfterTheCause(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		for range 20 {
			s := engine.NewScope(ctx, "s")
			s.Spawn("b", func(ctx context.Context) error { _ = untilCancelled(ctx); return errOther })
			s.Spawn("c", untilCancelled)
			s.Spawn("a", after(0, errBoom))
			all := as[engine.Composite](t, s.Wait(ctx, forever)).Errors
			equal(t, len(all), 2)
			is(t, all[0], errBoom)
			is(t, all[1], errOther)
		}
	})
}

func TestCancelDuringCleanupDoesNotHideAFailure(t *testing.T) {
	bothClocks(t, func(t *testing.T, run clock) {
		for _, bad := range []body{
			func(ctx context.Context) error { defer pause(ctx, 2*sec); return errBoom },
			func(ctx context.Context) error {
				s := engine.NewScope(ctx, "s")
				s.Spawn("slow", unwindsIn(2*sec, nil))
				s.Spawn("bad", after(0, errBoom))
				return s.Wait(ctx, forever)
			},
		} {
			is(t, run(func(ctx context.Context) error { engine.Spawn(ctx, "w", bad); return nil }, engine.Deadline(sec)), errBoom)
		}
	})
}

func TestPanicAndGoexitAreFailuresWithAStack(t *testing.T) {
	crashes := map[string]body{
		"panic": func(context.Context) error { panic("oops") },
		"panic: during Goexit": func(context.Context) error {
			defer panic("during Goexit")
			runtime.Goexit()
			return nil
		},
		"Goexit": func(context.Context) error { runtime.Goexit(); return nil },
	}
	places := map[string]func(crash body) body{
		"root body": func(crash body) body { return crash },
		"coroutine": func(crash body) body {
			return func(ctx context.Context) error { engine.Spawn(ctx, "w", crash); return untilCancelled(ctx) }
		},
		"shield and work": func(crash body) body {
			return func(ctx context.Context) error {
				return engine.Shield(ctx, sec, func(ctx context.Context) error { return engine.Work(ctx, "x", crash) })
			}
		},
		"task beside one that waits": func(crash body) body {
			return func(ctx context.Context) error {
				g := engine.NewGroup[int](ctx, "g")
				_ = g.Spawn(ctx, task(0, untilCancelled))
				_ = g.Spawn(ctx, task(0, crash))
				return errOf(g.All().Await(ctx))
			}
		},
		"task with more queued": func(crash body) body {
			return func(ctx context.Context) error {
				g := engine.NewGroup[int](ctx, "g", engine.Limit(1))
				_ = g.Spawn(ctx, task(0, func(ctx context.Context) error { pause(ctx, sec); return crash(ctx) }))
				_ = g.Spawn(ctx, task(1, succeed))
				if err := errOf(g.Any().Await(ctx)); err != nil {
					g.SuppressErrors() // the queued task never won, so make the test fail
				}
				return nil
			}
		},
		"handler": func(crash body) body {
			return func(ctx context.Context) error {
				s := engine.NewScope(ctx, "s", engine.Isolate, engine.OnFailure(
					func(ctx context.Context, _ *engine.Scope, _ engine.Coroutine, _ error) error { return crash(ctx) }))
				s.Spawn("w", crash)
				return nil
			}
		},
		"restarts": func(crash body) body {
			return func(ctx context.Context) error {
				engine.NewScope(ctx, "s", engine.Restart, engine.RestartPolicy{Budget: 3}).Spawn("w", crash)
				return nil
			}
		},
	}
	for how, crash := range crashes {
		for where, place := range places {
			t.Run(how+" in "+where, func(t *testing.T) {
				bothClocks(t, func(t *testing.T, run clock) {
					failure := as[engine.Failure](t, run(place(crash)))
					if !strings.Contains(failure.Error(), how) || !strings.Contains(failure.Stack, "strategy_test.go") {
						t.Errorf("got %v with stack %s", failure, failure.Stack)
					}
				})
			})
		}
	}
}

func TestPanicWithAnErrorKeepsIt(t *testing.T) {
	bothClocks(t, func(t *testing.T, run clock) {
		is(t, run(func(context.Context) error { panic(errBoom) }), errBoom)
		isA[*engine.Failure](t, run(func(context.Context) error { return (*fs.PathError)(nil) }))
	})
}

func TestIsolateRecordsTheFailureAndTheRestGoOn(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		s := engine.NewScope(ctx, "s", engine.Isolate)
		s.Spawn("bad", after(sec, errBoom))
		s.Spawn("good", after(2*sec, nil))
		ok(t, s.Wait(ctx, forever))
		stateIs(t, ctx, engine.Done, "root/s/good")
		equal(t, len(s.Failures()), 1)
		is(t, s.Failures()[0], errBoom)
	})
}

func TestHandlerCanReplaceTheLastCoroutine(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		var log journal
		s := engine.NewScope(ctx, "s", engine.Isolate, engine.OnFailure(
			func(ctx context.Context, s *engine.Scope, failed engine.Coroutine, err error) error {
				log.add("%s %s %v", s.Path(), failed.Path(), err)
				pause(ctx, sec)
				s.Spawn("replacement", after(sec, nil))
				return nil
			}))
		s.Spawn("bad", after(sec, errBoom))
		ok(t, s.Wait(ctx, forever))
		timeIs(t, ctx, 3*sec)
		log.is(t, "root/s root/s/bad root/s/bad: boom")
	})
}

func TestHandlersTakeTurns(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		calls := 0 // unguarded, so that the race detector checks the turns too
		s := engine.NewScope(ctx, "s", engine.Isolate, engine.OnFailure(
			func(ctx context.Context, _ *engine.Scope, _ engine.Coroutine, _ error) error {
				calls++
				snapshot(ctx) // takes the engine's lock
				return engine.Sleep(ctx, sec)
			}))
		for range 5 {
			s.Spawn("bad", after(0, errBoom))
		}
		ok(t, s.Wait(ctx, forever))
		equal(t, calls, 5)
		timeIs(t, ctx, 5*sec)
	})
}

func TestFailingHandlerFailsTheScopeWithBothErrors(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		s := engine.NewScope(ctx, "s", engine.Isolate, engine.OnFailure(
			func(context.Context, *engine.Scope, engine.Coroutine, error) error { return errOther }))
		s.Spawn("bystander", untilCancelled)
		s.Spawn("bad", after(0, errBoom))
		is(t, s.Wait(ctx, forever), errBoom, errOther)
	})
}

func TestRestartDelayGrowsUntilTheBudgetIsSpent(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		var log journal
		s := engine.NewScope(ctx, "s", engine.Restart, engine.RestartPolicy{Budget: 4, Window: time.Minute, Delay: sec, MaxDelay: 4 * sec})
		s.Spawn("bystander", untilCancelled)
		s.Spawn("w", func(ctx context.Context) error {
			ok(t, ctx.Err())
			log.add("%v", engine.Elapsed(ctx))
			return errBoom
		})
		equal(t, as[engine.TimeoutError](t, s.Wait(ctx, 2*sec)).Running, []string{"bystander", "w"})
		stateIs(t, ctx, engine.Restarting, "root/s/w")
		is(t, s.Wait(ctx, forever), errBoom)
		log.is(t, "0s", "1s", "3s", "7s", "11s")
		equal(t, nodeAt(ctx, "root/s/w").Restarts, 4)
	})
}

func TestRestartBudgetRefillsAsItsWindowPasses(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		attempts := 0
		s := engine.NewScope(ctx, "s", engine.Restart, engine.RestartPolicy{Budget: 1, Window: sec})
		w := s.Spawn("w", func(ctx context.Context) error {
			attempts++
			if attempts == 6 {
				return nil
			}
			return after(2*sec, errBoom)(ctx)
		})
		ok(t, w.Await(ctx))
		timeIs(t, ctx, 5*2100*ms)
	})
}

func TestRestartWaitsForTheLastAttemptToUnwind(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		attempts := 0
		s := engine.NewScope(ctx, "s", engine.Restart)
		s.Spawn("w", func(ctx context.Context) error {
			attempts++
			if attempts > 1 {
				return nil
			}
			engine.NewScope(ctx, "old").Spawn("slow", unwindsIn(3*sec, nil))
			return errBoom
		})
		ok(t, s.Wait(ctx, forever))
		equal(t, attempts, 2)
		timeIs(t, ctx, 3*sec)
	})
}

func TestIfRestartCancelledRunsOnlyInPlaceOfTheNextAttempt(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		attempts, calls := 0, ""
		s := engine.NewScope(ctx, "s", engine.Restart, engine.RestartPolicy{Delay: 2 * sec})
		w := s.Spawn("w", func(ctx context.Context) error {
			attempts++
			attempt := attempts
			engine.IfRestartCancelled(ctx, func() { calls += fmt.Sprint(attempt) })
			return errors.New("down")
		})
		pause(ctx, 3*sec)
		ok(t, command(ctx, "cancel root/s/w"))
		is(t, w.Await(ctx), context.Canceled)
		equal(t, calls, "2")
	})
}

func TestRestartNeverFollowsACancel(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		var attempts atomic.Int32
		counted := func(b body) body {
			return func(ctx context.Context) error { attempts.Add(1); return b(ctx) }
		}
		s := engine.NewScope(ctx, "s", engine.Restart, engine.RestartPolicy{Delay: 5 * sec})
		running, delayed := s.Spawn("running", counted(untilCancelled)), s.Spawn("delayed", counted(after(0, errBoom)))
		pause(ctx, sec)
		running.Cancel(ctx)
		delayed.Cancel(ctx)
		ok(t, s.Wait(ctx, forever))
		stateIs(t, ctx, engine.Cancelled, "root/s/running", "root/s/delayed")

		s.Spawn("fails-on-cancel", counted(unwindsIn(0, errOther))).Cancel(ctx)
		is(t, s.Wait(ctx, forever), errOther)
		equal(t, attempts.Load(), 3)
		timeIs(t, ctx, sec)
	})
}

func TestEachFailureMeetsTheStrategyThenInForce(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		s := engine.NewScope(ctx, "s")
		s.Spawn("first", after(2*sec, errOther))
		s.Spawn("second", after(4*sec, errBoom))
		pause(ctx, sec)
		s.SetStrategy(engine.Isolate)
		pause(ctx, 2*sec)
		ok(t, command(ctx, "strategy root/s restart"))
		pause(ctx, 2*sec)
		s.SetStrategy(engine.FailTogether)
		equal(t, s.Wait(ctx, forever).Error(), "root/s/second: boom")
		timeIs(t, ctx, 8100*ms)
		equal(t, len(s.Failures()), 3)
	})
}

func TestUncollectedFailureMeetsTheEnclosingStrategy(t *testing.T) {
	openers := map[string]func(context.Context, *engine.Scope){
		"opener has ended": func(context.Context, *engine.Scope) {},
		"opener ends late": func(ctx context.Context, _ *engine.Scope) { pause(ctx, 2*sec) },
		"opener disposes":  func(ctx context.Context, s *engine.Scope) { pause(ctx, 2*sec); s.Dispose(ctx) },
	}
	for name, then := range openers {
		t.Run(name, func(t *testing.T) {
			inRoot(t, func(t *testing.T, ctx context.Context) {
				for _, strategy := range []engine.Strategy{engine.FailTogether, engine.Isolate, engine.Restart} {
					var handled error
					s := engine.NewScope(ctx, "s", strategy, engine.OnFailure(
						func(_ context.Context, _ *engine.Scope, _ engine.Coroutine, err error) error {
							handled = err
							return nil
						}))
					s.Spawn("opener", func(ctx context.Context) error {
						inner := engine.NewScope(ctx, "inner")
						inner.Spawn("bad", after(sec, errBoom))
						then(ctx, inner)
						return nil
					})
					if err := s.Wait(ctx, forever); strategy == engine.Isolate {
						ok(t, err)
						is(t, handled, errBoom)
					} else {
						is(t, err, errBoom)
						ok(t, handled)
					}
				}
			})
		})
	}
}

func TestFailurePassedUpIsRecordedOnceAtItsOrigin(t *testing.T) {
	bothClocks(t, func(t *testing.T, run clock) {
		var tree *engine.Tree
		err := run(func(ctx context.Context) error {
			tree = engine.TreeOf(ctx)
			s := engine.NewScope(ctx, "s")
			s.Spawn("bad", after(sec, errBoom))
			for range 2 {
				engine.Spawn(ctx, "waiter", func(ctx context.Context) error { return s.Wait(ctx, forever) })
			}
			return nil
		})
		equal(t, err.Error(), "root/s/bad: boom")
		equal(t, tree.Snapshot(engine.Query{}).FailureCount, 1)
	})
}

func TestInjectedFailureInterruptsAndEndsAsFailed(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		s := engine.NewScope(ctx, "s", engine.Isolate)
		victims := []engine.Coroutine{
			s.Spawn("swallows", func(ctx context.Context) error {
				engine.NewScope(ctx, "in").Spawn("child", untilCancelled)
				cancelledBy(t, untilCancelled(ctx), engine.ByInjection)
				return nil
			}),
			s.Spawn("passes-on", untilCancelled),
			s.Spawn("adds", unwindsIn(sec, errOther)),
		}
		pause(ctx, sec)
		for _, v := range victims {
			ok(t, command(ctx, "fail "+v.Path()))
			is(t, v.Await(ctx), engine.ErrInjected)
			stateIs(t, ctx, engine.Failed, v.Path())
		}
		is(t, victims[2].Await(ctx), errOther)
		stateIs(t, ctx, engine.Cancelled, "root/s/swallows/in/child")
	})
}

func TestInjectedFailureIsRestarted(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		w := engine.NewScope(ctx, "s", engine.Restart).Spawn("w", after(2*sec, nil))
		pause(ctx, sec)
		ok(t, command(ctx, "fail root/s/w"))
		ok(t, w.Await(ctx))
		timeIs(t, ctx, 3100*ms)
	})
}
