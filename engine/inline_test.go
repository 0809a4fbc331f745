package engine_test

import (
	"context"
	"testing"

	"canopy/engine"
)

func TestAnInlineScopeSharesItsOpenersPathAcrossRestarts(t *testing.T) {
	sim := engine.NewSimulation(1, "root", func(ctx context.Context) error {
		engine.Spawn(ctx, "parent", func(ctx context.Context) error {
			scope := engine.NewScope(ctx, "parts", engine.Inline{})
			scope.Spawn("child", untilCancelled)
			return scope.Wait(ctx, forever)
		})
		return nil
	}, engine.Restart)
	defer sim.Close()
	for range 3 {
		_ = sim.Run(engine.Moment{At: sim.Position().Now + sec})
		ok(t, sim.Do(engine.Command{Verb: engine.VerbFail, Path: "root/parent/child"}))
	}
	_ = sim.Run(engine.Moment{At: sim.Position().Now + sec})
	ok(t, sim.Do(engine.Command{Verb: engine.VerbStrategy, Path: "root/parent", Strategy: engine.Isolate}))
	ok(t, sim.Do(engine.Command{Verb: engine.VerbCancel, Path: "root/parent"}))

	nodes := sim.Snapshot(engine.Query{}).Nodes
	equal(t, len(nodes), 4)
	parent, scope, child := nodes[1], nodes[2], nodes[3]
	equal(t, [3]string{scope.Name, scope.Path, child.Path}, [3]string{"parent", "root/parent", "root/parent/child"})
	equal(t, [3]any{parent.Restarts, parent.State, scope.Scope.Strategy}, [3]any{3, engine.Cancelling, engine.Isolate})
}

func TestCancelAfterCancelsItsCallerUnlessItIsStopped(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		late := engine.Spawn(ctx, "late", func(ctx context.Context) error {
			defer engine.CancelAfter(ctx, sec)()
			return untilCancelled(ctx)
		})
		spared := engine.Spawn(ctx, "spared", func(ctx context.Context) error {
			engine.CancelAfter(ctx, sec)()
			return engine.Sleep(ctx, 2*sec)
		})
		is(t, late.Await(ctx), context.DeadlineExceeded)
		timeIs(t, ctx, sec)
		equal(t, nodeAt(ctx, "root/late").State, engine.Cancelled)
		ok(t, spared.Await(ctx))
	})
}
