package scenarios

import (
	"testing"
	"time"

	"canopy/engine"
)

func init() {
	solutions["deadline"] = [][]string{{"version=broken"}, {"version=fixed"}}
}

func TestADeadlineStopsOnlyTheQueryThatWatchesIt(t *testing.T) {
	underSeeds(t, "deadline", func(start func(...string) *trial) {
		s := start().at("4s")
		expectStates(t, s, engine.Cancelled, "site/parts/prices")
		expectStates(t, s, engine.Cancelling, "site/parts/stock")

		for version, want := range map[string]struct {
			returns string
			ends    time.Duration
		}{
			"version=broken":  {"after 10 seconds", 10 * time.Second},
			"version=shorter": {"after 10 seconds", 10 * time.Second},
			"version=leave":   {"after 4 seconds", 10 * time.Second},
			"version=fixed":   {"after 4 seconds", 4 * time.Second},
		} {
			s := start(version).end()
			expectNote(t, s, want.returns)
			expectSame(t, version+": the last query ends", s.Now, want.ends)
		}
	})
}
