package engine

import (
	"context"
	"sync"
	"time"
)

// A Tree is one run, seen from outside: it gives snapshots and takes commands.
// Its methods are safe for concurrent use, also after the run has ended.
type Tree struct {
	sim   *Simulation // nil on the live clock
	began time.Time
	root  *node
	done  chan struct{}

	lateCleanups *lateCleanups // nil outside a synctest bubble

	// mu guards the whole tree, its channels included. One lock gives a
	// hand-off and a cancel a single commit point, and a snapshot one instant.
	// A lock for each node would need a protocol for both. Use it through lock
	// and unlock, and run no user code under it but the methods of a ctx and its cause.
	mu      sync.Mutex
	instant time.Duration // the live clock, once it has been read under this hold of mu

	// Work that unlock does, so that no change to the tree starts another
	// midway and nobody is woken only to find mu taken.
	dirty     bool
	unsettled []*node
	woken     waitQueue
	unstarted []*node

	draft    wait // room to describe a wait, which keeps it off the caller's stack
	lastID   uint64
	endings  int
	timers   timers
	history  history
	counters []*Counter
	actions  []action
	atEnd    []func()
	kept     *node // the last Query.Keep that was looked up
}

// Run runs body as the root of a tree, and returns when body and everything it
// started have ended. The result is nil, the failure that stopped the tree, or
// a [*Cancellation]. Cancelling ctx cancels the tree.
//
// Inside a tree, on either clock, Run makes a branch of that tree instead. A ctx
// whose coroutine has ended is inside no tree. Nor is, on the live clock, one from
// context.WithoutCancel: that is how work outlives the request that started it.
func Run(ctx context.Context, name string, body func(context.Context) error, options ...Option) error {
	s := newRun(ctx, name)
	if own := contextOf(ctx); own != nil && (own.node.tree.sim != nil || !isDetached(ctx, own)) {
		if ran, err := own.node.tree.runBranch(ctx, s, body, options); ran {
			return s.endOfRun(err)
		}
	}
	t := &Tree{}
	t.plant(ctx, s, body, options)
	select {
	case <-t.done:
	case <-ctx.Done(): // the root has no other follower
		t.lock()
		t.root.heedOuter()
		t.unlock()
		<-t.done
	}
	t.lock()
	err, atEnd := t.root.err(), t.atEnd
	t.unlock()
	for _, f := range atEnd {
		f()
	}
	return s.endOfRun(err)
}

func newRun(ctx context.Context, name string) *Scope {
	s := newScope(ctx, KindScope, name)
	s.hasBody, s.sealed = true, true
	return s
}

// endOfRun needs no lock, since only s's own coroutines set abort.
func (s *Scope) endOfRun(err error) error {
	if s.abort != nil {
		panic(s.abort)
	}
	return err
}

// AtEnd has Run call f once the tree has ended, before it returns. It is for a
// viewer's last look, before the program exits. A simulation does not call it.
func (t *Tree) AtEnd(f func()) {
	t.lock()
	defer t.unlock()
	t.atEnd = append(t.atEnd, f)
}

// TreeOf returns the tree that ctx belongs to, or nil if there is none.
func TreeOf(ctx context.Context) *Tree {
	if f := contextOf(ctx); f != nil {
		return f.node.tree
	}
	return nil
}

// Done is closed when the whole tree has ended.
func (t *Tree) Done() <-chan struct{} { return t.done }

// Elapsed returns the time since the root began, on the clock of ctx's tree.
func Elapsed(ctx context.Context) time.Duration {
	t := mustContext(ctx, "Elapsed").node.tree
	t.lock()
	defer t.unlock()
	return t.now()
}

func (t *Tree) plant(ctx context.Context, root *Scope, body func(context.Context) error, options []Option) {
	t.began, t.done, t.root = time.Now(), make(chan struct{}), root.node
	t.lateCleanups = lateCleanupsFor(t.began)
	t.lock()
	defer t.unlock()
	root.open(t, caller{outer: ctx})
	root.configure(options)
	root.runBody(body)
}

// runBranch does nothing if ctx's coroutine has ended, unless that would take a
// simulated coroutine out of its simulation.
func (t *Tree) runBranch(ctx context.Context, s *Scope, body func(context.Context) error, options []Option) (ran bool, err error) {
	c, err := t.enter(ctx)
	if err != nil {
		return true, err
	}
	if c.ctx.node.closed {
		if t.sim == nil || t.root.closed {
			t.unlock()
			return false, nil
		}
		c = caller{ctx: t.sim.running.ctx, outer: ctx}
	}
	s.open(t, c)
	s.configure(options)
	s.runBody(body)
	_, err = t.park(c, &wait{kind: WaitScope, on: s.node, queue: &s.waiters, until: Forever, deaf: true, collects: true})
	return true, err
}

// now gives all that happens under one hold of the lock the same time. Reading
// the live clock costs more than most changes to the tree.
func (t *Tree) now() time.Duration {
	if t.sim != nil {
		return t.sim.now
	}
	if t.instant == 0 {
		t.instant = time.Since(t.began)
	}
	return t.instant
}

// elapsed is now for a caller that does not hold the lock.
func (t *Tree) elapsed() time.Duration {
	if t.sim != nil {
		return time.Duration(t.sim.sharedNow.Load())
	}
	return time.Since(t.began)
}

// review has n looked at before the lock is released: it may be able to end.
func (t *Tree) review(n *node) {
	t.unsettled = append(t.unsettled, n)
	t.dirty = true
}

// start gives n a goroutine once the lock is released.
func (t *Tree) start(n *node) {
	if t.sim != nil {
		t.sim.start(n)
		return
	}
	t.unstarted = append(t.unstarted, n)
	t.dirty = true
}

func (t *Tree) lock() {
	t.mu.Lock()
	t.instant = 0
}

func (t *Tree) unlock() {
	if !t.dirty {
		t.mu.Unlock()
		return
	}
	t.flush()
}

// endReviewed ends those of the nodes under review that can.
func (t *Tree) endReviewed() {
	for i := 0; i < len(t.unsettled); i++ {
		n := t.unsettled[i]
		t.unsettled[i] = nil
		n.endIfIdle()
	}
	t.unsettled = t.unsettled[:0]
}

func (t *Tree) flush() {
	t.endReviewed()

	// Nearly always there is at most one to start, and the slice is reused.
	var first *node
	for i, n := range t.unstarted {
		t.unstarted[i] = nil
		if i == 0 {
			first = n
		} else {
			go n.run()
		}
	}
	t.unstarted = t.unstarted[:0]
	w := t.woken.head
	t.woken = waitQueue{}
	t.dirty = false
	t.mu.Unlock()

	if first != nil {
		go first.run()
	}
	if w != nil {
		w.signalBatch()
	}
}
