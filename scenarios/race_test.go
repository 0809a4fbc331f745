package scenarios

import (
	"testing"

	"canopy/engine"
)

func init() {
	solutions["race"] = [][]string{{"tokyo=down"}}
}

func TestRaceTakesTheFirstToFinish(t *testing.T) {
	underSeeds(t, "race", func(start func(...string) *trial) {
		r := start()
		s := r.at("3s")
		for _, loser := range []string{"shop/replicas/dublin", "shop/replicas/tokyo"} {
			expectSame(t, loser+" lost the race", s.stoppedBy(loser, engine.ByRace), true)
		}
		s = r.end()
		expectNote(t, s, "from paris, after 3s")
		expectNote(t, s, "from dublin, after 5s")

		s = start("tokyo=down").end()
		expectSame(t, "winner", s.node("shop/replicas").Group.Winner, "tokyo")
		expectSame(t, "outcome", s.Outcome, engine.OutcomeFailed)
	})
}
