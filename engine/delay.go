package engine

import (
	"context"
	"time"
)

// treeOrNew serves waits whose ctx belongs to no tree, so that code which sleeps or
// shields its cleanup can be called from anywhere.
func treeOrNew(ctx context.Context) *Tree {
	if t := TreeOf(ctx); t != nil {
		return t
	}
	return &Tree{began: time.Now()}
}

// Sleep waits for d on the tree's clock, or until ctx is cancelled.
func Sleep(ctx context.Context, d time.Duration) error {
	t := treeOrNew(ctx)
	c, err := t.enter(ctx)
	if err == nil {
		_, err = t.park(c, t.draftWait(WaitSleep, t.after(d)))
	}
	return err
}

// Compute stands for d of work with no wait point in it: the coroutine shows as
// running, and does not notice a cancel. It burns no processor time.
func Compute(ctx context.Context, d time.Duration) {
	t := treeOrNew(ctx)
	if c, err := t.enter(ctx); err == nil {
		_, _ = t.park(c, t.draftWait(WaitCompute, t.after(d)))
	}
}

// draftWait describes a wait on nothing in the tree. The result is valid while the lock is held.
func (t *Tree) draftWait(kind WaitKind, until time.Duration) *wait {
	t.draft = wait{}
	t.draft.kind, t.draft.until, t.draft.deaf = kind, until, kind != WaitSleep
	return &t.draft
}

// Work calls do, which waits on something outside the engine such as HTTP or
// SQL, and shows the coroutine as working on label meanwhile. A [Sleep] within
// it shows as that work, which is how a simulation stands in for a request.
// If ctx is already cancelled, do is not called.
//
// With args, label is a format with a %s for each. It is filled in only when a viewer looks.
func Work(ctx context.Context, label string, do func(context.Context) error, args ...string) error {
	t := treeOrNew(ctx)
	w, err := t.beginWork(ctx)
	if err != nil {
		return err
	}
	w.label, w.slot = label, do
	if len(args) > 0 {
		w.noteArgs(args)
	}
	t.unlock()
	defer t.endWork(w)
	return do(ctx)
}

// beginWork holds the lock, unless it returns an error. Like the next two it stands
// apart from Work, whose frame stays on the stack of a parked coroutine.
func (t *Tree) beginWork(ctx context.Context) (*waiter, error) {
	c, err := t.enter(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.err(); err != nil {
		return nil, t.pass(err)
	}
	w := t.beginWait(c, t.draftWait(WaitWork, Forever))
	if t.sim != nil {
		w.fiber = t.sim.current
	}
	return w, nil
}

//go:noinline
func (w *waiter) noteArgs(args []string) { w.more().args = append(w.more().args, args...) }

func (t *Tree) endWork(w *waiter) {
	t.lock()
	t.endWait(w)
	if w.extras != nil {
		w.extras.args = w.extras.args[:0]
	}
	w.recycle()
	t.unlock()
}

// sleepInWork lets a simulated sleep borrow the waiter of the Work around it, which
// is what a viewer sees in any case. It returns nil if the wait in draft is not such a sleep.
func (s *Simulation) sleepInWork(c caller) *waiter {
	w := s.running.waits
	inOwnWork := w != nil && w.kind == WaitWork && w.fiber == s.current
	if !inOwnWork || s.draft.kind != WaitSleep || c.outer != nil || c.ctx.node != s.running || w.shielded != (c.ctx.shielded != nil) {
		return nil
	}
	w.deaf, w.hears = false, c.ctx
	s.setTimer(&w.more().timer, s.draft.until)
	return w
}

// endSleepInWork undoes sleepInWork, and the work goes on.
func (t *Tree) endSleepInWork(w *waiter) {
	t.timers.remove(&w.extras.timer)
	w.deaf, w.hears, w.probed, w.extras.stack = true, nil, false, nil
	w.owner.refresh()
}
