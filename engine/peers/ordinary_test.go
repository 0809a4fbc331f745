package peers

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"canopy/engine"
)

// The works here have tasks that use their ctx, as nearly all real ones do.

type userKey struct{}

// A job is the task with that number. It adds the number to total.
type job func(ctx context.Context, number int, total *atomic.Int64) error

// useContext does with a ctx what net/http does.
func useContext(ctx context.Context, number int, total *atomic.Int64) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	default:
	}
	if ctx.Value(userKey{}) != nil {
		total.Add(int64(number))
	}
	return nil
}

func useTimeout(ctx context.Context, number int, total *atomic.Int64) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return useContext(ctx, number, total)
}

var computed atomic.Uint64

// computeAWhile takes some microseconds.
func computeAWhile(ctx context.Context, number int, total *atomic.Int64) error {
	x := uint64(number)
	for range 4000 {
		x = x*6364136223846793005 + 1
	}
	computed.Store(x)
	return useContext(ctx, number, total)
}

func withUser(ctx context.Context) context.Context { return context.WithValue(ctx, userKey{}, "ada") }

// summing checks that run has done each of count jobs once.
func summing(t *testing.T, count int, run func(total *atomic.Int64)) {
	var total atomic.Int64
	run(&total)
	checkSum(t, int(total.Load()), count)
}

// A fanOut runs the jobs first to first+count-1, at most limit at once if that is not 0.
type fanOut func(ctx context.Context, do job, first, count, limit int, total *atomic.Int64) error

func inErrgroup(ctx context.Context, do job, first, count, limit int, total *atomic.Int64) error {
	group, ctx := errgroup.WithContext(ctx)
	if limit > 0 {
		group.SetLimit(limit)
	}
	for i := first; i < first+count; i++ {
		group.Go(func() error { return do(ctx, i, total) })
	}
	return group.Wait()
}

func inPool(ctx context.Context, do job, first, count, limit int, total *atomic.Int64) error {
	pool := engine.NewPool(ctx, "pool", engine.Limit(limit))
	for i := first; i < first+count; i++ {
		pool.Spawn("task", func(ctx context.Context) error { return do(ctx, i, total) })
	}
	return pool.Wait(ctx, engine.Forever)
}

func inBoundedPool(ctx context.Context, do job, first, count, limit int, total *atomic.Int64) error {
	pool := engine.NewPool(ctx, "pool", engine.Limit(limit), engine.QueueLimit(100))
	for i := first; i < first+count; i++ {
		if err := pool.SpawnContext(ctx, "task", func(ctx context.Context) error { return do(ctx, i, total) }); err != nil {
			return err
		}
	}
	return pool.Wait(ctx, engine.Forever)
}

func inGroup(ctx context.Context, do job, first, count, limit int, total *atomic.Int64) error {
	group := engine.NewGroup[int](ctx, "group", engine.Limit(limit))
	for i := first; i < first+count; i++ {
		if err := group.Spawn(ctx, func(ctx context.Context) (int, error) { return i, do(ctx, i, total) }); err != nil {
			return err
		}
	}
	_, err := group.All().Await(ctx)
	return err
}

func againstErrgroup(name string, limit float64, ours func(*testing.T, *meter, bool), theirs func(*testing.T, *meter)) work {
	return work{name, ours, []contender{{"errgroup", theirs}}, []target{{peers: []string{"errgroup"}, plain: limit}}}
}

// manyTasks is one batch under a limit.
func manyTasks(name string, run fanOut, do job, count int, limit float64) work {
	return againstErrgroup(name, limit, func(t *testing.T, _ *meter, history bool) {
		summing(t, count, func(total *atomic.Int64) {
			watched(t, history, func(ctx context.Context) error { return run(withUser(ctx), do, 0, count, taskLimit, total) })
		})
	}, func(t *testing.T, _ *meter) {
		summing(t, count, func(total *atomic.Int64) { check(t, inErrgroup(withUser(t.Context()), do, 0, count, taskLimit, total)) })
	})
}

const (
	servers      = 8
	requestCount = 24_000
	tasksEach    = 3
)

// serve has a few goroutines handle requests, each with a ctx of its own as in net/http.
func serve(ctx context.Context, t *testing.T, handle fanOut) {
	summing(t, requestCount*tasksEach, func(total *atomic.Int64) {
		var all sync.WaitGroup
		for server := range servers {
			all.Go(func() {
				connection, hangUp := context.WithCancel(withUser(ctx))
				defer hangUp()
				for request := server; request < requestCount; request += servers {
					ctx, cancel := context.WithCancel(connection)
					check(t, handle(ctx, useContext, request*tasksEach, tasksEach, 0, total))
					cancel()
				}
			})
		}
		all.Wait()
	})
}

func requests(name string, run fanOut, oneTree bool, limit float64) work {
	handle := func(ctx context.Context, do job, first, count, limit int, total *atomic.Int64) error {
		return engine.Run(ctx, "request", func(ctx context.Context) error { return run(ctx, do, first, count, limit, total) })
	}
	return againstErrgroup(name, limit, func(t *testing.T, _ *meter, history bool) {
		if !oneTree {
			serve(t.Context(), t, handle)
			return
		}
		watched(t, history, func(ctx context.Context) error { serve(ctx, t, handle); return nil })
	}, func(t *testing.T, _ *meter) { serve(t.Context(), t, inErrgroup) })
}

// batches is a long-lived coroutine that opens pool after pool.
func batches() work {
	loop := func(ctx context.Context, t *testing.T, run fanOut) {
		summing(t, requestCount*tasksEach, func(total *atomic.Int64) {
			for batch := range requestCount {
				check(t, run(ctx, useContext, batch*tasksEach, tasksEach, 0, total))
			}
		})
	}
	return againstErrgroup("batches", 0, func(t *testing.T, _ *meter, history bool) {
		watched(t, history, func(ctx context.Context) error { loop(withUser(ctx), t, inPool); return nil })
	}, func(t *testing.T, _ *meter) { loop(withUser(t.Context()), t, inErrgroup) })
}

var ordinaryWorks = []work{
	manyTasks("pool", inPool, useContext, taskCount, 0.8),
	manyTasks("timeouts", inPool, useTimeout, taskCount, 1),
	requests("requests", inPool, false, 1.5),
	requests("branches", inPool, true, 1.5),
	manyTasks("bounded", inBoundedPool, useContext, taskCount, 0),
	manyTasks("computing", inPool, computeAWhile, taskCount/5, 0),
	manyTasks("results", inGroup, useContext, taskCount, 0),
	requests("gathering", inGroup, false, 0),
	batches(),
}
