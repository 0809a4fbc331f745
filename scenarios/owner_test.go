package scenarios

import (
	"testing"

	"canopy/engine"
)

func init() {
	solutions["owner"] = [][]string{{"19s action close"}, {"version=fixed", "19s action close"}, {"version=fixed", "19s action late"}}
}

func TestOwnerStopsTheForgottenTicker(t *testing.T) {
	underSeeds(t, "owner", func(start func(...string) *trial) {
		s := start("4s action close").end()
		expectStates(t, s, engine.Cancelled, "app/sender")
		expectStates(t, s, engine.Sleeping, "app/ticker")
		expectSame(t, "outcome", s.Outcome, engine.OutcomeRunning)

		s = start("version=fixed", "4s action close").end()
		expectStates(t, s, engine.Cancelled, "app/mailer/sender", "app/mailer/ticker")
		expectSame(t, "fixed outcome", s.Outcome, engine.OutcomeDone)
	})
}

func TestOnlyAClosedScopeRefusesNewWork(t *testing.T) {
	underSeeds(t, "owner", func(start func(...string) *trial) {
		expectStates(t, start("4s action late").end(), engine.Done, "app/late-mail")

		s := start("version=fixed", "4s action late").end()
		expectNote(t, s, "refused a new mail")
		expectSame(t, "coroutines that ever ran", s.node("app/mailer").Below, engine.Count{Cancelled: 2})
		expectSame(t, "outcome", s.Outcome, engine.OutcomeDone)
	})
}
