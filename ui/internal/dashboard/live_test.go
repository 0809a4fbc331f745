package dashboard

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"canopy/engine"
	"canopy/engine/attach"
	"canopy/ui/internal/source"
)

// watched runs a live tree with one worker, which adds a row above it on request.
func watched(t *testing.T, live source.Live, test func(u *user, tree *engine.Tree, grow func())) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		idle := func(ctx context.Context) error { return engine.Sleep(ctx, engine.Forever) }
		var tree *engine.Tree
		var early *engine.Scope
		go func() {
			_ = engine.Run(ctx, "server", func(ctx context.Context) error {
				tree, early = engine.TreeOf(ctx), engine.NewScope(ctx, "early")
				tree.RecordHistory()
				tree.RecordAges()
				engine.Spawn(ctx, "worker", idle)
				return idle(ctx)
			})
		}()
		synctest.Wait()
		if failing, ok := live.Feed.(*failingFeed); ok {
			failing.Feed = source.FeedOf(tree)
		} else {
			live.Feed = source.FeedOf(tree)
		}
		test(seat(t, newModel(live.Open()), 80, 24), tree, func() { early.Spawn("newcomer", idle); synctest.Wait() })
	})
}

func TestALiveRunTakesCommandsButCannotRunAgain(t *testing.T) {
	watched(t, source.Live{}, func(u *user, _ *engine.Tree, grow func()) {
		for _, key := range []string{"u", "v"} {
			u.presses(key).sees("A live run cannot be run again")
		}
		u.presses("space").sees("The screen is frozen")
		grow()
		u.waits(time.Second).seesNo("newcomer").presses("space").sees("newcomer")
		u.presses("end c")
		synctest.Wait()
		u.waits(time.Second).sees("worker ⊘ cancelled by you")
	})
}

func TestAConfirmationKeepsToItsNodeWhileRowsMove(t *testing.T) {
	watched(t, source.Live{Foreign: true}, func(u *user, _ *engine.Tree, grow func()) {
		u.presses("end c").sees("Cancel server/worker?").presses("esc").seesNo("You cancelled").presses("c")
		grow()
		u.waits(time.Second).sees("newcomer").presses("up y")
		synctest.Wait()
		u.waits(time.Second).sees("worker ⊘ cancelled", "newcomer · sleeping")
	})
}

func TestAReadOnlyProgramIsOfferedNoCommand(t *testing.T) {
	watched(t, source.Live{Foreign: true, ReadOnly: true}, func(u *user, tree *engine.Tree, _ func()) {
		u.seesNo("c cancel").presses("c y s y").sees("read-only")
		if command := tree.Snapshot(engine.Query{}).LastCommand; command != nil {
			t.Errorf("%v landed", command.Command)
		}
	})
}

// A failingFeed gives its trouble, after its delay, once it has one.
type failingFeed struct {
	source.Feed
	trouble error
	delay   time.Duration
}

func (f *failingFeed) Snapshot(q engine.Query) (*engine.Snapshot, error) {
	if f.trouble != nil {
		<-time.After(f.delay)
		return nil, f.trouble
	}
	return f.Feed.Snapshot(q)
}

func TestTheLastStateAndThePastStayWhenTheProgramHasGone(t *testing.T) {
	feed := &failingFeed{}
	watched(t, source.Live{Feed: feed, Foreign: true}, func(u *user, _ *engine.Tree, grow func()) {
		u.lives(time.Second)
		grow()
		u.lives(time.Second)
		feed.trouble = attach.ErrEnded
		u.waits(time.Second).sees("The program has ended. This is its last known state.", "newcomer")
		u.presses(", ,").sees("2.0s before the end").seesNo("newcomer").seesNo("has ended")
		u.presses("space").sees("its last known state", "newcomer")
	})
}

func TestThePastOfAStoppedProgramDoesNotWaitForIt(t *testing.T) {
	feed := &failingFeed{delay: 2 * time.Second}
	watched(t, source.Live{Feed: feed}, func(u *user, _ *engine.Tree, _ func()) {
		u.lives(time.Second)
		feed.trouble = attach.ErrNoAnswer
		u.lives(100 * time.Millisecond).sees("does not answer")
		asked := time.Now() // on the bubble's clock
		u.presses(",").sees("Past:")
		if took := time.Since(asked); took >= feed.delay {
			t.Errorf("a step back took %v", took)
		}
		<-time.After(feed.delay)
	})
}

func TestAlikeSiblingsOfAnotherProcessAreOneRowThatOpens(t *testing.T) {
	watched(t, source.Live{Foreign: true}, func(u *user, tree *engine.Tree, grow func()) {
		u.lives(time.Second)
		for range 60 {
			grow()
		}
		u.lives(2 * time.Second).sees("newcomer ×60 · sleeping waiting to be cancelled 2.0s")
		u.presses("down down c").sees("This row counts many nodes").presses("s").sees("This row counts many nodes")
		u.presses("enter").sees("newcomer~2").presses("left").seesNo("newcomer~2")
		u.presses("enter down down c y").lives(time.Second)
		if path := tree.Snapshot(engine.Query{}).LastCommand.Path; path != "server/early/newcomer~2" {
			t.Errorf("the cancel hit %s", path)
		}
	})
}
