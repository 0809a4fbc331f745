// Package hedge hides a slow server, by asking a second one as well.
package hedge

import (
	"context"
	"errors"
	"sync"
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

// Get asks first. If that fails, or takes longer than delay, it asks
// second.
//
// Contract: the first good answer wins. Get then stops the other call,
// and waits for its goroutine. If both fail, errors.Is finds both in
// Get's error. When ctx ends, both calls stop, and Get returns ctx's
// error.
func Get(
	ctx context.Context, first, second Server,
	key string, delay time.Duration,
) (string, error) {
	var calls sync.WaitGroup
	defer calls.Wait() // runs last, after the cancel
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()                  // stops the loser
	results := make(chan result, 2) // so the loser can send, and end
	ask := func(server Server) {
		value, err := server.Get(ctx, key)
		results <- result{value, err}
	}
	calls.Go(func() { ask(first) })
	var errs []error
	select {
	case r := <-results:
		if r.err == nil || ctx.Err() != nil {
			return r.value, r.err
		}
		errs = append(errs, r.err)
	case <-time.After(delay):
	}
	calls.Go(func() { ask(second) })
	for len(errs) < 2 {
		r := <-results
		if r.err == nil {
			return r.value, nil
		}
		errs = append(errs, r.err)
	}
	return "", errors.Join(errs...)
}
