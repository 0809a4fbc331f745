package attach

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"canopy/engine"
)

const goodHello = `{"Version":1,"Name":"mock"}` + "\n"

// mock stands in for a program that says text to one viewer, and then stays
// silent or hangs up.
func mock(t *testing.T, text string, hangUp bool) Program {
	dir := ownDirectory(t)
	listener := must(listen())
	t.Cleanup(func() { listener.Close() })
	go func() {
		conn := must(listener.Accept())
		defer conn.Close()
		_, _ = io.WriteString(conn, text)
		if !hangUp {
			_, _ = io.Copy(io.Discard, conn)
		}
	}()
	return must(sweep(dir))[0]
}

func hear(t *testing.T, text string, hangUp bool) (*engine.Snapshot, error) {
	c := newClient(mock(t, text, hangUp), time.Minute)
	if err := c.connect(); err != nil {
		return nil, err
	}
	defer c.Close()
	return c.Snapshot(engine.Query{})
}

func TestAnotherVersionIsListedWithAClearMessage(t *testing.T) {
	mock(t, `{"Name":["a list"],"Version":99}`+"\n", false)
	if err := only(t).Err; !errors.Is(err, ErrVersion) || !strings.Contains(err.Error(), "speaks version 99 and this viewer 1") {
		t.Error(err)
	}
}

