package scenarios

import (
	"context"
	"testing"
	"time"

	"canopy/engine"
)

func init() {
	solutions["cleanup"] = [][]string{
		{"19s cancel import/writer"},
		{"version=fixed", "17s cancel import/writer"},
		{"version=fixed", "shield=1s"},
		{"version=fixed", "shield=1s", "17s cancel import/writer"},
	}
}

func TestCleanupLosesRowsUnlessShielded(t *testing.T) {
	underSeeds(t, "cleanup", func(start func(...string) *trial) {
		// While it gathers, as a flush begins, during one, and as one ends.
		for _, moment := range []string{"2s", "6s", "7s", "7.5s"} {
			before := start().at(moment)
			held, saved := before.Counter("in memory"), before.Counter("saved")
			expectSame(t, "rows are at stake", held > 0, true)
			cancel := moment + " cancel import/writer"
			expectSame(t, "lost, bare", start(cancel).end().Counter("lost"), held)

			s := start("version=fixed", cancel).end()
			expectSame(t, "lost, shielded", s.Counter("lost"), 0)
			expectSame(t, "saved, shielded", s.Counter("saved"), saved+held)
			expectStates(t, s, engine.Cancelled, "import/writer")
			expectStates(t, start("version=fixed", "shield=1s", cancel).end(), engine.Failed, "import/writer")
		}
	})
}

func TestCleanupThatIgnoresItsCtxOutlastsTheShield(t *testing.T) {
	err := engine.Simulate(1, "writer", func(ctx context.Context) error {
		defer func() { expectSame(t, "the end", engine.Elapsed(ctx), 3*time.Second) }()
		return engine.Shield(ctx, time.Second, func(ctx context.Context) error {
			engine.Compute(ctx, 3*time.Second)
			return nil
		})
	})
	expectSame(t, "the error", err, nil)
}
