package engine

import "context"

// How a group is being awaited.
const (
	modeAll  = "all"
	modeRace = "race"
	modeAny  = "any"
	modeEach = "each"
	modeNext = "next"
	modePool = "pool"
)

// A taskHolder is a group, task set or pool as its scope sees it.
type taskHolder interface {
	// cancelled is called when the scope is.
	cancelled()
	// idle is called when the scope is empty, and reports whether it ends.
	idle(ends bool) bool
	// awaited reports whether somebody waits for room or for a result.
	awaited() bool
	describe() *GroupInfo
	// freeze is called when the scope has ended, and gives a record that stays true.
	freeze() *GroupInfo
}

// A taskRunner is the goroutine in one of a group's slots.
type taskRunner interface {
	runnable
	// ended takes the outcome of its task n, and returns the one to run next.
	ended(n *node, f *fault, cause *Cancellation) *node
	// succeedAndTake is ended for a success, if a task without bounds is sure to come next.
	// Otherwise it does nothing.
	succeedAndTake(n *node) (nextTask, bool)
}

// A taskQueue is what groups, task sets and pools share: a scope with slots for
// the tasks that run, and a queue of those that wait for a slot.
type taskQueue[Task any] struct {
	scope   *Scope
	limits  limits
	spawned int
	running int
	untaken int // results that count against the queue's limit
	queue   backlog[Task]
	room    waitQueue
}

func (q *taskQueue[Task]) open(ctx context.Context, holder taskHolder, call, name string, options []GroupOption) {
	t := mustContext(ctx, call).node.tree
	c := t.callerOf(ctx)
	q.scope = newScope(ctx, KindGroup, name)
	q.scope.tasks = holder
	t.lock()
	defer t.unlock()
	q.scope.open(t, c)
	for _, option := range options {
		option.applyToGroup(q.scope, &q.limits)
	}
	q.scope.begin()
}

// lockWithRoom takes the lock once the queue has room, and says why a task cannot
// be added, if it cannot. The caller must then call unlockWithRoom in either case.
//
// With heedsCtx false, ctx only names who waits, and cannot end the wait.
func (q *taskQueue[Task]) lockWithRoom(ctx context.Context, heedsCtx bool) error {
	var c caller
	if heedsCtx {
		c = q.scope.node.tree.callerOf(ctx)
	}
	t := q.scope.lock()
	for q.full() && q.refusal() == nil {
		t.unlock()
		err := q.awaitRoom(ctx, heedsCtx)
		q.scope.lock()
		if err != nil {
			return err
		}
	}
	if heedsCtx {
		if err := c.err(); err != nil {
			return err
		}
	}
	return q.refusal()
}

func (q *taskQueue[Task]) unlockWithRoom() {
	q.offerRoom()
	q.scope.node.tree.unlock()
}

func (q *taskQueue[Task]) awaitRoom(ctx context.Context, heedsCtx bool) error {
	t := q.scope.node.tree
	c, err := t.enter(ctx)
	if err != nil {
		return err
	}
	q.scope.wake()
	if !q.full() || q.refusal() != nil {
		return t.pass(nil)
	}
	_, err = t.park(c, &wait{kind: WaitRoom, on: q.scope.node, queue: &q.room, until: Forever, deaf: !heedsCtx})
	return err
}

func (q *taskQueue[Task]) full() bool {
	return q.limits.queued > 0 && q.queue.len()+q.untaken >= q.limits.queued
}

func (q *taskQueue[Task]) offerRoom() {
	if q.room.head != nil && !q.full() {
		q.scope.node.tree.wake(q.room.head, answered, nil)
	}
}

func (q *taskQueue[Task]) refusal() error {
	if q.scope.sealed && q.scope.stopped() == nil {
		return ErrClosed
	}
	return q.scope.refusal()
}

// takeSlot reports whether task may run now, and queues it if not.
func (q *taskQueue[Task]) takeSlot(task Task) bool {
	q.spawned++
	if q.limits.running > 0 && q.running >= q.limits.running {
		q.queue.push(task)
		return false
	}
	q.running++
	return true
}

func (q *taskQueue[Task]) dropQueue() {
	q.queue = backlog[Task]{}
	q.scope.node.tree.wakeAll(&q.room, nil)
}

func (q *taskQueue[Task]) stopTaking() {
	if !q.scope.sealed {
		q.scope.seal()
	}
	q.scope.node.tree.wakeAll(&q.room, nil)
}

// stopFor cancels the other tasks, because one that they need gave no value.
func (q *taskQueue[Task]) stopFor(e *taskError) {
	switch {
	case q.scope.node.closed:
	case e.fault != nil:
		q.scope.stopFor(e.fault)
	default:
		q.scope.node.spread(e.cause)
	}
}

func (q *taskQueue[Task]) describeQueue() *GroupInfo {
	return &GroupInfo{Closed: q.scope.sealed, Limit: q.limits.running, Running: q.running, Queued: q.queue.len(), Spawned: q.spawned}
}

// A taskError is a task's failure, or else its cancellation.
type taskError struct {
	fault *fault
	cause *Cancellation
}

// receive returns the error, and notes that somebody got it.
func (e *taskError) receive() error {
	switch {
	case e == nil:
		return nil
	case e.fault == nil:
		return e.cause
	}
	e.fault.receive()
	return e.fault.err
}
