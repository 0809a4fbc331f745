package engine

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"
)

// A Pool runs tasks that have no result and are all needed, as errgroup does: if
// one fails or is cancelled, the rest are cancelled and Wait says why. It keeps
// nothing of a task that has ended.
type Pool struct {
	tasks poolTasks
	ctx   context.Context // the opener's
}

// NewPool opens a pool under the coroutine that ctx belongs to, as [NewScope]
// does for a scope.
func NewPool(ctx context.Context, name string, options ...GroupOption) *Pool {
	pool := &Pool{ctx: ctx}
	pool.tasks.open(ctx, &pool.tasks, "NewPool", name, options)
	return pool
}

// Spawn adds a task. Under a [QueueLimit] it waits until there is room or the pool
// stops. It reports false if the pool has stopped or ended, and then body never runs.
func (pool *Pool) Spawn(name string, body func(context.Context) error) bool {
	return pool.tasks.add(pool.ctx, false, poolTask{name, body}) == nil
}

// SpawnContext is Spawn for a feeder that can be cancelled apart from the pool.
// ctx bounds only the wait for room: the task belongs to the pool. If it returns
// an error, body never runs; the other tasks go on, and Wait will not return nil.
func (pool *Pool) SpawnContext(ctx context.Context, name string, body func(context.Context) error) error {
	return pool.tasks.add(ctx, true, poolTask{name, body})
}

// Wait is [Scope.Wait]. It returns nil only if every task so far has run and succeeded.
func (pool *Pool) Wait(ctx context.Context, bound time.Duration) error {
	err, refused := pool.tasks.scope.Wait(ctx, bound), pool.tasks.refused.Load()
	switch {
	case refused == nil && pool.tasks.finishedInTime.Load():
		return nil
	case refused != nil && err == nil:
		return *refused
	}
	return err
}

// Cancel drops the queued tasks and asks the running ones to stop. ctx says who asks.
func (pool *Pool) Cancel(ctx context.Context) { pool.tasks.scope.Cancel(ctx) }

// Dispose cancels whatever still runs and waits for it, as [Scope.Dispose] does.
func (pool *Pool) Dispose(ctx context.Context) { pool.tasks.scope.Dispose(ctx) }

type poolTask struct {
	name string
	body func(context.Context) error
}

type poolTasks struct {
	taskQueue[poolTask]
	refused atomic.Pointer[error] // about the first task that it did not take

	// finishedInTime is set if a deadline or an outer ctx found all its tasks done.
	finishedInTime atomic.Bool
}

func (p *poolTasks) add(ctx context.Context, heedsCtx bool, task poolTask) error {
	task.name = orKind(task.name, KindCoroutine)
	err := p.lockWithRoom(ctx, heedsCtx)
	if err == nil && p.takeSlot(task) {
		n := newNode(KindCoroutine, task.name, p.scope.node.ctx.values)
		p.scope.admit(n, nil, &poolRunner{p, task.body})
		n.tree.start(n)
	}
	p.unlockWithRoom()
	if err != nil && p.refused.Load() == nil {
		refused := fmt.Errorf("%s did not take the task %s: %w", p.scope.Path(), task.name, err)
		p.refused.CompareAndSwap(nil, &refused)
	}
	return err
}

func (p *poolTasks) cancelled() {
	n := p.scope.node
	p.finishedInTime.Store(n.pending == 0 && p.spawned > 0 && (n.cause.Reason == ByDeadline || n.cause.Reason == ByContext))
	p.dropQueue()
}

func (p *poolTasks) idle(ends bool) bool {
	if ends {
		p.stopTaking()
	}
	return p.scope.sealed
}

func (p *poolTasks) awaited() bool { return p.room.head != nil }

func (p *poolTasks) describe() *GroupInfo {
	info := p.describeQueue()
	info.Set, info.Mode = true, modePool
	return info
}

func (p *poolTasks) freeze() *GroupInfo { return p.describe() }

type poolRunner struct {
	pool *poolTasks
	body func(context.Context) error
}

func (r *poolRunner) run(ctx context.Context) error { return r.body(ctx) }

func (r *poolRunner) function() any { return r.body }

func (r *poolRunner) ended(n *node, f *fault, cause *Cancellation) *node {
	p := r.pool
	if f != nil {
		p.scope.faults = append(p.scope.faults, f)
	}
	if f != nil || cause != nil {
		p.stopFor(&taskError{f, cause})
	}
	if p.queue.len() == 0 {
		p.running--
		return nil
	}
	return r.takeQueued().admitAfter(n)
}

func (r *poolRunner) succeedAndTake(*node) (next nextTask, ok bool) {
	if r.pool.queue.len() == 0 {
		return next, false
	}
	return r.takeQueued(), true
}

func (r *poolRunner) takeQueued() nextTask {
	task := r.pool.queue.pop()
	r.pool.offerRoom()
	r.body = task.body
	return nextTask{name: task.name, values: r.pool.scope.node.ctx.values}
}
