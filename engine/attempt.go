package engine

import (
	"context"
	"runtime"
)

// A runnable is a node's body: a function, or a [taskRunner].
type runnable interface {
	run(context.Context) error
	function() any // the user's, for its place in the source
}

type function func(context.Context) error

func (f function) run(ctx context.Context) error { return f(ctx) }

func (f function) function() any { return f }

// task returns what runs n, if n is a group's task and has yet to end.
func (n *node) task() taskRunner {
	if _, plain := n.body.(function); plain {
		return nil
	}
	task, _ := n.body.(taskRunner)
	return task
}

func (n *node) begin(body runnable) {
	n.body, n.running = body, true
	n.pending++
}

// run is a goroutine's whole life. It outlasts one attempt after a restart,
// and in a group with tasks queued.
func (n *node) run() {
	if n.scope != nil {
		growStack()
	}
	for n != nil {
		if end, returned := n.attempt(); returned {
			n = n.finish(end, false)
		} else {
			n = nil
		}
	}
}

// attempt runs the body, and takes its error apart. If the body does not return,
// attempt also finishes the attempt.
func (n *node) attempt() (end *ending, returned bool) {
	defer func() {
		if !returned { // a recovered panic may have hidden a Goexit, which then carries on
			n.finish(n.crashed(recover()), true)
		}
	}()
	var err error
	if !n.running { // only this goroutine changes it
		err = n.awaitRestart()
	}
	if f, plain := n.body.(function); plain && err == nil { // a frame less on its stack
		err = f(n.ctx)
	} else if err == nil {
		err = n.body.run(n.ctx)
	}
	if err != nil {
		end = n.endingOf(err)
	}
	return end, true
}

// echo is the ending of a body that returns the very cause of its ctx.
var echo = &ending{err: context.Canceled, canceled: true}

func (n *node) endingOf(err error) *ending {
	if err == error(n.ctx.cause.Load()) { //nolint:errorlint // the common case, without a walk
		return echo
	}
	end := examine(err)
	end.late = end.timedOut && n.ctx.hasExpired()
	return end
}

// finish ends an attempt, and returns what its goroutine runs next. If that
// goroutine may be exiting, a new one runs it instead.
func (n *node) finish(end *ending, exiting bool) (next *node) {
	t := n.tree
	if t.sim != nil {
		runtime.UnlockOSThread() // a body may end with its thread locked, and a fiber must not; see ErrLockedThread
	}
	if end == nil && n.scope == nil && !n.opens.Load() && n.ctx.keepers.Load() == nil {
		n.ctx.cancel(ended) // nothing is below it, so this need not hold the lock up
	}
	if end == nil && n.ctx.loan.Load() != nil && n.handOver() {
		return n
	}
	t.lock()
	next = n.conclude(end)
	switch {
	case next == nil:
	case exiting:
		t.start(next)
		next = nil
	case t.sim != nil:
		return t.sim.carryOn(next)
	}
	t.unlock()
	return next
}

// conclude records how an attempt ended, and returns what is to run in its place.
func (n *node) conclude(end *ending) (next *node) {
	n.running = false
	if t := n.tree; end != nil && end.goexit && t.sim != nil && t.sim.abandoned { // Close made it exit: no failure of its own
		n.spread(t.root.cause)
		end = echo
	}
	if end != nil && end != echo && n.cause == nil && (end.canceled || end.timedOut) {
		n.heedBoundsAbove()
	}
	if end != nil && end.abort != nil {
		n.abortRun(end.abort)
	}
	f, cause := n.judge(end)
	switch {
	case f != nil:
		if n.fail(f) {
			next = n
		}
	case cause != nil:
		n.spread(cause)
	case n.scope == nil:
		n.settle(Done, nil)
	}
	n.letGoOfScopes()
	if next == nil {
		next = n.leave(f, cause)
	}
	return next
}

// leave is the end of a body that will not run again.
func (n *node) leave(f *fault, cause *Cancellation) (next *node) {
	task := n.task()
	spare := n.spare
	n.spare = nil
	if r := n.optional; r != nil {
		n.stopUsingChannels()
		if r.handles != nil {
			n.parent.scope.handled()
		}
	}
	if task != nil {
		next = task.ended(n, f, cause)
	}
	if next != nil {
		next.spare = spare
	}
	n.body = nil
	if n.pending == 1 && n.state == Done && len(n.tree.unsettled) == 0 { // the common case needs no review
		n.pending = 0
		n.close()
	} else {
		n.release()
	}
	return next
}

// letGoOfScopes is called when n's body has returned. The scopes that it opened
// now end when they are empty, and it can collect none of their failures.
func (n *node) letGoOfScopes() {
	b := n.branch
	if b == nil {
		return
	}
	for c := b.head; c != nil; c = c.next {
		if c.scope != nil && !c.closed && c.pending == 0 {
			n.tree.review(c)
		}
	}
	n.handUpUncollected()
}

// growStack makes Go double a new goroutine's stack while that is cheap. A Run body
// is sure to outgrow it, and deep in the engine the copy takes several times as long.
//
//go:noinline
func growStack() {
	var room [2048]byte
	runtime.KeepAlive(&room)
}
