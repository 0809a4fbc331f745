package importer_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"canopy/engine"
	"canopy/engine/importer"
)

var errBroken = errors.New("broken")

func TestUndisturbedRun(t *testing.T) {
	r := newRig(50, 100*time.Millisecond)
	r.Total = 70 // a wrong total must not matter
	r.Started = func(tree *engine.Tree) {
		var paths []string
		for _, n := range tree.Snapshot(engine.Query{}).Nodes {
			paths = append(paths, n.Path)
		}
		want := []string{
			"import", "import/producer", "import/queue", "import/workers", "import/workers/worker-1",
			"import/workers/worker-2", "import/workers/worker-3", "import/results", "import/saver", "import/progress",
		}
		if !slices.Equal(paths, want) || r.read > 0 {
			t.Errorf("at the start the tree is %v, with %d rows read", paths, r.read)
		}
	}
	s, err := r.simulate(t, 1, engine.FailTogether)
	r.audit(t, "undisturbed", s)
	if err != nil || len(r.saved) != 50 || len(r.given) != 43 || len(s.Events) > 0 || s.Counter("rows/s") == 0 {
		t.Errorf("%v, with %v and the events %v", err, s.Counters, s.Events)
	}
	if done := s.Nodes[0].Below.Done; done != 6 {
		t.Errorf("%d coroutines are done, want all 6", done)
	}
}

func TestEarlierRowsCount(t *testing.T) {
	r := newRig(3, time.Millisecond)
	r.Earlier = importer.Counts{importer.Found: 5, importer.Malformed: 1}
	s, _ := r.simulate(t, 1, engine.FailTogether)
	if s.Counter("rows") != 9 || s.Counter("rows/read") != 9 || s.Counter("rows/found") != 6 || s.Counter("rows/malformed") != 1 {
		t.Error(s.Counters)
	}
}

func TestRestartRetriesItsRowAFewTimes(t *testing.T) {
	r := newRig(20, 100*time.Millisecond)
	r.Strategy = engine.Restart
	r.onCheck = func(_ context.Context, number, attempt int) error {
		switch {
		case number == 4 && attempt == 1, number == 9:
			return errBroken
		case number == 12:
			panic("always")
		}
		return nil
	}
	s, err := r.simulate(t, 1, engine.FailTogether)
	r.audit(t, "restart", s)
	if err != nil || r.attempts[4] != 2 || r.attempts[9] != 3 || r.attempts[12] != 3 || s.Counter("rows/unchecked") != 2 {
		t.Errorf("%v after the attempts %v, with %v", err, r.attempts, s.Counters)
	}
}

func TestNoWorkerLeft(t *testing.T) {
	r := newRig(40, 100*time.Millisecond)
	s, err := r.simulate(t, 1, engine.Isolate,
		"1s cancel import/workers/worker-1", "1s cancel import/workers/worker-2", "2s cancel import/workers/worker-3")
	r.audit(t, "no workers", s)
	if !errors.Is(err, importer.ErrNoWorkers) {
		t.Errorf("got %v", err)
	}
}

func TestBrokenPartsStopItUnderAnyStrategy(t *testing.T) {
	refused := &importer.Fault{Kind: importer.Fatal, Directory: "test", Reason: "403"}
	for name, c := range map[string]struct {
		sabotage func(*rig)
		want     error
	}{
		"source": {func(r *rig) { r.onRead = func(n int) error { return when(n == 15, errBroken) } }, errBroken},
		"source's panic": {func(r *rig) {
			r.onRead = func(n int) error {
				if n == 15 {
					panic(errBroken)
				}
				return nil
			}
		}, errBroken},
		"store": {func(r *rig) { r.onSave = func() error { return when(len(r.saved) > 5, errBroken) } }, errBroken},
		"key": {func(r *rig) {
			r.onCheck = func(_ context.Context, n, _ int) error { return when(n == 8, refused) }
		}, refused},
	} {
		for _, root := range strategies {
			for _, workers := range strategies {
				r := newRig(60, 100*time.Millisecond)
				r.Strategy = workers
				c.sabotage(r)
				s, err := r.simulate(t, 1, root)
				r.audit(t, name, s)
				if !errors.Is(err, c.want) || s.Outcome != engine.OutcomeFailed || s.FailureCount != 1 || r.read == r.rows {
					t.Errorf("%s, under %s and %s: %v after %d rows, with %v", name, root, workers, err, r.read, s.Failures)
				}
			}
		}
	}
}

