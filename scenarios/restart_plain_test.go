package scenarios_test

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
)

//canopy:show
func (s *supervisor) keep(ctx context.Context) error {
	delay := time.Second
	for {
		err := s.work(ctx)
		if err == nil || ctx.Err() != nil {
			return err // never restart after a cancel
		}
		if !s.spendRestart() { // one budget for all
			return err
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return ctx.Err()
		}
		delay = min(2*delay, s.maxDelay)
	}
}

type supervisor struct {
	work     func(context.Context) error
	maxDelay time.Duration

	mu       sync.Mutex
	restarts []time.Time
}

func (s *supervisor) run(ctx context.Context) error {
	g, ctx := errgroup.WithContext(ctx)
	for range 3 {
		g.Go(func() error { return s.keep(ctx) })
	}
	return g.Wait()
}

// spendRestart allows six restarts in any twenty seconds.
func (s *supervisor) spendRestart() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.restarts = slices.DeleteFunc(s.restarts, func(at time.Time) bool { return time.Since(at) >= 20*time.Second })
	if len(s.restarts) == 6 {
		return false
	}
	s.restarts = append(s.restarts, time.Now())
	return true
}

// failingAfter returns a supervisor whose workers fail after about d, each at a time of its own.
func failingAfter(d time.Duration, failures *atomic.Int64) *supervisor {
	var starts atomic.Int64
	return &supervisor{maxDelay: 2 * time.Second, work: func(ctx context.Context) error {
		if err := callServer(ctx, d+time.Duration(starts.Add(1))*time.Millisecond); err != nil {
			return err
		}
		failures.Add(1)
		return errServerDown
	}}
}

func TestPlainRestartsStopAtTheBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var failures atomic.Int64
		wantError(t, failingAfter(time.Second, &failures).run(t.Context()), errServerDown)
		wantEqual(t, "failures", failures.Load(), 7)
	})
}

func TestPlainRestartsOutliveRareFaultsButNotACancel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var failures atomic.Int64
		began := time.Now()
		wantError(t, failingAfter(time.Minute, &failures).run(cancelledAfter(t, 5*time.Minute)), context.Canceled)
		wantEqual(t, "failures", failures.Load(), 12)
		wantEqual(t, "the end", time.Since(began), 5*time.Minute)
	})
}
