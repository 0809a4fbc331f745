package scenarios

import (
	"testing"

	"canopy/engine"
)

func init() {
	solutions["scope"] = [][]string{{"version=fixed"}}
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
