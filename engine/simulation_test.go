package engine_test

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"canopy/engine"
)

func at(d time.Duration) engine.Moment { return engine.Moment{At: d} }

func cue(t *testing.T, text string) engine.Cue {
	t.Helper()
	c, err := engine.ParseCue(text)
	ok(t, err)
	return c
}

// simulation starts a run that is closed when the test ends.
func simulation(t *testing.T, seed uint64, b body) *engine.Simulation {
	sim := engine.NewSimulation(seed, "root", b)
	t.Cleanup(sim.Close)
	return sim
}

// pipeline feeds three workers, and takes about ten seconds.
func pipeline(ctx context.Context) error {
	queue := engine.NewChannel[int](ctx, "queue", 2)
	rows := engine.NewCounter(ctx, "rows")
	rows.SetTotal(30)
	engine.Action(ctx, "stop", "close the queue", queue.Close)
	workers := engine.NewScope(ctx, "workers", engine.Restart)
	for i := range 3 {
		workers.Spawn(fmt.Sprint("worker-", i+1), func(ctx context.Context) error {
			return queue.Each(ctx, func(ctx context.Context, row int) error {
				engine.Note(ctx, "took row %d", row)
				defer rows.Add(1)
				return engine.Work(ctx, "checks a row", after(sec, nil))
			})
		})
	}
	engine.Spawn(ctx, "producer", func(ctx context.Context) error {
		defer queue.Close()
		for row := range 30 {
			if err := queue.Send(ctx, row); err != nil {
				return err
			}
		}
		return nil
	})
	return workers.Wait(ctx, forever)
}

func TestSeedDecidesTheWholeRun(t *testing.T) {
	run := func(seed uint64) string {
		sim := simulation(t, seed, pipeline)
		sim.RecordHistory()
		ok(t, sim.Run(at(forever)))
		return encode(t, sim.Snapshot(engine.Query{Changes: true}))
	}
	equal(t, run(1), run(1))
	equal(t, run(1) == run(2), false)
}

func TestLandingsReplayARunExactly(t *testing.T) {
	for seed := range uint64(20) {
		first := simulation(t, seed, pipeline)
		first.Schedule(cue(t, "3s fail root/workers/worker-2"), cue(t, "4s cancel root/nobody"))
		do := func(text string) { ok(t, first.Do(cue(t, "0s "+text).Command)) }
		ok(t, first.Run(engine.Moment{Step: 7 + int(seed), ByStep: true}))
		do("fail root/workers/worker-1")
		ok(t, first.Run(at(4500*ms)))
		do("cancel root/workers/worker-3")
		do("strategy root/workers isolate")
		first.Snapshot(engine.Query{Lines: true}) // looking changes nothing
		ok(t, first.Run(at(6*sec)))
		do("action stop")
		is(t, first.Run(at(forever)), engine.ErrClosed)

		var script []engine.Cue
		for _, landing := range first.Landings() {
			script = append(script, cue(t, landing.Cue.String()))
		}
		equal(t, len(script), 6)
		second := simulation(t, seed, pipeline)
		second.Schedule(script...)
		is(t, second.Run(at(forever)), engine.ErrClosed)
		equal(t, encode(t, second.Snapshot(engine.Query{})), encode(t, first.Snapshot(engine.Query{})))
		equal(t, second.Landings(), first.Landings())
		equal(t, len(second.Scheduled()), 0)
	}
}

func TestRunStopsAtAMoment(t *testing.T) {
	sim := simulation(t, 1, pipeline)
	ok(t, sim.Run(engine.Moment{Step: 3, ByStep: true}))
	equal(t, sim.Position(), engine.Position{Step: 3, Busy: true, Ready: 2})
	ok(t, sim.Run(at(2500*ms)))
	s := sim.Snapshot(engine.Query{})
	equal(t, []any{s.Now, s.Outcome, s.Counter("rows"), sim.Position().Busy}, []any{2500 * ms, engine.OutcomeRunning, 6, false})
}

func cycle(ctx context.Context) error {
	left, right := engine.NewChannel[int](ctx, "left", 0), engine.NewChannel[int](ctx, "right", 0)
	engine.Spawn(ctx, "a", func(ctx context.Context) error { defer right.Close(); return left.Send(ctx, 1) })
	engine.Spawn(ctx, "b", func(ctx context.Context) error {
		return right.Each(ctx, func(context.Context, int) error { return nil })
	})
	return nil
}

