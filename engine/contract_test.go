package engine_test

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"canopy/engine"
)

// A together runs tasks side by side, stops all on the first error, and waits.
type together func(ctx context.Context, tasks ...body) error

var contenders = map[string]together{
	"errgroup": func(ctx context.Context, tasks ...body) error {
		g, ctx := errgroup.WithContext(ctx)
		for _, task := range tasks {
			g.Go(func() error { return task(ctx) })
		}
		return g.Wait()
	},
	"pool": func(ctx context.Context, tasks ...body) error {
		return engine.Run(ctx, "request", func(ctx context.Context) error {
			pool := engine.NewPool(ctx, "tasks")
			for _, task := range tasks {
				pool.Spawn("task", task)
			}
			return pool.Wait(ctx, forever)
		})
	},
	"spawn": func(ctx context.Context, tasks ...body) error {
		return engine.Run(ctx, "request", func(ctx context.Context) error {
			for _, task := range tasks {
				engine.Spawn(ctx, "task", task)
			}
			return nil
		})
	},
	"group": func(ctx context.Context, tasks ...body) error {
		return engine.Run(ctx, "request", func(ctx context.Context) error {
			g := engine.NewGroup[int](ctx, "tasks")
			defer g.Dispose(ctx)
			for _, each := range tasks {
				if err := g.Spawn(ctx, task(0, each)); err != nil {
					return err
				}
			}
			return errOf(g.All().Await(ctx))
		})
	},
}

func untilDone(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func isNetTimeout(t *testing.T, err error) {
	t.Helper()
	if timeout, found := errors.AsType[net.Error](err); !found || !timeout.Timeout() || !os.IsTimeout(err) || engine.OnlyCancelled(err) {
		t.Errorf("%v does not say that it is a timeout", err)
	}
}

// The cases that need no real I/O run in a bubble, which fails if a goroutine is left.
var contractCases = []struct {
	name   string
	bubble bool
	test   func(t *testing.T, run together)
}{
	{"a ctx ends after success", true, func(t *testing.T, run together) {
		for range 200 {
			var kept, derived context.Context
			cancel := func() {}
			ok(t, run(context.Background(), func(ctx context.Context) error {
				go func() { <-ctx.Done() }()
				kept = ctx
				derived, cancel = context.WithCancel(context.WithValue(ctx, userKey{}, 1))
				return nil
			}))
			equal(t, [2]error{kept.Err(), derived.Err()}, [2]error{context.Canceled, context.Canceled})
			is(t, context.Cause(kept), context.Canceled)
			cancel()
		}
	}},
	{"a ctx that nobody looked at has ended too", true, func(t *testing.T, run together) {
		var kept context.Context
		ok(t, run(context.WithValue(t.Context(), userKey{}, "ada"), func(ctx context.Context) error { kept = ctx; return nil }))
		equal(t, kept.Value(userKey{}), any("ada"))
		equal(t, untilDone(kept), context.Canceled)
	}},
	{"Deadline is the earliest", true, func(t *testing.T, run together) {
		ok(t, run(t.Context(), func(ctx context.Context) error { _, has := ctx.Deadline(); equal(t, has, false); return nil }))
		outer, cancel := context.WithTimeout(t.Context(), sec)
		defer cancel()
		want, _ := outer.Deadline()
		ok(t, run(outer, func(ctx context.Context) error {
			later, cancel := context.WithTimeout(ctx, time.Hour)
			defer cancel()
			return run(later, func(ctx context.Context) error {
				got, _ := ctx.Deadline()
				equal(t, got, want)
				return nil
			})
		}))
	}},
	{"a deadline is DeadlineExceeded all the way down", true, func(t *testing.T, run together) {
		outer, cancel := context.WithTimeoutCause(t.Context(), sec, errOther)
		defer cancel()
		err := run(outer, func(ctx context.Context) error {
			derived, cancel := context.WithCancel(context.WithValue(ctx, userKey{}, 1))
			defer cancel()
			equal(t, untilDone(derived), context.DeadlineExceeded)
			is(t, context.Cause(derived), errOther)
			late, cancel := context.WithCancel(ctx)
			defer cancel()
			equal(t, late.Err(), context.DeadlineExceeded)
			return ctx.Err()
		})
		is(t, err, context.DeadlineExceeded)
		isNetTimeout(t, err)
	}},
	{"a task's own timeout is a plain cancel to the others", true, func(t *testing.T, run together) {
		err := run(t.Context(), func(ctx context.Context) error {
			ctx, cancel := context.WithTimeout(ctx, sec)
			defer cancel()
			return untilDone(ctx)
		}, func(ctx context.Context) error {
			equal(t, untilDone(ctx), context.Canceled)
			is(t, context.Cause(ctx), context.DeadlineExceeded)
			return ctx.Err()
		})
		isNetTimeout(t, err)
	}},
	{"a connection's deadline is the ctx's", true, func(t *testing.T, run together) {
		for range 50 {
			outer, cancel := context.WithTimeout(t.Context(), sec)
			isNetTimeout(t, run(outer, readUntilDeadline))
			cancel()
		}
	}},
	{"WithoutCancel lets cleanup run", true, func(t *testing.T, run together) {
		cleaned := 0
		clean := func(ctx context.Context) error {
			_, has := ctx.Deadline()
			equal(t, has, false)
			defer func() { cleaned++ }()
			return engine.Sleep(ctx, time.Hour)
		}
		outer, cancel := context.WithTimeout(t.Context(), sec)
		defer cancel()
		var kept context.Context
		is(t, run(outer, func(ctx context.Context) error {
			kept = ctx
			ok(t, run(context.WithoutCancel(ctx), clean)) // the deadline passes meanwhile
			ok(t, run(context.WithoutCancel(ctx), clean))
			return ctx.Err()
		}), context.DeadlineExceeded)
		ok(t, run(context.WithoutCancel(kept), clean))
		equal(t, cleaned, 3)
	}},
	{"database/sql rolls a forgotten transaction back", true, func(t *testing.T, run together) {
		rolledBack := make(chan struct{})
		db := sql.OpenDB(fakeDatabase{rolledBack})
		defer db.Close()
		ok(t, run(context.Background(), func(ctx context.Context) error { return errOf(db.BeginTx(ctx, nil)) }))
		<-rolledBack
	}},
	{"database/sql gives up at the deadline", true, func(t *testing.T, run together) {
		db := sql.OpenDB(fakeDatabase{})
		defer db.Close()
		outer, cancel := context.WithTimeout(t.Context(), sec)
		defer cancel()
		isNetTimeout(t, run(outer, func(ctx context.Context) error { return errOf(db.ExecContext(ctx, "slow")) }))
	}},
	{"net/http reports the deadline as a timeout", false, func(t *testing.T, run together) {
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
		defer server.Close()
		outer, cancel := context.WithTimeout(t.Context(), 20*ms)
		defer cancel()
		isNetTimeout(t, run(outer, func(ctx context.Context) error {
			response, err := get(ctx, server)
			if err == nil {
				response.Body.Close()
			}
			isNetTimeout(t, err)
			return err
		}))
	}},
	{"net/http frees a body that was left open", false, func(t *testing.T, run together) {
		freed := make(chan struct{})
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
			close(freed)
		}))
		defer server.Close()
		ok(t, run(context.Background(), func(ctx context.Context) error { return errOf(get(ctx, server)) }))
		<-freed
	}},
	{"os/exec kills a process that was left running", false, func(t *testing.T, run together) {
		var cmd *exec.Cmd
		ok(t, run(context.Background(), func(ctx context.Context) error {
			cmd = exec.CommandContext(ctx, "sort") // every system has it, and it reads until its input ends
			return errors.Join(errOf(cmd.StdinPipe()), cmd.Start())
		}))
		isA[*exec.ExitError](t, cmd.Wait())
	}},
}

