package scenarios

import (
	"testing"
	"time"

	"canopy/engine"
)

func init() {
	solutions["needed"] = [][]string{{"version=broken"}, {"version=fixed"}, {"version=fixed", "19s cancel call/parts/video"}}
}

func TestAPoolNeedsEveryPart(t *testing.T) {
	underSeeds(t, "needed", func(start func(...string) *trial) {
		for version, outcome := range map[string]engine.Outcome{
			"version=broken": engine.OutcomeDone, "version=again": engine.OutcomeFailed, "version=canceled": engine.OutcomeFailed,
		} {
			s := start(version).end()
			expectSame(t, version+": outcome", s.Outcome, outcome)
			expectSame(t, version+": the end", s.Now, 4*time.Second)
			expectSame(t, version+": parts", s.node("call/parts").Below, engine.Count{Failed: 1, Cancelled: 2})
		}

		expectStates(t, start("version=fixed").end(), engine.Working, "call/parts/audio", "call/parts/video")
		for _, verb := range []string{"cancel", "fail"} {
			expectStates(t, start("version=fixed", "9s "+verb+" call/parts/video").end(), engine.Cancelled, "call/parts/audio")
		}
	})
}
