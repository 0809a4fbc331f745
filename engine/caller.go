package engine

import "context"

// A caller is what a ctx means to one tree.
type caller struct {
	ctx   *nodeContext    // nil for a ctx from outside the tree
	outer context.Context // set if it, and not ctx, says when to give up
}

func (t *Tree) callerOf(ctx context.Context) caller {
	if own, ok := ctx.(*nodeContext); ok && own.node.tree == t && own.loan.Load() == nil {
		return caller{ctx: own}
	}
	switch own := contextOf(ctx); {
	case own == nil || own.node.tree != t:
		return caller{outer: ctx}
	case endsWith(ctx, own):
		return caller{ctx: own}
	default:
		return caller{ctx: own, outer: ctx}
	}
}

// endsWith reports whether ctx adds only values to own.
func endsWith(ctx context.Context, own *nodeContext) bool {
	if ctx == context.Context(own) {
		return true
	}
	done := ctx.Done()
	return done != nil && done == own.Done()
}

// err returns why the caller must stop waiting, if it must. Call it under the lock.
func (c caller) err() error {
	if c.outer != nil {
		return context.Cause(c.outer)
	}
	if cause := c.ctx.cause.Load(); cause != nil {
		return cause
	}
	if c.ctx.node.closed { // it is kept behind a result
		return context.Cause(c.ctx)
	}
	return nil
}

func (c caller) within(n *node) bool { return c.ctx != nil && c.ctx.node.within(n) }

func (c caller) path() string {
	if c.ctx == nil {
		return ""
	}
	return c.ctx.node.path()
}
