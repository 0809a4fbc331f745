package model

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"canopy/engine"
	"canopy/engine/watch/internal/probe"
)

func TestManyIdleChannelsAreFoldedAndOneThatHasMovedStays(t *testing.T) {
	m, report := New("app", []string{"/app"}), &probe.Report{}
	listed := func() int {
		m.Update(report)
		return len(m.Snapshot(engine.Query{Budget: 100}).Nodes) - 1
	}
	add := func() {
		n := len(report.Channels) + 1
		at := engine.Location{File: "/app/" + strconv.Itoa(n) + ".go", Line: 1}
		made := &probe.Stack{Frames: []engine.Frame{{Function: "main.main", Location: at}}}
		report.Channels = append(report.Channels, probe.Channel{Address: uint64(n), Made: made, Capacity: 1})
	}
	for range fewIdle {
		add()
	}
	few := listed()
	add()
	add()
	many := listed()
	report.Channels[0].Length = 1
	filled := listed()
	report.Channels[0].Length = 0
	if drained := listed(); few != fewIdle || many != 0 || filled != 1 || drained != 1 {
		t.Errorf("listed %d of few, %d of many, %d with one filled, %d once it is drained", few, many, filled, drained)
	}
}

func stackIn(function string, line int) *probe.Stack {
	return &probe.Stack{Frames: []engine.Frame{{Function: "main." + function, Location: engine.Location{File: "/app/main.go", Line: line}}}}
}

func rows(m *Model, budget int) string {
	var rows []string
	for _, n := range m.Snapshot(engine.Query{Budget: budget}).Nodes[1:] {
		rows = append(rows, n.Name+" "+strconv.Itoa(n.Go.Count)+" "+n.State.String())
	}
	return strings.Join(rows, ", ")
}

func TestEndedGoroutinesStayAWhile(t *testing.T) {
	m, inMain, inWork := New("app", []string{"/app"}), stackIn("main", 1), stackIn("work", 2)
	main := probe.Goroutine{ID: mainID, Stack: inMain, Started: &probe.Stack{}}
	worker := func(id uint64) probe.Goroutine {
		return probe.Goroutine{ID: id, Spawner: mainID, Born: 1, Stack: inWork, Started: inMain}
	}
	for i, step := range []struct {
		workers []probe.Goroutine
		want    string
	}{
		{[]probe.Goroutine{worker(2)}, ", work 1 running"},
		{nil, ", work 1 done"},
		{[]probe.Goroutine{worker(3), worker(4)}, ", work 2 running"},
		{nil, ", work 2 done"},
		{nil, ", work 2 done"},
		{nil, ", work 2 done"},
		{nil, ""},
	} {
		m.Update(&probe.Report{Now: time.Duration(i) * time.Second, Goroutines: append(step.workers, main)})
		if got := rows(m, 100); got != "main 1 running"+step.want {
			t.Errorf("at %ds: %s", i, got)
		}
		if got := rows(m, 0); strings.Contains(got, "done") {
			t.Errorf("at %ds the exact list is %s", i, got)
		}
	}
}

func TestARowIsNamedAsItsPathEnds(t *testing.T) {
	m, inMain, none := New("app", []string{"/app"}), stackIn("main", 1), &probe.Stack{}
	m.Update(&probe.Report{
		Goroutines: []probe.Goroutine{{ID: mainID, Stack: inMain, Started: none}},
		Contexts:   []probe.Context{{ID: 1, Made: inMain, CancelledAt: none}},
	})
	if got, paths := rows(m, 100), m.Cancellable(); got != "main 1 running, main#2 1 running" || len(paths) != 1 || paths[0] != "app/main#2" {
		t.Errorf("the rows are %s, and the contexts %v", got, paths)
	}
}

func stackOf(functions ...string) *probe.Stack {
	s := &probe.Stack{}
	for _, function := range functions {
		at := engine.Location{File: "/go/library.go", Line: 1}
		if strings.HasPrefix(function, "main.") {
			at.File = "/app/main.go"
		}
		s.Frames = append(s.Frames, engine.Frame{Function: function, Location: at})
	}
	return s
}

func TestAGuessDoesNotKeepATestsEndedContextOnScreen(t *testing.T) {
	m, work := New("app", []string{"/app"}), stackOf("main.work")
	report := &probe.Report{
		Contexts:   []probe.Context{{ID: 1, Made: stackOf("context.WithCancel", "testing.(*T).Run", "main.TestIt"), CancelledAt: stackOf()}},
		Goroutines: []probe.Goroutine{{ID: 2, Context: 1, Stack: work, Started: work}},
	}
	m.Update(report)
	live := rows(m, 100)
	report.Contexts[0].By = probe.ByCode
	m.Update(report)
	if ended := rows(m, 100); live != "t.Context 1 running, work 1 running" || ended != "work 1 running" {
		t.Errorf("first %s, and then %s", live, ended)
	}
}

