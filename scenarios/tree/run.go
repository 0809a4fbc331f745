package tree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"canopy/engine"
)

// Program returns the body and the options of an engine root that runs the tree.
// Every node runs at the path that its names spell. It is for the simulated clock,
// where coroutines take turns.
func Program(root *Node) (body func(context.Context) error, options []engine.Option) {
	turn := max(time.Second, Limit(root)/100)
	body = func(ctx context.Context) error { return runner{Node: root, turn: turn}.runRoot(ctx) }
	options = []engine.Option{root.Strategy}
	if root.Deadline > 0 {
		options = append(options, engine.Deadline(root.Deadline))
	}
	return body, options
}

// A runner is one copy of a node.
type runner struct {
	*Node
	links links
	turn  time.Duration // of a leaf that works until it is stopped
}

func (r runner) runRoot(ctx context.Context) error {
	switch {
	case r.IsLeaf():
		return r.runLeaf(ctx, func() {}) // its deadline is the run's
	case r.Group() != "":
		return r.runGroup(ctx)
	}
	r.spawnChildren(ctx, nil)
	return nil // the root is a scope, and waits for them
}

func (r runner) run(ctx context.Context) (err error) {
	r.links.open(ctx)
	defer func() {
		if r.mayRestart(ctx, err) {
			engine.IfRestartCancelled(ctx, r.links.release)
		} else {
			r.links.release()
		}
	}()
	switch {
	case r.IsLeaf():
		return r.runLeaf(ctx, r.startDeadline(ctx))
	case r.Group() != "":
		return r.runGroup(ctx)
	}
	options := []engine.Option{engine.Inline{}, r.Strategy}
	if r.Deadline > 0 {
		options = append(options, engine.Deadline(r.Deadline))
	}
	scope := engine.NewScope(ctx, r.Name, options...)
	defer scope.Dispose(ctx)
	r.spawnChildren(ctx, scope)
	return scope.Wait(ctx, engine.Forever)
}

// mayRestart reports whether a sender's attempt has ended, and the sender perhaps not.
func (r runner) mayRestart(ctx context.Context, err error) bool {
	cause, cancelled := errors.AsType[*engine.Cancellation](err)
	failed := err != nil && (!cancelled || cause.Reason == engine.ByInjection)
	return r.Sends != "" && failed && strategyAround(ctx) == engine.Restart
}

// strategyAround returns the strategy that a failure of ctx's coroutine would meet now.
func strategyAround(ctx context.Context) engine.Strategy {
	path := engine.Path(ctx)
	s := engine.TreeOf(ctx).Snapshot(engine.Query{Budget: 1, Recent: 1, Keep: path})
	above := s.Find(path).Parent
	for _, n := range s.Nodes {
		if n.ID == above {
			return n.Scope.Strategy
		}
	}
	return engine.FailTogether
}

func (r runner) startDeadline(ctx context.Context) (stop func()) {
	if r.Deadline == 0 {
		return func() {}
	}
	return engine.CancelAfter(ctx, r.Deadline)
}

// eachChild calls start for each copy of each child. The channels appear with the first to run.
func (r runner) eachChild(start func(name string, child runner)) {
	inner := r.links.with(r.Node)
	for _, child := range r.Children {
		for name := range child.Names() {
			if !child.Channel {
				start(name, runner{Node: child, links: inner.of(child), turn: r.turn})
			}
		}
	}
}

// spawnChildren starts the children in scope, or if that is nil in the root.
func (r runner) spawnChildren(ctx context.Context, scope *engine.Scope) {
	r.eachChild(func(name string, child runner) {
		if scope == nil {
			engine.Spawn(ctx, name, child.run)
		} else {
			scope.Spawn(name, child.run)
		}
	})
}

func (r runner) runGroup(ctx context.Context) error {
	options := []engine.GroupOption{engine.Inline{}, engine.Limit(r.Limit)}
	stopDeadline := func() {}
	if r.Deadline > 0 {
		options = append(options, engine.Deadline(r.Deadline))
	}
	if r.Group() != All { // it ends cancelled, whichever children have failed before
		stopDeadline = r.startDeadline(ctx)
	}
	group := engine.NewGroup[struct{}](ctx, r.Name, options...)
	defer group.Dispose(ctx)
	r.eachChild(func(name string, child runner) {
		// It refuses a task only when it has stopped, and then the answer says why.
		_ = group.SpawnKey(ctx, name, func(ctx context.Context) (struct{}, error) { return struct{}{}, child.run(ctx) })
	})
	if r.Group() == All {
		all := group.All()
		_, _ = all.Await(ctx)
		group.Dispose(ctx) // after a cancel the answer comes only now, and may be a failure
		_, err := all.Await(ctx)
		return err
	}
	defer stopDeadline()
	group.SuppressErrors()
	first := group.Any
	if r.Group() == Race {
		first = group.Race
	}
	_, err := first().Await(ctx)
	return err
}

func (r runner) runLeaf(ctx context.Context, stopDeadline func()) error {
	err := r.work(ctx)
	stopDeadline() // as in plain Go, it bounds the work, and takes no restart away during the cleanup
	switch {
	case err == nil && r.Fails != "":
		return errors.New(r.Fails)
	case err == nil:
		return nil
	}
	if r.Stubborn > 0 {
		engine.Compute(ctx, r.Stubborn)
	}
	if r.Cleanup > 0 {
		// The limit cannot be reached, so the cleanup cannot fail.
		_ = engine.Shield(ctx, 2*r.Cleanup, func(ctx context.Context) error { return spend(ctx, "cleans up", r.Cleanup) })
	}
	return err
}

// work returns nil when the leaf's job is finished, or else what stopped it.
func (r runner) work(ctx context.Context) error {
	switch {
	case r.UsesChannel():
		return r.moveValues(ctx)
	case r.Takes > 0:
		return spend(ctx, "works", r.Takes)
	}
	return engine.Work(ctx, "works until it is stopped", func(ctx context.Context) (err error) {
		for err == nil { // in turns, since a wait with no timer would be a deadlock to the simulation
			err = engine.Sleep(ctx, r.turn)
		}
		return err
	})
}

func (r runner) moveValues(ctx context.Context) (err error) {
	in, out := r.links[r.Receives], r.links[r.Sends]
	for i := 0; err == nil && (r.Items == 0 || i < r.Items); i++ {
		if r.Receives != "" {
			_, err = in.pipe.Receive(ctx)
		}
		if err == nil {
			err = spend(ctx, "works on a value", r.Pace())
		}
		if err == nil && r.Sends != "" {
			err = out.pipe.Send(ctx, i)
			if errors.Is(err, engine.ErrClosed) && ctx.Err() == nil { // as after a restart
				return fmt.Errorf("it cannot send on %s: %w", r.Sends, err)
			}
		}
	}
	if errors.Is(err, engine.ErrClosed) {
		return context.Cause(ctx) // nil, unless the senders' failure has cancelled it too
	}
	return err
}

// spend heeds a cancel that comes at the very end too, so that a tied race has one winner.
func spend(ctx context.Context, label string, d time.Duration) error {
	return engine.Work(ctx, label, func(ctx context.Context) error { return cmp.Or(engine.Sleep(ctx, d), context.Cause(ctx)) })
}
