// Package hedge hides a slow server, by asking a second one as well.
package hedge

import (
	"context"
	"errors"
	"time"
)

// A Server answers requests. A call stops when its ctx ends.
type Server interface {
	Get(ctx context.Context, key string) (string, error)
}

type result struct {
	value string
	err   error
}

// Get asks first. If that fails, or takes longer than delay, it asks second.
//
// Contract: the first good answer wins. The other call then stops, and no
// goroutine is left. If both fail, errors.Is finds both in Get's error.
func Get(ctx context.Context, first, second Server, key string, delay time.Duration) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()                  // stops the loser
	results := make(chan result, 2) // so the loser can send, and end
	ask := func(server Server) {
		value, err := server.Get(ctx, key)
		results <- result{value, err}
	}
	go ask(first)
	var errs []error
	select {
	case r := <-results:
		if r.err == nil || ctx.Err() != nil {
			return r.value, r.err
		}
		errs = append(errs, r.err)
	case <-time.After(delay):
	}
	go ask(second)
	for len(errs) < 2 {
		r := <-results
		if r.err == nil {
			return r.value, nil
		}
		errs = append(errs, r.err)
	}
	return "", errors.Join(errs...)
}
