package peers

import (
	"context"
	"sync"
	"testing"

	"github.com/alitto/pond/v2"
	"github.com/panjf2000/ants/v2"
	"github.com/sourcegraph/conc/pool"
	"golang.org/x/sync/errgroup"

	"canopy/engine"
)

const (
	taskCount = 100_000
	taskLimit = 10
)

// tinyTasks runs tasks that only give their number, and keeps the results. The
// peers write into a slice made beforehand, which beats their own result types.
var tinyTasks = work{
	name:   "tasks",
	canopy: canopyTasks,
	peers: []contender{
		{"errgroup", intoSlice(errgroupTasks)},
		{"conc", intoSlice(concTasks)},
		{"pond", intoSlice(pondTasks)},
		{"ants", intoSlice(antsTasks)},
		{"bare workers", intoSlice(bareTasks)},
	},
	targets: []target{
		{peers: []string{"errgroup", "conc", "pond", "ants"}, plain: 0.6, history: 1},
		{peers: []string{"bare workers"}},
	},
}

func canopyTasks(t *testing.T, _ *meter, history bool) {
	watched(t, history, func(ctx context.Context) error {
		group := engine.NewGroup[int](ctx, "tasks", engine.Limit(taskLimit))
		for i := range taskCount {
			if err := group.Spawn(ctx, func(context.Context) (int, error) { return i, nil }); err != nil {
				return err
			}
		}
		results, err := group.All().Await(ctx)
		checkSum(t, sum(results.Values()), taskCount)
		return err
	})
}

func intoSlice(run func(ctx context.Context, results []int) error) func(*testing.T, *meter) {
	return func(t *testing.T, _ *meter) {
		results := make([]int, taskCount)
		check(t, run(t.Context(), results))
		checkSum(t, sum(results), taskCount)
	}
}

func errgroupTasks(ctx context.Context, results []int) error {
	group, _ := errgroup.WithContext(ctx)
	group.SetLimit(taskLimit)
	for i := range results {
		group.Go(func() error { results[i] = i; return nil })
	}
	return group.Wait()
}

func concTasks(ctx context.Context, results []int) error {
	p := pool.New().WithMaxGoroutines(taskLimit).WithContext(ctx).WithCancelOnError()
	for i := range results {
		p.Go(func(context.Context) error { results[i] = i; return nil })
	}
	return p.Wait()
}

func pondTasks(ctx context.Context, results []int) error {
	p := pond.NewPool(taskLimit, pond.WithContext(ctx))
	defer p.StopAndWait()
	group := p.NewGroup()
	for i := range results {
		group.SubmitErr(func() error { results[i] = i; return nil })
	}
	return group.Wait()
}

func antsTasks(_ context.Context, results []int) error {
	var pending sync.WaitGroup
	p, err := ants.NewPoolWithFuncGeneric(taskLimit, func(i int) { results[i] = i; pending.Done() }, ants.WithPreAlloc(true))
	if err != nil {
		return err
	}
	defer p.Release()
	pending.Add(len(results))
	for i := range results {
		if err := p.Invoke(i); err != nil {
			return err
		}
	}
	pending.Wait()
	return nil
}

func bareTasks(_ context.Context, results []int) error {
	queue := make(chan int, 1024)
	var workers sync.WaitGroup
	for range taskLimit {
		workers.Go(func() {
			for i := range queue {
				results[i] = i
			}
		})
	}
	for i := range results {
		queue <- i
	}
	close(queue)
	workers.Wait()
	return nil
}
