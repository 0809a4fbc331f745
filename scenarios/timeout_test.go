package scenarios

import (
	"testing"

	"canopy/engine"
)

func init() {
	solutions["timeout"] = [][]string{{"12s action wait"}, {"19s action cancel"}}
}

func TestTimeoutLeavesTheWorkRunning(t *testing.T) {
	underSeeds(t, "timeout", func(start func(...string) *trial) {
		r := start("8s action wait", "15s action cancel")
		s := r.at("5s")
		expectNote(t, s, "Still running: sales, archive.")
		expectStates(t, s, engine.Working, "office/reports/sales", "office/reports/archive")
		expectStates(t, r.at("7s"), engine.Done, "office/reports/sales")
		s = r.at("14s")
		expectStates(t, s, engine.Done, "office/reports/sales")
		expectNote(t, s, "Still running: archive.")
		expectSame(t, "the program cancelled archive", r.end().stoppedBy("office/reports/archive", engine.ByCode), true)
	})
}
