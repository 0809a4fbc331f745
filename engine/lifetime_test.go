package engine_test

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"canopy/engine"
)

func ownContext(ctx context.Context) (context.Context, error) { return ctx, nil }

// watchedContext looks at its ctx, as a library would.
func watchedContext(ctx context.Context) (context.Context, error) {
	ctx.Done()
	return ctx, nil
}

func collectGarbage() {
	for range 5 {
		runtime.GC()
		runtime.Gosched()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestACtxEndsOnlyWhenAllBelowItHasEnded(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		kept := make(chan context.Context, 1)
		engine.Spawn(ctx, "opener", func(ctx context.Context) error {
			kept <- ctx
			engine.NewScope(ctx, "s").Spawn("w", after(2*sec, nil))
			return nil
		})
		pause(ctx, sec)
		opener := <-kept
		ok(t, opener.Err())
		is(t, untilCancelled(opener), context.Canceled)
		timeIs(t, ctx, 2*sec)
	})
}

// resultsOf gives a result's ctx in each of the three ways, with its Dispose.
var resultsOf = map[string]func(context.Context, func(context.Context) (context.Context, error)) (context.Context, func(context.Context)){
	"async": func(ctx context.Context, body func(context.Context) (context.Context, error)) (kept context.Context, _ func(context.Context)) {
		s := engine.NewScope(ctx, "s")
		var future *engine.Future[context.Context]
		_ = s.Spawn("passes it on", func(ctx context.Context) error { future = engine.Async(ctx, "a", body); return nil }).Await(ctx)
		return must(future.Await(ctx)), s.Dispose
	},
	"group": func(ctx context.Context, body func(context.Context) (context.Context, error)) (context.Context, func(context.Context)) {
		g := engine.NewGroup[context.Context](ctx, "g")
		_ = g.Spawn(ctx, body)
		return must(g.All().Await(ctx)).Get("0"), g.Dispose
	},
	"set": func(ctx context.Context, body func(context.Context) (context.Context, error)) (context.Context, func(context.Context)) {
		s := engine.NewTaskSet[context.Context](ctx, "s")
		_, _ = s.Spawn(ctx, body), s.Spawn(ctx, task(ctx, untilCancelled))
		defer s.Cancel(ctx) // which stops only the other
		return must(s.Any(ctx)).Value, s.Dispose
	},
}

func TestTheCtxOfAResultLastsUntilDisposeOrItsOpenersEnd(t *testing.T) {
	for name, resultOf := range resultsOf {
		t.Run(name, func(t *testing.T) {
			inRoot(t, func(t *testing.T, ctx context.Context) {
				for _, body := range []func(context.Context) (context.Context, error){ownContext, watchedContext} {
					var left, unseen context.Context
					ok(t, engine.Run(ctx, "opener", func(ctx context.Context) error {
						disposed, dispose := resultOf(ctx, body)
						left, _ = resultOf(ctx, body)
						unseen, _ = resultOf(ctx, body)
						ok(t, engine.Sleep(disposed, sec))
						derived, cancel := context.WithCancel(disposed)
						defer cancel()
						dispose(ctx)
						equal(t, derived.Err(), context.Canceled)
						is(t, engine.Sleep(disposed, sec), context.Canceled)
						return left.Err()
					}))
					equal(t, [2]error{left.Err(), unseen.Err()}, [2]error{context.Canceled, context.Canceled})
				}
			})
		})
	}
}

func TestTheCtxOfAsyncEndsWithTheCallerThatAwaitedIt(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		var kept context.Context
		ok(t, engine.Spawn(ctx, "handler", func(ctx context.Context) error {
			kept = must(engine.Async(ctx, "a", watchedContext).Await(ctx))
			return engine.Sleep(kept, sec)
		}).Await(ctx))
		equal(t, kept.Err(), context.Canceled)
	})
}

func TestTheCtxOfAResultKeepsItsDeadlineAndItsCallersCancel(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		g := engine.NewGroup[context.Context](ctx, "g", engine.Deadline(3*sec))
		own, cancel := context.WithCancel(ctx)
		ok(t, errors.Join(g.Spawn(ctx, watchedContext), g.Spawn(own, ownContext)))
		kept := must(g.All().Await(ctx)).Values()
		pause(ctx, sec)
		cancel()
		equal(t, [2]error{kept[0].Err(), kept[1].Err()}, [2]error{nil, context.Canceled})
		pause(ctx, 2*sec)
		equal(t, untilDone(kept[0]), context.DeadlineExceeded)
	})
}

