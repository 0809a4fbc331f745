package engine

import (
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
}

func (n *node) planRestart(policy RestartPolicy) time.Duration {
	if n.more().restart == nil {
		n.optional.restart = &restartState{}
	}
	r, now := n.optional.restart, n.tree.now()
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
	defer t.unlock()
	n.optional.restart.waiting = false
	if err := c.err(); err != nil {
		return err
	}
	n.running = true
	n.refresh()
	return nil
}
