package engine_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"canopy/engine"
)

func TestSelectMovesExactlyOneValue(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		a, b := engine.NewChannel[int](ctx, "a", 1), engine.NewChannel[int](ctx, "b", 1)
		var chosen [2]int
		for range 100 {
			ok(t, errors.Join(a.Send(ctx, 1), b.Send(ctx, 2)))
			var v int
			i, err := engine.Select(ctx, forever, a.Receiving(&v), b.Receiving(&v))
			ok(t, err)
			equal(t, [2]int{v, a.Len() + b.Len()}, [2]int{i + 1, 1})
			chosen[i]++
			a.TryReceive()
			b.TryReceive()
		}
		equal(t, min(chosen[0], chosen[1]) > 0, true)
	})
}

func TestSelectWaitsForAValueABoundACloseOrACancel(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		in, out := engine.NewChannel[int](ctx, "in", 0), engine.NewChannel[string](ctx, "out", 0)
		var none *engine.Channel[int]
		var v int
		cases := []engine.Case{none.Receiving(nil), in.Receiving(&v), out.Sending("hello")}
		engine.Spawn(ctx, "peer", func(ctx context.Context) error {
			pause(ctx, sec)
			equal(t, nodeAt(ctx, "root").Wait.Phrase(), "selecting on in or out")
			ok(t, in.Send(ctx, 7))
			pause(ctx, sec)
			equal(t, must(out.Receive(ctx)), "hello")
			pause(ctx, 2*sec)
			in.Close()
			return nil
		})
		equal(t, must(engine.Select(ctx, forever, cases...)), 1)
		equal(t, v, 7)
		equal(t, must(engine.Select(ctx, forever, cases...)), 2)
		isA[*engine.TimeoutError](t, errOf(engine.Select(ctx, 0, cases...)))
		i, err := engine.Select(ctx, sec, cases...)
		isA[*engine.TimeoutError](t, err)
		equal(t, i, -1)
		i, err = engine.Select(ctx, forever, cases...)
		equal(t, [2]any{i, err}, [2]any{1, engine.ErrClosed})

		timed, cancel := engine.WithTimeout(ctx, sec)
		defer cancel()
		is(t, errOf(engine.Select(timed, forever, cases[2])), context.DeadlineExceeded)
		timeIs(t, ctx, 5*sec)
		equal(t, nodeAt(ctx, "root/out").Channel.Senders.Waiting, 0)
	})
}

func TestSelectOutsideACancelledScopeGetsItsCause(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		var ch *engine.Channel[int]
		s := engine.NewScope(ctx, "s", engine.Deadline(sec))
		ok(t, s.Spawn("maker", func(ctx context.Context) error { ch = engine.NewChannel[int](ctx, "ch", 0); return nil }).Await(ctx))
		cancelledBy(t, errOf(engine.Select(ctx, forever, ch.Receiving(nil), ch.Receiving(nil), ch.Sending(1))), engine.ByDeadline)
	})
}

func TestParallelSelectsLoseNoValue(t *testing.T) {
	const each = 2000
	var sum atomic.Int64
	ok(t, live(func(ctx context.Context) error {
		a, b := engine.NewChannel[int](ctx, "a", 0), engine.NewChannel[int](ctx, "b", 1)
		for range 3 {
			engine.Spawn(ctx, "sender", func(ctx context.Context) (err error) {
				for i := 0; i < each && err == nil; i++ {
					_, err = engine.Select(ctx, forever, a.Sending(i), b.Sending(i))
				}
				return err
			})
			engine.Spawn(ctx, "receiver", func(ctx context.Context) (err error) {
				for i, v := 0, 0; i < each && err == nil; i++ {
					_, err = engine.Select(ctx, forever, a.Receiving(&v), b.Receiving(&v))
					sum.Add(int64(v))
				}
				return err
			})
		}
		return nil
	}))
	equal(t, sum.Load(), 3*each*(each-1)/2)
}
