package engine

import "context"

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
	var w *waiter
	if t.sim != nil {
		f := t.sim.askToPark(c, on)
		t.sim.switchOut(f)
		w = f.waiter
	} else {
		w = t.beginWait(c, on)
		for w.signal.Wait(); w.signalled.Load() != w.begun && t.answerProbe(w); {
			w.signal.Wait()
		}
		if w.next != nil {
			w.next.signalBatch()
		}
	}
	ending, err := w.ending, w.err
	if w.kind != WaitWork { // see sleepInWork
		w.recycle()
	}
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
		w = t.newWaiter()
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
		t.followForWait(c.outer, w)
	case owner.closed: // its ctx is kept behind a result
		t.followForWait(c.ctx, w)
	default:
		w.hears = c.ctx
	}
	if owner != nil {
		owner.addWait(w)
		w.shielded = c.ctx.shielded != nil
	}
	return w
}

// newWaiter takes the one that a simulation's driver keeps in stock, if it is still there.
func (t *Tree) newWaiter() (w *waiter) {
	if t.sim != nil && t.sim.stock != nil {
		w, t.sim.stock = t.sim.stock, nil
		return w
	}
	w = new(waiter)
	w.signal.L = (*unlocker)(t)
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

func (t *Tree) followForWait(ctx context.Context, w *waiter) {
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
	if w.kind == WaitWork {
		t.endSleepInWork(w)
	} else {
		t.endWait(w)
	}
	w.ending, w.err = ending, err
	switch {
	case t.sim != nil:
		t.sim.ready = push(t.sim.ready, w.fiber)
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