func TestARequestIsNamedByItsHandlerAndNotItsMiddleware(t *testing.T) {
	const calls = "net/http.HandlerFunc.ServeHTTP"
	m, stack := New("app", []string{"/app"}), stackOf("main.query", "main.search", calls, "main.logged", calls, "net/http.(*conn).serve")
	m.Update(&probe.Report{Goroutines: []probe.Goroutine{{ID: 2, Stack: stack, Started: stackOf()}}})
	if got := rows(m, 100); got != "search 1 running" {
		t.Errorf("got %s", got)
	}
}

func TestAGoroutineWithNoStackIsNamedByWhereItStarted(t *testing.T) {
	m := New("app", []string{"/app"})
	m.Update(&probe.Report{Goroutines: []probe.Goroutine{{ID: 2, Stack: stackOf(), Started: stackIn("serve", 9)}}})
	if got := rows(m, 100); got != "serve:9 1 running" {
		t.Errorf("got %s", got)
	}
}

func TestARoutineCancelLeavesTheTreeAndACauseStays(t *testing.T) {
	m, waits := New("app", []string{"/app"}), stackOf("errgroup.(*Group).Wait", "main.good")
	report := &probe.Report{Contexts: []probe.Context{
		{ID: 1, Made: stackIn("good", 1), CancelledAt: waits, By: probe.ByCode},
		{ID: 2, Parent: 1, Made: stackIn("inner", 2), CancelledAt: stackOf(), By: probe.ByParent},
		{ID: 3, Made: stackIn("bad", 3), CancelledAt: waits, By: probe.ByCode, Cause: "disk full"},
	}}
	m.Update(report)
	first := rows(m, 100)
	report.Now = stays
	m.Update(report)
	if later := rows(m, 100); first != "good 1 cancelled, inner 1 cancelled, bad 1 cancelled" || later != "bad 1 cancelled" || len(m.events) != 1 {
		t.Errorf("first %s, and then %s, with %d events", first, later, len(m.events))
	}
}

func TestALeakIsToldOnceAndMovesUp(t *testing.T) {
	m, start := New("app", []string{"/app"}), stackOf()
	report := &probe.Report{MayWake: true, Goroutines: []probe.Goroutine{
		{ID: 2, Born: 1, Stack: stackIn("healthy", 1), Started: start},
		{ID: 3, Born: 2, Stack: stackIn("stuck", 2), Started: start, Reason: "chan send"},
	}}
	for i := range 3 {
		report.Now, report.Goroutines[1].Leaked = time.Duration(i)*time.Second, i > 0
		m.Update(report)
	}
	if got := rows(m, 100); got != "stuck 1 blocked, healthy 1 running" || len(m.events) != 1 || m.events[0].At != time.Second {
		t.Errorf("the rows are %s, and the events %+v", got, m.events)
	}
}

func TestWhatAGroupStartsIsGuessedToBeInThatGroup(t *testing.T) {
	m, none := New("app", []string{"/app"}), stackOf()
	report := &probe.Report{
		Contexts: []probe.Context{
			{ID: 1, Made: stackOf("errgroup.WithContext", "main.group"), CancelledAt: none},
			{ID: 2, Parent: 1, Made: stackIn("unrelated", 2), CancelledAt: none},
		},
		Goroutines: []probe.Goroutine{
			{ID: 2, Born: 1, Context: 2, Stack: stackIn("serve", 3), Started: stackOf("errgroup.(*Group).Go", "main.group")},
			{ID: 3, Born: 2, Context: 2, Spawner: 2, Stack: stackIn("handle", 4), Started: stackOf("net/http.(*Server).Serve")},
			{ID: 4, Born: 3, Context: 2, Stack: stackIn("other", 5), Started: stackIn("group", 6)},
		},
	}
	for _, other := range []string{"app/group/unrelated/other", "app/group/other"} {
		m.Update(report)
		for _, path := range []string{"app/group/serve", "app/group/handle", other} {
			if m.root.find(path) == nil {
				t.Errorf("no %s in %s", path, rows(m, 100))
			}
		}
		report.Contexts[1].By = probe.ByUser
	}
}
