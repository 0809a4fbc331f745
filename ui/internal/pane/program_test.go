package pane

import (
	"strings"
	"testing"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/text"
)

func TestTheErrorsPaneOfAProgramSaysAllIsWellOnlyIfItIs(t *testing.T) {
	for want, c := range map[string]struct {
		goroutine engine.GoInfo
		outcome   engine.Outcome
	}{
		"No leak, deadlock or panic": {outcome: engine.OutcomeRunning},
		"Leak: query":                {engine.GoInfo{Leaked: true}, engine.OutcomeRunning},
		"Still running at the exit":  {engine.GoInfo{Unfinished: true}, engine.OutcomeDone},
		"Exit status 1":              {outcome: engine.OutcomeFailed},
	} {
		s := &engine.Snapshot{
			Outcome: c.outcome, Program: &engine.ProgramInfo{Exit: &engine.Exit{Status: 1}},
			Nodes: []engine.Node{{Name: "query", Go: &c.goroutine, Wait: &engine.Wait{Kind: engine.WaitNothing}}},
		}
		lines := errorLines(s, observe.Diagnose(s), 200, 10)
		if got := (text.Painter{}).Paint(lines); len(lines) != 1 || !strings.Contains(got, want) {
			t.Errorf("got %q, want only %q", got, want)
		}
	}
}

func TestALongNameKeepsItsCount(t *testing.T) {
	row := observe.Row{Node: &engine.Node{Name: "http.conn.readRequest", Go: &engine.GoInfo{Count: 20}}}
	if got := fitName(name(row), row, 14).String(); got != "http.conn… ×20" {
		t.Error(got)
	}
}
