package engine_test

import (
	"context"
	"errors"
	"maps"
	"testing"
	"time"

	"canopy/engine"
)

// groupOf spawns the bodies as tasks whose values are 0, 10, 20 and so on.
func groupOf(t *testing.T, ctx context.Context, limit int, bodies ...body) *engine.Group[int] {
	g := engine.NewGroup[int](ctx, "g", engine.Limit(limit))
	for i, b := range bodies {
		ok(t, g.Spawn(ctx, task(10*i, b)))
	}
	return g
}

func logResults(log *journal) func(context.Context, engine.Result[int]) error {
	return func(_ context.Context, r engine.Result[int]) error {
		log.add("%s %d %v", r.Key, r.Value, r.Err)
		return nil
	}
}

func TestTasksHaveKeysAndADuplicateIsRefused(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		g := groupOf(t, ctx, 0, after(3*sec, nil), after(2*sec, nil))
		ok(t, g.SpawnKey(ctx, "user", task(7, after(sec, nil))))
		is(t, g.SpawnKey(ctx, "user", task(0, mustNotRun(t))), engine.ErrDuplicateKey)
		is(t, g.SpawnKey(ctx, "1", task(0, mustNotRun(t))), engine.ErrDuplicateKey)
		all, err := g.All().Await(ctx)
		ok(t, err)
		equal(t, all.Values(), []int{0, 10, 7})
		equal(t, maps.Collect(all.ByKey()), map[string]int{"0": 0, "1": 10, "user": 7})
		equal(t, []int{all.Get("1"), all.Get("user"), all.Get("2"), all.Get("none")}, []int{10, 7, 0, 0})
		stateIs(t, ctx, engine.Done, "root/g", "root/g/1", "root/g/user")
	})
}

func TestGroupStopsTakingTasksAndEndsOnceTheyHave(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		closed := groupOf(t, ctx, 0, after(2*sec, nil))
		closed.Close()
		settled := groupOf(t, ctx, 0, succeed, unwindsIn(2*sec, nil))
		ok(t, errOf(settled.Race().Await(ctx)))
		var left *engine.Group[int]
		ok(t, engine.Spawn(ctx, "opener", func(ctx context.Context) error {
			left = groupOf(t, ctx, 0, after(2*sec, nil))
			return nil
		}).Await(ctx))
		ok(t, left.Spawn(ctx, task(0, succeed)))

		pause(ctx, sec)
		stateIs(t, ctx, engine.Running, "root/g", "root/opener/g")
		is(t, closed.Spawn(ctx, task(0, mustNotRun(t))), engine.ErrClosed)
		is(t, settled.Spawn(ctx, task(0, mustNotRun(t))), engine.ErrClosed)
		pause(ctx, 2*sec)
		is(t, left.Spawn(ctx, task(0, mustNotRun(t))), engine.ErrClosed)
		stateIs(t, ctx, engine.Done, "root/g", "root/g~2", "root/opener/g")
	})
}

func TestAskingAGroupAgainGivesTheSameAnswer(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		all, race, first := groupOf(t, ctx, 0, after(sec, errBoom)), groupOf(t, ctx, 0, after(2*sec, nil), after(sec, nil)), groupOf(t, ctx, 0, after(2*sec, nil), after(sec, nil))
		equal(t, errOf(all.All().Await(ctx)), errOf(all.All().Await(ctx)))
		for range 2 {
			a, _ := race.Race().Await(ctx)
			b, _ := first.Any().Await(ctx)
			equal(t, []int{a, b}, []int{10, 10})
			pause(ctx, 5*sec)
		}
	})
}

func TestAllGivesNothingAfterOneFailureEarlierOrLater(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		for _, askAfter := range []time.Duration{0, 2 * sec} {
			g := groupOf(t, ctx, 0, succeed, after(sec, errBoom), untilCancelled, unwindsIn(sec, errOther))
			pause(ctx, askAfter)
			all, err := g.All().Await(ctx)
			equal(t, len(all.Values()), 0)
			failures := as[engine.Composite](t, err).Errors
			equal(t, len(failures), 2)
			is(t, failures[0], errBoom)
			is(t, failures[1], errOther)
		}
	})
}

