// Package checkout turns a basket into an order.
package checkout

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// A Shop is three services. Each call stops when its ctx ends.
type Shop interface {
	CheckStock(ctx context.Context, basket string) error
	CheckCard(ctx context.Context, basket string) error
	Save(ctx context.Context, basket string) error
}

// Order runs both checks at the same time, and saves the order if they
// pass.
//
// Symptom: every order fails with "context canceled", but nobody
// cancelled.
//
// Contract: a failed check stops the other one. When ctx ends, whatever
// is running stops, Save too. Order waits for every call that it has
// started, and returns the first error.
func Order(ctx context.Context, shop Shop, basket string) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return shop.CheckStock(ctx, basket) })
	group.Go(func() error { return shop.CheckCard(ctx, basket) })
	if err := group.Wait(); err != nil {
		return err
	}
	return shop.Save(ctx, basket)
}
