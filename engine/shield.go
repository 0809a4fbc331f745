package engine

import (
	"context"
	"time"
)

// Shield calls cleanup with a ctx that no cancellation reaches, not even an
// outer shield's limit. After limit that ctx is cancelled, and if cleanup gives
// up for that reason Shield returns a [*TimeoutError]. Scopes opened within
// share the shield while it lasts, and keep its limit as their deadline.
func Shield(ctx context.Context, limit time.Duration, cleanup func(context.Context) error) error {
	outer := contextOf(ctx)
	if outer == nil {
		return shieldOutsideTree(ctx, limit, cleanup)
	}
	n, t := outer.node, outer.node.tree
	shield := &nodeContext{node: n, values: valuesOf(ctx), shielded: outer}
	alarm := &timer{fire: func() {
		shield.interrupt(n.cancellation(ByDeadline, ""))
		n.moveScopes(shield, shield)
	}}
	t.lock()
	shield.deadline = t.deadlineAt(t.after(limit))
	t.setTimer(alarm, t.after(limit))
	t.unlock()
	defer func() {
		t.lock()
		defer t.unlock()
		t.timers.remove(alarm)
		shield.interrupt(ended) // so that a copy which outlives the call shields nothing
		n.moveScopes(shield, outer.current())
		if t.root.closed { // no root is left to stop the alarm
			t.timers.stopIfIdle()
		}
	}()

	err := cleanup(shield)
	if err != nil && shield.hasExpired() && gaveUp(err) {
		return &TimeoutError{Path: n.lockedPath(), Bound: limit, shield: true}
	}
	return err
}

// gaveUp reports whether err says no more than that time was up.
func gaveUp(err error) bool { return examine(err).onlyEchoes(&Cancellation{timedOut: true}) }

func shieldOutsideTree(ctx context.Context, limit time.Duration, cleanup func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	defer cancel()
	err := cleanup(ctx)
	if deadline, _ := ctx.Deadline(); err != nil && !time.Now().Before(deadline) && gaveUp(err) {
		return &TimeoutError{Bound: limit, shield: true}
	}
	return err
}

// current returns c, or if c is a shield that has returned, the ctx around it.
func (c *nodeContext) current() *nodeContext {
	for c.shielded != nil && c.cause.Load() == ended {
		c = c.shielded
	}
	return c
}

// moveScopes puts the scopes that n opened under one ctx under another, and
// cancels them if that one is cancelled.
func (n *node) moveScopes(from, to *nodeContext) {
	if n.pending <= 1 && n.running {
		return // no child is open
	}
	for c := n.firstChild(); c != nil; c = c.next {
		if c.scope != nil && !c.closed && c.scope.under == from {
			c.scope.moveUnder(to)
			c.heedOuter()
			c.scope.heedOpener()
		}
	}
}

func (s *Scope) moveUnder(c *nodeContext) { s.under, s.keepers = c, nil }
