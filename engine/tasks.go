package engine

import (
	"context"
	"slices"
)

// tasks is what Group and TaskSet share: a queue of tasks, and their results.
type tasks[T any] struct {
	taskQueue[queuedTask[T]]
	forgets bool   // it is a task set
	changed func() // lets a group settle its futures

	mode, winner string
	allOrNothing bool
	contested    bool // Race or Any has been asked, so a success may drop the queue
	numbered     bool // some task has its position for a key
	started      int
	handed       int                // results that a set has given away
	results      backlog[result[T]] // in order of completion
	firstError   *taskError         // of the first task that gave no value
	readers      waitQueue
	frozen       *GroupInfo // once it has ended

	taskErrors map[int]*taskError // of the results held, by position

	keys  map[int]string // of the tasks that were given one, by position
	taken map[string]int
}

type queuedTask[T any] struct {
	values *valueSource
	bounds *bounds
	body   func(context.Context) (T, error)
}

type result[T any] struct {
	position int
	value    T
	ctx      *nodeContext // set if the task looked at it, so that it lasts as long as the result is held
}

// Spawn adds a task whose key is its position: "0", "1", "2" and so on. It waits
// only under a [QueueLimit]. If it returns an error, body never runs. As with
// [Spawn], a timeout or cancel that the caller added to ctx stops the task.
//
// Mixed with SpawnKey, give that no key which is a number.
func (p *tasks[T]) Spawn(ctx context.Context, body func(context.Context) (T, error)) error {
	return p.SpawnKey(ctx, "", body)
}

// SpawnKey adds a task under a key, which is also its name in the tree.
func (p *tasks[T]) SpawnKey(ctx context.Context, key string, body func(context.Context) (T, error)) error {
	task := queuedTask[T]{valuesOf(ctx), addedTo(ctx), body}
	err := p.lockWithRoom(ctx, true)
	defer p.unlockWithRoom()
	if err == nil && (key != "" || len(p.taken) > 0) {
		err = p.claim(key)
	}
	if err != nil {
		return err
	}
	t := p.scope.node.tree
	if task.bounds != nil {
		task.bounds.readDeadline(t)
	}
	p.numbered = p.numbered || key == ""
	if p.takeSlot(task) {
		r := &runner[T]{tasks: p}
		next := r.take(task)
		n := newResultNode(next.name, task.values)
		n.number = next.number
		p.scope.admit(n, task.bounds, r)
		t.start(n)
	}
	return nil
}

type runner[T any] struct {
	tasks    *tasks[T]
	body     func(context.Context) (T, error)
	position int
	value    T
}

func (r *runner[T]) run(ctx context.Context) (err error) {
	r.value, err = r.body(ctx)
	keepForStream(ctx, r.value, err)
	return err
}

func (r *runner[T]) function() any { return r.body }

func (r *runner[T]) take(task queuedTask[T]) nextTask {
	p := r.tasks
	r.body, r.position = task.body, p.started
	p.started++
	next := nextTask{name: p.keys[r.position], values: task.values, bounds: task.bounds}
	if next.name == "" {
		next.number = r.position
	}
	return next
}

func (r *runner[T]) takeQueued() nextTask {
	next := r.take(r.tasks.queue.pop())
	r.tasks.offerRoom()
	return next
}

// keepResult takes the outcome of the task at n, which is a success if e is nil.
func (r *runner[T]) keepResult(n *node, e *taskError) {
	p := r.tasks
	var zero T
	res := result[T]{position: r.position, value: r.value}
	r.value = zero
	if e != nil {
		res.value = zero
		p.recordError(r.position, e)
	} else if n.ctx.std.Load() != nil {
		res.ctx = n.ctx
	}
	p.results.push(res)
	if p.forgets {
		p.untaken++
	}
}

func (r *runner[T]) ended(n *node, f *fault, cause *Cancellation) (next *node) {
	p := r.tasks
	var e *taskError
	if f != nil || cause != nil {
		e = &taskError{f, cause}
	}
	r.keepResult(n, e)
	queued := p.queue.len() > 0
	if !queued {
		p.running--
	}
	p.notify()
	switch {
	case p.queue.len() > 0:
		next = r.takeQueued().admitAfter(n)
	case queued: // a race has just been decided, and the queue dropped
		p.running--
		p.notify()
	}
	return next
}

func (r *runner[T]) succeedAndTake(n *node) (next nextTask, ok bool) {
	p := r.tasks
	if p.queue.len() == 0 || p.queue.at(0).bounds != nil || p.contested {
		return next, false
	}
	r.keepResult(n, nil)
	n.tree.wakeAll(&p.readers, nil)
	return r.takeQueued(), true
}

func (p *tasks[T]) recordError(position int, e *taskError) {
	if p.taskErrors == nil {
		p.taskErrors = map[int]*taskError{}
	}
	p.taskErrors[position] = e
	if p.firstError == nil {
		p.firstError = e
	}
	if e.fault != nil {
		scope := p.scope
		if p.forgets && len(scope.faults) == cap(scope.faults) {
			scope.faults = slices.DeleteFunc(scope.faults, func(f *fault) bool { return f.received || scope.suppressed })
		}
		scope.faults = append(scope.faults, e.fault)
	}
	if p.allOrNothing {
		p.stopFor(e)
	}
}

// errorAt returns the error of the i-th result held, or nil for a success.
func (p *tasks[T]) errorAt(i int) *taskError { return p.taskErrors[p.results.at(i).position] }

func (p *tasks[T]) notify() {
	if p.changed != nil {
		p.changed()
	}
	p.scope.node.tree.wakeAll(&p.readers, nil)
}

func (p *tasks[T]) cancelled() {
	p.dropQueue()
	p.scope.node.tree.wakeAll(&p.readers, nil)
}

func (p *tasks[T]) idle(ends bool) bool {
	if ends {
		p.stopTaking()
	}
	p.notify()
	return p.scope.sealed
}

func (p *tasks[T]) awaited() bool { return p.room.head != nil || p.readers.head != nil }

func (p *tasks[T]) describe() *GroupInfo {
	info := p.describeQueue()
	info.Set, info.Mode, info.Winner, info.Held = p.forgets, p.mode, p.winner, p.results.len()
	return info
}

func (p *tasks[T]) freeze() *GroupInfo {
	p.frozen = p.describe()
	return p.frozen
}

// refreeze is called when an ended group is read.
func (p *tasks[T]) refreeze() {
	if p.frozen != nil {
		*p.frozen = *p.describe()
	}
}
