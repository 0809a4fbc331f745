package scenarios

import (
	"errors"
	"testing"
	"time"

	"canopy/engine"
)

func init() {
	solutions["all"] = [][]string{
		{"version=broken", "user=down"},
		{"version=fixed", "user=down"},
		{"version=fixed", "user=down", "orders=down"},
	}
}

func expectComposite(t *testing.T, r *trial, failures int) {
	t.Helper()
	err := r.Run(r.lesson.End())
	if all, ok := errors.AsType[*engine.Composite](err); !ok || len(all.Errors) != failures {
		t.Errorf("got %v, want a composite of %d", err, failures)
	}
}

func TestAllGivesEverythingOrNothing(t *testing.T) {
	underSeeds(t, "all", func(start func(...string) *trial) {
		expectNote(t, start().end(), "after 6s: Ada, 3 orders, 12 reviews")

		down := start("reviews=down")
		expectComposite(t, down, 1)
		expectNote(t, down.seen(), "No page")
		expectSame(t, "the failure stopped orders", down.seen().stoppedBy("profile/page/orders", engine.ByFailure), true)

		s := start("bound=4s").end()
		expectNote(t, s, "a timeout")
		expectSame(t, "the end", s.Now, 4*time.Second)
		expectStates(t, s, engine.Cancelled, "profile/page/orders", "profile/page/reviews")
	})
}

func TestAwaitsInTurnLeaveTheOthersRunning(t *testing.T) {
	underSeeds(t, "all", func(start func(...string) *trial) {
		expectNote(t, start("version=broken").end(), "after 6s: Ada, 3 orders, 12 reviews")

		broken := start("version=broken", "user=down")
		s := broken.at("4s")
		expectNote(t, s, "No page")
		expectStates(t, s, engine.Working, "profile/page/orders", "profile/page/reviews")
		expectStates(t, broken.end(), engine.Done, "profile/page/orders", "profile/page/reviews")

		s = start("user=down").end()
		expectSame(t, "the fixed end", s.Now, 2*time.Second)
		expectStates(t, s, engine.Cancelled, "profile/page/orders", "profile/page/reviews")
	})
}

func TestAllListsEveryFailure(t *testing.T) {
	underSeeds(t, "all", func(start func(...string) *trial) {
		r := start("user=down", "orders=down")
		expectComposite(t, r, 2)
		expectNote(t, r.seen(), " is user: 503")
		expectNote(t, r.seen(), " is orders: 503")
	})
}
