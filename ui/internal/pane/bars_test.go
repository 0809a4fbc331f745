package pane

import (
	"testing"

	"canopy/engine"
)

func TestSeveralTotalsGetABarEach(t *testing.T) {
	counters := []engine.CounterInfo{
		{Name: "tasks", Value: 100, Total: 100}, {Name: "lost", Value: 3},
		{Name: "kept", Value: 50, Total: 100}, {Name: "held", Total: 100},
	}
	for room, want := range map[int]string{
		58: "tasks ████████ 100 · kept ████░░░░  50 · held ░░░░░░░░   0",
		46: "tasks ████████ · kept ████░░░░ · held ░░░░░░░░",
		37: "kept ████░░░░  50 · held ░░░░░░░░   0",
		21: "kept ██░░ · held ░░░░",
		20: "",
	} {
		if got := counterBars(counters, room).String(); got != want {
			t.Errorf("in %d cells: got %q, want %q", room, got, want)
		}
	}
	if line := counterBars(counters[:2], 100); line != nil {
		t.Errorf("one total gives %q, and should be left to the header", line)
	}
}
