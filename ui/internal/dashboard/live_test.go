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
				engine.Spawn(ctx, "worker", idle)
				return idle(ctx)
			})
		}()
		synctest.Wait()
		live.Feed = source.FeedOf(tree)
		test(seat(t, newModel(live.Open()), 80, 24), tree, func() { early.Spawn("newcomer", idle); synctest.Wait() })
	})
}

func TestALiveRunTakesCommandsButNoTimeKeys(t *testing.T) {
	watched(t, source.Live{}, func(u *user, _ *engine.Tree, grow func()) {
		for _, key := range []string{".", ",", "]", "[", "u", "v", "w"} {
			u.presses(key).sees("A live run cannot step or rewind")
		}
		u.presses("space").sees("The display is frozen")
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

type endedFeed struct{ source.Feed }

func (endedFeed) Snapshot(engine.Query) (*engine.Snapshot, error) { return nil, attach.ErrEnded }

func TestTheLastStateStaysWhenTheProgramHasGone(t *testing.T) {
	watched(t, source.Live{Foreign: true}, func(u *user, _ *engine.Tree, _ func()) {
		u.run.source = source.Live{Feed: endedFeed{}, Foreign: true}.Open()
		u.waits(time.Second).sees("The program has ended. This is its last known state.", "worker")
	})
}
