package scenarios

import (
	"slices"
	"strings"
	"testing"

	"canopy/engine"
)

func init() {
	solutions["cancel-tree"] = [][]string{{"19s cancel shop/checkout/parts/payment"}, {"9s cancel shop/checkout/parts/payment", "19s fail shop/checkout/parts/shipping"}}
}

func TestCancelGoesDownAndFailureUp(t *testing.T) {
	const checkout, payment = "shop/checkout", "shop/checkout/parts/payment"
	const fraud, shipping = payment + "/parts/fraud-check", checkout + "/parts/shipping"
	underSeeds(t, "cancel-tree", func(start func(...string) *trial) {
		r := start()
		expectSame(t, "rows", len(r.at("1s").Nodes), 15)
		if err := r.Do(engine.Command{Verb: engine.VerbCancel, Path: checkout}); err != nil {
			t.Fatal(err)
		}
		expectStates(t, r.seen(), engine.Cancelling, checkout, payment, fraud, shipping)
		expectSame(t, "a parent ended before its child", r.ever(func(s Seen) bool {
			return slices.ContainsFunc(s.Nodes, func(n engine.Node) bool { return n.State.Ended() && n.Below.Alive > 0 })
		}), false)
		expectStates(t, r.seen(), engine.Cancelled, checkout, payment, fraud, shipping)

		s := start("1s cancel " + payment).end()
		expectStates(t, s, engine.Cancelled, payment, fraud)
		expectStates(t, s, engine.Blocked, checkout, shipping, "shop/search")

		s = start("1s cancel "+payment+"/parts/card", "2s cancel "+fraud).end()
		expectStates(t, s, engine.Cancelled, payment)
		expectStates(t, s, engine.Blocked, checkout, shipping)

		s = start("1s fail " + payment).end()
		expectStates(t, s, engine.Failed, payment, checkout, "shop")
		expectStates(t, s, engine.Cancelled, fraud, shipping, "shop/search")
	})
}

func TestCancelTreeGrowsToItsLimit(t *testing.T) {
	r := newTrial(t, "cancel-tree", 1, "depth=3", "fanout=10")
	idle := r.at("0s")
	expectSame(t, "coroutines", idle.node("shop").Below.Alive, 1110)
	expectSame(t, "the selection is there", idle.Find(r.lesson.Select) != nil, true)
	if steps := r.at("60s").Step - idle.Step; steps > 60*200 {
		t.Errorf("an idle minute took %d steps", steps)
	}

	expectSame(t, "coroutines at depth=5 fanout=10", shopSize(5, 10), 111_110)
	for _, size := range []string{"depth=6 fanout=10", "depth=20 fanout=1000", "depth=2 fanout=500"} {
		if _, err := cancelTreeLesson.Configure(1, strings.Fields(size)...); err == nil || !strings.Contains(err.Error(), "250,000") {
			t.Errorf("%s gave %v, want a refusal that names the limit", size, err)
		}
	}
}
