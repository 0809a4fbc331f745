package scenarios

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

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

// On the live clock the halves run in parallel, so the race detector sees how they share their handles.
func TestTheBoundOfTheFixedOrderEndsACycle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := engine.Run(t.Context(), "order", func(ctx context.Context) error {
			return fulfilWith((*purchase).bill, (*purchase).shipIfPaid)(ctx, Settings{})
		})
		if _, ok := errors.AsType[*engine.TimeoutError](err); !ok {
			t.Errorf("got %v, want a timeout", err)
		}
	})
}
