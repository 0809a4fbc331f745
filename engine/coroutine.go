package engine

import (
	"context"
	"time"
)

// A Coroutine is a handle on a spawned function. Nobody has to keep it: the
// scope waits for the coroutine and deals with its failure either way.
type Coroutine struct{ node *node }

// Spawn starts body in the scope that ctx belongs to. The coroutine takes the
// values of ctx, and stops on a timeout or cancel that the caller added to it.
// It does not stop with the caller: it belongs to its scope.
func Spawn(ctx context.Context, name string, body func(context.Context) error) Coroutine {
	s := mustContext(ctx, "Spawn").node.home()
	return s.spawn(newNode(KindCoroutine, orKind(name, KindCoroutine), valuesOf(ctx)), addedTo(ctx), body)
}

func (s *Scope) spawn(n *node, b *bounds, body func(context.Context) error) Coroutine {
	t := s.lock()
	defer t.unlock()
	if err := s.refusal(); err != nil {
		t.place(n, s.node)
		n.state, n.closed, n.optional = Done, true, &optional{refused: true, err: err}
		return Coroutine{n}
	}
	if b != nil {
		b.readDeadline(t)
	}
	s.admit(n, b, function(body))
	t.start(n)
	return Coroutine{n}
}

// admit makes n a coroutine of the scope. The caller must give it a goroutine.
func (s *Scope) admit(n *node, b *bounds, body runnable) {
	t := s.node.tree
	t.place(n, s.node)
	n.ctx.deadline = s.node.ctx.deadline
	n.adopt()
	n.begin(body)
	if b != nil {
		n.more().bounds, n.ctx.deadline = b, earlier(n.ctx.deadline, b.added)
		n.watchBounds()
	}
}

// Started reports whether the scope took the coroutine. If not, its body never
// runs, and Await returns the scope's cancellation or [ErrClosed].
func (c Coroutine) Started() bool {
	t := c.node.tree
	t.lock()
	defer t.unlock()
	return c.node.optional == nil || !c.node.optional.refused
}

// Path names the coroutine in snapshots and commands.
func (c Coroutine) Path() string { return c.node.lockedPath() }

// Cancel asks the coroutine and all below it to stop, and does not wait.
// ctx says who asks.
func (c Coroutine) Cancel(ctx context.Context) { c.node.cancelOn(ctx) }

// Await waits for the coroutine to end, and returns nil, its [*Failure] or its
// [*Cancellation]. A failure meets the scope's strategy all the same.
func (c Coroutine) Await(ctx context.Context) error { return c.node.await(ctx, Forever) }

// AwaitWithin is Await with a bound, after which it returns a [*TimeoutError].
func (c Coroutine) AwaitWithin(ctx context.Context, bound time.Duration) error {
	return c.node.await(ctx, bound)
}
