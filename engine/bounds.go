package engine

import (
	"context"
	"errors"
	"time"
)

// A deadline is the time at which a ctx ends. Contexts share it.
type deadline struct {
	at   time.Duration   // on the tree's clock
	wall time.Time       // what Deadline reports
	done <-chan struct{} // set if it comes from an outer ctx, which closes this
}

func (t *Tree) deadlineAt(at time.Duration) *deadline {
	if at == Forever {
		return nil
	}
	return &deadline{at: at, wall: t.began.Add(at)}
}

func earlier(a, b *deadline) *deadline {
	if a == nil || b != nil && b.at < a.at {
		return b
	}
	return a
}

// bounds is what can cancel a node besides its parent: a ctx that the program
// derived for it, and a deadline of its own.
type bounds struct {
	outer    context.Context
	from     *nodeContext // the engine's ctx that outer was derived from, if any
	added    *deadline    // outer's, unless that is only from's
	unfollow func() bool

	timer   timer
	timerAt time.Duration // Forever if it has none
}

func (n *node) bounds() *bounds {
	if n.optional == nil {
		return nil
	}
	return n.optional.bounds
}

func newBounds(outer context.Context, from *nodeContext) *bounds {
	return &bounds{outer: outer, from: from, timerAt: Forever}
}

// addedTo returns the bounds that a spawn with ctx asks for: nil unless the caller
// has added a cancel or a timeout to its own ctx.
func addedTo(ctx context.Context) *bounds {
	from := contextOf(ctx)
	if from != nil && endsWith(ctx, from) || ctx.Done() == nil {
		return nil
	}
	return newBounds(ctx, from)
}

// readDeadline notes the deadline that outer adds, and returns the one that it has.
func (b *bounds) readDeadline(t *Tree) *deadline {
	var inherited *deadline
	if b.from != nil && b.from.node.tree == t {
		inherited = b.from.deadline
	}
	if b.outer.Done() == nil {
		return nil
	}
	if t.sim != nil {
		b.added = earlier(requestedDeadline(b.outer), t.deadlineAt(t.sim.wallLimit(b.outer, b.from)))
		if inherited != nil && isDetached(b.outer, b.from) {
			inherited = nil
		}
		return earlier(inherited, b.added)
	}
	wall, ok := b.outer.Deadline()
	if !ok {
		return nil
	}
	if b.from != nil && b.from.deadline != nil && wall.Equal(b.from.deadline.wall) {
		b.added = requestedDeadline(b.outer)
		return inherited
	}
	b.added = &deadline{at: max(wall.Sub(t.began), 0), wall: wall, done: b.outer.Done()}
	return b.added
}

// limitTo gives a new scope a deadline of its own.
func (n *node) limitTo(at time.Duration) {
	if n.bounds() == nil {
		n.more().bounds = &bounds{}
	}
	n.optional.bounds.timerAt = at
}

// watchBounds starts to listen to n's bounds. unwatchBounds stops that.
func (n *node) watchBounds() {
	b := n.bounds()
	if b == nil || n.closed {
		return
	}
	n.setOwnTimer(b)
	if n.heedOuter() || b.outer == nil || n.parent == nil { // Run itself waits on the root's
		return
	}
	b.unfollow = n.tree.follow(b.outer, func() {
		if n.scope == nil || n.scope.away == nil { // ctx may end just after the scope was put away
			n.heedOuter()
		}
	})
	if sim := n.tree.sim; sim != nil {
		sim.guardNode(n, b)
	}
}

func (n *node) unwatchBounds() {
	if b := n.bounds(); b != nil {
		n.tree.timers.remove(&b.timer)
		if b.unfollow != nil {
			b.unfollow()
			b.unfollow = nil
		}
	}
}

func (n *node) setOwnTimer(b *bounds) {
	n.tree.timers.remove(&b.timer)
	if b.timerAt != Forever {
		b.timer.fire = func() { n.cancel(n.cancellation(ByDeadline, "")) }
		n.tree.setTimer(&b.timer, b.timerAt)
	}
}

// heedOuter cancels n if the ctx that it follows has ended, and reports whether
// it has. Call it where that must not wait for follow to call back.
func (n *node) heedOuter() bool {
	b := n.bounds()
	if b == nil || b.outer == nil || b.outer.Err() == nil {
		return false
	}
	if n.closed || n.cause != nil {
		return true
	}
	if n.outlives(b) {
		n.unwatchBounds()
		b.outer = nil
		if n.scope != nil {
			n.scope.keepers = nil
		}
		if b.added != nil { // the timer behind it has stopped with outer
			b.timerAt = min(b.timerAt, b.added.at)
		}
		n.setOwnTimer(b)
		return false
	}
	n.cancel(n.cancellationFrom(b.outer))
	return true
}

// outlives reports whether b.outer has ended only for a reason that n does not
// share: for a coroutine whatever ended its spawner, for a scope a shield's end.
func (n *node) outlives(b *bounds) bool {
	return endedWith(b.outer, b.from) && (n.scope == nil || context.Cause(b.outer) == error(ended)) //nolint:errorlint // the very same cause
}

// endedWith reports whether ctx has ended only because from did, which may be nil.
func endedWith(ctx context.Context, from *nodeContext) bool {
	return from != nil && context.Cause(ctx) == context.Cause(from) //nolint:errorlint // the very same cause
}

// cancellationFrom is the cancellation of n after an outer ctx has ended.
func (n *node) cancellationFrom(ctx context.Context) *Cancellation {
	err := context.Cause(ctx)
	if c, ok := err.(*Cancellation); ok && c.origin != nil && c.origin.tree == n.tree { //nolint:errorlint // only the cause itself
		return c
	}
	c := n.cancellation(ByContext, "")
	c.Err, c.detail = err, err.Error()
	expired := errors.Is(ctx.Err(), context.DeadlineExceeded)
	c.timedOut = expired || errors.Is(err, context.DeadlineExceeded)
	if expired && n.ctx.deadline != nil { // ctx may have gone by a wall clock that was set meanwhile
		c.at = max(c.at, n.ctx.deadline.at)
	}
	return c
}

// heedBoundsAbove lets n catch up with whatever has just cancelled it, since
// its body may have seen an outer ctx end or a deadline pass before the engine did.
func (n *node) heedBoundsAbove() {
	for up := n; up != nil; up = up.parent {
		up.heedOuter()
	}
	if n.tree.sim == nil {
		n.tree.fireTimers(n.tree.now())
	}
}

// hasExpired reports whether c's deadline has passed. If that is an outer ctx's,
// it waits the moment that its timer needs, so that its cause is known.
func (c *nodeContext) hasExpired() bool {
	t, d := c.node.tree, c.deadline
	if d == nil || t.elapsed() < d.at {
		return false
	}
	if d.done != nil && !time.Now().Before(d.wall) {
		<-d.done
	}
	return true
}
