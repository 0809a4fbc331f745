package engine

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// A wait describes one blocking call.
type wait struct {
	kind     WaitKind
	deaf     bool // cancellation does not end it
	collects bool // its answer counts as receiving on's failure
	on       *node
	queue    *waitQueue // where those who can answer it look
	label    string
	until    time.Duration // on the tree's clock, or Forever
	slot     any           // the value in a hand-off, as a pointer; the function of Work
}

// A waiter is a wait in progress. It is reused once its goroutine has woken.
type waiter struct {
	wait
	owner        *node        // nil for a caller outside the tree
	hears        *nodeContext // the ctx whose cancellation ends it
	since        time.Duration
	prev, next   *waiter // in queue, then in Tree.woken
	older, newer *waiter // among the owner's waits
	extras       *waitExtras

	signal sync.Cond // live: a channel would be twice the size, and one more cache miss
	fiber  *fiber    // simulated
	err    error

	// The waiter can be reused once finished equals begun. Its goroutine sets
	// finished without the lock.
	begun    uint32
	ending   waitEnding
	probed   bool
	probing  bool // it has been signalled just to note its stack, and will take the lock
	shielded bool
	finished atomic.Uint32

	signalled atomic.Uint32 // equals begun if the signal ends the wait
}

// waitExtras holds what many waiters never need.
type waitExtras struct {
	timer    timer
	unfollow func() bool
	stack    *[]uintptr
	args     []string // of the label of Work

	whole *waiter // set for an arm of a Select
	arm   int
}

func (w *waiter) more() *waitExtras {
	if w.extras == nil {
		w.extras = &waitExtras{timer: timer{waiter: w}}
	}
	return w.extras
}

// An unlocker is a tree as the Locker of a waiter's signal: waiting releases the
// lock, and waking does not take it again.
type unlocker Tree

func (*unlocker) Lock()     {}
func (u *unlocker) Unlock() { (*Tree)(u).unlock() }

type waitEnding uint8

const (
	answered    waitEnding = iota // by what it waited on
	interrupted                   // by the caller's ctx
	expired                       // by the clock
)

// enter begins a wait point. Unless it returns an error it holds the lock,
// which park or pass must release.
func (t *Tree) enter(ctx context.Context) (c caller, err error) {
	c = t.callerOf(ctx)
	t.lock()
	if t.sim == nil || t.root.closed {
		return c, nil
	}
	if err := t.sim.checkGoroutine(); err != nil {
		t.unlock()
		return c, err
	}
	return t.sim.guardCaller(c), nil
}

// pass ends a wait point that need not block. A simulation still takes it as a
// step, so that every wait point can be interleaved and no loop hangs the driver.
func (t *Tree) pass(err error) error {
	if t.sim != nil && !t.root.closed {
		t.sim.yield()
	} else {
		t.unlock()
	}
	return err
}

// park is the only place where a coroutine blocks. It releases the lock. Who
// ends the wait does all the bookkeeping, so waking takes no lock.
func (t *Tree) park(c caller, on *wait) (waitEnding, error) {
	if !on.deaf {
		if err := c.err(); err != nil {
			return interrupted, t.pass(err)
		}
	}
	if t.sim != nil && (t.root.closed || t.sim.abandoned) {
		return interrupted, t.pass(ErrClosed)
	}
	w := t.beginWait(c, on)
	if t.sim != nil {
		t.sim.suspend(w)
	} else {
		for w.signal.Wait(); w.signalled.Load() != w.begun && t.answerProbe(w); {
			w.signal.Wait()
		}
		if w.next != nil {
			w.next.signalBatch()
		}
	}
	ending, err := w.ending, w.err
	w.recycle()
	return ending, err
}

func (t *Tree) beginWait(c caller, on *wait) *waiter {
	var w *waiter
	var owner *node
	if c.ctx != nil {
		owner = c.ctx.node
		w = owner.spare
	}
	if w == nil || w.finished.Load() != w.begun {
		w = new(waiter)
		w.signal.L = (*unlocker)(t)
		if owner != nil && owner.spare == nil {
			owner.spare = w
		}
	}
	w.begun++
	w.wait, w.owner, w.since = *on, owner, t.now()
	if w.queue != nil {
		w.queue.push(w)
	}
	if w.kind == WaitSelect {
		w.slot.(*selectArms).enqueue(w)
	}
	if w.until != Forever {
		t.setTimer(&w.more().timer, w.until)
	}
	switch {
	case w.deaf:
	case c.outer != nil:
		t.followForWait(w, c.outer)
	case owner.closed: // its ctx is kept behind a result
		t.followForWait(w, c.ctx)
	default:
		w.hears = c.ctx
	}
	if owner != nil {
		owner.addWait(w)
		w.shielded = c.ctx.shielded != nil
	}
	return w
}