func TestTheCtxOfAResultEndsWhenNothingRefersToIt(t *testing.T) {
	for name, resultOf := range resultsOf {
		t.Run(name, func(t *testing.T) {
			ok(t, live(func(ctx context.Context) error {
				held, _ := resultOf(ctx, watchedContext)
				dropped, _ := resultOf(ctx, watchedContext)
				for done := dropped.Done(); done != nil; runtime.GC() {
					select {
					case <-done:
						done = nil
					default:
					}
				}
				return held.Err()
			}))
		})
	}
}

func TestAStreamThatHoldsOnlyDoneLastsWhileItsChannelIsHeld(t *testing.T) {
	var done <-chan struct{}
	stream := func(ctx context.Context) (<-chan int, error) {
		done = ctx.Done()
		return make(chan int), nil
	}
	for name, open := range map[string]func(context.Context) <-chan int{
		"async": func(ctx context.Context) <-chan int { return must(engine.Async(ctx, "a", stream).Await(ctx)) },
		"any": func(ctx context.Context) <-chan int {
			return must(engine.Async(ctx, "a", func(ctx context.Context) (any, error) { return stream(ctx) }).Await(ctx)).(<-chan int)
		},
		"set": func(ctx context.Context) <-chan int {
			s := engine.NewTaskSet[<-chan int](ctx, "s")
			ok(t, s.Spawn(ctx, stream))
			return must(s.Next(ctx)).Value
		},
	} {
		ended := func() bool {
			collectGarbage()
			select {
			case <-done:
				return true
			default:
				return false
			}
		}
		ok(t, live(func(ctx context.Context) error {
			channel := open(ctx)
			if ended() {
				t.Errorf("%s: the stream ended while its reader had it", name)
			}
			runtime.KeepAlive(channel)
			for !ended() {
				runtime.Gosched()
			}
			return nil
		}))
	}
}

func TestWhatTheCallerAddedStopsASpawnAndTheCallersOwnEndDoesNot(t *testing.T) {
	type start = func(context.Context)
	timed := func(ctx context.Context, spawn start) {
		ctx, _ = engine.WithTimeout(ctx, 3*sec)
		spawn(ctx)
	}
	cancellable := func(ctx context.Context, spawn start) {
		ctx, cancel := context.WithCancel(ctx)
		spawn(ctx)
		_ = cancel // never called: only the spawner ends this ctx
	}
	cases := map[string]struct {
		spawner func(ctx context.Context, spawn start) error
		want    error
		at      time.Duration
	}{
		"a timeout":                         {func(ctx context.Context, spawn start) error { timed(ctx, spawn); return engine.Sleep(ctx, time.Hour) }, context.DeadlineExceeded, 3 * sec},
		"a timeout after the spawner's end": {func(ctx context.Context, spawn start) error { timed(ctx, spawn); return nil }, context.DeadlineExceeded, 3 * sec},
		"a deferred cancel": {func(ctx context.Context, spawn start) error {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			spawn(ctx)
			return engine.Sleep(ctx, sec)
		}, context.Canceled, sec},
		"the spawner's end": {func(ctx context.Context, spawn start) error { cancellable(ctx, spawn); return nil }, nil, 9 * sec},
		"the spawner's cancel": {func(ctx context.Context, spawn start) error {
			cancellable(ctx, spawn)
			return errors.Join(command(ctx, "cancel "+engine.Path(ctx)), untilCancelled(ctx))
		}, nil, 9 * sec},
		"a shield's end": {func(ctx context.Context, spawn start) error {
			return engine.Shield(ctx, sec, func(ctx context.Context) error { cancellable(ctx, spawn); return nil })
		}, nil, 9 * sec},
	}
	for way, spawn := range spawners {
		for name, c := range cases {
			t.Run(way+"/"+name, func(t *testing.T) {
				inRoot(t, func(t *testing.T, root context.Context) {
					wait, spawned := engine.NewFuture[func() error](root, "wait")
					engine.Spawn(root, "spawner", func(ctx context.Context) error {
						return c.spawner(ctx, func(ctx context.Context) {
							spawned(spawn(root, ctx, func(ctx context.Context) error {
								_ = engine.Sleep(ctx, 9*sec-engine.Elapsed(ctx))
								equal(t, ctx.Err(), c.want)
								return ctx.Err()
							}), nil)
						})
					})
					is(t, must(wait.Await(root))(), c.want)
					timeIs(t, root, c.at)
				})
			})
		}
	}
}

