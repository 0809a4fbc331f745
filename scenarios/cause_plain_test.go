package scenarios_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
)

//canopy:show broken
func (d dump) run(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var cleanupErr error
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() error { return d.readTables(gctx) })
	g.Go(func() error {
		err := d.write(gctx)
		if err != nil {
			cancel(err) // stop the reader now
			cleanupErr = d.removeFile()
		}
		return err
	})
	err := g.Wait()
	return errors.Join(err, cleanupErr)
}

//canopy:show fixed
func (d dump) runWithCause(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var cleanupErr error
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() error { return d.readTables(gctx) })
	g.Go(func() error {
		err := d.write(gctx)
		if err != nil {
			cancel(err) // stop the reader now
			cleanupErr = d.removeFile()
		}
		return err
	})
	err := g.Wait()
	if err != nil {
		err = context.Cause(gctx)
	}
	return errors.Join(err, cleanupErr)
}

var errNoSpace = errors.New("the disk is full")

// A dump says how each step of a backup ends.
type dump struct{ readErr, writeErr, removeErr error }

func (d dump) readTables(ctx context.Context) error {
	if d.readErr != nil {
		return d.readErr
	}
	return callServer(ctx, time.Minute)
}

func (d dump) write(ctx context.Context) error {
	return cmp.Or(callServer(ctx, 4*time.Second), d.writeErr)
}

func (d dump) removeFile() error {
	time.Sleep(2 * time.Second)
	return d.removeErr
}

func TestPlainFirstErrorIsAConsequence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		full := dump{writeErr: errNoSpace}
		wantEqual(t, "the first error", fmt.Sprint(full.run(t.Context())), "context canceled")
		wantEqual(t, "the cause", fmt.Sprint(full.runWithCause(t.Context())), "the disk is full")
		wantError(t, full.runWithCause(cancelledAfter(t, time.Second)), context.Canceled)
		wantError(t, dump{readErr: errServerDown}.runWithCause(t.Context()), errServerDown)
		wantError(t, dump{}.runWithCause(t.Context()), nil)
	})
}

func TestPlainFailedCleanupIsReportedWithTheCause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := dump{writeErr: errNoSpace, removeErr: fs.ErrPermission}.runWithCause(t.Context())
		wantError(t, err, errNoSpace)
		wantError(t, err, fs.ErrPermission)
	})
}
