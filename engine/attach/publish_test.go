package attach

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"canopy/engine"
)

func publishOnce() error {
	return engine.Run(context.Background(), "once", func(ctx context.Context) error { return Publish(ctx) })
}

func crowd(count int, name string) func(context.Context) {
	return func(ctx context.Context) {
		for range count {
			engine.Spawn(ctx, name, idle)
		}
	}
}

func TestPublishSaysWhyItCannot(t *testing.T) {
	dir := ownDirectory(t)
	outside := Publish(context.Background())
	var again error
	start(t, "shop", func(ctx context.Context) { again = Publish(ctx, AllowControl) })
	if only(t).Controllable {
		t.Error("a refused Publish allowed control")
	}
	t.Setenv("XDG_RUNTIME_DIR", filepath.Join(dir, strings.Repeat("x", 100)))
	for want, err := range map[string]error{"no tree": outside, "already": again, "too long": publishOnce()} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSimulationIsNotPublished(t *testing.T) {
	dir := ownDirectory(t)
	ok(engine.Simulate(1, "shop", func(ctx context.Context) error { return Publish(ctx) }))
	programs := must(List())
	if _, err := os.Stat(dir); !os.IsNotExist(err) || len(programs) > 0 {
		t.Errorf("directory: %v; programs: %v", err, programs)
	}
}

func TestSeveralTreesInOneProcess(t *testing.T) {
	ownDirectory(t)
	_, stopFirst := start(t, "first", nil)
	start(t, "second", nil, AllowControl)
	control := map[string]bool{}
	for _, p := range must(List()) {
		control[p.Name] = p.Controllable
	}
	if fmt.Sprint(control) != "map[first:false second:true]" {
		t.Errorf("listed %v", control)
	}
	stopFirst()
	if p := only(t); p.Name != "second" {
		t.Errorf("left %+v", p)
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	dir := ownDirectory(t)
	start(t, "shop", nil)
	path := filepath.Join(dir, "2000000000-notes.sock")
	ok(os.WriteFile(path, nil, 0o600))
	only(t)
	if _, err := os.Stat(path); err != nil {
		t.Error(err)
	}
}

func TestRefusalsKeepTheirMeaning(t *testing.T) {
	ownDirectory(t)
	start(t, "shop", func(ctx context.Context) {
		engine.Spawn(ctx, "till", idle)
		engine.Action(ctx, "drop", "drop the tray", func() { panic("crash") })
	}, AllowControl)
	c := view(t)
	if err := c.Do(engine.Command{Path: "shop/till", Node: 999}); !errors.Is(err, engine.ErrTooLate) {
		t.Errorf("another node's ID: %v", err)
	}
	for want, command := range map[string]engine.Command{
		"choose from shop, shop/till": {Path: "shop/door"},
		"unknown command":             {Verb: 200},
		"panicked: crash":             {Verb: engine.VerbAction, Path: "drop"},
		"the request is over":         {Path: strings.Repeat("x", maxRequest)},
	} {
		if err := c.Do(command); err == nil || errors.Is(err, engine.ErrTooLate) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCommandThatMeetsTheEndKeepsTheFinalState(t *testing.T) {
	ownDirectory(t)
	_, stop := start(t, "shop", crowd(2, "till"), AllowControl)
	c := view(t)
	must(c.Snapshot(engine.Query{Filter: "~2"}))
	stop()
	if err := c.Do(engine.Command{Path: "shop"}); !errors.Is(err, ErrEnded) {
		t.Errorf("Do = %v", err)
	}
	if s := must(c.Snapshot(engine.Query{})); s.Outcome != engine.OutcomeCancelled || len(s.Nodes) != 2 {
		t.Errorf("the final state does not answer the last query: %+v", s)
	}
}

func TestViewersAreLimited(t *testing.T) {
	ownDirectory(t)
	start(t, "shop", nil)
	var last *Client
	for range maxViewers {
		last = must(Dial(only(t))) // as canopy attach does: the listing must not cost the last viewer its seat
		defer last.Close()
	}
	if full := only(t); full.Name != "shop" || full.Err == nil || !strings.Contains(full.Err.Error(), "8 viewers") {
		t.Errorf("listed as %+v", full)
	}
	last.Close()
	if _, err := last.Snapshot(engine.Query{}); !errors.Is(err, net.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
	for only(t).Err != nil { // until the seat is free
		runtime.Gosched()
	}
}

func TestViewerThatNeverReadsHoldsNothingUp(t *testing.T) {
	ownDirectory(t)
	_, stop := start(t, "shop", crowd(3000, "till"))
	stuck := must(net.Dial("unix", only(t).socket))
	defer stuck.Close()
	const asked = 100 // each reply is more than a socket holds
	must(stuck.Write(bytes.Repeat([]byte(`{"Query":{}}`+"\n"), asked)))
	if s := must(view(t).Snapshot(engine.Query{})); len(s.Nodes) != 3001 {
		t.Errorf("another viewer sees %d nodes", len(s.Nodes))
	}
	var finished []chan struct{}
	for _, p := range published.Range {
		finished = append(finished, p.(*publication).finished)
	}
	stop()
	<-finished[0]
	if got, _ := io.ReadAll(stuck); bytes.Count(got, []byte("\n")) > asked/4 {
		t.Errorf("the program kept %d bytes of replies for it", len(got))
	}
}

func TestBadRequestEndsOnlyItsConnection(t *testing.T) {
	ownDirectory(t)
	start(t, "shop", nil)
	c := view(t)
	for _, bad := range []string{"hello\n", "{}\n", `{"Query":{"Budget":"all"}}` + "\n", strings.Repeat(" ", 2*maxRequest)} {
		conn := must(net.Dial("unix", c.program.socket))
		_, _ = io.WriteString(conn, bad)
		if got, _ := io.ReadAll(conn); bytes.Count(got, []byte("\n")) != 1 {
			t.Errorf("%.20q got more than a hello: %s", bad, got)
		}
		conn.Close()
	}
	must(c.Snapshot(engine.Query{}))
}

func TestLargeTreesArriveCutToSize(t *testing.T) {
	long := strings.Repeat("é", 20_000)
	var descend func(ctx context.Context, left int, bottom func()) error
	descend = func(ctx context.Context, left int, bottom func()) error {
		if left == 0 {
			bottom()
			return idle(ctx)
		}
		return engine.Run(ctx, "down", func(ctx context.Context) error { return descend(ctx, left-1, bottom) })
	}
	for name, setUp := range map[string]func(context.Context){
		"wide":  crowd(maxNodes+100, "till"),
		"wordy": func(ctx context.Context) { crowd(2000, long[:maxText])(ctx); engine.Note(ctx, "%s", long) },
		"deep": func(ctx context.Context) {
			reached := make(chan struct{})
			engine.Spawn(ctx, "diver", func(ctx context.Context) error { return descend(ctx, 2*maxDepth, func() { close(reached) }) })
			<-reached
		},
	} {
		t.Run(name, func(t *testing.T) {
			ownDirectory(t)
			tree, _ := start(t, "shop", setUp)
			c := view(t)
			c.patience *= 30
			whole := tree.Snapshot(engine.Query{})
			s := must(c.Snapshot(engine.Query{Budget: math.MaxInt, Show: map[uint64]int{whole.Nodes[0].ID: math.MaxInt}}))
			if len(s.Nodes) <= maxDepth || len(s.Nodes) >= len(whole.Nodes) || s.Nodes[0].Below != whole.Nodes[0].Below {
				t.Errorf("%d of %d nodes arrived", len(s.Nodes), len(whole.Nodes))
			}
			for _, e := range s.Events {
				if len(e.Text) > maxText || !utf8.ValidString(e.Text) || !strings.HasSuffix(e.Text, "é...") {
					t.Errorf("a note of %d bytes", len(e.Text))
				}
			}
			c.Close()
		})
	}
}

func TestQueriesAreClamped(t *testing.T) {
	ownDirectory(t)
	tree, _ := start(t, "shop", crowd(maxNodes, "till"))
	p := &publication{tree: tree}
	for _, budget := range []int{-1, 0, math.MaxInt} {
		q := p.clamp(engine.Query{Budget: budget, Recent: budget, Show: map[uint64]int{1: math.MaxInt, 2: maxNodes, 3: 0, 4: -1, 5: 1}})
		if q.Budget != maxNodes || q.Recent != maxRecent || fmt.Sprint(q.Show) != "map[1:2499 2:2499 3:0 4:0 5:1]" {
			t.Errorf("%d gives %+v", budget, q)
		}
	}
}

func TestTrimmingLeavesTheTreesRecordAlone(t *testing.T) {
	ownDirectory(t)
	name := strings.Repeat("x", 2*maxText)
	tree, _ := start(t, "shop", crowd(1, name))
	ok(tree.Do(engine.Command{Path: "shop/" + name}))
	must(view(t).Snapshot(engine.Query{}))
	if s := tree.Snapshot(engine.Query{}); len(s.LastCommand.Command.Path) < len(name) || len(s.Events[1].Cause.Origin) < len(name) {
		t.Error("the record was cut")
	}
}

func TestHistoryIsRecordedOnceAskedFor(t *testing.T) {
	ownDirectory(t)
	start(t, "shop", crowd(1, "till"), AllowControl)
	c, q := view(t), engine.Query{Changes: true}
	if s := must(c.Snapshot(q)); s.ChangesFrom == 0 {
		t.Error("history was recorded before anybody asked")
	}
	ok(c.Do(engine.Command{Path: "shop/till"}))
	if s := must(c.Snapshot(q)); len(s.Changes) == 0 {
		t.Error("no changes")
	}
}
