package scenarios

import (
	"testing"

	"canopy/engine"
)

func init() {
	solutions["service"] = [][]string{{"19s fail " + servicePool + "/worker-3"}, {"19s action close"}, {"rows=50"}}
}

func TestTheServiceLeavesNothingRunning(t *testing.T) {
	underSeeds(t, "service", func(start func(...string) *trial) {
		s := start("3s fail " + servicePool + "/worker-3").end()
		expectSame(t, "the pool", s.node(servicePool).Below, engine.Count{Failed: 1, Cancelled: 10})
		expectSame(t, "run cancelled progress", s.stoppedBy("app/service/progress", engine.ByCode), true)
		expectSame(t, "progress ended after the pool", s.node("app/service/progress").Order > s.node(servicePool).Order, true)
		expectSame(t, "failures", s.FailureCount, 1)

		for _, stop := range []string{"3s action close", "3s cancel " + servicePool + "/worker-3"} {
			s = start(stop).end()
			expectSame(t, stop, s.Outcome, engine.OutcomeCancelled)
			expectSame(t, "coroutines left", s.node("app").Below.Alive, 0)
		}

		s = start("rows=50").end()
		expectSame(t, "outcome", s.Outcome, engine.OutcomeDone)
		expectSame(t, "rows", s.Counter("rows"), 50)
	})
}