func TestAllOfAGroupWithACancelledTaskIsThatCancellation(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		g := groupOf(t, ctx, 0, untilCancelled, untilCancelled)
		isA[*engine.TimeoutError](t, errOf(g.All().AwaitWithin(ctx, sec)))
		ok(t, command(ctx, "cancel root/g/0"))
		cancelledBy(t, errOf(g.All().Await(ctx)), engine.ByUser)
	})
}

func TestEmptyGroup(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		all, err := groupOf(t, ctx, 0).All().Await(ctx)
		ok(t, err)
		equal(t, len(all.Values()), 0)
		is(t, errOf(groupOf(t, ctx, 0).Race().Await(ctx)), engine.ErrNoTasks)
		is(t, errOf(groupOf(t, ctx, 0).Any().Await(ctx)), engine.ErrNoTasks)
	})
}

func TestRaceCancelsTheLosersAndTheEnclosingScopeWaitsForThem(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		ok(t, engine.Run(ctx, "in", func(ctx context.Context) error {
			value, err := groupOf(t, ctx, 2, unwindsIn(2*sec, nil), after(sec, nil), mustNotRun(t)).Race().Await(ctx)
			equal(t, value, 10)
			timeIs(t, ctx, sec)
			return err
		}))
		timeIs(t, ctx, 3*sec)
		equal(t, nodeAt(ctx, "root/in/g/0").Cause, &engine.Cause{Reason: engine.ByRace, By: "root/in/g/1", Origin: "root/in/g"})
		equal(t, *nodeAt(ctx, "root/in/g").Group, engine.GroupInfo{Mode: "race", Winner: "1", Closed: true, Limit: 2, Spawned: 3, Held: 2})
	})
}

func TestRaceCanBeWonByAFailure(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		err := errOf(groupOf(t, ctx, 0, untilCancelled, after(sec, errBoom)).Race().Await(ctx))
		equal(t, err.Error(), "root/g/1: boom")
	})
}

func TestAnyGivesTheFirstSuccessOrEveryFailure(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		g := groupOf(t, ctx, 0, after(sec, errBoom), after(2*sec, nil), unwindsIn(sec, errOther))
		value, err := g.Any().Await(ctx)
		ok(t, err)
		equal(t, value, 10)
		timeIs(t, ctx, 2*sec)
		g.SuppressErrors() // covers the earlier failure and the later one

		err = errOf(groupOf(t, ctx, 1, after(sec, errBoom), after(sec, errOther)).Any().Await(ctx))
		equal(t, len(as[engine.Composite](t, err).Errors), 2)
		is(t, err, errBoom, errOther)
	})
}

func TestFailureThatNobodyReceivedGoesUpOnceTheOpenerHasEnded(t *testing.T) {
	bothClocks(t, func(t *testing.T, run clock) {
		for _, use := range []func(context.Context){
			func(ctx context.Context) { groupOf(t, ctx, 0, after(sec, errBoom)) },
			func(ctx context.Context) { groupOf(t, ctx, 0, after(sec, errBoom)).All() },
			func(ctx context.Context) { groupOf(t, ctx, 0, after(sec, errBoom)).Race() },
			func(ctx context.Context) { groupOf(t, ctx, 0, unwindsIn(sec, errBoom)).Dispose(ctx) },
			func(ctx context.Context) {
				_, _ = groupOf(t, ctx, 0, after(0, errBoom), after(sec, nil)).Any().Await(ctx)
			},
			func(ctx context.Context) {
				_, _ = groupOf(t, ctx, 0, unwindsIn(sec, errBoom), after(sec, nil)).Race().Await(ctx)
			},
			func(ctx context.Context) {
				_ = engine.NewTaskSet[int](ctx, "set").Spawn(ctx, task(0, after(sec, errBoom)))
			},
		} {
			for _, linger := range []time.Duration{0, 9 * sec} {
				is(t, run(func(ctx context.Context) error {
					use(ctx)
					ok(t, engine.Sleep(ctx, linger))
					return nil
				}), errBoom)
			}
		}
	})
}

