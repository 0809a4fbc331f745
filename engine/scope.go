package engine

import (
	"context"
	"time"
)

// A Scope holds coroutines: it waits for them, cancels them together, and
// decides by its [Strategy] what the failure of one means to the others.
type Scope struct {
	node    *node
	under   *nodeContext // the opener's ctx, which is a shield's if it was opened in one
	waiters waitQueue

	hasBody    bool // it comes from Run
	inline     bool // see Inline
	sealed     bool // it ends as soon as it is empty
	failed     bool
	suppressed bool // its failures are acknowledged
	withOpener bool // it is among the opener's uncollected
	strategy   Strategy
	readers    int32 // iterations under way, which may yet receive a failure

	faults  []*fault // what Wait returns; in a group, also its tasks' failures
	bodyErr *Failure // the body's own failure, which Run returns bare
	abort   error    // what Run must panic with; see abortRun

	away        *nameUse     // set while it is put away: the use of its name that it left
	supervision *supervision // nil until an option or a restart needs it
	keepers     *keepers     // those of its results, once one has needed them

	tasks      taskHolder // set for a group or pool
	endedGroup *GroupInfo // takes its place, so that the tree does not hold on to results
}

// NewScope opens a scope under the coroutine that ctx belongs to, its opener.
// The scope is cancelled when ctx is, as when the opener fails or is cancelled.
// If the opener just returns, the scope runs on until it is empty.
func NewScope(ctx context.Context, name string, options ...Option) *Scope {
	t := mustContext(ctx, "NewScope").node.tree
	s, c := newScope(ctx, KindScope, name), t.callerOf(ctx)
	t.lock()
	defer t.unlock()
	s.open(t, c)
	s.configure(options)
	return s
}

// newScope returns a scope that is in no tree yet. Its parts share one allocation.
func newScope(ctx context.Context, kind Kind, name string) *Scope {
	all := &struct {
		scope Scope
		node  node
		ctx   nodeContext
	}{}
	n := &all.node
	n.kind, n.name, n.scope, n.ctx = kind, orKind(name, kind), &all.scope, &all.ctx
	all.scope.node, all.ctx.node, all.ctx.values = n, n, valuesOf(ctx)
	return &all.scope
}

// open puts s into the tree, under its opener. Options and then begin must follow.
func (s *Scope) open(t *Tree, c caller) {
	n := s.node
	var opener *node
	if c.ctx != nil {
		opener, s.under = c.ctx.node, c.ctx.current()
		n.ctx.deadline = c.ctx.deadline
	}
	t.place(n, opener)
	if opener != nil && opener.closed {
		n.state, n.closed, n.more().err = Done, true, ErrClosed
		return
	}
	if c.outer != nil {
		n.ctx.deadline = nil
		if opener != nil || c.outer.Done() != nil {
			b := newBounds(c.outer, c.ctx)
			n.more().bounds, n.ctx.deadline = b, b.readDeadline(t)
		}
	}
	if opener == nil {
		return
	}
	opener.opens.Store(true)
	n.adopt()
	if c.ctx.shielded != nil && c.ctx.deadline != nil && n.ctx.deadline == c.ctx.deadline {
		n.limitTo(c.ctx.deadline.at) // its contexts report the limit, so that must outlast the shield
	}
	if cause := c.ctx.cause.Load(); cause == ended && !s.detached() { // a shield that has returned
		n.spread(cause)
	}
	s.heedOpener()
	if !opener.running {
		t.review(n)
	}
}

// openedTooLate reports whether s's opener had ended already, so that s took nothing.
func (s *Scope) openedTooLate() bool { return s.node.state == Done && s.node.err() != nil }

// begin ends the opening of a scope, once its options have been applied.
func (s *Scope) begin() {
	n := s.node
	if b := n.bounds(); b != nil {
		n.ctx.deadline = earlier(n.ctx.deadline, n.tree.deadlineAt(b.timerAt))
		n.watchBounds()
	}
	if !s.hasBody && !n.closed && n.parent.running {
		n.parent.putIdleScopesAway()
	}
}

// heedOpener cancels s if the ctx that it stands under has been cancelled.
func (s *Scope) heedOpener() {
	if cause := s.under.cause.Load(); cause != nil && !s.detached() {
		s.node.spread(cause)
	}
}

