//go:build linux || darwin

package watch_test

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/engine/watch"
)

func TestALeakIsProvenJustBeforeTheExit(t *testing.T) {
	s, _ := start(t, 0, "leak").end()
	n := find(t, s, "sample/main/resize")
	if !n.Go.Leaked || n.Go.Count != 3 || s.Program.Leaked != 3 || n.Wait.Kind != engine.WaitSend || n.Wait.On != "sample/results" {
		t.Errorf("got %+v, waiting %+v", n.Go, n.Wait)
	}
	wantLine(t, n.Go.At, "leaks")
	wantLine(t, n.Go.Started, "starts the leak")
	wantLine(t, find(t, s, "sample/results").Go.At, "makes results")
	if found := observe.Diagnose(s); len(found) != 1 || found[0].Kind != observe.Leak || s.Outcome != engine.OutcomeDone {
		t.Errorf("%s, with diagnoses %+v", s.Outcome, found)
	}
}

func TestChannelsShowTheirFillAndWhoWaits(t *testing.T) {
	s := start(t, 0, "full").await(func(s *engine.Snapshot) bool {
		n := s.Find("sample/jobs")
		return n != nil && n.Channel.Senders.Waiting == 2
	})
	if c := find(t, s, "sample/jobs").Channel; c.Length != 4 || c.Capacity != 4 || c.Receivers.Waiting != 0 {
		t.Errorf("jobs is %+v", c)
	}
	if c := find(t, s, "sample/idle").Channel; c.Length != 1 || c.Capacity != 8 {
		t.Errorf("idle, on which nobody waits, is %+v", c)
	}
}

func TestADeadlockEndsTheRun(t *testing.T) {
	s, _ := start(t, 0, "deadlock").end()
	found := observe.Diagnose(s)
	if s.Outcome != engine.OutcomeDeadlock || len(found) != 1 || found[0].Kind != observe.AllWait || len(found[0].Others) != 2 {
		t.Fatalf("%s, with diagnoses %+v", s.Outcome, found)
	}
	main, other := found[0].Others[0], found[0].Others[1]
	if main.Wait.Kind != engine.WaitGroup || main.Wait.On != "transfers" || other.Wait.Kind != engine.WaitLock || other.Wait.On != "accounts" {
		t.Errorf("they wait on %+v and %+v", main.Wait, other.Wait)
	}
	wantLine(t, other.Go.At, "locks twice")
}

func TestAPendingTimerIsNoDeadlockAndUntilStopsTheProgram(t *testing.T) {
	s, _ := start(t, 300*time.Millisecond, "timer").end()
	if s.Outcome != engine.OutcomeRunning || s.Program.Exit != nil || len(observe.Diagnose(s)) > 0 || s.Now < 300*time.Millisecond {
		t.Errorf("%s at %v, with %+v", s.Outcome, s.Now, s.Program)
	}
}

func TestCancelledContextsSayByWhomWhereAndWhy(t *testing.T) {
	s, _ := start(t, 0, "timeout").end()
	outer, inner, upload := find(t, s, "sample/timeout"), find(t, s, "sample/timeout/inner"), find(t, s, "sample/upload")
	if outer.Cause.Reason != engine.ByDeadline || outer.Go.Call != "WithTimeout" || outer.Scope.Deadline == 0 || inner.Cause.Origin != outer.Path {
		t.Errorf("the deadline gave %+v and %+v", outer.Cause, inner.Cause)
	}
	wantLine(t, outer.Go.At, "sets the deadline")
	if c := upload.Cause; c.Reason != engine.ByCode || c.By != "timeout" || c.Detail != "disk full" {
		t.Errorf("the cancel gave %+v", c)
	}
	wantLine(t, upload.Go.CancelledAt, "cancels with a cause")
	if s.Outcome != engine.OutcomeFailed || s.Program.Exit.Status != 3 {
		t.Errorf("%s, with %+v", s.Outcome, s.Program.Exit)
	}
}

func TestTheStoryTellsATimeoutAmongRoutineCancels(t *testing.T) {
	s, _ := start(t, 0, "busy").end()
	if len(s.Events) != 1 || s.Events[0].Cause.Reason != engine.ByDeadline {
		t.Errorf("it tells %+v", s.Events)
	}
}

