package scenarios

import (
	"testing"
	"time"

	"canopy/engine"
)

func init() {
	solutions["any"] = [][]string{{"version=broken"}, {"version=fixed"}, {"version=fixed", "down=all"}}
}

func TestAnyNeedsTheLosersAcknowledged(t *testing.T) {
	underSeeds(t, "any", func(start func(...string) *trial) {
		s := start().end()
		expectNote(t, s, "says steady")
		expectSame(t, "outcome", s.Outcome, engine.OutcomeFailed)
		expectSame(t, "the end", s.Now, 8*time.Second)
		expectSame(t, "cause", s.node("map").Failure.Path, "map/providers/quick")

		fixed := start("version=fixed")
		expectSame(t, "a failure lies uncollected", fixed.ever(func(s Seen) bool {
			scope := s.node("map/providers").Scope
			return scope != nil && scope.Uncollected > 0
		}), false)
		expectSame(t, "fixed outcome", fixed.seen().Outcome, engine.OutcomeDone)
		expectSame(t, "slow lost", fixed.seen().stoppedBy("map/providers/slow", engine.ByRace), true)

		expectComposite(t, start("version=fixed", "down=all"), 3)
	})
}
