package engine

import (
	"context"
	"sync/atomic"
	"time"
)

// A nodeContext is the ctx of one attempt of a body, or of a shield within it.
// Its four context methods never take Tree.mu, so they may be called under it.
type nodeContext struct {
	node     *node
	values   *valueSource
	deadline *deadline    // the earliest that applies, or nil
	shielded *nodeContext // for a shield, the ctx that it was made from
	cause    atomic.Pointer[Cancellation]

	// std is made only when code outside the engine looks at the ctx.
	std atomic.Pointer[stdContext]

	// keepers is nil unless the ctx is behind a result; see keep.go.
	keepers atomic.Pointer[keepers]

	// While loan is set, only node.tree may be read through node; see reuse.go.
	loan atomic.Pointer[loan]
}

type contextKey struct{}

// ended is the cause of a ctx that nobody cancelled: its work is simply over.
var ended = &Cancellation{Reason: ByOwner}

// Deadline reports none in a simulation, whose time a library cannot wait for.
func (c *nodeContext) Deadline() (time.Time, bool) {
	if t := c.node.tree; t.sim != nil {
		t.sim.questions.note(c.node)
		return time.Time{}, false
	}
	if c.deadline == nil {
		return time.Time{}, false
	}
	return c.deadline.wall, true
}

func (c *nodeContext) Done() <-chan struct{} { return c.standard().Done() }

func (c *nodeContext) Err() error {
	cause := c.cause.Load()
	switch {
	case cause == nil && !c.isKept():
		return nil
	case cause == nil || c.std.Load() != nil:
		return c.standard().Err() // Done must be closed by the time Err is set
	case c.expiredBy(cause):
		return context.DeadlineExceeded
	}
	return context.Canceled
}

func (c *nodeContext) Value(key any) any {
	switch {
	case key == contextKey{}:
		return c
	case c.std.Load() == nil && c.cause.Load() == nil:
		// Package context looks for its own key only after Done or a non-nil Err.
		return c.values.Value(key)
	}
	return c.standard().Value(key)
}

func (c *nodeContext) String() string { return "engine.Context(" + Path(c) + ")" }

// expiredBy reports whether cause is c's own deadline. The timeout of a sibling
// that c cannot do without is a plain cancel, as it is under errgroup.
func (c *nodeContext) expiredBy(cause *Cancellation) bool {
	return cause.timedOut && c.deadline != nil && c.deadline.at <= cause.at
}

// standard returns c's standard context, brought up to date.
func (c *nodeContext) standard() *stdContext {
	std := c.lastStandard()
	if cause := c.cause.Load(); cause != nil {
		if std.Err() == nil {
			std.end(cause, c.expiredBy(cause))
		}
	} else if c.isKept() {
		for checked := (*keepers)(nil); checked != c.keepers.Load(); { // Await may add one meanwhile
			checked = c.keepers.Load()
			checked.check(std, c.node.tree)
		}
	}
	return std
}

// lastStandard is standard without the update.
func (c *nodeContext) lastStandard() *stdContext {
	if std := c.std.Load(); std != nil {
		return std
	}
	std := newStdContext(c.values, c.deadline != nil)
	if c.keepers.Load() != nil {
		std.member = &membership{}
		c.endWhenUnreferenced(std)
	}
	if !c.std.CompareAndSwap(nil, std) {
		std.end(ended, false) // another goroutine was first
	}
	return c.std.Load()
}

// cancel needs no lock. The first cause stands.
func (c *nodeContext) cancel(cause *Cancellation) {
	if c.cause.Load() != nil || !c.cause.CompareAndSwap(nil, cause) {
		return
	}
	if std := c.std.Load(); std != nil {
		std.end(cause, c.expiredBy(cause))
	}
}

// interrupt cancels c and ends the waits made through it.
func (c *nodeContext) interrupt(cause *Cancellation) {
	c.cancel(cause)
	for w := c.node.waits; w != nil; {
		older := w.older
		if w.hears == c {
			c.node.tree.wake(w, interrupted, c.cause.Load())
		}
		w = older
	}
}

// A valueSource is a ctx that is kept only for its values, and never ends.
// Contexts and queued tasks share it, so that a look-up does not climb the tree.
type valueSource struct{ ctx context.Context }

func (*valueSource) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*valueSource) Done() <-chan struct{}       { return nil }
func (*valueSource) Err() error                  { return nil }
func (v *valueSource) Value(key any) any         { return v.ctx.Value(key) }

func valuesOf(ctx context.Context) *valueSource {
	if c, ok := ctx.(*nodeContext); ok {
		return c.values
	}
	return &valueSource{ctx}
}

// contextOf returns the engine's ctx that ctx is, or was derived from, or nil.
func contextOf(ctx context.Context) *nodeContext {
	c, ok := ctx.(*nodeContext)
	if !ok {
		c, _ = ctx.Value(contextKey{}).(*nodeContext)
	}
	if c != nil && c.loan.Load() != nil {
		return c.endLoan()
	}
	return c
}

func mustContext(ctx context.Context, call string) *nodeContext {
	c := contextOf(ctx)
	if c == nil {
		panic("engine." + call + ": ctx belongs to no tree; call it inside engine.Run or engine.Simulate")
	}
	return c
}

// Path returns the path of the coroutine that ctx belongs to, as in
// "import/workers/worker-3", or "" outside a tree. It is made for logs.
func Path(ctx context.Context) string {
	if c := contextOf(ctx); c != nil {
		return c.node.lockedPath()
	}
	return ""
}
