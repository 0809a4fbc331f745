package simtest_test

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"canopy/engine"
	"canopy/engine/simtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type body = func(context.Context) error

func nap(ctx context.Context) error { return engine.Sleep(ctx, time.Second) }

// handOver deadlocks if the receiver alone is cancelled, unless it closes the channel.
func handOver(receiver string, closes bool) body {
	return func(ctx context.Context) error {
		ch := engine.NewChannel[int](ctx, "ch", 0)
		taker := engine.Spawn(ctx, receiver, func(ctx context.Context) error {
			if closes {
				defer ch.Close()
			}
			_, err := ch.Receive(ctx)
			return err
		})
		if err := ch.Send(ctx, 1); err != nil && !errors.Is(err, engine.ErrClosed) {
			return err
		}
		if err := taker.Await(ctx); err != nil {
			return fmt.Errorf("handing over: %w", err)
		}
		return nil
	}
}

func find(t *testing.T, b body, plan simtest.Plan) *simtest.Finding {
	t.Helper()
	f := simtest.Find("root", b, plan)
	if f == nil {
		t.Fatal("found nothing")
	}
	return f
}

func TestSoundCodePassesUnderEveryCancel(t *testing.T) {
	simtest.Check(t, "root", handOver("taker", true), simtest.Plan{Cancel: simtest.EachNode})
}

func TestRootSparesSingleNodes(t *testing.T) {
	simtest.Check(t, "root", handOver("taker", false), simtest.Plan{Cancel: simtest.Root})
	f := find(t, handOver("taker", false), simtest.Plan{Cancel: simtest.EachNode})
	if _, ok := errors.AsType[*engine.DeadlockError](f.Err); !ok || f.Cues[0].Command.Path != "root/taker" {
		t.Error(f)
	}
}

func TestEveryWaitPointIsCancelled(t *testing.T) {
	hit := map[int]bool{}
	simtest.Check(t, "root", func(ctx context.Context) error {
		ch := engine.NewChannel[int](ctx, "ch", 3) // so that the sends do not block
		for i := range 6 {
			wait := nap
			if i%2 == 0 {
				wait = func(ctx context.Context) error { return ch.Send(ctx, i) }
			}
			if err := wait(ctx); err != nil {
				hit[i] = true
				return err
			}
		}
		return nil
	}, simtest.Plan{Seeds: 1, Cancel: simtest.Root})
	if len(hit) != 6 {
		t.Errorf("cancelled at %v", hit)
	}
}

// replay reads the flags as a shell and then the command line would.
func replay(t *testing.T, flags string, b body) error {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a POSIX shell")
	}
	out, err := exec.Command("sh", "-c", `printf '%s\n' `+flags).Output()
	var seed uint64
	var cues []engine.Cue
	for flag := range slices.Chunk(strings.Split(strings.TrimSpace(string(out)), "\n"), 2) {
		if err != nil {
			break
		} else if flag[0] == "--seed" {
			seed, err = strconv.ParseUint(flag[1], 10, 64)
		} else if flag[0] == "--do" {
			cues = append(cues, engine.Cue{})
			cues[len(cues)-1], err = engine.ParseCue(flag[1])
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	sim := engine.NewSimulation(seed, "root", b)
	defer sim.Close()
	sim.Schedule(cues...)
	return sim.Run(engine.Moment{At: engine.Forever})
}

func TestFlagsRepeatTheFinding(t *testing.T) {
	for _, b := range []body{upload, transfer, handOver(`Jo's "$5" box `, false)} {
		f := find(t, b, simtest.Plan{Cancel: simtest.EachNode})
		if err := replay(t, f.Flags(), b); err == nil || err.Error() != f.Err.Error() {
			t.Errorf("%v\ngives %v", f, err)
		}
	}
}

func TestFailedCheckBesideACancelIsFound(t *testing.T) {
	leak := errors.New("leak")
	f := find(t, func(ctx context.Context) error {
		if err := nap(ctx); err != nil {
			return errors.Join(err, leak)
		}
		return nil
	}, simtest.Plan{Cancel: simtest.Root})
	if !errors.Is(f.Err, leak) {
		t.Error(f)
	}
}

func TestRootDeadlineIsFound(t *testing.T) {
	f := find(t, nap, simtest.Plan{Options: []engine.Option{engine.Deadline(time.Millisecond)}})
	if !errors.Is(f.Err, context.DeadlineExceeded) {
		t.Error(f)
	}
}

func TestLoopThatIgnoresACancelIsEndless(t *testing.T) {
	f := find(t, func(ctx context.Context) error {
		for {
			if nap(ctx) == nil {
				return nil
			}
		}
	}, simtest.Plan{Cancel: simtest.Root, MaxSteps: 50})
	if !errors.Is(f.Err, simtest.ErrEndless) || errors.Is(f.Err, simtest.ErrUnrepeatable) || len(f.Cues) != 1 {
		t.Error(f)
	}
}

func TestStallIsNamed(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	f := find(t, func(ctx context.Context) error {
		engine.Spawn(ctx, "native", func(context.Context) error { <-release; return nil })
		return nil
	}, simtest.Plan{Patience: 200 * time.Millisecond})
	if stall, ok := errors.AsType[*engine.StallError](f.Err); !ok || stall.Path != "root/native" {
		t.Error(f)
	}
}

func TestStateKeptBetweenRunsIsPointedOut(t *testing.T) {
	calls := 0
	failsOnce := func(context.Context) error {
		calls++
		if calls == 3 {
			return errors.New("third time")
		}
		return nil
	}
	renames := func(ctx context.Context) error {
		calls++
		return engine.Spawn(ctx, fmt.Sprint("job-", calls), nap).Await(ctx)
	}
	for _, b := range []body{failsOnce, renames} {
		if f := find(t, b, simtest.Plan{Cancel: simtest.EachNode}); !errors.Is(f.Err, simtest.ErrUnrepeatable) {
			t.Error(f)
		}
	}
}

type recorder struct {
	testing.TB
	said string
}

func (r *recorder) Fatal(args ...any) { r.said = fmt.Sprint(args...) }

func TestCheckReportsAPanicWithFlagsAndStack(t *testing.T) {
	r := &recorder{TB: t}
	simtest.Check(r, "root", func(context.Context) error { panic("boom") }, simtest.Plan{})
	for _, want := range []string{"panic: boom", "repeat it with: --seed 1\n", "simtest_test.go"} {
		if !strings.Contains(r.said, want) {
			t.Errorf("%q lacks %q", r.said, want)
		}
	}
}

func TestEveryWaitIsCheckedForALockedThread(t *testing.T) {
	finding := simtest.Find("root", func(ctx context.Context) error {
		for range 100 { // past the waits that any simulation checks
			if err := engine.Sleep(ctx, time.Second); err != nil {
				return err
			}
		}
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		return engine.Sleep(ctx, time.Second)
	}, simtest.Plan{Seeds: 1})
	if finding == nil || !errors.Is(finding.Err, engine.ErrLockedThread) {
		t.Errorf("found %v", finding)
	}
}