func TestAnEndedCtxStartsANewTreeAndRefusesAllElse(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		var over context.Context
		ok(t, engine.Run(ctx, "request", func(ctx context.Context) error { over = ctx; return nil }))
		ok(t, engine.Run(context.WithoutCancel(over), "audit", after(sec, nil)))
		timeIs(t, ctx, sec)
		is(t, engine.Run(over, "audit", mustNotRun(t)), context.Canceled)

		pool := engine.NewPool(context.WithoutCancel(over), "late")
		equal(t, pool.Spawn("w", mustNotRun(t)), false)
		is(t, pool.Wait(ctx, forever), engine.ErrClosed)
		is(t, engine.NewScope(context.WithoutCancel(over), "late").Wait(ctx, forever), engine.ErrClosed)
	})
}

func TestDetachedWorkDoesNotHoldItsRequestOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		audited, began := make(chan error), time.Now()
		ok(t, live(func(ctx context.Context) error {
			go func() { audited <- engine.Run(context.WithoutCancel(ctx), "audit", after(time.Minute, nil)) }()
			go func() {
				ctx, cancel := context.WithTimeout(context.WithValue(context.WithoutCancel(ctx), userKey{}, 1), time.Hour)
				defer cancel()
				audited <- engine.Run(ctx, "audit", after(time.Minute, nil))
			}()
			derived, cancel := context.WithTimeout(ctx, 3*sec/2)
			defer cancel()
			return engine.Run(derived, "part", func(ctx context.Context) error {
				equal(t, engine.Path(ctx), "root/part")
				return engine.Sleep(ctx, sec)
			})
		}, engine.Deadline(2*sec)))
		equal(t, time.Since(began), sec)
		ok(t, errors.Join(<-audited, <-audited))
	})
}

func TestTheSpawnersEndLeavesTheCtxOfAResult(t *testing.T) {
	for name, taskTakes := range map[string]time.Duration{"task ends last": 3 * sec, "task ends first": sec} {
		t.Run(name, func(t *testing.T) {
			once(t, func(t *testing.T, ctx context.Context) {
				g := engine.NewGroup[context.Context](ctx, "g")
				var cancel func()
				ok(t, engine.Spawn(ctx, "feeder", func(ctx context.Context) error {
					ctx, cancel = engine.WithTimeout(ctx, time.Hour)
					_ = g.Spawn(ctx, func(ctx context.Context) (context.Context, error) { return ctx, engine.Sleep(ctx, taskTakes) })
					return engine.Sleep(ctx, 2*sec)
				}).Await(ctx))
				defer cancel()
				all, err := g.All().Await(ctx)
				ok(t, err)
				pause(ctx, sec)
				ok(t, context.Cause(all.Values()[0]))
			})
		})
	}
}

func TestARacesFutureHoldsTheWinnersCtx(t *testing.T) {
	ok(t, live(func(ctx context.Context) error {
		g := engine.NewGroup[<-chan struct{}](ctx, "g")
		_ = g.Spawn(ctx, func(ctx context.Context) (<-chan struct{}, error) { return ctx.Done(), nil })
		f := g.Race()
		done, _ := f.Await(ctx)
		collectGarbage()
		select {
		case <-done:
			t.Error("ended while the future is held")
		default:
		}
		runtime.KeepAlive(f)
		return nil
	}))
}

func TestAGroupOpenedTooLateGivesNoResult(t *testing.T) {
	var old context.Context
	ok(t, live(func(ctx context.Context) error { old = context.WithoutCancel(ctx); return nil }))
	g := engine.NewGroup[int](old, "g")
	_ = g.Spawn(old, task(1, succeed))
	is(t, errOf(g.All().Await(old)), engine.ErrClosed)
}
