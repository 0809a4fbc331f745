package engine

import (
	"context"
	"errors"
	"slices"
	"time"
)

// WithTimeout is [context.WithTimeout] on the clock of ctx's tree, so that in a
// simulation it counts virtual time. Anywhere else the two are the same.
func WithTimeout(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	t := TreeOf(ctx)
	if t == nil || t.sim == nil {
		return context.WithTimeout(ctx, d)
	}
	v := &virtualTimeout{stdContext: newStdContext(&valueSource{ctx}, true), parent: ctx, from: contextOf(ctx)}
	expire := func() { v.end(context.DeadlineExceeded, true) }
	alarm := &timer{fire: expire}

	t.lock()
	defer t.unlock()
	v.deadline = t.deadlineAt(t.after(d))
	if d <= 0 && v.Err() == nil {
		expire()
	}
	if v.Err() == nil {
		t.setTimer(alarm, t.after(d))
		t.sim.follow(v, func() { t.timers.remove(alarm) }) // polling v also passes the parent's end on
	}
	v.deadline = earlier(v.deadline, virtualDeadline(ctx, v.from))
	return v, func() {
		if v.Err() == nil {
			v.end(context.Canceled, false)
		}
	}
}

type virtualTimeout struct {
	*stdContext
	parent   context.Context
	from     *nodeContext
	deadline *deadline
}

type virtualTimeoutKey struct{}

func (v *virtualTimeout) Deadline() (time.Time, bool) { return v.parent.Deadline() }

func (v *virtualTimeout) Done() <-chan struct{} {
	_ = v.Err()
	return v.stdContext.Done()
}

func (v *virtualTimeout) Err() error {
	if v.stdContext.Err() == nil {
		endAs(v, v.parent)
	}
	return v.stdContext.Err()
}

func (v *virtualTimeout) Value(key any) any {
	if key == (virtualTimeoutKey{}) {
		return v
	}
	return v.stdContext.Value(key)
}

// virtualDeadline returns the deadline that WithTimeout added between from and ctx.
func virtualDeadline(ctx context.Context, from *nodeContext) *deadline {
	if v, ok := ctx.Value(virtualTimeoutKey{}).(*virtualTimeout); ok && v.from == from {
		return v.deadline
	}
	return nil
}

// deadlineAddedBy returns the earliest deadline, of either clock, that ctx adds to from.
func (s *Simulation) deadlineAddedBy(ctx context.Context, from *nodeContext) *deadline {
	return earlier(virtualDeadline(ctx, from), s.deadlineAt(s.wallLimit(ctx, from)))
}

// ErrWallClock is the error of a simulated wait that has outlasted a timeout on
// the wall clock. On the live clock that timeout would have ended the wait.
var ErrWallClock = errors.New("virtual time has passed a timeout from context.WithTimeout or WithDeadline, " +
	"which follows the wall clock: use engine.WithTimeout, which works on both clocks")

// A wallTimeout is a wall-clock deadline that a simulation has met.
type wallTimeout struct {
	ctx      context.Context
	deadline time.Time
	seen     time.Time
	limit    time.Duration
}

// maxWallTimeouts is how many of them one coroutine remembers.
const maxWallTimeouts = 8

// wallLimit returns the first virtual time that is past ctx's wall-clock deadline,
// or Forever. It counts from when the simulation first met that deadline.
func (s *Simulation) wallLimit(ctx context.Context, from *nodeContext) time.Duration {
	deadline, ok := ctx.Deadline()
	if !ok {
		return Forever
	}
	owner := s.root
	if from != nil && from.node.tree == &s.Tree {
		owner = from.node
	}
	known, now := owner.more().wallTimeouts, time.Now()
	for _, w := range slices.Backward(known) {
		// While the wall clock stands still, one timeout after another has the same deadline.
		if w.deadline.Equal(deadline) && (w.ctx.Err() == nil || now.After(w.seen)) {
			return w.limit
		}
	}
	// Rounding up takes out the moment since ctx was made, so that a run repeats.
	left := min(deadline.Sub(now), Forever/2) + time.Millisecond - 1
	limit := s.after(left.Truncate(time.Millisecond) + 1)
	known = known[max(0, len(known)-maxWallTimeouts+1):]
	owner.optional.wallTimeouts = append(known, wallTimeout{ctx, deadline, now, limit})
	return limit
}

// overdue stands in for a ctx whose wall-clock timeout has passed in virtual time.
var overdue = func() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	cancel(ErrWallClock)
	return ctx
}()

// guardCaller returns c, stopped if virtual time has passed its wall-clock timeout.
func (s *Simulation) guardCaller(c caller) caller {
	if c.outer != nil && c.outer.Err() == nil && s.wallLimit(c.outer, c.ctx) <= s.now {
		c.outer = overdue
	}
	return c
}

// guard calls fire when virtual time passes limit, until the stop that it
// returns is called. That also calls unfollow.
func (s *Simulation) guard(limit time.Duration, unfollow func() bool, fire func()) (stop func() bool) {
	if limit == Forever || unfollow == nil {
		return unfollow
	}
	alarm := &timer{fire: fire}
	s.setTimer(alarm, limit)
	return func() bool {
		s.timers.remove(alarm)
		return unfollow()
	}
}

// guardNode fails n's scope if n outlasts a wall-clock timeout. A mere cancel
// could pass for the timeout itself.
func (s *Simulation) guardNode(n *node, b *bounds) {
	b.unfollow = s.guard(s.wallLimit(b.outer, b.from), b.unfollow, func() {
		if n.cause == nil {
			f := n.newFault(&ending{err: ErrWallClock})
			n.home().announce(f, n, EffectStopsScope, 0)
			n.home().failWith(f)
		}
	})
}
