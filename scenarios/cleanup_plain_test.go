package scenarios_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

//canopy:show broken
func (b *rowBatch) write(ctx context.Context) error {
	stopped := b.fill(ctx) // until ctx is cancelled
	return errors.Join(stopped, b.flush(ctx))
}

//canopy:show fixed
func (b *rowBatch) writeAll(ctx context.Context) error {
	stopped := b.fill(ctx) // until ctx is cancelled
	ctx = context.WithoutCancel(ctx)
	ctx, cancel := context.WithTimeout(ctx, b.limit)
	defer cancel()
	return errors.Join(stopped, b.flush(ctx))
}

type rowBatch struct {
	held  int
	limit time.Duration
	save  func(context.Context, time.Duration) error
}

func (b *rowBatch) fill(ctx context.Context) error {
	for {
		b.held++
		if err := callServer(ctx, 600*time.Millisecond); err != nil {
			return err
		}
	}
}

func (b *rowBatch) flush(ctx context.Context) error {
	if err := b.save(ctx, 1500*time.Millisecond); err != nil {
		return err
	}
	b.held = 0
	return nil
}

func TestPlainCleanupNeedsACtxOfItsOwn(t *testing.T) {
	deaf := func(_ context.Context, d time.Duration) error {
		time.Sleep(d)
		return nil
	}
	for name, c := range map[string]struct {
		write func(*rowBatch, context.Context) error
		batch rowBatch
		lost  int
		took  time.Duration
	}{
		"the cancelled ctx":  {(*rowBatch).write, rowBatch{save: callServer}, 4, 0},
		"a ctx of its own":   {(*rowBatch).writeAll, rowBatch{limit: 4 * time.Second, save: callServer}, 0, 1500 * time.Millisecond},
		"too short a limit":  {(*rowBatch).writeAll, rowBatch{limit: time.Second, save: callServer}, 4, time.Second},
		"it ignores its ctx": {(*rowBatch).writeAll, rowBatch{limit: time.Second, save: deaf}, 0, 1500 * time.Millisecond},
	} {
		synctest.Test(t, func(t *testing.T) {
			cancelled := time.Now().Add(2 * time.Second)
			wantError(t, c.write(&c.batch, cancelledAfter(t, 2*time.Second)), context.Canceled)
			wantEqual(t, name+": rows lost", c.batch.held, c.lost)
			wantEqual(t, name+": time after the cancel", time.Since(cancelled), c.took)
		})
	}
}