func TestAPanicKeepsTheLastState(t *testing.T) {
	s, output := start(t, 0, "panic").end()
	n := find(t, s, "sample/main/explode")
	if n.State != engine.Failed || n.Failure.Message != "panic: out of cheese" || s.Program.Exit.Status != 2 || s.Program.Leaked != 0 {
		t.Errorf("%s with %+v, and %+v", n.State, n.Failure, s.Program)
	}
	wantLine(t, n.Go.At, "panics")
	if !strings.HasPrefix(output, "panic: out of cheese\n") || strings.Contains(output, "canopy_") {
		t.Errorf("it printed:\n%s", output)
	}
}

func TestCancelEndsARealContextAndWakesEvenLeakedGoroutines(t *testing.T) {
	r := start(t, 0, "cancel")
	s := r.await(func(s *engine.Snapshot) bool { return s.Program.Leaked > 0 })
	workers, nap := find(t, s, "sample/session/worker"), find(t, s, "sample/session/nap")
	if workers.Go.Guessed || !nap.Go.Guessed || workers.Wait.Label != "jobs | ctx.Done" || nap.Wait.Kind != engine.WaitSleep {
		t.Errorf("workers are %+v, waiting %+v; nap is %+v", workers.Go, workers.Wait, nap.Go)
	}
	for path, want := range map[string]error{workers.Path: watch.ErrNotContext, "sample/none": watch.ErrNoNode} {
		if err := r.Do(engine.Command{Path: path}); !errors.Is(err, want) {
			t.Errorf("cancel %s: got %v, want %v", path, err, want)
		}
	}
	if err := r.Do(engine.Command{Path: "sample/session"}); err != nil {
		t.Fatal(err)
	}
	s, output := r.end()
	if output != "stopped: context canceled\n" || find(t, s, "sample/session").Cause.Reason != engine.ByUser || s.Program.Leaked != 0 {
		t.Errorf("it printed %q, and leaked %d", output, s.Program.Leaked)
	}
}

func TestAServerUnderLoadIsShortAndHealthy(t *testing.T) {
	r := start(t, 0, "serve")
	s := r.await(func(s *engine.Snapshot) bool {
		return s.Now > 1200*time.Millisecond && slices.ContainsFunc(s.Program.Sites, func(site engine.Site) bool { return site.ByOwner > 100 })
	})
	folded := r.Snapshot(engine.Query{Budget: 200})
	if len(folded.Nodes) > 18 || !slices.ContainsFunc(folded.Nodes, func(n engine.Node) bool { return n.Unlisted > 0 }) {
		t.Errorf("%d rows of %d", len(folded.Nodes), len(s.Nodes))
	}
	for _, n := range s.Nodes {
		if strings.Contains(n.Name, "func") || n.Go.Leaked {
			t.Errorf("%s is %+v", n.Path, n.Go)
		}
		if n.Go.Site != nil {
			wantLine(t, n.Go.At, "makes many")
		}
	}
	r.Interrupt()
	s, output := r.end()
	if output != "shut down\n" || s.Outcome != engine.OutcomeDone || len(observe.Diagnose(s)) > 0 {
		t.Errorf("%s, with %q and %+v", s.Outcome, output, observe.Diagnose(s))
	}
}

func TestAHandlerStandsUnderItsRequestsContext(t *testing.T) {
	var handler *engine.Node
	start(t, 0, "handler").await(func(s *engine.Snapshot) bool {
		i := slices.IndexFunc(s.Nodes, func(n engine.Node) bool { return n.Name == "hang" && n.State == engine.Blocked })
		if i >= 0 {
			handler = &s.Nodes[i]
		}
		return i >= 0
	})
	if !strings.HasSuffix(handler.Path, "readRequest/hang") || handler.Go.Guessed {
		t.Errorf("it is at %s, guessed: %v", handler.Path, handler.Go.Guessed)
	}
}

