package scenarios_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
)

//canopy:show broken
func (o *shopOrder) bill(ctx context.Context) error {
	select {
	case <-o.shipped:
	case <-ctx.Done():
		return ctx.Err()
	}
	return o.charge(ctx) // then closes o.paid
}

//canopy:show fixed
func (o *shopOrder) billFirst(ctx context.Context) error {
	return o.charge(ctx) // then closes o.paid
}

//canopy:show fixed
func (o *shopOrder) shipIfPaid(ctx context.Context) error {
	select {
	case <-o.paid:
	case <-time.After(time.Minute):
		return errNotPaid
	case <-ctx.Done():
		return ctx.Err()
	}
	return o.send(ctx) // then closes o.shipped
}

//canopy:show broken
func (o *shopOrder) ship(ctx context.Context) error {
	select {
	case <-o.paid:
	case <-ctx.Done():
		return ctx.Err()
	}
	return o.send(ctx) // then closes o.shipped
}

var errNotPaid = errors.New("no payment after a minute")

type shopOrder struct{ paid, shipped chan struct{} }

func (o *shopOrder) charge(ctx context.Context) error { return closeOnSuccess(ctx, o.paid) }
func (o *shopOrder) send(ctx context.Context) error   { return closeOnSuccess(ctx, o.shipped) }

func closeOnSuccess(ctx context.Context, done chan<- struct{}) error {
	if err := callServer(ctx, time.Second); err != nil {
		return err
	}
	close(done)
	return nil
}

func fulfilOrder(ctx context.Context, bill, ship func(*shopOrder, context.Context) error) error {
	o := &shopOrder{make(chan struct{}), make(chan struct{})}
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() error { return bill(o, gctx) })
	g.Go(func() error { return ship(o, gctx) })
	return g.Wait()
}

func TestPlainCycleHangsUntilItIsCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		wantError(t, fulfilOrder(cancelledAfter(t, 24*time.Hour), (*shopOrder).bill, (*shopOrder).ship), context.Canceled)
		wantEqual(t, "it hung for", time.Since(began), 24*time.Hour)
		wantError(t, fulfilOrder(t.Context(), (*shopOrder).billFirst, (*shopOrder).shipIfPaid), nil)
		wantError(t, fulfilOrder(t.Context(), (*shopOrder).bill, (*shopOrder).shipIfPaid), errNotPaid)
	})
}
