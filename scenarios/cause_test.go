package scenarios

import (
	"errors"
	"io/fs"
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

func TestAFailedCleanupIsReportedWithTheCause(t *testing.T) {
	err := engine.Simulate(1, "backup", disk{removeErr: fs.ErrPermission}.backUpWithCause)
	if !errors.Is(err, errDiskFull) || !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v, want the full disk and the cleanup's error", err)
	}
}

func TestTheCauseCanBeTheReaders(t *testing.T) {
	underSeeds(t, "cause", func(start func(...string) *trial) {
		expectNote(t, start("version=fixed", "1s fail backup/parts/reader").end(), "backup failed: reader: injected failure.")
	})
}
