package engine_test

import (
	"context"
	"errors"
	"strconv"
	"testing"

	"canopy/engine"
)

func TestATasksCtxStaysItsOwnLongAfterItHasEnded(t *testing.T) {
	once(t, func(t *testing.T, ctx context.Context) {
		const count = 200
		group := engine.NewGroup[context.Context](ctx, "g", engine.Limit(2))
		for range count {
			ok(t, group.Spawn(ctx, func(ctx context.Context) (context.Context, error) { return ctx, nil }))
		}
		var escaped [count]context.Context
		tree, seen := engine.TreeOf(ctx), 0
		check := func(i int) {
			ctx := escaped[i]
			engine.Note(ctx, "late")
			events := tree.Snapshot(engine.Query{Recent: 1}).Events
			equal(t, events[0].Path, "root/g/"+strconv.Itoa(i))
			ok(t, ctx.Err())
			ok(t, engine.Sleep(ctx, 0))
			equal(t, engine.NewScope(ctx, "late").Spawn("w", succeed).Started(), false)
		}
		ok(t, group.Each(ctx, func(_ context.Context, r engine.Result[context.Context]) error {
			i, err := strconv.Atoi(r.Key)
			escaped[i] = r.Value
			if i%7 == 0 { // some come back while later tasks still need nodes
				check(i)
			}
			seen++
			if seen == count {
				group.Close()
			}
			return err
		}))
		for i := range count {
			check(i)
		}
	})
}

func TestCancellingATaskLeavesTheCtxOfEarlierOnesAlone(t *testing.T) {
	once(t, func(t *testing.T, ctx context.Context) {
		const count = 100
		group := engine.NewGroup[int](ctx, "g", engine.Limit(1))
		var escaped []context.Context
		for range count {
			ok(t, group.Spawn(ctx, func(ctx context.Context) (int, error) {
				escaped = append(escaped, ctx)
				return 0, nil
			}))
		}
		ok(t, group.Spawn(ctx, func(ctx context.Context) (int, error) {
			group.Cancel(ctx)
			return 0, ctx.Err()
		}))
		_, err := group.All().Await(ctx)
		is(t, err, context.Canceled)
		equal(t, len(escaped), count)
		for _, ctx := range escaped {
			ok(t, ctx.Err())
			ok(t, engine.Sleep(ctx, 0))
		}
	})
}

func TestAStreamOfPoolTasksIsCountedExactlyAndEachKeepsItsPath(t *testing.T) {
	const count = 5000
	ok(t, live(func(ctx context.Context) error {
		pool := engine.NewPool(ctx, "pool", engine.Limit(4))
		escaped := make([]context.Context, count)
		for i := range escaped {
			pool.Spawn("job-"+strconv.Itoa(i), func(ctx context.Context) error {
				escaped[i] = ctx
				if i%100 == 0 {
					return errors.Join(checkTallies(snapshot(ctx)), engine.Run(ctx, "below", succeed))
				}
				return ctx.Err()
			})
		}
		ok(t, pool.Wait(ctx, forever))
		for i, ctx := range escaped {
			equal(t, engine.Path(ctx), "root/pool/job-"+strconv.Itoa(i))
			is(t, engine.Sleep(ctx, sec), context.Canceled)
		}
		equal(t, nodeAt(ctx, "root").Below, engine.Count{Done: count})
		return nil
	}))
}
