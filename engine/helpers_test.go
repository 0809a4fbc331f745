package engine_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"canopy/engine"
)

func TestMain(m *testing.M) {
	engine.SetPanicHook(func(*engine.Failure) {}) // many tests panic on purpose
	goleak.VerifyTestMain(m)
}

type body = func(context.Context) error

var (
	errBoom  = errors.New("boom")
	errOther = errors.New("other")
)

const (
	ms      = time.Millisecond
	sec     = time.Second
	forever = engine.Forever
)

// A clock runs a body as the root, which is named "root".
type clock func(body, ...engine.Option) error

// bothClocks runs a test live, in a bubble that fails if a goroutine is left,
// and simulated under several seeds.
func bothClocks(t *testing.T, test func(t *testing.T, run clock)) {
	t.Helper()
	t.Run("live", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(t, live) })
	})
	t.Run("simulated", func(t *testing.T) {
		for seed := uint64(0); seed < 8 && !t.Failed(); seed++ {
			test(t, func(b body, options ...engine.Option) error { return engine.Simulate(seed, "root", b, options...) })
		}
	})
	goleak.VerifyNone(t)
}

func live(b body, options ...engine.Option) error {
	return engine.Run(context.Background(), "root", b, options...)
}

// inRoot runs test as the body of a root that must succeed, on both clocks.
func inRoot(t *testing.T, test func(t *testing.T, ctx context.Context)) {
	t.Helper()
	bothClocks(t, func(t *testing.T, run clock) {
		ok(t, run(func(ctx context.Context) error { test(t, ctx); return nil }))
	})
}

func succeed(context.Context) error { return nil }

func untilCancelled(ctx context.Context) error { return engine.Sleep(ctx, forever) }

// after is a body that sleeps and then returns err.
func after(d time.Duration, err error) body {
	return func(ctx context.Context) error {
		if err := engine.Sleep(ctx, d); err != nil {
			return err
		}
		return err
	}
}

// unwindsIn is a body that waits for a cancel, takes d to clean up, and returns
// err, or the cancellation if err is nil.
func unwindsIn(d time.Duration, err error) body {
	return func(ctx context.Context) error {
		cause := untilCancelled(ctx)
		engine.Compute(ctx, d)
		if err != nil {
			return err
		}
		return cause
	}
}

// task gives a body a result.
func task[T any](value T, b body) func(context.Context) (T, error) {
	return func(ctx context.Context) (T, error) { return value, b(ctx) }
}

func mustNotRun(t *testing.T) body {
	return func(context.Context) error { t.Error("a body ran that must not"); return nil }
}

// pause lets d pass, and with it all that is due earlier.
func pause(ctx context.Context, d time.Duration) { engine.Compute(ctx, d) }

func snapshot(ctx context.Context) *engine.Snapshot {
	return engine.TreeOf(ctx).Snapshot(engine.Query{})
}

func nodeAt(ctx context.Context, path string) *engine.Node { return snapshot(ctx).Find(path) }

func command(ctx context.Context, text string) error {
	c, err := engine.ParseCommand(text)
	if err != nil {
		return err
	}
	return engine.TreeOf(ctx).Do(c)
}

func errOf[T any](_ T, err error) error { return err }

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Errorf("unexpected error: %v", err)
	}
}

func is(t *testing.T, err error, targets ...error) {
	t.Helper()
	for _, target := range targets {
		if !errors.Is(err, target) {
			t.Errorf("got error %v, want %v", err, target)
		}
	}
}

// as returns an empty E after a mismatch, because a coroutine must not call t.Fatal.
func as[E any, P interface {
	*E
	error
}](t *testing.T, err error) P {
	t.Helper()
	found, matched := errors.AsType[P](err)
	if !matched {
		t.Errorf("got error %v, want a %T", err, found)
		return new(E)
	}
	return found
}

func isA[E error](t *testing.T, err error) {
	t.Helper()
	if found, matched := errors.AsType[E](err); !matched {
		t.Errorf("got error %v, want a %T", err, found)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func cancelledBy(t *testing.T, err error, reason engine.Reason) {
	t.Helper()
	_ = cancellation(t, err, reason)
}

func cancellation(t *testing.T, err error, reason engine.Reason) *engine.Cancellation {
	t.Helper()
	c, bare := err.(*engine.Cancellation) //nolint:errorlint // a failure that wraps one must not pass
	if !bare || c.Reason != reason {
		t.Errorf("got error %v, want a cancellation with reason %d", err, reason)
		return &engine.Cancellation{}
	}
	return c
}

func stateIs(t *testing.T, ctx context.Context, want engine.State, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if n := nodeAt(ctx, path); n == nil {
			t.Errorf("no node at %s", path)
		} else if n.State != want {
			t.Errorf("%s is %v, want %v", path, n.State, want)
		}
	}
}

func timeIs(t *testing.T, ctx context.Context, want time.Duration) {
	t.Helper()
	equal(t, engine.Elapsed(ctx), want)
}

// A journal is a list that parallel coroutines add to.
type journal struct {
	mu    sync.Mutex
	lines []string
}

func (j *journal) add(format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, fmt.Sprintf(format, args...))
}

func (j *journal) is(t *testing.T, want ...string) {
	t.Helper()
	j.mu.Lock()
	defer j.mu.Unlock()
	if !slices.Equal(j.lines, want) {
		t.Errorf("got %q, want %q", j.lines, want)
	}
}

// once is inRoot with a single seed, for tests that are long.
func once(t *testing.T, test func(t *testing.T, ctx context.Context)) {
	t.Helper()
	t.Run("live", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { ok(t, live(func(ctx context.Context) error { test(t, ctx); return nil })) })
	})
	t.Run("simulated", func(t *testing.T) {
		ok(t, engine.Simulate(1, "root", func(ctx context.Context) error { test(t, ctx); return nil }))
	})
}
