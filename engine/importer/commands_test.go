package importer_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"canopy/engine"
	"canopy/engine/importer"
)

var (
	strategies = []engine.Strategy{engine.FailTogether, engine.Isolate, engine.Restart}
	commands   = []string{
		"cancel import", "cancel import/workers",
		"cancel import/producer", "fail import/producer",
		"cancel import/saver", "fail import/saver",
		"cancel import/progress", "fail import/progress",
		"cancel import/workers/worker-1", "fail import/workers/worker-1",
		"cancel import/workers/worker-2", "fail import/workers/worker-2",
		"cancel import/workers/worker-3", "fail import/workers/worker-3",
	}
)

func eachCase(try func(command string, root, workers engine.Strategy)) {
	for _, command := range commands {
		for _, root := range strategies {
			for _, workers := range strategies {
				try(command, root, workers)
			}
		}
	}
}

// expected is the outcome of a command that comes while most rows remain.
func expected(command string, root, workers engine.Strategy) engine.Outcome {
	verb, path, _ := strings.Cut(command, " ")
	switch {
	case strings.Contains(path, "worker-"):
		if verb == "cancel" || workers != engine.FailTogether {
			return engine.OutcomeDone
		}
	case path == "import/progress":
		if verb == "cancel" || root != engine.FailTogether {
			return engine.OutcomeDone
		}
	case verb == "cancel":
		return engine.OutcomeCancelled
	}
	return engine.OutcomeFailed
}

func TestEveryCommandHasItsOutcome(t *testing.T) {
	eachCase(func(command string, root, workers engine.Strategy) {
		for seed, when := range []string{"0s", "350ms", "1s", "2.1s"} {
			what := fmt.Sprintf("%s %s, under %s and %s", when, command, root, workers)
			r := newRig(40, 100*time.Millisecond)
			r.Strategy = workers
			s, _ := r.simulate(t, uint64(seed), root, when+" "+command)
			r.audit(t, what, s)
			if want := expected(command, root, workers); s.Outcome != want {
				t.Errorf("%s: %s, want %s", what, s.Outcome, want)
			}
			if want := strings.Count(command, "fail "); s.FailureCount != want {
				t.Errorf("%s: the errors are %v, want %d", what, s.Failures, want)
			}
			keepsRows := !strings.HasPrefix(command, "fail import/workers/") || workers != engine.Isolate
			if s.Outcome == engine.OutcomeDone && keepsRows && s.Counter("rows/unchecked") > 0 {
				t.Errorf("%s: a row was left unchecked", what)
			}
			if s.Find("import/producer").Restarts+s.Find("import/saver").Restarts > 0 {
				t.Errorf("%s: the producer or the saver restarted", what)
			}
		}
	})
}

func TestEveryCommandAtEveryStep(t *testing.T) {
	undisturbed, _ := newRig(11, 100*time.Millisecond).simulate(t, 0, engine.FailTogether)
	eachCase(func(command string, root, workers engine.Strategy) {
		for step := range undisturbed.Step {
			r := newRig(11, 100*time.Millisecond)
			r.Strategy = workers
			cue := fmt.Sprintf("#%d %s", step, command)
			s, _ := r.simulate(t, uint64(step), root, cue)
			r.audit(t, fmt.Sprintf("%s, under %s and %s", cue, root, workers), s)
		}
	})
}

func TestRandomCommandsOnAFlakyDirectory(t *testing.T) {
	for seed := range uint64(2000) {
		chance := rand.New(rand.NewPCG(seed, 0))
		r := newRig(chance.IntN(30), 100*time.Millisecond)
		r.Buffer, r.Strategy = chance.IntN(5), strategies[chance.IntN(3)]
		r.Batch, r.Linger = 1+chance.IntN(8), time.Duration(chance.IntN(2))*r.tick
		r.onCheck = func(context.Context, int, int) error {
			if chance.IntN(20) == 0 {
				return errors.New("503")
			}
			return nil
		}
		var cues []string
		for at := 0; len(cues) < 5; at += 50 * chance.IntN(12) {
			command := commands[1+chance.IntN(len(commands)-1)]
			if chance.IntN(3) == 0 {
				command = fmt.Sprint("strategy ", []string{"import ", "import/workers "}[chance.IntN(2)], strategies[chance.IntN(3)])
			}
			cues = append(cues, fmt.Sprintf("%dms %s", at, command))
		}
		s, _ := r.simulate(t, seed, strategies[chance.IntN(3)], cues...)
		r.audit(t, fmt.Sprint("seed ", seed, cues), s)
	}
}

func TestEveryCommandOnTheLiveClock(t *testing.T) {
	eachCase(func(text string, root, workers engine.Strategy) {
		command, err := engine.ParseCommand(text)
		if err != nil {
			t.Fatal(err)
		}
		for _, at := range []int{0, 1, 12, 29, 30} { // the row during whose check it comes
			what := fmt.Sprintf("%s at row %d, under %s and %s", text, at, root, workers)
			var tree *engine.Tree
			given := make(chan struct{})
			do := func() {
				defer close(given)
				if err := tree.Do(command); err != nil && !errors.Is(err, engine.ErrTooLate) {
					t.Errorf("%s: %v", what, err)
				}
			}
			r := newRig(30, 0)
			r.Strategy = workers
			r.Started = func(started *engine.Tree) {
				tree = started
				if at == 0 {
					do()
				}
			}
			r.onCheck = func(_ context.Context, number, attempt int) error {
				if number == at && attempt == 1 {
					do()
				} else if number > at && at <= 12 {
					<-given // or the others could finish the file first
				}
				return nil
			}
			_ = engine.Run(t.Context(), "import", importer.New(r.Config).Run, root)
			s := tree.Snapshot(engine.Query{})
			r.audit(t, what, s)
			if want := expected(text, root, workers); at <= 12 && s.Outcome != want {
				t.Errorf("%s: %s, want %s", what, s.Outcome, want)
			}
		}
	})
}
