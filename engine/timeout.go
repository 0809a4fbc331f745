package engine

import (
	"context"
	"time"
)

// WithTimeout is [context.WithTimeout] on the clock of ctx's tree, so that in a
// simulation it counts virtual time.
func WithTimeout(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	t := TreeOf(ctx)
	switch {
	case t == nil:
		return context.WithTimeout(ctx, d)
	case t.sim != nil:
		return t.sim.withTimeout(ctx, d)
	}
	now := t.elapsed()
	ctx, cancel := context.WithTimeout(ctx, d)
	return &timeoutContext{Context: ctx, deadline: t.deadlineAt(now + min(max(d, 0), Forever-now))}, cancel
}

// A timeoutContext remembers its deadline, which Deadline hides behind an earlier
// one. A coroutine that outlives its spawner's deadline still needs it.
type timeoutContext struct {
	context.Context
	deadline *deadline

	// In a simulation Context is std, and follows parent.
	std    *stdContext
	parent context.Context
}

func (s *Simulation) withTimeout(parent context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	std := newStdContext(&valueSource{parent}, true)
	c := &timeoutContext{Context: std, std: std, parent: parent}
	alarm := &timer{fire: func() { std.end(context.DeadlineExceeded, true) }}
	cancel := func() {
		if c.Err() == nil {
			std.end(context.Canceled, false)
		}
	}

	s.lock()
	defer s.unlock()
	c.deadline = s.deadlineAt(s.after(d))
	if c.Err() == nil && d <= 0 {
		alarm.fire()
	}
	if c.Err() != nil {
		return c, cancel
	}
	s.setTimer(alarm, s.after(d))
	unfollow := func() bool { return false }
	if above := standardBehind(parent); above != nil {
		unfollow = above.hold(std)
	} else if parent.Done() != nil {
		unfollow = s.follow(parent, func() { passEnd(parent, std) })
	}
	s.follow(c, func() {
		s.timers.remove(alarm)
		unfollow()
	})
	return c, cancel
}

func (c *timeoutContext) Deadline() (time.Time, bool) {
	if c.std != nil {
		return c.parent.Deadline()
	}
	return c.Context.Deadline()
}

func (c *timeoutContext) Done() <-chan struct{} {
	_ = c.Err()
	return c.Context.Done()
}

func (c *timeoutContext) Err() error {
	if c.std != nil && c.std.Err() == nil {
		passEnd(c.parent, c.std)
	}
	return c.Context.Err()
}

// requestedDeadline returns the earliest deadline that WithTimeout has added to
// the engine's ctx from which ctx was derived.
func requestedDeadline(ctx context.Context) (d *deadline) {
	for ; ctx != nil && ctx.Done() != nil; ctx = parentOf(ctx) {
		if c, ok := ctx.(*timeoutContext); ok {
			d = earlier(d, c.deadline)
		}
	}
	return d
}

// CancelAfter cancels the coroutine that ctx belongs to, and all below it, once d has
// passed, unless stop is called first. Its scope then goes on as after any cancel,
// where the end of a [WithTimeout] would be a failure. ctx.Deadline does not report it.
func CancelAfter(ctx context.Context, d time.Duration) (stop func()) {
	n := mustContext(ctx, "CancelAfter").node
	t := n.tree
	alarm := &timer{fire: func() { n.cancel(n.cancellation(ByDeadline, "")) }}
	t.lock()
	defer t.unlock()
	at, shown := t.after(d), n.more()
	t.setTimer(alarm, at)
	if shown.cancelAt == 0 || at < shown.cancelAt {
		shown.cancelAt = at
	}
	return func() {
		t.lock()
		defer t.unlock()
		t.timers.remove(alarm)
		if shown.cancelAt == at {
			shown.cancelAt = 0
		}
	}
}
