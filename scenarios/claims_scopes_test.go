package scenarios

import (
	"slices"
	"strings"
	"testing"
	"time"

	"canopy/engine"
)

func TestOrphansHitTheApplication(t *testing.T) {
	underSeeds(t, "orphans", func(start func(...string) *trial) {
		broken := start()
		s := broken.at("4s")
		expectStates(t, s, engine.Done, "app/upload")
		expectStates(t, s, engine.Working, "app/worker-1", "app/worker-2", "app/worker-3")
		expectNote(t, s, "success: 0 of 30 saved")
		s = broken.end()
		expectSame(t, "outcome", s.Outcome, engine.OutcomeFailed)
		expectSame(t, "the failure stopped the website", s.stoppedBy("app/website", engine.ByFailure), true)

		s = start("version=fixed").end()
		expectNote(t, s, "row 17 is bad")
		expectStates(t, s, engine.Working, "app/website")
		expectSame(t, "coroutines left", s.node("app").Below.Alive, 1)
	})
}

func TestScopeWaitsForWhatHandlesMiss(t *testing.T) {
	underSeeds(t, "scope", func(start func(...string) *trial) {
		s := start().end()
		expectNote(t, s, "with 1 still writing")
		expectStates(t, s, engine.Failed, "shop/jobs/audit", "shop")

		s = start("version=fixed").end()
		expectNote(t, s, "with 0 still writing")
		expectStates(t, s, engine.Done, "shop/jobs/audit", "shop")
	})
}

func TestBackpressureHoldsTheProducer(t *testing.T) {
	underSeeds(t, "backpressure", func(start func(...string) *trial) {
		for _, capacity := range []string{"capacity=0", "capacity=8"} {
			expectSame(t, "the producer waits on a full queue", start(capacity).ever(func(s Seen) bool {
				queue, wait := s.node("import/queue").Channel, s.node("import/producer").Wait
				return wait != nil && wait.Kind == engine.WaitSend && queue.Length == s.Settings.Int("capacity")
			}), true)
		}
		r := start("6s cancel import/producer")
		queue := r.at("6s").node("import/queue").Channel
		expectSame(t, "closed with rows in it", queue.Closed && queue.Length > 0, true)
		s := r.end()
		expectSame(t, "rows received", s.node("import/queue").Channel.Received, queue.Sent)
		expectSame(t, "outcome", s.Outcome, engine.OutcomeDone)
	})
}

func TestTimeoutLeavesTheWorkRunning(t *testing.T) {
	underSeeds(t, "timeout", func(start func(...string) *trial) {
		r := start("8s action wait", "15s action cancel")
		s := r.at("5s")
		expectNote(t, s, "Still running: sales, archive.")
		expectStates(t, s, engine.Working, "office/reports/sales", "office/reports/archive")
		s = r.at("14s")
		expectStates(t, s, engine.Done, "office/reports/sales")
		expectNote(t, s, "Still running: archive.")
		expectSame(t, "the program cancelled archive", r.end().stoppedBy("office/reports/archive", engine.ByCode), true)
	})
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

func TestUncooperativeWorkersHoldTheScope(t *testing.T) {
	underSeeds(t, "cooperative", func(start func(...string) *trial) {
		broken := start("3s cancel app/workers")
		s := broken.at("8s")
		expectStates(t, s, engine.Cancelled, "app/workers/polite")
		expectStates(t, s, engine.Cancelling, "app/workers", "app/workers/cruncher", "app/workers/stubborn")
		s = broken.end()
		expectStates(t, s, engine.Cancelled, "app/workers", "app/workers/cruncher", "app/workers/stubborn")
		expectSame(t, "the end", s.Now, 15*time.Second)

		s = start("version=fixed", "3s cancel app/workers").at("3.2s")
		expectStates(t, s, engine.Cancelled, "app/workers")
	})
}

func TestCleanupLosesRowsUnlessShielded(t *testing.T) {
	underSeeds(t, "cleanup", func(start func(...string) *trial) {
		// While it gathers, as a flush begins, during one, and as one ends.
		for _, moment := range []string{"2s", "6s", "7s", "7.5s"} {
			before := start().at(moment)
			held, saved := before.Counter("in memory"), before.Counter("saved")
			expectSame(t, "rows are at stake", held > 0, true)
			cancel := moment + " cancel import/writer"
			expectSame(t, "lost, bare", start(cancel).end().Counter("lost"), held)

			s := start("version=fixed", cancel).end()
			expectSame(t, "lost, shielded", s.Counter("lost"), 0)
			expectSame(t, "saved, shielded", s.Counter("saved"), saved+held)
			expectStates(t, s, engine.Cancelled, "import/writer")
			expectStates(t, start("version=fixed", "shield=1s", cancel).end(), engine.Failed, "import/writer")
		}
	})
}

func TestOneFailureStopsTheOtherNine(t *testing.T) {
	underSeeds(t, "fail-together", func(start func(...string) *trial) {
		s := start("5s action outage").end()
		expectSame(t, "workers", s.node("import/workers").Below, engine.Count{Failed: 1, Cancelled: 9})
		expectSame(t, "failures", s.FailureCount, 1)
		expectNote(t, s, "503 from GeoDirectory")
	})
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
	})
}

func TestRestartsStopAtTheBudget(t *testing.T) {
	underSeeds(t, "restart", func(start func(...string) *trial) {
		workers := start().at("5m").node("import/workers")
		expectSame(t, "passing faults are got over", workers.Below.Alive == 3 && workers.Restarts > 6, true)

		s := start("1s action outage").end()
		expectSame(t, "restarts", s.node("import/workers").Restarts, 6)
		expectSame(t, "failures", s.FailureCount, 7)
		expectSame(t, "outcome", s.Outcome, engine.OutcomeFailed)

		expectStates(t, start("1s cancel import/workers/worker-1").end(), engine.Cancelled, "import/workers/worker-1")
	})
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

func TestDeadlockIsACycle(t *testing.T) {
	underSeeds(t, "deadlock", func(start func(...string) *trial) {
		s := start().end()
		expectSame(t, "outcome", s.Outcome, engine.OutcomeDeadlock)
		expectSame(t, "billing waits on", s.node("order/billing").Wait.On, "order/shipping")
		expectSame(t, "shipping waits on", s.node("order/shipping").Wait.On, "order/billing")
		expectSame(t, "fixed outcome", start("version=fixed").end().Outcome, engine.OutcomeDone)
	})
}
