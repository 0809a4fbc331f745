package scenarios

import (
	"testing"

	"canopy/engine"
)

func init() {
	solutions["deadlock"] = [][]string{{"1m cancel order/billing"}, {"version=fixed"}}
}

func TestDeadlockIsACycle(t *testing.T) {
	underSeeds(t, "deadlock", func(start func(...string) *trial) {
		s := start().end()
		expectSame(t, "outcome", s.Outcome, engine.OutcomeDeadlock)
		expectSame(t, "billing waits on", s.node("order/billing").Wait.On, "order/shipping")
		expectSame(t, "shipping waits on", s.node("order/shipping").Wait.On, "order/billing")
		expectSame(t, "fixed outcome", start("version=fixed").end().Outcome, engine.OutcomeDone)
	})
}
