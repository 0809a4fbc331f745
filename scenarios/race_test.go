package scenarios

import (
	"testing"

	"canopy/engine"
)

func init() {
	solutions["race"] = [][]string{{"tokyo=down"}, {"tokyo=down", "ask=twice"}}
}

func TestRaceTakesTheFirstToFinish(t *testing.T) {
	underSeeds(t, "race", func(start func(...string) *trial) {
		r := start()
		s := r.at("3s")
		for _, loser := range []string{"shop/replicas/dublin", "shop/replicas/tokyo"} {
			expectSame(t, loser+" lost the race", s.stoppedBy(loser, engine.ByRace), true)
		}
		expectNote(t, s, "from paris, after 3s")
		s = r.end()
		expectSame(t, "the second lookup's winner", s.node("shop/replicas~2").Group.Winner, "dublin")
		expectNote(t, s, "from dublin, after 5s")

		s = start("tokyo=down").end()
		expectSame(t, "winner", s.node("shop/replicas").Group.Winner, "tokyo")
		expectSame(t, "outcome", s.Outcome, engine.OutcomeFailed)
	})
}

func TestAskingARaceAgainGivesTheSameAnswer(t *testing.T) {
	underSeeds(t, "race", func(start func(...string) *trial) {
		s := start("ask=twice").end()
		expectNote(t, s, "from paris, after 3s.\nAsked again, Race gave the answer of paris.")
		expectNote(t, s, "from dublin, after 5s.\nAsked again, Race gave the answer of dublin.")
		expectSame(t, "the end, with no time spent on asking again", s.Now, start().end().Now)
		expectNote(t, start("ask=twice", "tokyo=down").end(), "Asked again, Race gave tokyo: 503")
	})
}
