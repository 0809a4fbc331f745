package engine_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"pgregory.net/rapid"

	"canopy/engine"
)

// A plan is a random program: the steps of one body. Every wait in it has an end,
// so a run that hangs is the engine's fault.
type plan []step

type step struct {
	Op       string
	Time     time.Duration
	Variant  int
	Strategy engine.Strategy
	Deadline bool
	Bodies   []plan
}

var (
	leafOps   = []string{"sleep", "sleep", "sleep", "compute", "send", "receive", "fail", "crash", "swallow"}
	nestedOps = []string{"scope", "scope", "scope", "group", "group", "set", "spawn", "shield", "defer", "run", "derive", "timeout", "detach", "async", "pool", "crowd"}
)

func durations(least, most time.Duration) *rapid.Generator[time.Duration] {
	return rapid.Map(rapid.Int64Range(int64(least), int64(most)), func(n int64) time.Duration { return time.Duration(n) })
}

func plans(depth int) *rapid.Generator[plan] {
	var below *rapid.Generator[plan]
	if depth > 0 {
		below = plans(depth - 1)
	}
	steps := rapid.Custom(func(t *rapid.T) step {
		s := step{Time: durations(0, 4).Draw(t, "time") * sec, Variant: rapid.IntRange(0, 59).Draw(t, "variant")}
		if depth == 0 || depth < 3 && rapid.Bool().Draw(t, "leaf") {
			s.Op = rapid.SampledFrom(leafOps).Draw(t, "op")
			return s
		}
		s.Op = rapid.SampledFrom(nestedOps).Draw(t, "op")
		s.Strategy = engine.Strategy(rapid.IntRange(0, 2).Draw(t, "strategy"))
		s.Deadline = rapid.Bool().Draw(t, "deadline")
		s.Bodies = rapid.SliceOfN(below, 1, 3).Draw(t, "bodies")
		return s
	})
	return rapid.Map(rapid.SliceOfN(steps, 1, 3), func(s []step) plan { return s })
}

// A trial runs a plan, and keeps books of its own.
type trial struct {
	channel        *engine.Channel[int]
	sent, received atomic.Int64
	inBody         atomic.Int64
	trees          sync.Map    // the root's, and that of each detached Run
	incomplete     atomic.Bool // a pool succeeded without one of its tasks

	mu        sync.Mutex
	raised    []error           // errors that left a body
	contexts  []context.Context // of each body, and one derived from it
	delivered []error           // errors that a wait, a result or a handler gave to the plan
}

func (tr *trial) book(list *[]error, err error) error {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if err != nil {
		*list = append(*list, err)
	}
	return err
}

// got books the outcome of a wait, and then passes it on or drops it.
func (tr *trial) got(s step, err error) error {
	_ = tr.book(&tr.delivered, err)
	if s.Variant%3 == 0 {
		return nil
	}
	return err
}

type planError struct{ _ byte } // not empty, so that each has its own address

func (*planError) Error() string { return "planned failure" }

func (tr *trial) body(p plan) body {
	return func(ctx context.Context) error {
		tr.inBody.Add(1)
		tr.trees.Store(engine.TreeOf(ctx), nil)
		defer tr.inBody.Add(-1)
		if len(p) > 1 { // the others leave their ctx alone
			tr.watch(ctx)
		}
		err := tr.run(ctx, p)
		if own, is := errors.AsType[*planError](err); is {
			_ = tr.book(&tr.raised, own)
		}
		return err
	}
}

func (tr *trial) watch(ctx context.Context) {
	derived, cancel := context.WithCancel(ctx)
	_ = cancel // the audit wants the engine to end it
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.contexts = append(tr.contexts, ctx, derived)
}

