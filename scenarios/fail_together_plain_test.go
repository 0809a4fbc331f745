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

//canopy:show
func (c *addressCheck) run(ctx context.Context) error {
	// The first error cancels gctx. So does Wait, even
	// after a success: use ctx for what comes later.
	g, gctx := errgroup.WithContext(ctx)
	for range 10 {
		g.Go(func() error {
			for {
				if err := c.checkNext(gctx); err != nil {
					return err
				}
			}
		})
	}
	return g.Wait() // the first error, when all have ended
}

var errFirstCheck = errors.New("503 from GeoDirectory")

// In an addressCheck the first request fails after a second, and the others take two.
type addressCheck struct{ asked, cancelled, checked atomic.Int32 }

func (c *addressCheck) checkNext(ctx context.Context) error {
	if c.asked.Add(1) == 1 {
		time.Sleep(time.Second)
		return errFirstCheck
	}
	if err := callServer(ctx, 2*time.Second); err != nil {
		c.cancelled.Add(1)
		return err
	}
	c.checked.Add(1)
	return nil
}

func TestPlainFirstErrorCancelsTheOtherNine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c addressCheck
		if err := c.run(t.Context()); !errors.Is(err, errFirstCheck) || c.cancelled.Load() != 9 || c.checked.Load() != 0 {
			t.Errorf("got %v, with %d cancelled and %d finished", err, c.cancelled.Load(), c.checked.Load())
		}
	})
}

func TestPlainGroupWithoutAContextCancelsNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c addressCheck
		var g errgroup.Group
		for range 10 {
			g.Go(func() error { return c.checkNext(t.Context()) })
		}
		if err := g.Wait(); !errors.Is(err, errFirstCheck) || c.checked.Load() != 9 {
			t.Errorf("got %v, with %d finished", err, c.checked.Load())
		}
	})
}

func TestPlainWaitCancelsItsCtxAfterASuccessToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, gctx := errgroup.WithContext(t.Context())
		g.Go(func() error { return callServer(gctx, time.Second) })
		wantError(t, g.Wait(), nil)
		wantError(t, callServer(gctx, time.Second), context.Canceled)
		wantError(t, callServer(t.Context(), time.Second), nil)
	})
}
