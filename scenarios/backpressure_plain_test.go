package scenarios_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

//canopy:show
func feedQueue(
	ctx context.Context, queue chan<- int,
) error {
	defer close(queue) // only the sender closes
	for row := 1; ; row++ {
		if err := readFromFile(ctx); err != nil {
			return err
		}
		select {
		case queue <- row: // waits for room
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func readFromFile(ctx context.Context) error { return callServer(ctx, time.Second/4) }

func TestPlainFullChannelHoldsTheProducer(t *testing.T) {
	for _, capacity := range []int{0, 8} {
		synctest.Test(t, func(t *testing.T) {
			queue, stopped := make(chan int, capacity), make(chan error, 1)
			go func() { stopped <- feedQueue(cancelledAfter(t, 20500*time.Millisecond), queue) }()
			received := 0
			for row := range queue {
				received++
				wantEqual(t, "the next row", row, received)
				time.Sleep(time.Second)
			}
			wantEqual(t, "rows: one a second, and those left in the closed queue", received, 21+capacity)
			wantError(t, <-stopped, context.Canceled)
		})
	}
}

func TestPlainBareSendIgnoresACancel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, queue := cancelledAfter(t, time.Second), make(chan error)
		go func() { queue <- ctx.Err() }()
		time.Sleep(time.Hour)
		wantError(t, ctx.Err(), context.Canceled)
		wantError(t, <-queue, nil) // the send from before the cancel is still there
	})
}
