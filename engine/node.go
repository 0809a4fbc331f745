package engine

import (
	"sync/atomic"
	"time"
)

// A node is a scope, group, coroutine or channel, or the unlisted cell behind
// a future. Tree.mu guards every field that changes.
//
// Its size is much of what a coroutine costs: a field that few need belongs in optional.
type node struct {
	tree       *Tree
	parent     *node
	prev, next *node // siblings, oldest first
	nextEnded  *node // the sibling that ended after it
	id         uint64
	name       string
	number     int   // a repeated name's count, or an unnamed task's key
	depth      int32 // 0 for the root

	// pending counts what keeps the node open: its body, its open children,
	// and a handler or reader that has yet to finish with it.
	pending int32
	opens   atomic.Bool // it has opened a scope
	kind    Kind
	state   State
	running bool // its body has not returned
	closed  bool // it and all below it have ended

	ctx   *nodeContext  // of this attempt; nil once a result's node has closed
	since time.Duration // when it started, or began to restart or cancel, or ended; 0 if that is not known
	order int           // its place among the tree's endings
	body  runnable      // nil once it will not run again
	cause *Cancellation // the first cancel to reach it

	waits *waiter // its own waits, newest first; plain goroutines can add more
	spare *waiter // for its next wait, if it is free by then

	branch   *branch // nil until it has a child
	scope    *Scope  // set for a scope or group
	optional *optional
}

// optional holds what most nodes never need.
type optional struct {
	err     error     // the outcome, unless that is nil or the node's cause
	waiters waitQueue // who waits for the node

	bounds       *bounds
	channel      *pipe
	injected     *Cancellation // the failure that this attempt must end with
	failure      *Failure      // the latest that began at or passed through the node
	carries      []*fault      // received by whoever gets the node's error
	uncollected  *uncollected
	handles      *incident    // set for a handler's coroutine
	awaiter      *nodeContext // the caller of Async, once it has awaited the result
	untilEnd     *nodeContext // see contextUntilEnd
	uses         []use
	wallTimeouts []wallTimeout
	restart      *restartState
	cancelAt     time.Duration // set by CancelAfter, for a viewer

	refused    bool  // its scope did not take it
	usesOver   bool  // uses is only a record, and no side counts the node as alive
	stacksLeft uint8 // how many more waits note their stack for a viewer
}

func (n *node) more() *optional {
	if n.optional == nil {
		n.optional = &optional{}
	}
	return n.optional
}

// newNode returns a node that is in no tree yet, so it needs no lock. The node
// and its ctx share one allocation.
func newNode(kind Kind, name string, values *valueSource) *node {
	both := &struct {
		node
		ctx nodeContext
	}{node: node{kind: kind, name: name}}
	both.node.ctx, both.ctx.node, both.ctx.values = &both.ctx, &both.node, values
	return &both.node
}

// newResultNode is newNode for a coroutine with a result, whose ctx the garbage
// collector must be able to free while the tree still lists the node.
func newResultNode(name string, values *valueSource) *node {
	n := &node{name: name}
	n.ctx = &nodeContext{node: n, values: values}
	n.ctx.keepers.Store(notYetKept)
	return n
}

// place gives n its ID and its parent, which is nil for the root.
func (t *Tree) place(n, parent *node) {
	t.lastID++
	n.tree, n.id, n.parent = t, t.lastID, parent
	if parent != nil {
		n.depth = parent.depth + 1
	}
}

// home returns the scope that a spawn through n's ctx joins.
func (n *node) home() *Scope {
	if n.scope != nil {
		return n.scope
	}
	return n.parent.scope
}

// within reports whether n is ancestor or lies below it.
func (n *node) within(ancestor *node) bool {
	for n != nil && n.depth > ancestor.depth {
		n = n.parent
	}
	return n == ancestor
}

// release drops one of the things that keep n open.
func (n *node) release() {
	n.pending--
	if n.pending == 0 {
		n.tree.review(n)
	}
}

func (n *node) endIfIdle() {
	if n.closed || n.pending > 0 {
		return
	}
	if n.scope != nil {
		if !n.scope.conclude() {
			return
		}
	} else if !n.settled() {
		// A cancelled coroutine ends last in its branch: children first.
		n.settle(Cancelled, n.cause)
	}
	n.close()
}

func (n *node) close() {
	n.closed = true
	n.unwatchBounds()
	n.endContext()
	if sim := n.tree.sim; sim != nil {
		sim.questions.latest.Delete(n.id)
	}
	if n.scope != nil {
		n.scope.handUp()
	}
	if n.cause != nil && n.cause.origin == n && n.cause.announced {
		n.tree.log(Event{Kind: EventUnwound, Path: n.cause.Origin, Cause: n.cause.describe()})
	}
	if n.parent == nil {
		n.tree.timers.stopIfIdle()
		close(n.tree.done)
		return
	}
	n.parent.branch.retire(n)
	n.parent.release()
}

// settled reports whether n's outcome is final, so that awaiting it returns at once.
func (n *node) settled() bool { return n.state.Ended() }

// settle fixes n's outcome and gives it to those who wait for it.
func (n *node) settle(state State, err error) {
	if err != nil && state != Cancelled {
		n.more().err = err
	}
	n.setState(state)
	n.answerWaiters(err)
}

// err returns the outcome of a node that has settled.
func (n *node) err() error {
	switch {
	case n.state == Cancelled:
		return n.cause
	case n.optional != nil:
		return n.optional.err
	}
	return nil
}

// waiters returns who waits for n. Most scopes have one, and most coroutines none.
func (n *node) waiters() *waitQueue {
	if n.scope != nil {
		return &n.scope.waiters
	}
	return &n.more().waiters
}

func (n *node) answerWaiters(err error) {
	if n.scope == nil && n.optional == nil {
		return
	}
	for q := n.waiters(); q.head != nil; {
		if q.head.collects {
			n.collect()
		}
		n.tree.wake(q.head, answered, err)
	}
}

// collect notes that somebody has been given n's error.
func (n *node) collect() {
	if n.optional != nil {
		for _, f := range n.optional.carries {
			f.receive()
		}
	}
}

// refresh derives the state of a node that has not settled.
func (n *node) refresh() {
	if n.settled() {
		return
	}
	state := Running
	switch {
	case n.cause != nil, n.optional != nil && n.optional.injected != nil:
		state = Cancelling
	case n.optional != nil && n.optional.restart != nil && n.optional.restart.waiting:
		state = Restarting
	case n.kind == KindCoroutine && n.waits != nil:
		state = n.waits.shown().kind.state()
	}
	n.setState(state)
}

func (n *node) setState(state State) {
	was := n.state
	if was == state {
		return
	}
	t := n.tree
	n.state = state
	if state.Ended() {
		t.endings++
		n.order = t.endings
	}
	// The live clock is read only when it must be. A wait keeps its own time, and
	// the time of a success would cost a tenth of a tiny task.
	switch {
	case state == Done && n.kind == KindCoroutine && t.sim == nil && !t.history.tracing:
		n.since = 0
	case state >= Restarting, was >= Restarting:
		n.since = t.now()
	}
	if n.kind != KindCoroutine {
		return
	}
	tally := &n.parent.branch.tally
	tally[was]--
	tally[state]++
	if state.Ended() {
		n.parent.count(endedAs(state))
	}
	if t.history.tracing {
		t.history.trace(Change{At: t.now(), Node: n.id, From: was, To: state})
	}
}