func (n *node) addWait(w *waiter) {
	w.older = n.waits
	if w.older != nil {
		w.older.newer = w
	}
	n.waits = w
	n.refresh()
	if n.optional != nil && n.optional.stacksLeft > 0 {
		n.optional.stacksLeft--
		w.more().stack, w.probed = callers(), true
	}
}

func (t *Tree) followForWait(w *waiter, ctx context.Context) {
	over := false // w may be in another wait by the time ctx ends
	stop := t.follow(ctx, func() {
		if !over {
			t.wake(w, interrupted, context.Cause(ctx))
		}
	})
	if t.sim != nil {
		from, _ := ctx.Value(contextKey{}).(*nodeContext) // contextOf might take the lock
		stop = t.sim.guard(t.sim.wallLimit(ctx, from), stop, func() { t.wake(w, interrupted, ErrWallClock) })
	}
	if stop != nil {
		w.more().unfollow = func() bool { over = true; return stop() }
	}
}

// endWait undoes beginWait.
func (t *Tree) endWait(w *waiter) {
	if w.queue != nil {
		w.queue.remove(w)
	}
	if w.kind == WaitSelect {
		w.slot.(*selectArms).dequeue()
	}
	if x := w.extras; x != nil {
		t.timers.remove(&x.timer)
		if x.unfollow != nil {
			x.unfollow()
			x.unfollow = nil
		}
	}
	if t.root == nil || t.root.closed { // no root is left to stop the alarm
		t.timers.stopIfIdle()
	}
	w.hears = nil
	if w.owner == nil {
		return
	}
	if w.newer == nil {
		w.owner.waits = w.older
	} else {
		w.newer.older = w.older
	}
	if w.older != nil {
		w.older.newer = w.newer
	}
	w.older, w.newer = nil, nil
	w.owner.refresh()
}

// wake is the commit point of a wait: it happens once, under the lock.
func (t *Tree) wake(w *waiter, ending waitEnding, err error) {
	if x := w.extras; x != nil && x.whole != nil {
		w = x.whole
		w.slot.(*selectArms).chosen = x.arm
	}
	t.endWait(w)
	w.ending, w.err = ending, err
	switch {
	case t.sim != nil:
		t.sim.ready = append(t.sim.ready, w.fiber)
	case w.probing: // it is awake already
		w.probing = false
	default:
		t.woken.push(w)
		t.dirty = true
	}
}

// wakeBatch is how many goroutines are made runnable at a time.
const wakeBatch = 64

// signalBatch lets the first few of a list of woken waiters run, and leaves the
// rest to w's goroutine. Woken all at once, a large tree would have left the
// processor's caches again before it ran, and take a fifth longer to cancel.
func (w *waiter) signalBatch() {
	last := w
	for count := 1; count < wakeBatch && last.next != nil; count++ {
		last = last.next
	}
	rest := last.next
	last.next = nil
	for w != nil {
		next := w.next // once signalled, w belongs to its goroutine again
		w.next, rest = rest, nil
		w.signalled.Store(w.begun)
		w.signal.Signal()
		w = next
	}
}

func (t *Tree) wakeAll(q *waitQueue, err error) {
	for q.head != nil {
		t.wake(q.head, answered, err)
	}
}

func (w *waiter) recycle() {
	if w.probed {
		w.extras.stack = nil
	}
	w.slot, w.on, w.err, w.probed = nil, nil, nil, false
	w.prev, w.next = nil, nil
	w.finished.Store(w.begun)
}

// shown returns the wait that says most about its owner: a sleep within
// labelled work is that work.
func (w *waiter) shown() *waiter {
	if w.kind == WaitSleep && w.older != nil && w.older.kind == WaitWork {
		return w.older
	}
	return w
}

// A waitQueue holds waiters in order of arrival.
type waitQueue struct {
	head, tail *waiter
	len        int
}

func (q *waitQueue) push(w *waiter) {
	w.prev, w.next = q.tail, nil
	if q.tail == nil {
		q.head = w
	} else {
		q.tail.next = w
	}
	q.tail = w
	q.len++
}

func (q *waitQueue) remove(w *waiter) {
	if w.prev == nil {
		q.head = w.next
	} else {
		w.prev.next = w.next
	}
	if w.next == nil {
		q.tail = w.prev
	} else {
		w.next.prev = w.prev
	}
	w.prev, w.next = nil, nil
	q.len--
}
