package scenarios

import (
	"testing"

	"canopy/engine"
)

func init() {
	solutions["orphans"] = [][]string{{"version=broken"}, {"version=fixed"}}
}

func TestOrphansHitTheApplication(t *testing.T) {
	underSeeds(t, "orphans", func(start func(...string) *trial) {
		broken := start()
		s := broken.at("4s")
		expectStates(t, s, engine.Done, "app/upload")
		expectStates(t, s, engine.Working, "app/worker-1", "app/worker-2", "app/worker-3")
		expectNote(t, s, "success: 0 of 30 saved")
		s = broken.end()
		expectSame(t, "outcome", s.Outcome, engine.OutcomeFailed)
		expectSame(t, "the failure stopped the website", s.stoppedBy("app/website", engine.ByFailure), true)

		s = start("version=fixed").end()
		expectNote(t, s, "row 17 is bad")
		expectStates(t, s, engine.Working, "app/website")
		expectSame(t, "coroutines left", s.node("app").Below.Alive, 1)
	})
}

func TestSleepingOrLoggingStillReportsSuccess(t *testing.T) {
	underSeeds(t, "orphans", func(start func(...string) *trial) {
		r := start("version=sleep")
		s := r.at("8s")
		expectNote(t, s, "reports success")
		expectSame(t, "rows are still to save", s.Counter("rows") < badRow, true)
		expectSame(t, "the failure stopped the website", r.end().stoppedBy("app/website", engine.ByFailure), true)

		s = start("version=log").end()
		expectNote(t, s, "success: 0 of 30 saved")
		expectNote(t, s, "logs: row 17 is bad")
		expectSame(t, "rows saved", s.Counter("rows"), 29)
		expectStates(t, s, engine.Working, "app/website")
	})
}
