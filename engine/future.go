package engine

import (
	"context"
	"strings"
	"time"
)

// A Future is a value or an error that will be there later. Every await of it
// gives the same answer.
type Future[T any] struct {
	node  *node
	value T

	spawner *node        // set by Async
	ctx     *nodeContext // the result's, which must last for as long as the future does
}

// NewFuture returns a future and the only function that can settle it. The
// first call of settle counts, and later ones report false.
func NewFuture[T any](ctx context.Context, name string) (future *Future[T], settle func(T, error) bool) {
	maker := mustContext(ctx, "NewFuture").node
	t := maker.tree
	future = &Future[T]{node: maker.newCell(orKind(name, kindCell))}
	return future, func(value T, err error) bool {
		t.lock()
		defer t.unlock()
		return future.settle(value, err)
	}
}

// Async is [Spawn] for a function with a result. The ctx that body gets outlasts
// it, so that a response body can still be read: until the caller has awaited the
// future and ended, the scope is disposed of, its opener has ended, or the program
// refers to neither that ctx nor the future.
func Async[T any](ctx context.Context, name string, body func(context.Context) (T, error)) *Future[T] {
	spawner := mustContext(ctx, "Async").node
	future := &Future[T]{node: newResultNode(orKind(name, KindCoroutine), valuesOf(ctx)), spawner: spawner}
	spawner.home().spawn(future.node, addedTo(ctx), func(ctx context.Context) (err error) {
		future.ctx = contextOf(ctx)
		future.value, err = body(ctx)
		keepForStream(ctx, future.value, err)
		return err
	})
	return future
}

// Await waits for the answer, or until ctx is cancelled.
func (f *Future[T]) Await(ctx context.Context) (T, error) { return f.AwaitWithin(ctx, Forever) }

// AwaitWithin is Await with a bound, after which it returns a [*TimeoutError]
// and the work goes on.
func (f *Future[T]) AwaitWithin(ctx context.Context, bound time.Duration) (value T, err error) {
	if err := f.node.await(ctx, bound); err != nil {
		return value, err
	}
	if c := contextOf(ctx); c != nil && c.node == f.spawner && c.node.scope == nil {
		f.node.keepWith(f.ctx, c.node)
	}
	return f.value, nil
}

// newCell makes the node behind a future that n is to settle.
func (n *node) newCell(name string) *node {
	return &node{tree: n.tree, kind: kindCell, parent: n, depth: n.depth + 1, name: name}
}

func (f *Future[T]) settle(value T, err error) bool {
	if f.node.settled() {
		return false
	}
	f.value = value
	f.node.settle(Done, err)
	return true
}

func (n *node) await(ctx context.Context, bound time.Duration) error {
	t := n.tree
	c, err := t.enter(ctx)
	if err != nil {
		return err
	}
	on := wait{kind: WaitCoroutine, on: n, collects: true}
	if n.kind == kindCell {
		on.kind, on.on, on.label = WaitFuture, n.parent, n.name
	}
	switch {
	case n.settled():
		n.collect()
		return t.pass(n.err())
	case c.ctx != nil && c.ctx.node == n:
		return t.pass(ErrWaitOnSelf)
	case on.on.kind == KindGroup && n.name == modeAll && c.within(on.on):
		return t.pass(ErrWaitOnSelf)
	}
	on.queue, on.until = n.waiters(), t.after(bound)
	ending, err := t.park(c, &on)
	if ending == expired {
		return on.on.timedOut(c, bound)
	}
	return err
}

// timedOut is the error of a wait for n whose bound has run out.
func (n *node) timedOut(c caller, bound time.Duration) error {
	const named = 10
	t := n.tree
	t.lock()
	defer t.unlock()
	err := &TimeoutError{Path: n.path(), Bound: bound, Count: n.alive()}
	n.walk(func(below *node) bool {
		if below.kind == KindCoroutine && !below.settled() {
			name, inside := strings.CutPrefix(below.path(), err.Path+"/")
			if !inside {
				name = below.label()
			}
			err.Running = append(err.Running, name)
		}
		return len(err.Running) < named
	})
	t.log(Event{Kind: EventTimeout, Path: c.path(), Scope: err.Path, Delay: bound, Count: err.Count})
	return err
}
