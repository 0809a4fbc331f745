package scenarios_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
)

// Like a group: the slice keeps every result.
//
//canopy:show
func (b *longBatch) keep(ctx context.Context, i int) error {
	result, err := b.task(ctx)
	b.results[i] = result // no other task writes here
	return err
}

// Like a task set: each result is handed over once.
//
//canopy:show
func (b *longBatch) pass(ctx context.Context, _ int) error {
	result, err := b.task(ctx)
	if err != nil {
		return err
	}
	select {
	case b.out <- result: // waits for the reader
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

const longBatchTasks = 1000

type longBatch struct {
	results  []int
	out      chan int
	finished atomic.Int64
}

func (b *longBatch) task(ctx context.Context) (int, error) {
	defer b.finished.Add(1)
	return 1, callServer(ctx, 2*time.Millisecond)
}

func runLongBatch(ctx context.Context, one func(context.Context, int) error) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(20)
	for i := range longBatchTasks {
		g.Go(func() error { return one(ctx, i) })
	}
	return g.Wait()
}

func TestPlainSliceKeepsEveryResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := &longBatch{results: make([]int, longBatchTasks)}
		wantError(t, runLongBatch(t.Context(), b.keep), nil)
		held := 0
		for _, result := range b.results {
			held += result
		}
		wantEqual(t, "results held", held, longBatchTasks)
	})
}

func TestPlainChannelHoldsFewResults(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := &longBatch{out: make(chan int, 50)}
		go func() {
			defer close(b.out)
			wantError(t, runLongBatch(t.Context(), b.pass), nil)
		}()
		var read, mostHeld int64
		for range b.out {
			read++
			time.Sleep(time.Second) // a slow reader
			mostHeld = max(mostHeld, b.finished.Load()-read)
		}
		wantEqual(t, "results read", read, longBatchTasks)
		wantEqual(t, "the most held at once", mostHeld, 70)
		wantEqual(t, "left for a second read", len(b.out), 0)
	})
}