func TestLimitQueuesTasksInOrderWithoutCoroutines(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		var log journal
		g := groupOf(t, ctx, 2, after(3*sec, nil), after(2*sec, nil), after(2*sec, nil), after(2*sec, nil))
		timeIs(t, ctx, 0)
		n := nodeAt(ctx, "root/g")
		equal(t, []int{n.Children, n.Group.Running, n.Group.Queued}, []int{2, 2, 2})
		g.Close()
		ok(t, g.Each(ctx, logResults(&log)))
		log.is(t, "1 10 <nil>", "0 0 <nil>", "2 20 <nil>", "3 30 <nil>")
		timeIs(t, ctx, 5*sec)
	})
}

func TestQueueLimitHoldsTheSpawnerBackUntilRoomOrClose(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		g := engine.NewGroup[int](ctx, "g", engine.Limit(1), engine.QueueLimit(1))
		for _, want := range []time.Duration{0, 0, sec, 2 * sec} {
			ok(t, g.Spawn(ctx, task(0, after(sec, nil))))
			timeIs(t, ctx, want)
		}
		engine.Spawn(ctx, "closer", func(ctx context.Context) error { pause(ctx, ms); g.Close(); return nil })
		is(t, g.Spawn(ctx, task(0, mustNotRun(t))), engine.ErrClosed)
		timeIs(t, ctx, 2*sec+ms)
	})
}

func TestCancelDropsTheQueueAfterCloseToo(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		for _, closed := range []bool{false, true} {
			g := groupOf(t, ctx, 1, untilCancelled, mustNotRun(t))
			if closed {
				g.Close()
			}
			pause(ctx, sec)
			g.Cancel(ctx)
			cancelledBy(t, errOf(g.All().Await(ctx)), engine.ByCode)
			cancelledBy(t, g.Each(ctx, logResults(&journal{})), engine.ByCode)
		}
	})
}

func TestFailureUnderAllStartsNoQueuedTask(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		is(t, errOf(groupOf(t, ctx, 1, after(sec, errBoom), mustNotRun(t), mustNotRun(t)).All().Await(ctx)), errBoom)
	})
}

func TestTaskCanSpawnIntoItsOwnFullGroup(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		g := groupOf(t, ctx, 1)
		ok(t, g.Spawn(ctx, task(1, func(ctx context.Context) error {
			is(t, errOf(g.All().Await(ctx)), engine.ErrWaitOnSelf)
			return g.Spawn(ctx, task(2, succeed))
		})))
		all, err := g.All().Await(ctx)
		ok(t, err)
		equal(t, all.Values(), []int{1, 2})
	})
}

func TestEachStreamsResultsUntilCloseAndReplaysThem(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		g := groupOf(t, ctx, 0, after(2*sec, nil), after(sec, errBoom))
		engine.Spawn(ctx, "feeder", func(ctx context.Context) error {
			defer g.Close()
			pause(ctx, 5*sec)
			return g.SpawnKey(ctx, "late", task(5, succeed))
		})
		var times, replay journal
		ok(t, g.Each(ctx, func(ctx context.Context, r engine.Result[int]) error {
			times.add("%s at %v", r.Key, engine.Elapsed(ctx))
			return nil
		}))
		times.is(t, "1 at 1s", "0 at 2s", "late at 5s")
		ok(t, g.Each(ctx, logResults(&replay)))
		replay.is(t, "1 0 root/g/1: boom", "0 0 <nil>", "late 5 <nil>")
		is(t, g.Each(ctx, func(context.Context, engine.Result[int]) error { return errOther }), errOther)
	})
}

func TestGroupDeadlineCancelsItsTasks(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		g := engine.NewGroup[int](ctx, "g", engine.Deadline(sec))
		ok(t, g.Spawn(ctx, task(0, untilCancelled)))
		cancelledBy(t, errOf(g.Any().Await(ctx)), engine.ByDeadline)
	})
}

func TestLookupSaysWhenAKeyIsMissing(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		set := engine.NewTaskSet[int](ctx, "set")
		ok(t, errors.Join(set.Spawn(ctx, task(1, succeed)), set.Spawn(ctx, task(2, after(sec, nil))), set.SpawnKey(ctx, "zero", task(0, after(sec, nil)))))
		ok(t, errOf(set.Next(ctx)))
		all := must(set.All(ctx))
		for key, want := range map[string]bool{"0": false, "1": true, "2": false, "zero": true, "none": false} {
			_, found := all.Lookup(key)
			equal(t, found, want)
		}
	})
}