// detached reports whether s was opened with a ctx that has not heard its
// opener's cancel, as one from context.WithoutCancel never does.
func (s *Scope) detached() bool {
	b := s.node.bounds()
	return b != nil && b.outer != nil && b.outer.Err() == nil
}

func (s *Scope) runBody(body func(context.Context) error) {
	if s.node.cause == nil {
		s.node.begin(function(body))
		s.node.tree.start(s.node)
	}
}

// Spawn starts body in the scope. See [Coroutine.Started] for a scope that is
// cancelled or has ended.
func (s *Scope) Spawn(name string, body func(context.Context) error) Coroutine {
	return s.spawn(newNode(KindCoroutine, orKind(name, KindCoroutine), s.node.ctx.values), nil, body)
}

// lock takes the tree's lock for a use of the scope.
func (s *Scope) lock() *Tree {
	t := s.node.tree
	t.lock()
	s.wake()
	return t
}

// refusal says why the scope takes no more coroutines, if it does not.
func (s *Scope) refusal() error {
	n := s.node
	n.heedOuter()
	switch {
	case n.cause != nil:
		return n.cause
	case n.closed:
		return ErrClosed
	}
	return nil
}

// Wait returns when nothing runs below the scope: nil, the failure that stopped
// it, or its [*Cancellation]. After nil the scope is still open.
//
// If bound runs out first, Wait returns a [*TimeoutError] and the work goes on.
// If the caller is cancelled along with the scope, Wait lets it unwind first.
func (s *Scope) Wait(ctx context.Context, bound time.Duration) error {
	n, t := s.node, s.node.tree
	on := wait{kind: WaitScope, on: n, collects: true, until: -1}
	for {
		c, err := t.enter(ctx)
		if err != nil {
			return err
		}
		s.wake()
		switch {
		case n.closed:
			n.collect()
			return t.pass(n.err())
		case c.within(n):
			return t.pass(ErrWaitOnSelf)
		case n.pending == 0:
			return t.pass(nil)
		}
		if on.until < 0 {
			on.queue, on.until = n.waiters(), t.after(bound)
		}
		if err := c.err(); err != nil {
			on.deaf = s.unwindsWith(c, err)
			if !on.deaf {
				return t.pass(err)
			}
		}
		switch ending, err := t.park(c, &on); ending {
		case answered:
			return err
		case expired:
			return n.timedOut(c, bound)
		}
	}
}

// unwindsWith reports whether what interrupted the caller stops the scope too.
func (s *Scope) unwindsWith(c caller, err error) bool {
	if s.node.heedOuter() {
		return true
	}
	cause, ok := err.(*Cancellation) //nolint:errorlint // a ctx's cause is not wrapped
	return ok && s.node.cause != nil && (cause == s.node.cause || c.ctx != nil && s.node.within(c.ctx.node))
}

// Cancel asks everything in the scope to stop, and does not wait. ctx says who asks.
func (s *Scope) Cancel(ctx context.Context) { s.node.cancelOn(ctx) }

// Dispose ends the scope: it cancels whatever still runs and waits for it, even
// if the caller is cancelled. It is made to be deferred, so it collects no
// failure: one that no Wait returns goes to the enclosing scope. Called from
// inside the scope, it only cancels.
func (s *Scope) Dispose(ctx context.Context) {
	n, t := s.node, s.node.tree
	c, err := t.enter(ctx)
	if err != nil {
		t.lock()
	}
	s.wake()
	s.seal()
	if n.pending > 0 {
		n.cancel(n.cancellation(ByOwner, c.path()))
	}
	n.ctx.interrupt(ended) // which ends the contexts behind its results
	if err != nil || n.pending == 0 || c.within(n) {
		t.unlock()
		return
	}
	t.awaitUnwinding(c, n)
}

func (t *Tree) awaitUnwinding(c caller, n *node) {
	_, _ = t.park(c, &wait{kind: WaitUnwind, on: n, queue: n.waiters(), until: Forever, deaf: true})
}

func (s *Scope) seal() {
	s.sealed = true
	s.node.tree.review(s.node)
}

// Path names the scope in snapshots and commands.
func (s *Scope) Path() string { return s.node.lockedPath() }
