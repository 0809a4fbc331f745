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
func (s *webShop) search(ctx context.Context) error {
	g, gctx := errgroup.WithContext(ctx)
	branch, cancel := context.WithCancel(gctx)
	defer cancel()
	s.onCancelKey(cancel)
	g.Go(func() error {
		err := s.reviews(branch)
		if errors.Is(err, context.Canceled) &&
			branch.Err() != nil && gctx.Err() == nil {
			// Only this branch was cancelled, and the
			// page works without reviews. Returning
			// err would stop products too.
			return nil
		}
		return err
	})
	g.Go(func() error { return s.products(gctx) })
	return g.Wait()
}

// In a webShop, reviews is a branch of two parts, and products a single one.
type webShop struct {
	cancelReviews      context.CancelFunc
	ratings            chan error // what one part of reviews returns
	reviewing, listing atomic.Int32
}

func (s *webShop) onCancelKey(cancel context.CancelFunc) { s.cancelReviews = cancel }

func (s *webShop) reviews(ctx context.Context) error {
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() error { return runPartUntil(gctx, &s.reviewing, s.ratings) })
	g.Go(func() error { return runPartUntil(gctx, &s.reviewing, nil) })
	return g.Wait()
}

func (s *webShop) products(ctx context.Context) error { return runPartUntil(ctx, &s.listing, nil) }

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
	for name, c := range map[string]struct {
		act     func(*webShop)
		listing int32
		want    error
	}{
		"a cancel stays in its branch":        {func(s *webShop) { s.cancelReviews() }, 1, context.Canceled},
		"a failure stops everything":          {func(s *webShop) { s.ratings <- errServerDown }, 0, errServerDown},
		"a returned cancel stops its sibling": {func(s *webShop) { s.ratings <- context.Canceled }, 0, context.Canceled},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, result := &webShop{ratings: make(chan error)}, make(chan error, 1)
			ctx, closeShop := context.WithCancel(t.Context())
			go func() { result <- s.search(ctx) }()
			synctest.Wait()
			c.act(s)
			synctest.Wait()
			wantEqual(t, name+": parts of reviews that run", s.reviewing.Load(), 0)
			wantEqual(t, name+": parts of products that run", s.listing.Load(), c.listing)
			wantError(t, ctx.Err(), nil)
			closeShop()
			wantError(t, <-result, c.want)
		})
	}
}
