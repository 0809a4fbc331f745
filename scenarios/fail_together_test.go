package scenarios

import (
	"testing"

	"canopy/engine"
)

func init() {
	solutions["fail-together"] = [][]string{
		{"17s action outage"},
		{"15s strategy import/workers isolate"},
		{"15s strategy import/workers isolate", "19s fail import/workers/worker-3"},
	}
}

func TestOneFailureStopsTheOtherNine(t *testing.T) {
	underSeeds(t, "fail-together", func(start func(...string) *trial) {
		s := start("5s action outage").end()
		expectSame(t, "workers", s.node("import/workers").Below, engine.Count{Failed: 1, Cancelled: 9})
		expectSame(t, "failures", s.FailureCount, 1)
		expectNote(t, s, "503 from GeoDirectory")
	})
}
