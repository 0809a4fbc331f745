package model

import (
	"strconv"
	"testing"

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