func (tr *trial) run(ctx context.Context, p plan) (err error) {
	for _, s := range p {
		if s.Op == "defer" {
			defer func() {
				err = errors.Join(err, engine.Shield(ctx, s.Time, func(ctx context.Context) error { return tr.run(ctx, s.Bodies[0]) }))
			}()
		} else if err := tr.step(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

func (tr *trial) step(ctx context.Context, s step) error {
	inline := func(ctx context.Context) error { return tr.run(ctx, s.Bodies[0]) }
	switch s.Op {
	case "sleep":
		return engine.Sleep(ctx, s.Time)
	case "swallow":
		_ = engine.Sleep(ctx, s.Time)
	case "compute":
		engine.Compute(ctx, s.Time)
	case "fail":
		return &planError{}
	case "crash":
		if s.Variant%2 == 0 {
			runtime.Goexit()
		}
		panic("planned panic")
	case "send", "receive":
		return tr.handOff(ctx, s)
	case "spawn":
		engine.Spawn(ctx, "extra", tr.body(s.Bodies[0]))
	case "shield":
		return engine.Shield(ctx, s.Time, inline)
	case "derive":
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		return inline(ctx)
	case "timeout":
		ctx, cancel := engine.WithTimeout(ctx, s.Time)
		if s.Deadline {
			defer cancel()
		}
		return inline(ctx)
	case "detach":
		return inline(context.WithoutCancel(ctx))
	case "async":
		return tr.got(s, errOf(engine.Async(ctx, "async", task(1, tr.body(s.Bodies[0]))).AwaitWithin(ctx, 2*s.Time)))
	case "pool", "crowd":
		return tr.pool(ctx, s)
	case "run":
		return tr.got(s, engine.Run(ctx, "run", tr.body(s.Bodies[0]), s.Strategy, fewRestarts))
	case "scope":
		return tr.scope(ctx, s)
	default:
		return tr.tasks(ctx, s)
	}
	return nil
}

// handOff uses the shared channel under a deadline, as the other end may never come.
func (tr *trial) handOff(ctx context.Context, s step) error {
	return tr.got(s, engine.Run(ctx, s.Op, func(ctx context.Context) (err error) {
		for err == nil {
			if s.Op == "send" {
				if s.Variant%2 == 0 {
					err = tr.channel.Send(ctx, 1)
				} else {
					_, err = engine.Select(ctx, forever, tr.channel.Sending(1), tr.channel.Sending(2))
				}
				if err == nil {
					tr.sent.Add(1)
					err = engine.Sleep(ctx, sec/2)
				}
				continue
			}
			_, err = tr.channel.Receive(ctx)
			if err == nil {
				tr.received.Add(1)
			}
		}
		return err
	}, engine.Deadline(s.Time)))
}

func (tr *trial) scope(ctx context.Context, s step) error {
	options := []engine.Option{s.Strategy, fewRestarts}
	if s.Deadline {
		options = append(options, engine.Deadline(s.Time))
	}
	var handled atomic.Int32
	if s.Variant%5 < 3 {
		options = append(options, engine.OnFailure(func(ctx context.Context, _ *engine.Scope, _ engine.Coroutine, err error) error {
			_ = tr.book(&tr.delivered, err)
			if handled.Add(1) > 2 {
				return nil
			}
			return tr.body(s.Bodies[0])(ctx)
		}))
	}
	scope := engine.NewScope(ctx, "scope", options...)
	for i, p := range s.Bodies {
		scope.Spawn(fmt.Sprint("c", i), tr.body(p))
	}
	switch s.Variant % 4 {
	case 0:
		return tr.got(s, scope.Wait(ctx, forever))
	case 1:
		defer scope.Dispose(ctx)
		return tr.got(s, scope.Wait(ctx, s.Time))
	case 2:
		defer scope.Cancel(ctx)
		return engine.Sleep(ctx, s.Time)
	}
	return nil
}

// pool opens a pool, and for "crowd" so many more scopes that the pool is put away.
func (tr *trial) pool(ctx context.Context, s step) error {
	options := []engine.GroupOption{engine.Limit(s.Strategy), engine.QueueLimit(s.Variant % 2)}
	if s.Deadline {
		options = append(options, engine.Deadline(s.Time))
	}
	pool := engine.NewPool(ctx, "pool", options...)
	if s.Op == "crowd" {
		for range 40 {
			engine.NewScope(ctx, "idle")
		}
		_ = engine.Sleep(ctx, sec)
	}
	ran, all := new(atomic.Int32), len(s.Bodies)
	for _, p := range s.Bodies {
		_ = pool.SpawnContext(ctx, "task", func(ctx context.Context) error { ran.Add(1); return tr.body(p)(ctx) })
	}
	err := pool.Wait(ctx, forever)
	if err == nil && int(ran.Load()) < all {
		tr.incomplete.Store(true)
	}
	return tr.got(s, err)
}

type pool interface {
	Spawn(context.Context, func(context.Context) (int, error)) error
	Each(context.Context, func(context.Context, engine.Result[int]) error) error
	Close()
}

func (tr *trial) tasks(ctx context.Context, s step) error {
	options := []engine.GroupOption{engine.Limit(s.Strategy)}
	if s.Deadline {
		options = append(options, engine.Deadline(s.Time))
	}
	var tasks pool
	var waits []func() error
	if s.Op == "group" {
		g := engine.NewGroup[int](ctx, "group", append(options, engine.QueueLimit(s.Variant%2))...)
		tasks, waits = g, []func() error{
			func() error { return errOf(g.All().Await(ctx)) },
			func() error { return errOf(g.Race().Await(ctx)) },
			func() error { return errOf(g.Any().AwaitWithin(ctx, 2*s.Time)) },
		}
	} else {
		set := engine.NewTaskSet[int](ctx, "set", options...)
		tasks, waits = set, []func() error{
			func() error { return errOf(set.All(ctx)) },
			func() error { return errOf(set.Any(ctx)) },
			func() error { next, err := set.Next(ctx); return errors.Join(next.Err, err) },
		}
	}
	waits = append(waits, func() error { return nil }, func() error {
		tasks.Close()
		return tasks.Each(ctx, func(_ context.Context, r engine.Result[int]) error { return tr.got(s, r.Err) })
	})
	for _, p := range s.Bodies {
		if err := tasks.Spawn(ctx, task(1, tr.body(p))); err != nil {
			return err
		}
	}
	return tr.got(s, waits[s.Variant%5]())
}

// fewRestarts has a window that outlasts any plan, so that restarting ends.
var fewRestarts = engine.RestartPolicy{Budget: 2, Window: 1000 * time.Hour, Delay: sec}
