package engine

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// ErrWallClock is the error of a simulated wait that has outlasted a timeout on
// the wall clock. On the live clock that timeout would have ended the wait.
var ErrWallClock = errors.New("virtual time has passed a timeout from context.WithTimeout or WithDeadline, " +
	"which follows the wall clock: use engine.WithTimeout, which works on both clocks")

// A wallTimeout is a wall-clock timeout that a simulation has met.
type wallTimeout struct {
	done  <-chan struct{} // tells it from others
	limit time.Duration
}

// maxWallTimeouts is how many of them one coroutine remembers.
const maxWallTimeouts = 8

// deadlineQuestions notes when each open node's ctx was last asked for its
// deadline. Package context asks a parent that whenever it makes a timeout.
type deadlineQuestions struct {
	latest sync.Map    // from a node's ID to a question
	own    atomic.Bool // the engine itself is asking
}

type question struct {
	at   time.Duration
	wall time.Time
}

func (q *deadlineQuestions) note(n *node) {
	if !q.own.Load() {
		q.latest.Store(n.id, question{n.tree.elapsed(), time.Now()})
	}
}

// wallLimit returns the first virtual time that is past one of ctx's wall-clock
// deadlines, or Forever.
func (s *Simulation) wallLimit(ctx context.Context, from *nodeContext) time.Duration {
	s.questions.own.Store(true)
	defer s.questions.own.Store(false)
	owner, limit := s.root, Forever
	if from != nil && from.node.tree == &s.Tree {
		owner = from.node
	}
	for ; ctx != nil && hasDeadline(ctx); ctx = parentOf(ctx) {
		ctx = timeoutBehind(ctx)
		limit = min(limit, s.limitOf(ctx, owner.more(), owner.id))
	}
	return limit
}

func hasDeadline(ctx context.Context) bool {
	_, ok := ctx.Deadline()
	return ok
}

func (s *Simulation) limitOf(timeout context.Context, owner *optional, id uint64) time.Duration {
	w, known := wallTimeout{done: timeout.Done()}, owner.wallTimeouts
	if i := slices.IndexFunc(known, func(k wallTimeout) bool { return k.done == w.done }); i >= 0 {
		w = known[i]
		known = slices.Delete(known, i, i+1)
	} else {
		began := question{s.now, time.Now()} // unless the engine saw it being made
		parent := parentOf(timeout)
		if q, ok := s.questions.latest.Load(id); ok && parent != nil && parent.Done() != nil && !hasDeadline(parent) {
			began = q.(question)
		}
		deadline, _ := timeout.Deadline()
		w.limit = began.at + roundUp(min(deadline.Sub(began.wall), Forever/2)) + 1
	}
	owner.wallTimeouts = append(known[max(0, len(known)-maxWallTimeouts+1):], w)
	return w.limit
}

// roundUp takes out the moment that passes while a timeout is made, so that a run repeats.
func roundUp(d time.Duration) time.Duration {
	unit := time.Millisecond
	for d/unit >= 1000 {
		unit *= 10
	}
	return (d + unit - 1).Truncate(unit)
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

// guardNode fails n's scope if work in n outlasts a wall-clock timeout, since a
// mere cancel could pass for the timeout itself. An empty scope is only cancelled.
func (s *Simulation) guardNode(n *node, b *bounds) {
	b.unfollow = s.guard(s.wallLimit(b.outer, b.from), b.unfollow, func() {
		if n.pending == 0 {
			n.cancel(n.cancellationFrom(overdue))
		} else if n.cause == nil {
			f := n.newFault(&ending{err: ErrWallClock})
			n.home().announce(f, n, EffectStopsScope, 0)
			n.home().failWith(f)
		}
	})
}
