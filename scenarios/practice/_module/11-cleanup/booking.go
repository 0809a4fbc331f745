// Package booking sells seats.
package booking

import (
	"context"
	"errors"
	"time"
)

const releaseLimit = 500 * time.Millisecond

// A Theatre is a service. Each call stops when its ctx ends, and reads
// the customer's login from the ctx's values.
type Theatre interface {
	Hold(ctx context.Context, seat string) error
	Pay(ctx context.Context, seat string) error
	Release(ctx context.Context, seat string) error
}

// Book holds a seat and takes the payment. If that fails, it frees the
// seat.
//
// Symptom: when a customer leaves during the payment, the seat stays
// held.
//
// Contract: the payment stops when ctx ends. The release does not, but it
// stops after releaseLimit. Book waits for it, and returns both errors.
func Book(ctx context.Context, theatre Theatre, seat string) error {
	if err := theatre.Hold(ctx, seat); err != nil {
		return err
	}
	if err := theatre.Pay(ctx, seat); err != nil {
		return errors.Join(err, theatre.Release(ctx, seat))
	}
	return nil
}
