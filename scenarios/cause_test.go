package scenarios

import (
	"testing"

	"canopy/engine"
)

func init() {
	solutions["cause"] = [][]string{{"version=broken"}, {"version=fixed"}}
}

func TestTheFirstErrorIsAConsequence(t *testing.T) {
	underSeeds(t, "cause", func(start func(...string) *trial) {
		for version, logged := range map[string]string{"broken": "context canceled", "fixed": "the disk is full"} {
			r := start("version=" + version)
			s := r.at("5s")
			expectStates(t, s, engine.Cancelled, "backup/parts/reader")
			expectStates(t, s, engine.Cancelling, "backup/parts/writer")
			expectNote(t, r.end(), "backup failed: "+logged+".")
		}
	})
}
