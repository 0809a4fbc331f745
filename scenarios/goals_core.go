package scenarios

// What the questions, goals and fixes of the core lessons look for in a run.

import (
	"time"

	"canopy/engine"
)

// workersAreLate reports whether stubborn was still there two seconds after the
// cancel of workers, which polite obeys at once.
func workersAreLate(s Seen) bool {
	polite, stubborn := s.node("app/workers/polite"), s.node("app/workers/stubborn")
	lastSeen := s.Now
	if stubborn.State.Ended() {
		lastSeen = stubborn.Since
	}
	return stubborn.Cause != nil && polite.State.Ended() && lastSeen-polite.Since >= 2*time.Second
}

func stockRanToItsEnd(s Seen) bool { return s.State("site/parts/stock") == engine.Done }

func callIsOver(s Seen) bool { return s.State("call").Ended() }

func captionsEndedTheCall(s Seen) bool {
	return callIsOver(s) && s.State("call/parts/captions") == engine.Failed
}

func threeWorkersFailed(s Seen) bool { return s.node("import/workers").Tally[engine.Failed] >= 3 }

func endedWithoutWorkers(s Seen) bool {
	return threeWorkersFailed(s) && s.State("import").Ended() && s.Counter("rows") < jobRows
}
