package scenarios

import (
	"testing"

	"canopy/engine"
)

func init() {
	solutions["limit"] = [][]string{{"limit=30"}, {"limit=20"}}
}

func TestLimitQueuesWithoutCoroutines(t *testing.T) {
	underSeeds(t, "limit", func(start func(...string) *trial) {
		r := start()
		pool := r.at("0s").node("import/pool")
		expectSame(t, "coroutines", pool.Below.Alive, 10)
		expectSame(t, "queued", pool.Group.Queued, 90)
		expectSame(t, "row 11 starts when one has ended", r.ever(func(s Seen) bool { return s.Find("import/pool/row-11") != nil }), true)
		expectSame(t, "ended by then", r.seen().node("import/pool").Below.Done, 1)
		s := r.at("5s")
		expectSame(t, "results read so far", s.Counter("rows"), s.node("import/pool").Below.Done)
		expectSame(t, "more than ten at once", r.ever(func(s Seen) bool { return s.node("import/pool").Below.Alive > 10 }), false)
		expectSame(t, "rows", r.seen().Counter("rows"), 100)
		expectSame(t, "lost", r.seen().Counter("lost"), 0)

		s = start("limit=100").end()
		expectSame(t, "refused at 100", s.Counter("lost"), 75)
		expectSame(t, "outcome at 100", s.Outcome, engine.OutcomeDone)
	})
}

func TestACancelStartsNoQueuedTask(t *testing.T) {
	underSeeds(t, "limit", func(start func(...string) *trial) {
		s := start("0.5s cancel import/pool").end()
		expectSame(t, "outcome", s.Outcome, engine.OutcomeCancelled)
		expectSame(t, "tasks that ever ran", s.node("import/pool").Below, engine.Count{Cancelled: 10})
		expectSame(t, "failures", s.FailureCount, 0)
	})
}
