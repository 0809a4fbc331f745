package scenarios

import (
	"strings"
	"testing"

	"canopy/engine"
)

func init() {
	solutions["isolate"] = [][]string{{"1m cancel import/producer"}, {"version=fixed"}}
}

func TestIsolateRunsOutOfWorkers(t *testing.T) {
	underSeeds(t, "isolate", func(start func(...string) *trial) {
		broken := start()
		expectSame(t, "two go on after the first failure", broken.ever(func(s Seen) bool {
			tally := s.node("import/workers").Tally
			return tally[engine.Failed] == 1 && tally[engine.Working] == 2
		}), true)
		s := broken.end()
		expectSame(t, "outcome", s.Outcome, engine.OutcomeDeadlock)
		expectSame(t, "failures logged", strings.Count(strings.Join(notesOf(s), " "), "Logged"), 3)
		expectSame(t, "progress", s.Counter("rows"), 16)
		expectSame(t, "the receivers are gone", s.node("import/queue").Channel.Receivers.Gone, true)
		expectStates(t, s, engine.Blocked, "import/producer")

		s = start("version=fixed").end()
		expectSame(t, "fixed outcome", s.Outcome, engine.OutcomeDone)
		expectSame(t, "fixed progress", s.Counter("rows"), 30)
		expectSame(t, "fixed failures", s.FailureCount, 3)
		expectNote(t, s, "27 of 30 rows checked, and 3 lost")
	})
}

func TestFreeingTheProducerHidesTheUncheckedRows(t *testing.T) {
	underSeeds(t, "isolate", func(start func(...string) *trial) {
		for version, queued := range map[string]int{"version=buffer": 14, "version=cancel": 4} {
			s := start(version).end()
			expectSame(t, "outcome", s.Outcome, engine.OutcomeDone)
			expectNote(t, s, "no error, at row 16 of 30")
			expectSame(t, "rows left in the queue", s.node("import/queue").Channel.Length, queued)
		}
	})
}

func TestACancelIsNeitherLoggedNorReplaced(t *testing.T) {
	underSeeds(t, "isolate", func(start func(...string) *trial) {
		s := start("version=fixed", "0.5s cancel import/workers").end()
		expectSame(t, "outcome", s.Outcome, engine.OutcomeCancelled)
		expectSame(t, "workers", s.node("import/workers").Below, engine.Count{Cancelled: 3})
		expectSame(t, "failures logged", strings.Count(strings.Join(notesOf(s), " "), "Logged"), 0)
	})
}