func TestAQueryFoldsFiltersAndKeeps(t *testing.T) {
	r := start(t, 0, "timeout")
	s, _ := r.end()
	for want, q := range map[string]engine.Query{
		"sample":                    {Show: map[uint64]int{s.Nodes[0].ID: 0}},
		"sample main":               {Budget: 2},
		"sample timeout inner":      {Filter: "INN"},
		"sample main timeout inner": {Budget: 2, Keep: "sample/timeout/inner"},
	} {
		var got []string
		for _, n := range r.Snapshot(q).Nodes {
			got = append(got, n.Name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%+v lists %v, want %s", q, got, want)
		}
	}
}

func TestTheProgramDoesNotSeeTheProbe(t *testing.T) {
	if _, output := start(t, 0, "clean").end(); output != "1 true\n" {
		t.Errorf("it printed %q", output)
	}
}

// The child holds the output open, so the end of the output is the end of the child.
func TestKillEndsTheChildrenToo(t *testing.T) {
	r := start(t, 0, "family")
	if line, _ := r.output.ReadString('\n'); line != "started\n" {
		t.Fatalf("it printed %q", line)
	}
	r.Kill()
	if s, _ := r.end(); s.Outcome != engine.OutcomeCancelled || s.Program.Exit.Status != 137 {
		t.Errorf("%s, with %+v", s.Outcome, s.Program.Exit)
	}
}

const actAsCanopy = "CANOPY_TEST_FAMILY"

// watchFamily is the whole life of a copy of this test binary.
func watchFamily() {
	b, err := sample()
	if err != nil {
		panic(err)
	}
	p, err := b.Start(watch.Options{Args: []string{"family"}, Output: os.Stdout})
	if err != nil {
		panic(err)
	}
	<-p.Done()
	os.Exit(1)
}

func TestNothingOutlivesAKilledCanopy(t *testing.T) {
	temp := t.TempDir()
	canopy := exec.Command(os.Args[0])
	canopy.Env = append(os.Environ(), actAsCanopy+"=1", "TMPDIR="+temp)
	pipe, err := canopy.StdoutPipe()
	if err := errors.Join(err, canopy.Start()); err != nil {
		t.Fatal(err)
	}
	output := bufio.NewReader(pipe)
	line, _ := output.ReadString('\n')
	_ = canopy.Process.Kill()
	_, _ = io.Copy(io.Discard, output)
	_ = canopy.Wait()
	if left, _ := os.ReadDir(temp); line != "started\n" || len(left) > 0 {
		t.Errorf("it printed %q, and left %v", line, left)
	}
}

func TestTestsRunInTheirFolderAndTheirLeaksAreFound(t *testing.T) {
	c := config("./sample")
	c.Test, c.Dir, c.Env = true, "testdata", []string{"GOWORK=" + workspace(t)}
	b, err := watch.Build(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	defer b.Remove()
	s, output := startBinary(t, b, 0).end()
	if output != "PASS\n" || s.Program.Leaked != 3 || s.Nodes[0].Name != "sample.test" {
		t.Errorf("%s printed %q, and leaked %d", s.Nodes[0].Name, output, s.Program.Leaked)
	}
	if s, output := startBinary(t, b, time.Minute, "-test.run=Stuck", "stuck").end(); s.Outcome != engine.OutcomeDeadlock {
		t.Errorf("a deadlock in a bubble gave %s and %q", s.Outcome, output)
	}
}

func workspace(t *testing.T) string {
	dir, err := filepath.Abs(sampleDir)
	name := filepath.Join(t.TempDir(), "go.work")
	if err := errors.Join(err, os.WriteFile(name, []byte("go 1.26\nuse \""+dir+"\"\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestBuildRefuses(t *testing.T) {
	for pkg, want := range map[string]error{"strings": watch.ErrNotMain, "container/...": watch.ErrNotAlone} {
		if _, err := watch.Build(t.Context(), config(pkg)); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", pkg, err, want)
		}
	}
	c := config(".")
	c.Tags = "broken"
	_, err := watch.Build(t.Context(), c)
	if _, ok := errors.AsType[*watch.BuildError](err); !ok || !strings.Contains(err.Error(), "broken.go:5:12: undefined: missing") {
		t.Errorf("got %v, want the compiler's error", err)
	}
}
