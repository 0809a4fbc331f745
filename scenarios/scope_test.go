package scenarios

import (
	"testing"

	"canopy/engine"
)

func init() {
	solutions["scope"] = [][]string{{"version=broken"}, {"version=fixed"}}
}

func TestScopeWaitsForWhatHandlesMiss(t *testing.T) {
	underSeeds(t, "scope", func(start func(...string) *trial) {
		s := start().end()
		expectNote(t, s, "with 1 still writing")
		expectStates(t, s, engine.Failed, "shop/jobs/audit", "shop")

		s = start("version=fixed").end()
		expectNote(t, s, "with 0 still writing")
		expectStates(t, s, engine.Done, "shop/jobs/audit", "shop")
	})
}

func TestHandlesAreDoneAfterFiveSeconds(t *testing.T) {
	underSeeds(t, "scope", func(start func(...string) *trial) {
		for _, version := range []string{"version=broken", "version=detach"} {
			r := start(version)
			expectSame(t, "notes before 5s", len(notesOf(r.at("4.9s"))), 0)
			expectNote(t, r.at("5s"), "Closed the database, with 1 still writing")
		}
		s := start("version=dispose").end()
		expectSame(t, "Dispose stopped audit", s.stoppedBy("shop/jobs/audit", engine.ByOwner), true)
		expectSame(t, "outcome", s.Outcome, engine.OutcomeDone)
	})
}