func TestAFailureIsTheCauseOfWhatItStops(t *testing.T) {
	for _, origin := range []string{"import/workers/worker-2", "import/producer", "import/saver"} {
		s, _ := newRig(60, 100*time.Millisecond).simulate(t, 1, engine.FailTogether, "1s fail "+origin)
		for _, path := range []string{"import/workers/worker-1", "import/progress"} {
			if cause := s.Find(path).Cause; cause == nil || cause.Reason != engine.ByFailure || cause.By != origin {
				t.Errorf("%s failed, and the cause at %s is %+v", origin, path, cause)
			}
		}
	}
}

func TestACancelBelowAWorkerCostsOnlyItsRow(t *testing.T) {
	r := newRig(20, 100*time.Millisecond)
	r.onCheck = func(ctx context.Context, number, _ int) error {
		if number != 5 {
			return nil
		}
		below := engine.NewScope(ctx, "below")
		below.Cancel(ctx)
		return below.Wait(ctx, time.Second)
	}
	s, err := r.simulate(t, 1, engine.FailTogether)
	r.audit(t, "below", s)
	if err != nil || r.saved[5] != importer.Unchecked || s.Find("import/workers").Tally[engine.Done] != 3 {
		t.Errorf("%v, with %v", err, s.Counters)
	}
}

func when(condition bool, err error) error {
	if condition {
		return err
	}
	return nil
}

func TestTheRowOfAWorkerCancelledBeforeItsRestartIsChecked(t *testing.T) {
	for seed := range uint64(20) {
		r := newRig(40, 100*time.Millisecond)
		r.Strategy, r.Restarts.Delay = engine.Restart, time.Second
		s, err := r.simulate(t, seed, engine.FailTogether, "150ms fail import/workers/worker-2", "500ms cancel import/workers/worker-2")
		r.audit(t, "cancelled in its delay", s)
		if err != nil || len(r.given) != 35 || s.Counter("rows/unchecked") != 0 {
			t.Fatalf("%v, with %v", err, s.Counters)
		}
	}
}

func TestTheSaversPauseEndsWithTheWork(t *testing.T) {
	r := newRig(3, time.Millisecond)
	r.Batch, r.Linger = 100, time.Minute
	s, err := r.simulate(t, 1, engine.FailTogether)
	r.audit(t, "linger", s)
	if err != nil || s.Now > time.Second {
		t.Errorf("%v after %v", err, s.Now)
	}
}

// Allocations stand in for time: each look at the tree makes some.
func TestRestartsCostInProportionToTheWorkers(t *testing.T) {
	cost := func(workers int) float64 {
		return testing.AllocsPerRun(1, func() {
			r := newRig(workers, time.Microsecond)
			r.Workers, r.Strategy, r.Restarts = workers, engine.Restart, engine.RestartPolicy{Budget: workers, Delay: time.Second}
			r.onCheck = func(_ context.Context, number, attempt int) error {
				if number%2 == 0 && attempt == 1 {
					return errors.New("down")
				}
				return nil
			}
			if err := engine.Simulate(1, "import", importer.New(r.Config).Run); err != nil || len(r.saved) != workers {
				t.Errorf("saved %d rows of %d: %v", len(r.saved), workers, err)
			}
		})
	}
	if few, many := cost(100), cost(800); many > 16*few {
		t.Errorf("%v allocations for 100 workers, and %v for 800", few, many)
	}
}
