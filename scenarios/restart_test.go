package scenarios

import (
	"testing"

	"canopy/engine"
)

func init() {
	solutions["restart"] = [][]string{{"18s action outage"}, {"9s fail import/workers/worker-2"}}
}

func TestRestartsStopAtTheBudget(t *testing.T) {
	underSeeds(t, "restart", func(start func(...string) *trial) {
		workers := start().at("5m").node("import/workers")
		expectSame(t, "passing faults are got over", workers.Below.Alive == 3 && workers.Restarts > 6, true)

		s := start("1s action outage").end()
		expectSame(t, "restarts", s.node("import/workers").Restarts, 6)
		expectSame(t, "failures", s.FailureCount, 7)
		expectSame(t, "outcome", s.Outcome, engine.OutcomeFailed)

		expectStates(t, start("1s cancel import/workers/worker-1").end(), engine.Cancelled, "import/workers/worker-1")
	})
}
