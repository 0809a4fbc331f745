package scenarios_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"golang.org/x/sync/errgroup"
)

//canopy:show
func (s *webShop) checkout(ctx context.Context) error {
	g, ctx := errgroup.WithContext(ctx)
	payCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.onCancelKey(cancel)
	g.Go(func() error {
		err := s.payment(payCtx)
		if errors.Is(err, context.Canceled) &&
			ctx.Err() == nil {
			// Only this branch was cancelled.
			// Returning err would stop shipping too.
			return nil
		}
		return err
	})
	g.Go(func() error { return s.shipping(ctx) })
	return g.Wait()
}

// In a webShop, payment is a branch of two parts, and shipping a single one.
type webShop struct {
	cancelPayment context.CancelFunc
	card          chan error // what the card's part returns
	paying, ships atomic.Int32
}

func (s *webShop) onCancelKey(cancel context.CancelFunc) { s.cancelPayment = cancel }

func (s *webShop) payment(ctx context.Context) error {
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() error { return runPartUntil(ctx, &s.paying, s.card) })
	g.Go(func() error { return runPartUntil(ctx, &s.paying, nil) })
	return g.Wait()
}

func (s *webShop) shipping(ctx context.Context) error { return runPartUntil(ctx, &s.ships, nil) }

func runPartUntil(ctx context.Context, running *atomic.Int32, result <-chan error) error {
	running.Add(1)
	defer running.Add(-1)
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func TestPlainCancelGoesDownAndAnErrorUp(t *testing.T) {
	declined := errors.New("declined")
	for name, c := range map[string]struct {
		act   func(*webShop)
		ships int32
		want  error
	}{
		"a cancel stays in its branch":        {func(s *webShop) { s.cancelPayment() }, 1, context.Canceled},
		"a failure stops everything":          {func(s *webShop) { s.card <- declined }, 0, declined},
		"a returned cancel stops its sibling": {func(s *webShop) { s.card <- context.Canceled }, 1, context.Canceled},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, result := &webShop{card: make(chan error)}, make(chan error, 1)
			ctx, closeShop := context.WithCancel(t.Context())
			go func() { result <- s.checkout(ctx) }()
			synctest.Wait()
			c.act(s)
			synctest.Wait()
			if s.paying.Load() != 0 || s.ships.Load() != c.ships || ctx.Err() != nil {
				t.Errorf("%s: %d pay, %d ship, and the parent's ctx says %v", name, s.paying.Load(), s.ships.Load(), ctx.Err())
			}
			closeShop()
			if err := <-result; !errors.Is(err, c.want) {
				t.Errorf("%s: got %v, want %v", name, err, c.want)
			}
		})
	}
}