func TestBrokenStreams(t *testing.T) {
	for want, text := range map[string]string{
		"does not greet": "SSH-2.0\n",
		"invalid":        goodHello + "hello\n",
		"no snapshot":    goodHello + "{}\n",
		"over 8 MB":      goodHello + strings.Repeat(" ", maxReply+1),
		"values":         goodHello + `{"Snapshot":{"Nodes":[` + strings.Repeat("{},", maxValues+1) + "{}]}}\n",
	} {
		if _, err := hear(t, text, false); !errors.Is(err, ErrMalformed) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := hear(t, goodHello+`{"Snapshot":{"No`, true); !errors.Is(err, ErrEnded) {
		t.Errorf("death in the middle of a reply: %v", err)
	}
}

// fair has every kind of node, wait and event.
func fair(ctx context.Context) error {
	queue := engine.NewChannel[int](ctx, "queue", 1)
	engine.Action(ctx, "ring", "ring the bell", func() {})
	engine.NewCounter(ctx, "debt").Add(-5)
	stalls := engine.NewScope(ctx, "stalls", engine.Restart, engine.Deadline(time.Second))
	defer stalls.Dispose(ctx)
	stalls.Spawn("buyer", func(ctx context.Context) error {
		return queue.Each(ctx, func(context.Context, int) error { panic("sold out") })
	})
	games := engine.NewGroup[int](ctx, "games", engine.Limit(2))
	for i := range 3 {
		_ = games.Spawn(ctx, func(ctx context.Context) (int, error) { return i, queue.Send(ctx, i) })
	}
	_, _ = games.Race().Await(ctx)
	engine.Note(ctx, "a winner")
	_ = stalls.Wait(ctx, time.Millisecond)
	return stalls.Wait(ctx, engine.Forever)
}

// asLive gives a simulation's snapshot the marks of a live one.
func asLive(s *engine.Snapshot) *engine.Snapshot {
	s.Simulated = false
	if s.Outcome == engine.OutcomeDeadlock {
		s.Outcome = engine.OutcomeRunning
	}
	return s
}

func TestWhatTheEngineGivesArrivesUnchanged(t *testing.T) {
	commands := []string{"action ring", "cancel fair/games", "fail fair/stalls/buyer", "strategy fair/stalls isolate", "cancel fair"}
	for seed := range 15 {
		sim := engine.NewSimulation(uint64(seed), "fair", fair)
		sim.RecordHistory()
		sim.Schedule(must(engine.ParseCue(fmt.Sprintf("#%d %s", seed+1, commands[seed%len(commands)]))))
		for sim.Step(engine.Forever) {
			for _, q := range []engine.Query{{Lines: true, Changes: true}, {Budget: 2, Keep: "fair/games/1"}, {Filter: "buy"}} {
				line := must(json.Marshal(reply{Snapshot: asLive(sim.Snapshot(q))}))
				if r, err := decode(line); err != nil || string(must(json.Marshal(r))) != string(line) {
					t.Fatalf("seed %d: %v\n%s", seed, err, line)
				}
			}
		}
		sim.Close()
	}
}

func fairSnapshot() *engine.Snapshot {
	sim := engine.NewSimulation(1, "fair", fair)
	defer sim.Close()
	sim.RecordHistory()
	sim.Schedule(must(engine.ParseCue("50ms action ring")))
	ok(sim.Run(engine.Moment{At: 60 * time.Millisecond}))
	return asLive(sim.Snapshot(engine.Query{Changes: true}))
}

func TestImpossibleSnapshotsAreRefused(t *testing.T) {
	type S = *engine.Snapshot
	const buyer = "fair/stalls/buyer"
	for name, spoil := range map[string]func(S){
		"no nodes":           func(s S) { s.Nodes = nil },
		"no root":            func(s S) { s.Nodes = s.Nodes[1:] },
		"second root":        func(s S) { s.Nodes[1].Depth = 0 },
		"repeated ID":        func(s S) { s.Find(buyer).ID = s.Nodes[1].ID },
		"own parent":         func(s S) { s.Nodes[1].Parent = s.Nodes[1].ID },
		"skipped depth":      func(s S) { s.Nodes[1].Depth = 5 },
		"miscount":           func(s S) { s.Nodes[0].Children++ },
		"state":              func(s S) { s.Nodes[1].State = 99 },
		"kind":               func(s S) { s.Find(buyer).Kind = 99 },
		"wait":               func(s S) { s.Find(buyer).Wait.Kind = 99 },
		"reason":             func(s S) { s.Find(buyer).Cause = &engine.Cause{Reason: 99} },
		"line":               func(s S) { s.Find(buyer).Stack = []engine.Location{{Line: -1}} },
		"strategy":           func(s S) { s.Nodes[0].Scope.Strategy = 99 },
		"bare scope":         func(s S) { s.Nodes[0].Scope = nil },
		"bare group":         func(s S) { s.Find("fair/games").Group = nil },
		"bare channel":       func(s S) { s.Find("fair/queue").Channel = nil },
		"overfull channel":   func(s S) { s.Find("fair/queue").Channel.Length = 2 },
		"negative tally":     func(s S) { s.Nodes[0].Tally[0] = -1 },
		"time":               func(s S) { s.Now = engine.Forever },
		"outcome":            func(s S) { s.Outcome = "won" },
		"simulated":          func(s S) { s.Simulated = true },
		"a program":          func(s S) { s.Program = &engine.ProgramInfo{} },
		"a goroutine":        func(s S) { s.Nodes[0].Go = &engine.GoInfo{} },
		"a context's event":  func(s S) { s.Events[0].Go = &engine.GoInfo{} },
		"bare command":       func(s S) { s.Events[len(s.Events)-1].Command = nil },
		"bare last command":  func(s S) { s.LastCommand = &engine.Event{Kind: engine.EventNote} },
		"bare cancel":        func(s S) { s.Events[0] = engine.Event{Kind: engine.EventCancel} },
		"events out of turn": func(s S) { s.Events[1].Seq = s.Events[0].Seq },
		"failure":            func(s S) { s.Failures[0].ID = 0 },
		"change":             func(s S) { s.Changes[0].To = 99 },
	} {
		s := fairSnapshot()
		ok(check(s))
		spoil(s)
		if _, err := hear(t, goodHello+string(must(json.Marshal(reply{Snapshot: s})))+"\n", false); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestEveryTextIsBounded(t *testing.T) {
	var whole any
	decoder := json.NewDecoder(bytes.NewReader(must(json.Marshal(reply{Snapshot: fairSnapshot(), Refusal: "no"}))))
	decoder.UseNumber()
	ok(decoder.Decode(&whole))
	var inflate func(value any) any
	inflate = func(value any) any {
		switch value := value.(type) {
		case string:
			if value != string(engine.OutcomeRunning) {
				return strings.Repeat("x", maxDump+1)
			}
		case []any:
			for i := range value {
				value[i] = inflate(value[i])
			}
		case map[string]any:
			for key := range value {
				value[key] = inflate(value[key])
			}
		}
		return value
	}
	got := must(json.Marshal(must(decode(must(json.Marshal(inflate(whole)))))))
	if i := strings.Index(string(got), strings.Repeat("x", maxDump)); i >= 0 {
		t.Errorf("not cut: %s", got[max(i-30, 0):i])
	}
}

// Whatever decode lets through is still a tree after it has been trimmed.
func FuzzDecode(f *testing.F) {
	f.Add(must(json.Marshal(reply{Snapshot: fairSnapshot()})), uint8(3))
	f.Fuzz(func(t *testing.T, line []byte, most uint8) {
		if r, err := decode(line); err == nil && r.Snapshot != nil {
			trim(r.Snapshot, int(most)+1)
			if err := check(r.Snapshot); err != nil {
				t.Error(err)
			}
		}
	})
}
