package peers

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"canopy/engine"
)

const rowCount = 100_000

// virtualImport is the import's shape on virtual time: a producer, a queue,
// workers that take a while over each row, and a saver behind a second channel.
var virtualImport = work{
	name:    "virtual",
	canopy:  canopyImport,
	peers:   []contender{{"testing/synctest", func(t *testing.T, _ *meter) { synctest.Test(t, synctestImport) }}},
	targets: []target{{peers: []string{"testing/synctest"}, plain: 0.6}},
}

func checkTime(row int) time.Duration { return time.Duration(50+row*7919%100) * time.Millisecond }

func canopyImport(t *testing.T, _ *meter, history bool) {
	saved := 0
	check(t, engine.Simulate(1, "import", func(ctx context.Context) error {
		if history {
			engine.TreeOf(ctx).RecordHistory()
		}
		queue := engine.NewChannel[int](ctx, "queue", capacity)
		results := engine.NewChannel[int](ctx, "results", capacity)
		defer results.Close()
		engine.Spawn(ctx, "producer", func(ctx context.Context) error {
			defer queue.Close()
			for row := range rowCount {
				if err := queue.Send(ctx, row); err != nil {
					return err
				}
			}
			return nil
		})
		engine.Spawn(ctx, "saver", func(ctx context.Context) error {
			return results.Each(ctx, func(_ context.Context, row int) error { saved += row; return nil })
		})
		workers := engine.NewScope(ctx, "workers")
		for range workerCount {
			workers.Spawn("worker", func(ctx context.Context) error {
				return queue.Each(ctx, func(ctx context.Context, row int) error {
					if err := engine.Sleep(ctx, checkTime(row)); err != nil {
						return err
					}
					return results.Send(ctx, row)
				})
			})
		}
		return workers.Wait(ctx, engine.Forever)
	}))
	checkSum(t, saved, rowCount)
}

func synctestImport(t *testing.T) {
	saved := 0
	all, ctx := errgroup.WithContext(t.Context())
	queue, results, done := make(chan int, capacity), make(chan int, capacity), ctx.Done()
	all.Go(func() error {
		defer close(queue)
		for row := range rowCount {
			if !send(queue, row, done, true) {
				break
			}
		}
		return ctx.Err()
	})
	all.Go(func() error {
		for row, ok := receive(results, done, true); ok; row, ok = receive(results, done, true) {
			saved += row
		}
		return ctx.Err()
	})
	var workers errgroup.Group
	for range workerCount {
		workers.Go(func() error {
			timer := time.NewTimer(time.Hour)
			defer timer.Stop()
			for row, ok := receive(queue, done, true); ok; row, ok = receive(queue, done, true) {
				timer.Reset(checkTime(row))
				select {
				case <-timer.C:
					send(results, row, done, true)
				case <-done:
				}
			}
			return ctx.Err()
		})
	}
	check(t, workers.Wait())
	close(results)
	check(t, all.Wait())
	checkSum(t, saved, rowCount)
}
