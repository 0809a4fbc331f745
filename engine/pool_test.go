package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"canopy/engine"
)

func TestAPoolRunsEveryTaskWithinItsLimit(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		pool := engine.NewPool(ctx, "pool", engine.Limit(2), engine.QueueLimit(1))
		for range 6 {
			pool.Spawn("job", after(sec, nil))
		}
		ok(t, pool.Wait(ctx, forever))
		if took, last := engine.Elapsed(ctx), nodeAt(ctx, "root/pool/job~6"); took != 3*sec || last == nil || last.State != engine.Done {
			t.Errorf("took %v, and the last task is %+v", took, last)
		}
		if held := nodeAt(ctx, "root/pool").Group.Held; held != 0 {
			t.Errorf("it holds %d results", held)
		}
	})
}

func TestAFailureStopsAPoolBeforeAnybodyWaits(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		pool := engine.NewPool(ctx, "pool", engine.Limit(2))
		pool.Spawn("bad", after(sec, errBoom))
		pool.Spawn("slow", unwindsIn(2*sec, errOther))
		pool.Spawn("queued", mustNotRun(t))
		pause(ctx, 2*sec)
		if pool.Spawn("late", mustNotRun(t)) {
			t.Error("a stopped pool took a task")
		}
		is(t, pool.Wait(ctx, forever), errBoom, errOther) // collected, so the root succeeds
		if took := engine.Elapsed(ctx); took != 3*sec {
			t.Errorf("Wait returned at %v", took)
		}
	})
}

func TestAPoolDoesNotSucceedWithoutOneOfItsTasks(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		pool := engine.NewPool(ctx, "pool")
		pool.Spawn("a", untilCancelled)
		pool.Spawn("b", untilCancelled)
		ok(t, command(ctx, "cancel root/pool/a"))
		is(t, pool.Wait(ctx, forever), context.Canceled)
	})
}

func TestAPoolsUncollectedFailureGoesUp(t *testing.T) {
	bothClocks(t, func(t *testing.T, run clock) {
		is(t, run(func(ctx context.Context) error {
			engine.NewPool(ctx, "pool").Spawn("bad", after(sec, errBoom))
			return nil
		}), errBoom)
	})
}

func TestDisposingOfAPoolDropsItsQueueAndWaitsForTheRest(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		pool := engine.NewPool(ctx, "pool", engine.Limit(1))
		pool.Spawn("slow", unwindsIn(2*sec, nil))
		pool.Spawn("queued", mustNotRun(t))
		pause(ctx, sec)
		pool.Dispose(ctx)
		timeIs(t, ctx, 3*sec)
		stateIs(t, ctx, engine.Cancelled, "root/pool", "root/pool/slow")
		cancelledBy(t, pool.Wait(ctx, forever), engine.ByOwner)
		equal(t, pool.Spawn("late", mustNotRun(t)), false)
	})
}

func TestOnlyCancelledTellsAShutdownFromTrouble(t *testing.T) {
	bothClocks(t, func(t *testing.T, run clock) {
		stopped := func(cleanup error) error {
			return run(func(ctx context.Context) error {
				ok(t, command(ctx, "cancel root"))
				return unwindsIn(0, cleanup)(ctx)
			})
		}
		var bySibling error
		failed := run(func(ctx context.Context) error {
			engine.Spawn(ctx, "bad", after(sec, errBoom))
			bySibling = untilCancelled(ctx)
			return bySibling
		})
		late := run(untilCancelled, engine.Deadline(sec))
		if errors.Is(late, context.Canceled) || !errors.Is(late, context.DeadlineExceeded) {
			t.Errorf("a deadline must match DeadlineExceeded alone: %v", late)
		}
		for i, err := range []error{stopped(nil), fmt.Errorf("serve: %w", context.Canceled), nil, stopped(errBoom), bySibling, failed, late} {
			if got := engine.OnlyCancelled(err); got != (i < 2) {
				t.Errorf("%v: got %v", err, got)
			}
		}
	})
}

func TestALiveTreeShowsWhereUnparkedCoroutinesAre(t *testing.T) {
	ok(t, live(func(ctx context.Context) error {
		begun, release := make(chan struct{}), make(chan struct{})
		defer close(release)
		hold := func(context.Context) error { begun <- struct{}{}; <-release; return nil }
		engine.NewPool(ctx, "pool").Spawn("native", hold)
		engine.Spawn(ctx, "request", func(ctx context.Context) error { return engine.Work(ctx, "asks", hold) })
		<-begun
		<-begun
		s := engine.TreeOf(ctx).Snapshot(engine.Query{Lines: true})
		start, stack := s.Find("root/pool/native").Start, s.Find("root/request").Stack
		if start == nil || !strings.HasSuffix(start.File, "pool_test.go") || len(stack) != 1 || stack[0] != *start {
			t.Errorf("native starts at %v, and request waits at %v", start, stack)
		}
		return nil
	}))
}

func ExamplePool() {
	err := engine.Run(context.Background(), "backup", func(ctx context.Context) error {
		hosts := engine.NewPool(ctx, "hosts", engine.Limit(1))
		for _, host := range []string{"mail", "wiki", "web"} {
			hosts.Spawn(host, func(context.Context) error {
				fmt.Println("copies", host)
				if host == "wiki" {
					return errors.New("disk full")
				}
				return nil
			})
		}
		return hosts.Wait(ctx, engine.Forever)
	})
	fmt.Println(err)
	// Output:
	// copies mail
	// copies wiki
	// backup/hosts/wiki: disk full
}

func TestSpawnContextBoundsOnlyTheWaitForRoom(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		pool := engine.NewPool(ctx, "pool", engine.Limit(1), engine.QueueLimit(1))
		feeder := engine.Spawn(ctx, "feeder", func(ctx context.Context) (err error) {
			for err == nil {
				err = pool.SpawnContext(ctx, "job", after(2*sec, nil))
			}
			is(t, pool.SpawnContext(ctx, "late", mustNotRun(t)), context.Canceled)
			return err
		})
		pause(ctx, sec)
		equal(t, nodeAt(ctx, "root/feeder").Wait.Kind, engine.WaitRoom)
		feeder.Cancel(ctx)
		cancelledBy(t, feeder.Await(ctx), engine.ByCode)
		timeIs(t, ctx, sec)
		is(t, pool.Wait(ctx, forever), context.Canceled) // a task is missing
		stateIs(t, ctx, engine.Done, "root/pool/job", "root/pool/job~2")
	})
}

func TestAPoolThatRefusedATaskNeverSucceeds(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		pool := engine.NewPool(ctx, "pool")
		pool.Dispose(ctx)
		ok(t, pool.Wait(ctx, forever))
		equal(t, pool.Spawn("late", mustNotRun(t)), false)
		is(t, pool.Wait(ctx, forever), engine.ErrClosed)
	})
}

func TestCancellingAPoolStopsItsTasksAndItsFeeder(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		pool := engine.NewPool(ctx, "pool", engine.Limit(1), engine.QueueLimit(1))
		engine.Spawn(ctx, "stopper", func(ctx context.Context) error { pause(ctx, sec); pool.Cancel(ctx); return nil })
		for pool.Spawn("job", untilCancelled) {
		}
		cancelledBy(t, pool.Wait(ctx, forever), engine.ByCode)
	})
}
