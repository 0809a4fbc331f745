package dashboard

import (
	"testing"
	"time"

	"canopy/engine"
	"canopy/ui/internal/source"
)

// fetching returns a user of the demo while a fetch is under way.
func fetching(t *testing.T) *user {
	u := open(t, "import", Flags{}).waits(time.Second)
	u.slow = true
	return u.waits(u.run.source.Period())
}

func TestLookingDoesNotWaitForAFetch(t *testing.T) {
	u := fetching(t).presses("down down").sees("c cancel worker-5")
	u.getsReply().sees("c cancel worker-5")
}

func TestACommandDuringAFetchGoesWithTheNextOne(t *testing.T) {
	u := fetching(t).presses("c").getsReply().seesNo("You cancelled")
	u.getsReply().sees("You cancelled worker-3")
}

func TestAKeyWaitsForTheEffectOfTheOneBefore(t *testing.T) {
	u := fetching(t).presses("space space").getsReply().seesNo("paused")
	u.getsReply().sees("paused").getsReply().seesNo("paused")

	u = fetching(t).presses("up up up left down c").getsReply().getsReply().getsReply()
	u.sees("results is a channel") // the row below the folded workers
}

func TestKeysGetThroughAFetchThatNeverEnds(t *testing.T) {
	u := fetching(t).presses("c down q").waits(keyPatience).sees("c cancel worker-4")
	if u.quit {
		t.Error("q did not wait its turn")
	}
	u.waits(keyPatience)
	if !u.quit || len(u.replies) != 1 {
		t.Errorf("quit %v, with %d fetches under way", u.quit, len(u.replies))
	}
}

func TestAFreezeDuringAFetchHoldsTheOldScreen(t *testing.T) {
	watched(t, source.Live{}, func(u *user, _ *engine.Tree, grow func()) {
		grow()
		u.slow = true
		u.waits(u.run.source.Period()).presses("space").getsReply().sees("frozen").seesNo("newcomer")
		u.presses("space").getsReply().sees("newcomer")
	})
}

func TestALateComparisonDoesNotFillTheNextOne(t *testing.T) {
	u := open(t, "import", Flags{Set: []string{"rows=50"}}).presses("space")
	openComparison(u.dialogs, "import", "workers")
	late := u.dialogs.task.work()
	u.dialogs.close()
	openComparison(u.dialogs, "import/workers", "workers")
	u.dialogs.task.work = nil // it is still at work
	u.send(late)
	u.sees("strategy of workers", "Running all three")
}

func TestKeysThatActOutwaitASlowFetch(t *testing.T) {
	u := fetching(t).presses("+ + +").waits(10 * keyPatience)
	u.getsReply().getsReply().getsReply().getsReply().sees("8×")
}

func TestAFreezeDoesNotStrandACommand(t *testing.T) {
	watched(t, source.Live{}, func(u *user, tree *engine.Tree, _ func()) {
		u.slow = true
		u.waits(u.run.source.Period()).presses("down c space").waits(2 * source.StallAfter).getsReply().getsReply()
		if tree.Snapshot(engine.Query{}).LastCommand == nil {
			t.Error("the cancel was not sent")
		}
	})
}

func TestASelectOnTheWayOfALongRewindIsKept(t *testing.T) {
	u := open(t, "import", Flags{}).presses("space")
	midway := source.Reply{State: u.run.State}
	midway.Seeking, midway.Select = true, "import/saver"
	u.accept(midway)
	arrived := source.Reply{State: u.run.State}
	arrived.Opened++
	u.accept(arrived)
	if got := u.board.Query().Keep; got != "import/saver" {
		t.Errorf("%s is selected", got)
	}
}