func TestDeadlockNamesWhoWaitsOnWhat(t *testing.T) {
	err := engine.Simulate(1, "root", cycle)
	equal(t, err.Error(), "deadlock: root/a is sending on left; root/b is receiving from right")
	goleak.VerifyNone(t)
}

func TestCommandBreaksADeadlock(t *testing.T) {
	sim := simulation(t, 1, cycle)
	isA[*engine.DeadlockError](t, sim.Run(at(forever)))
	equal(t, sim.Snapshot(engine.Query{}).Outcome, engine.OutcomeDeadlock)
	ok(t, sim.Do(engine.Command{Verb: engine.VerbCancel, Path: "root/a"}))
	ok(t, sim.Run(at(forever)))
	equal(t, sim.Snapshot(engine.Query{}).Outcome, engine.OutcomeDone)
}

func TestDeadlockDoesNotHideTheFailureBehindIt(t *testing.T) {
	err := engine.Simulate(1, "root", func(ctx context.Context) error {
		engine.NewScope(ctx, "s").Spawn("producer", after(sec, errBoom))
		return errOf(engine.NewChannel[int](ctx, "ch", 0).Receive(ctx))
	})
	isA[*engine.DeadlockError](t, err)
	is(t, err, errBoom)
}

func TestWatchdogNamesWhoBlocksOutsideTheEngine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := engine.Simulate(1, "root", func(ctx context.Context) error {
			engine.Spawn(ctx, "other", untilCancelled)
			engine.Spawn(ctx, "native", func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() })
			return nil
		})
		equal(t, as[engine.StallError](t, err).Path, "root/native")
	})
}

func TestCloseReturnsWhenCleanupBlocksOutsideTheEngine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		sim := engine.NewSimulation(1, "root", func(ctx context.Context) error {
			defer func() { <-release }()
			return engine.Sleep(ctx, time.Hour)
		})
		ok(t, sim.Run(at(sec)))
		sim.Close()
		sim.Close()
		equal(t, sim.Stalled(), "root")
		close(release)
		<-sim.Done()
	})
}

func TestCloseEndsARunThatIgnoresCancels(t *testing.T) {
	stubborn := map[string]body{
		"swallows": func(ctx context.Context) error {
			for {
				_ = engine.Sleep(ctx, sec)
			}
		},
		"computes": func(ctx context.Context) error { engine.Compute(ctx, forever); return nil },
		"shields":  func(ctx context.Context) error { return engine.Shield(ctx, forever, untilCancelled) },
		"disposes": func(ctx context.Context) error {
			s := engine.NewScope(ctx, "s")
			defer s.Dispose(ctx)
			s.Spawn("deaf", func(ctx context.Context) error { engine.Compute(ctx, forever); return nil })
			return engine.Work(ctx, "x", untilCancelled)
		},
	}
	for name, b := range stubborn {
		t.Run(name, func(t *testing.T) {
			for _, until := range []engine.Moment{{Step: 2, ByStep: true}, at(3 * sec)} {
				deferred := false
				sim := engine.NewSimulation(1, "root", func(ctx context.Context) error {
					engine.Spawn(ctx, "w", func(ctx context.Context) error {
						defer func() { deferred = true }()
						return b(ctx)
					})
					return nil
				})
				_ = sim.Run(until)
				sim.Close()
				s := sim.Snapshot(engine.Query{Lines: true})
				equal(t, []any{deferred, s.Outcome, s.FailureCount, sim.Step(forever)}, []any{true, engine.OutcomeCancelled, 0, false})
				equal(t, slices.ContainsFunc(s.Nodes, func(n engine.Node) bool { return n.Wait != nil }), false)
				goleak.VerifyNone(t)
			}
		})
	}
}

func TestSnapshotsCanBeTakenWhileASimulationRuns(t *testing.T) {
	sim := simulation(t, 1, pipeline)
	result := make(chan error)
	go func() { result <- sim.Run(at(forever)) }()
	for sim.Snapshot(engine.Query{Lines: true, Budget: 20}).Outcome != engine.OutcomeDone {
		sim.Stalled()
		runtime.Gosched()
	}
	ok(t, <-result)
}