func TestContextsBehaveAsUnderErrgroup(t *testing.T) {
	for _, c := range contractCases {
		for name, run := range contenders {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				if c.bubble {
					synctest.Test(t, func(t *testing.T) { c.test(t, run) })
				} else {
					c.test(t, run)
				}
			})
		}
	}
}

// readUntilDeadline is how drivers use a ctx: they hand its deadline to a connection.
func readUntilDeadline(ctx context.Context) error {
	conn, other := net.Pipe()
	defer other.Close()
	deadline, _ := ctx.Deadline()
	return cmp.Or(conn.SetDeadline(deadline), errOf(conn.Read(make([]byte, 1))))
}

func get(ctx context.Context, server *httptest.Server) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.URL, nil)
	if err != nil {
		return nil, err
	}
	return server.Client().Do(request)
}

// A fakeDatabase is its own connector, connection and transaction.
type fakeDatabase struct{ rolledBack chan struct{} }

func (d fakeDatabase) Connect(context.Context) (driver.Conn, error) { return d, nil }
func (d fakeDatabase) Driver() driver.Driver                        { return nil }
func (d fakeDatabase) Prepare(string) (driver.Stmt, error)          { return nil, errors.ErrUnsupported }
func (d fakeDatabase) Begin() (driver.Tx, error)                    { return d, nil }
func (d fakeDatabase) Close() error                                 { return nil }
func (d fakeDatabase) Commit() error                                { return nil }
func (d fakeDatabase) Rollback() error                              { close(d.rolledBack); return nil }

func (d fakeDatabase) ExecContext(ctx context.Context, _ string, _ []driver.NamedValue) (driver.Result, error) {
	return nil, untilDone(ctx)
}

func TestTheBodyOfAResultCanBeReadAfterItsTaskHasEnded(t *testing.T) {
	proceed := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-proceed
		_, _ = io.WriteString(w, "whole")
	}))
	defer server.Close()
	fetch := func(ctx context.Context) (*http.Response, error) { return get(ctx, server) }
	ok(t, live(func(ctx context.Context) error {
		response, err := engine.Async(ctx, "hedge", func(ctx context.Context) (*http.Response, error) { //nolint:bodyclose // below
			g := engine.NewGroup[*http.Response](ctx, "replicas")
			ok(t, g.Spawn(ctx, fetch))
			return g.Any().Await(ctx)
		}).Await(ctx)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		collectGarbage()
		close(proceed)
		text, err := io.ReadAll(response.Body)
		equal(t, string(text), "whole")
		return err
	}))
}
