package engine

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// follow calls fire under the lock once ctx is done. On the live clock fire may
// still be called just after stop, which is nil if ctx can never end.
func (t *Tree) follow(ctx context.Context, fire func()) (stop func() bool) {
	if ctx.Done() == nil {
		return nil
	}
	if t.sim != nil {
		return t.sim.follow(ctx, fire)
	}
	return context.AfterFunc(ctx, func() {
		t.lock()
		defer t.unlock()
		fire()
	})
}

// A follower fires between two steps of a simulation. context.AfterFunc would run
// on a goroutine of its own, at no particular virtual time.
type follower struct {
	ctx  context.Context
	fire func() // nil once stopped
	all  *followers
}

// followers hears of the end of the engine's own contexts, and polls all others.
type followers struct {
	polled []*follower // under Tree.mu

	anyDue atomic.Bool
	mu     sync.Mutex // any goroutine may cancel a ctx
	due    []*follower
}

func (s *Simulation) follow(ctx context.Context, fire func()) (stop func() bool) {
	f := &follower{ctx, fire, &s.followers}
	if std := standardBehind(ctx); std != nil && ctx.Err() == nil {
		release := std.hold(f)
		return func() bool { f.fire = nil; return release() }
	}
	s.followers.polled = append(s.followers.polled, f)
	return func() bool { f.fire = nil; return true }
}

func (f *follower) end(error, bool) {
	f.all.mu.Lock()
	defer f.all.mu.Unlock()
	f.all.due = append(f.all.due, f)
	f.all.anyDue.Store(true)
}

func (all *followers) waiting() bool { return len(all.polled) > 0 || all.anyDue.Load() }

// fireDue reports whether any fired. Those that they add wait for the next call.
func (all *followers) fireDue() (fired bool) {
	if all.anyDue.Swap(false) {
		all.mu.Lock()
		all.polled, all.due = append(all.polled, all.due...), nil
		all.mu.Unlock()
	}
	for _, f := range all.polled {
		if fire := f.fire; fire != nil && f.ctx.Err() != nil {
			f.fire, fired = nil, true
			fire()
		}
	}
	all.polled = slices.DeleteFunc(all.polled, func(f *follower) bool { return f.fire == nil })
	return fired
}
