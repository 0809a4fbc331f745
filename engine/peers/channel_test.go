package peers

import (
	"context"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"canopy/engine"
)

const (
	itemCount   = 1_000_000
	capacity    = 100
	workerCount = 10
)

// channelItems passes numbers from one producer to workers, all cancellable.
var channelItems = work{
	name:   "channel",
	canopy: canopyChannel,
	peers: []contender{
		{"select on Done", func(t *testing.T, _ *meter) { nativeChannel(t, false) }},
		{"try, then select", func(t *testing.T, _ *meter) { nativeChannel(t, true) }},
	},
	targets: []target{
		{peers: []string{"select on Done"}, plain: 0.8},
		{peers: []string{"try, then select"}},
	},
}

func canopyChannel(t *testing.T, _ *meter, history bool) {
	var total atomic.Int64
	watched(t, history, func(ctx context.Context) error {
		queue := engine.NewChannel[int](ctx, "queue", capacity)
		defer queue.Close()
		for range workerCount {
			engine.Spawn(ctx, "worker", func(ctx context.Context) error {
				own := 0
				defer func() { total.Add(int64(own)) }()
				return queue.Each(ctx, func(_ context.Context, item int) error { own += item; return nil })
			})
		}
		for i := range itemCount {
			if err := queue.Send(ctx, i); err != nil {
				return err
			}
		}
		return nil
	})
	checkSum(t, int(total.Load()), itemCount)
}

func nativeChannel(t *testing.T, tryFirst bool) {
	var total atomic.Int64
	group, ctx := errgroup.WithContext(t.Context())
	queue, done := make(chan int, capacity), ctx.Done()
	for range workerCount {
		group.Go(func() error {
			own := 0
			for item, ok := receive(queue, done, tryFirst); ok; item, ok = receive(queue, done, tryFirst) {
				own += item
			}
			total.Add(int64(own))
			return ctx.Err()
		})
	}
	for i := range itemCount {
		if !send(queue, i, done, tryFirst) {
			break
		}
	}
	close(queue)
	check(t, group.Wait())
	checkSum(t, int(total.Load()), itemCount)
}

func send(queue chan<- int, item int, done <-chan struct{}, tryFirst bool) bool {
	if tryFirst {
		select {
		case queue <- item:
			return true
		default:
		}
	}
	select {
	case queue <- item:
		return true
	case <-done:
		return false
	}
}

func receive(queue <-chan int, done <-chan struct{}, tryFirst bool) (item int, ok bool) {
	if tryFirst {
		select {
		case item, ok = <-queue:
			return item, ok
		default:
		}
	}
	select {
	case item, ok = <-queue:
	case <-done:
	}
	return item, ok
}
