package engine

import (
	"context"
	"slices"
	"time"
)

// A result may need its ctx after its coroutine has ended, as a response body
// does. So that ctx is kept: the tree lets go of it, and it lasts until one of its
// keepers ends, or until the program no longer refers to it.

// keepers is what a kept ctx ends with. It never changes, so it needs no lock.
type keepers struct {
	contexts []*nodeContext // the engine's own
	outers   []outerContext // those that the program derived
	until    time.Duration  // a deadline of its own, or Forever
	lease    *lease
}

// An outerContext is a ctx that the program derived from one of the engine's.
type outerContext struct {
	ctx  context.Context
	from *nodeContext
}

// passEnd ends target if what the program added has ended ctx. Whether the end of
// from counts is decided by keepers.contexts.
func (o outerContext) passEnd(target ender) {
	if o.ctx.Err() != nil && !endedWith(o.ctx, o.from) {
		passEnd(o.ctx, target)
	}
}

// notYetKept marks the ctx of a result whose coroutine has not ended.
var notYetKept = &keepers{}

func (c *nodeContext) isKept() bool {
	k := c.keepers.Load()
	return k != nil && k != notYetKept
}

// endContext is called when n and all below it have ended.
func (n *node) endContext() {
	if n.optional != nil && n.optional.untilEnd != nil {
		n.optional.untilEnd.interrupt(ended)
	}
	c := n.ctx
	switch {
	case n.scope != nil && !n.scope.hasBody: // its ctx stands for Dispose
	case c.keepers.Load() == nil:
		c.interrupt(ended)
	default:
		n.ctx = nil
		if c.cause.Load() == nil {
			n.keep(c)
		}
	}
}

func (n *node) keep(c *nodeContext) {
	k := n.parent.scope.resultKeepers()
	if o := n.optional; o != nil {
		k = k.with(o.awaiter, o.bounds)
	}
	c.keepers.Store(k)
	for w := n.waits; w != nil; w = w.older { // those of plain goroutines
		if w.hears == c {
			w.hears = nil
			n.tree.followForWait(c, w)
		}
	}
	if c.std.Load() == nil {
		return
	}
	c.standard()
	if l := k.lease; n.tree.sim != nil && !l.timed {
		l.timed = true
		n.tree.setTimer(&timer{fire: func() { l.end(context.DeadlineExceeded, true) }}, k.until)
	}
}

// resultKeepers returns what all results of the scope end with: its Dispose, its
// deadline and the ctx that it was opened with.
func (s *Scope) resultKeepers() *keepers {
	if s.keepers == nil {
		s.keepers = &keepers{contexts: []*nodeContext{s.node.ctx}, until: Forever, lease: &lease{}}
		if !s.hasBody {
			opener := s.under
			if opener.cause.Load() != nil && s.detached() {
				opener = s.node.parent.contextUntilEnd()
			}
			s.keepers = s.keepers.with(opener, s.node.bounds())
		}
	}
	return s.keepers
}

// contextUntilEnd returns a ctx that no cancel ends, but only n's end.
func (n *node) contextUntilEnd() *nodeContext {
	if n.more().untilEnd == nil {
		n.optional.untilEnd = &nodeContext{node: n, values: n.ctx.values}
	}
	return n.optional.untilEnd
}

// with returns k and a further ctx and bounds, each of which may be nil.
func (k *keepers) with(c *nodeContext, b *bounds) *keepers {
	if c == nil && b == nil {
		return k
	}
	more := &keepers{slices.Clip(k.contexts), slices.Clip(k.outers), k.until, &lease{}}
	if c != nil {
		more.contexts = append(more.contexts, c)
	}
	if b != nil {
		more.until = min(more.until, b.timerAt)
		if b.outer != nil {
			more.outers = append(more.outers, outerContext{b.outer, b.from})
		}
		if b.added != nil {
			more.until = min(more.until, b.added.at)
		}
	}
	return more
}

// keepWith makes c, the ctx of n's result, end with the spawner's at the latest.
// A future that its spawner passes on without awaiting it stays with the scope.
func (n *node) keepWith(c *nodeContext, spawner *node) {
	n.tree.lock()
	defer n.tree.unlock()
	awaiter := spawner.ctx
	if spawner.closed || n.more().awaiter != nil || awaiter.cause.Load() != nil {
		return
	}
	n.optional.awaiter = awaiter
	if !c.isKept() {
		return
	}
	c.keepers.Store(c.keepers.Load().with(awaiter, nil))
	if c.std.Load() != nil {
		c.standard()
	}
}
