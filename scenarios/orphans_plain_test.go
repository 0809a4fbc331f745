//nolint:errcheck // The broken version drops an error: that is its fault.
package scenarios_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
)

//canopy:show broken
func (u *userFile) load(ctx context.Context) error {
	if err := u.readFile(ctx); err != nil {
		return err
	}
	for range 3 {
		go u.saveRows(ctx) // nobody gets its error
	}
	return nil
}

//canopy:show fixed
func (u *userFile) loadAll(ctx context.Context) error {
	if err := u.readFile(ctx); err != nil {
		return err
	}
	// errgroup is golang.org/x/sync/errgroup.
	// The first error cancels gctx.
	g, gctx := errgroup.WithContext(ctx)
	for range 3 {
		g.Go(func() error { return u.saveRows(gctx) })
	}
	return g.Wait() // the first error, or nil
}

var errRow17 = errors.New("row 17 is bad")

type userFile struct{ taken, saved, saving atomic.Int32 }

func (*userFile) readFile(ctx context.Context) error { return callServer(ctx, 3*time.Second) }

func (u *userFile) saveRows(ctx context.Context) error {
	u.saving.Add(1)
	defer u.saving.Add(-1)
	for row := u.taken.Add(1); row <= 30; row = u.taken.Add(1) {
		if err := callServer(ctx, time.Second); err != nil {
			return err
		}
		if row == 17 {
			return errRow17
		}
		u.saved.Add(1)
	}
	return nil
}

func TestPlainGoStatementWaitsForNothingAndDropsTheError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var u userFile
		if err := u.load(t.Context()); err != nil || u.saved.Load() != 0 {
			t.Errorf("got %v with %d rows saved, want success with none", err, u.saved.Load())
		}
		time.Sleep(time.Minute)
		if saved := u.saved.Load(); saved != 29 {
			t.Errorf("%d rows were saved, want 29: the bad row stops nobody else", saved)
		}
	})
}

func TestPlainErrgroupBringsTheErrorBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var u userFile
		if err := u.loadAll(t.Context()); !errors.Is(err, errRow17) || u.saving.Load() != 0 {
			t.Errorf("got %v with %d workers left, want the bad row and none", err, u.saving.Load())
		}
	})
}
