package scenarios

import (
	"testing"
	"time"

	"canopy/engine"
)

func init() {
	solutions["cooperative"] = [][]string{{"17s cancel app/workers"}, {"version=fixed", "19s cancel app/workers"}}
}

func TestUncooperativeWorkersHoldTheScope(t *testing.T) {
	underSeeds(t, "cooperative", func(start func(...string) *trial) {
		broken := start("3s cancel app/workers")
		s := broken.at("8s")
		expectStates(t, s, engine.Cancelled, "app/workers/polite")
		expectStates(t, s, engine.Cancelling, "app/workers", "app/workers/cruncher", "app/workers/stubborn")
		s = broken.end()
		expectStates(t, s, engine.Cancelled, "app/workers", "app/workers/cruncher", "app/workers/stubborn")
		expectSame(t, "the end", s.Now, 15*time.Second)

		s = start("version=fixed", "3s cancel app/workers").at("3.2s")
		expectStates(t, s, engine.Cancelled, "app/workers")
	})
}

func TestAWrongCheckLeavesStubbornRetrying(t *testing.T) {
	underSeeds(t, "cooperative", func(start func(...string) *trial) {
		for _, version := range []string{"version=compare", "version=first"} {
			r := start(version, "3s cancel app/workers")
			expectStates(t, r.at("3.2s"), engine.Cancelled, "app/workers/cruncher")
			s := r.end()
			expectNote(t, s, "try 6")
			expectSame(t, "the end", s.Now, 9*time.Second)
		}
	})
}
