package scenarios_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
)

//canopy:show broken
func backUp(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() error { return dumpTables(ctx) })
	g.Go(func() error {
		err := writeDump(ctx)
		if err == nil {
			return nil
		}
		cancel(err) // stop the reader now
		return errors.Join(err, removeDump())
	})
	if err := g.Wait(); err != nil {
		return fmt.Errorf("backup: %w", err)
	}
	return nil
}

//canopy:show fixed
func backUpWithCause(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() error { return dumpTables(ctx) })
	g.Go(func() error {
		err := writeDump(ctx)
		if err == nil {
			return nil
		}
		cancel(err) // stop the reader now
		return errors.Join(err, removeDump())
	})
	if g.Wait() != nil {
		err := context.Cause(ctx)
		return fmt.Errorf("backup: %w", err)
	}
	return nil
}

var errNoSpace = errors.New("the disk is full")

func dumpTables(ctx context.Context) error { return callServer(ctx, time.Minute) }

func writeDump(ctx context.Context) error { return cmp.Or(callServer(ctx, 4*time.Second), errNoSpace) }

func removeDump() error {
	time.Sleep(2 * time.Second)
	return nil
}

func TestPlainFirstErrorIsAConsequence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wantEqual(t, "the first error", backUp(t.Context()).Error(), "backup: context canceled")
		wantError(t, backUpWithCause(t.Context()), errNoSpace)
		wantError(t, backUpWithCause(cancelledAfter(t, time.Second)), context.Canceled)
	})
}
