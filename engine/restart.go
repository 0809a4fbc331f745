package engine

import (
	"context"
	"sort"
	"time"
)

func (s *supervision) recentRestarts(now time.Duration) int {
	return s.restarts.len() - sort.Search(s.restarts.len(), func(i int) bool { return now-*s.restarts.at(i) < s.policy.Window })
}

// spendRestart reports whether the budget has room for one more.
func (s *supervision) spendRestart(now time.Duration) bool {
	if s.recentRestarts(now) >= s.policy.Budget {
		return false
	}
	s.restarts.pushWithin(s.policy.Budget, now)
	s.total++
	return true
}

// restartState is what a coroutine remembers of its restarts.
type restartState struct {
	count   int
	at      time.Duration // of the latest, which may be still to come
	delay   time.Duration
	waiting bool
	instead func() // see IfRestartCancelled
}

func (n *node) restartState() *restartState {
	if n.more().restart == nil {
		n.optional.restart = &restartState{}
	}
	return n.optional.restart
}

// IfRestartCancelled has the coroutine that ctx belongs to call f if this attempt fails, and a
// cancel then comes before the restart. Use it to close a channel that was left open for the next
// attempt. f applies to this attempt only, and a later call replaces it.
func IfRestartCancelled(ctx context.Context, f func()) {
	n := mustContext(ctx, "IfRestartCancelled").node
	n.tree.lock()
	defer n.tree.unlock()
	n.restartState().instead = f
}

func (n *node) planRestart(policy RestartPolicy) time.Duration {
	r, now := n.restartState(), n.tree.now()
	if r.count == 0 || now-r.at >= policy.Window {
		r.delay = policy.Delay
	} else {
		r.delay += min(r.delay, policy.MaxDelay-r.delay)
	}
	r.count++
	r.at, r.waiting = now+r.delay, true
	n.refresh()
	return r.delay
}

// awaitRestart lets what the failed attempt opened unwind, gives the coroutine
// a fresh ctx, and waits out the delay. It returns an error if n is cancelled.
func (n *node) awaitRestart() error {
	t := n.tree
	t.lock()
	for c := n.firstChild(); c != nil; {
		if c.closed {
			c = c.next
			continue
		}
		t.awaitUnwinding(caller{ctx: n.ctx}, c)
		t.lock()
		c = n.firstChild()
	}
	failed := n.ctx
	n.ctx = &nodeContext{node: n, values: failed.values, deadline: failed.deadline}
	n.ctx.keepers.Store(failed.keepers.Load())
	n.ctx.cause.Store(n.cause)
	c := caller{ctx: n.ctx}
	_, _ = t.park(c, &wait{kind: WaitRestart, until: n.optional.restart.at})

	t.lock()
	r, err := n.optional.restart, c.err()
	instead := r.instead
	r.waiting, r.instead = false, nil
	if err == nil {
		n.running = true
		n.refresh()
	}
	t.unlock()
	if err != nil && instead != nil {
		instead()
	}
	return err
}
