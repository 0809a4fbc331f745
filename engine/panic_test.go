package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"canopy/engine"
)

func explode(context.Context) error { panic("oops") }

func hookPanics(t *testing.T, hook func(*engine.Failure)) {
	previous := engine.SetPanicHook(hook)
	t.Cleanup(func() { engine.SetPanicHook(previous) })
}

func TestAPanicIsPrintedBeforeTheTreeHasEnded(t *testing.T) {
	hookPanics(t, nil)
	printed := must(os.Create(t.TempDir() + "/stderr"))
	defer printed.Close()
	defer func(was *os.File) { os.Stderr = was }(os.Stderr)
	os.Stderr = printed

	isA[*engine.Failure](t, engine.Simulate(1, "root", explode))
	equal(t, must(printed.Stat()).Size(), 0)
	isA[*engine.Failure](t, live(func(ctx context.Context) error {
		engine.Spawn(ctx, "bad", explode)
		<-ctx.Done()
		text := string(must(os.ReadFile(printed.Name())))
		if !strings.HasPrefix(text, "root/bad: panic: oops\n") || !strings.Contains(text, "engine_test.explode") {
			t.Errorf("printed %q", text)
		}
		return nil
	}))
}

func TestAHookTakesPanicsOver(t *testing.T) {
	var seen journal
	hookPanics(t, func(f *engine.Failure) { seen.add("%v %t", f, f.Stack != "") })
	ok(t, live(func(ctx context.Context) error { engine.Spawn(ctx, "bad", explode); return nil }, engine.Isolate))
	seen.is(t, "root/bad: panic: oops true")
}

func TestThePlusFlagPrintsStacks(t *testing.T) {
	var bySibling error
	err := live(func(ctx context.Context) error {
		g := engine.NewGroup[int](ctx, "g")
		ok(t, g.Spawn(ctx, task(0, func(ctx context.Context) error { bySibling = untilCancelled(ctx); return bySibling })))
		ok(t, g.Spawn(ctx, task(0, explode)))
		return errOf(g.All().Await(ctx))
	})
	for _, err := range []error{err, as[engine.Failure](t, err), bySibling} {
		if full := fmt.Sprintf("%+v", err); !strings.HasPrefix(full, err.Error()) || !strings.Contains(full, "engine_test.explode") {
			t.Errorf("%%+v gives %q", full)
		}
		equal(t, fmt.Sprintf("%v %s %q", err, err, err), fmt.Sprintf("%[1]s %[1]s %[1]q", err.Error()))
	}
}

func TestAbortingAHandlerBreaksTheResponse(t *testing.T) {
	hookPanics(t, func(f *engine.Failure) { t.Errorf("reported %v", f) })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = engine.Run(r.Context(), "request", func(ctx context.Context) error {
			return engine.Run(ctx, "proxy", func(ctx context.Context) error {
				pool := engine.NewPool(ctx, "parts")
				pool.Spawn("copy", func(context.Context) error {
					_, _ = io.WriteString(w, "half")
					_ = http.NewResponseController(w).Flush()
					panic(http.ErrAbortHandler)
				})
				_ = pool.Wait(ctx, forever)
				return nil
			})
		})
	}))
	defer server.Close()
	response, err := get(t.Context(), server)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	is(t, errOf(io.ReadAll(response.Body)), io.ErrUnexpectedEOF)
}

func TestAHandlerAloneMeansIsolate(t *testing.T) {
	inRoot(t, func(t *testing.T, ctx context.Context) {
		var handled journal
		handler := engine.OnFailure(func(_ context.Context, _ *engine.Scope, _ engine.Coroutine, err error) error {
			handled.add("%v", err)
			return nil
		})
		s := engine.NewScope(ctx, "s", handler)
		s.Spawn("bad", after(sec, errBoom))
		ok(t, s.Wait(ctx, forever))
		handled.is(t, "root/s/bad: boom")
		equal(t, s.Strategy(), engine.Isolate)
		equal(t, engine.NewScope(ctx, "before", engine.FailTogether, handler).Strategy(), engine.FailTogether)
		equal(t, engine.NewScope(ctx, "after", handler, engine.Restart).Strategy(), engine.Restart)
	})
}

func TestNoRestartFailsTheScopeAtOnce(t *testing.T) {
	final := engine.NoRestart(errBoom)
	ok(t, engine.NoRestart(nil))
	for name, b := range map[string]body{
		"returned":  after(0, fmt.Errorf("reading: %w", final)),
		"panicked":  func(context.Context) error { panic(final) },
		"passed on": func(ctx context.Context) error { return engine.Run(ctx, "below", after(0, final)) },
		"injected": func(ctx context.Context) error {
			return engine.NoRestart(errors.Join(command(ctx, "fail "+engine.Path(ctx)), untilCancelled(ctx)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			inRoot(t, func(t *testing.T, ctx context.Context) {
				s := engine.NewScope(ctx, "s", engine.Restart)
				s.Spawn("w", b)
				isA[*engine.Failure](t, s.Wait(ctx, forever))
				timeIs(t, ctx, 0)
			})
		})
	}
}

func TestAnAbortedHandlerIsNotRestarted(t *testing.T) {
	tries := 0
	defer func() { equal(t, [2]any{recover(), tries}, [2]any{http.ErrAbortHandler, 1}) }()
	_ = live(func(ctx context.Context) error {
		engine.Spawn(ctx, "w", func(context.Context) error { tries++; panic(http.ErrAbortHandler) })
		return nil
	}, engine.Restart)
}
