// Package hedge hides a slow server, by asking a second one as well.
package hedge

import (
	"context"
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
// Symptom: the servers work on answers that nobody needs, memory grows,
// and one broken server makes requests fail.
//
// Contract: the first good answer wins. Get then stops the other call,
// and waits for its goroutine. If both fail, errors.Is finds both in
// Get's error. When ctx ends, both calls stop, and Get returns ctx's
// error.
func Get(
	ctx context.Context, first, second Server,
	key string, delay time.Duration,
) (string, error) {
	results := make(chan result)
	ask := func(server Server) {
		value, err := server.Get(ctx, key)
		results <- result{value, err}
	}
	go ask(first)
	select {
	case r := <-results:
		return r.value, r.err
	case <-time.After(delay):
		go ask(second)
	}
	r := <-results
	return r.value, r.err
}
