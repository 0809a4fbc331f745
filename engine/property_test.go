package engine_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"canopy/engine"
)

// seeded checks a property from a fixed seed, unless -rapid.seed gives another.
// For a longer search, pass -rapid.checks too.
func seeded(t *testing.T, property func(*rapid.T)) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		ok(t, flag.Set("rapid.seed", "1"))
	}
	ok(t, flag.Set("rapid.nofailfile", "true"))
	rapid.Check(t, property)
}

// A poke is a command for whichever node is the n-th that can take it.
type poke struct {
	After    time.Duration
	Verb     engine.Verb
	Strategy engine.Strategy
	N        int
}

var pokes = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) poke {
	return poke{
		After:    durations(0, 3).Draw(t, "after") * sec / 2,
		Verb:     engine.Verb(rapid.IntRange(0, 2).Draw(t, "verb")),
		Strategy: engine.Strategy(rapid.IntRange(0, 2).Draw(t, "strategy")),
		N:        rapid.IntRange(0, 99).Draw(t, "n"),
	}
}), 0, 8)

func (p poke) aim(s *engine.Snapshot) (engine.Command, bool) {
	targets := slices.DeleteFunc(slices.Clone(s.Nodes), func(n engine.Node) bool {
		return n.State.Ended() || n.Kind == engine.KindChannel ||
			p.Verb == engine.VerbFail && n.Kind != engine.KindCoroutine || p.Verb == engine.VerbStrategy && n.Kind != engine.KindScope
	})
	if len(targets) == 0 {
		return engine.Command{}, false
	}
	return engine.Command{Verb: p.Verb, Path: targets[len(targets)-1-p.N%len(targets)].Path, Strategy: p.Strategy}, true
}

func (tr *trial) root(p plan, capacity int) body {
	return func(ctx context.Context) error {
		tr.channel = engine.NewChannel[int](ctx, "shared", capacity)
		engine.Spawn(ctx, "main", tr.body(p))
		return nil
	}
}

func TestRandomSimulatedTreesEndLoseNothingAndReplay(t *testing.T) {
	seeded(t, func(t *rapid.T) {
		p, commands := plans(3).Draw(t, "plan"), pokes.Draw(t, "commands")
		seed, capacity := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(0, 2).Draw(t, "capacity")
		var tr, again trial
		sim := engine.NewSimulation(seed, "root", tr.root(p, capacity), fewRestarts)
		defer sim.Close()
		var errs []error
		sim.Step(0)
		for _, c := range commands {
			_ = sim.Run(at(sim.Position().Now + c.After))
			for range c.N % 4 { // so that some land in the middle of an instant
				sim.Step(forever)
			}
			s := sim.Snapshot(engine.Query{})
			errs = append(errs, checkTallies(s))
			if command, there := c.aim(s); there {
				errs = append(errs, unlessTooLate(sim.Do(command)))
			}
		}
		result := sim.Run(engine.Moment{Step: 200_000, ByStep: true})
		final := sim.Snapshot(engine.Query{})
		if err := errors.Join(append(errs, tr.audit(final, result))...); err != nil {
			t.Fatal(err)
		}

		replay := engine.NewSimulation(seed, "root", again.root(p, capacity), fewRestarts)
		defer replay.Close()
		var script []engine.Cue
		for _, landing := range sim.Landings() {
			script = append(script, landing.Cue)
		}
		replay.Schedule(script...)
		_ = replay.Run(at(forever))
		if got := replay.Snapshot(engine.Query{}); got.Step != final.Step || got.Now != final.Now || !slices.Equal(paths(got), paths(final)) {
			t.Fatalf("the replay ended at step %d and %v, not at %d and %v", got.Step, got.Now, final.Step, final.Now)
		}
	})
}

func TestRandomLiveTreesEndAndLoseNothing(outer *testing.T) {
	seeded(outer, func(t *rapid.T) {
		p, commands, capacity := plans(3).Draw(t, "plan"), pokes.Draw(t, "commands"), rapid.IntRange(0, 2).Draw(t, "capacity")
		var errs []error
		synctest.Test(outer, func(*testing.T) { // the bubble fails a run that hangs or leaks
			var tr trial
			trees, result := make(chan *engine.Tree), make(chan error)
			go func() {
				result <- live(func(ctx context.Context) error {
					defer func() { trees <- engine.TreeOf(ctx) }()
					return tr.root(p, capacity)(ctx)
				}, fewRestarts)
			}()
			tree := <-trees
			for _, c := range commands {
				<-time.After(c.After)
				s := tree.Snapshot(engine.Query{Lines: true})
				errs = append(errs, checkTallies(s))
				if command, there := c.aim(s); there {
					command.Node = s.Find(command.Path).ID
					errs = append(errs, unlessTooLate(tree.Do(command)))
				}
			}
			err := <-result
			synctest.Wait() // a deadline of the same instant may still be passing its news on
			errs = append(errs, tr.audit(tree.Snapshot(engine.Query{}), err))
		})
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}
	})
}

func unlessTooLate(err error) error {
	if errors.Is(err, engine.ErrTooLate) {
		return nil
	}
	return err
}

// audit holds the end of a run against the trial's own books.
func (tr *trial) audit(s *engine.Snapshot, result error) error {
	for _, n := range s.Nodes {
		if n.Kind != engine.KindChannel && !n.State.Ended() || n.Wait != nil || tr.inBody.Load() != 0 {
			return errors.Join(fmt.Errorf("%s is still %v", n.Path, n.State), result)
		}
	}
	if sent, received := int(tr.sent.Load()), int(tr.received.Load()); sent != received+tr.channel.Len() {
		return fmt.Errorf("sent %d, received %d, buffered %d", sent, received, tr.channel.Len())
	}
	if tr.incomplete.Load() {
		return errors.New("a pool succeeded without one of its tasks")
	}
	for pair := range slices.Chunk(tr.contexts, 2) {
		derived, own := pair[1].Err(), pair[0].Err()
		if own == nil || !errors.Is(derived, own) {
			return fmt.Errorf("after the run, the ctx of %s says %w, and one derived from it %w", engine.Path(pair[0]), own, derived)
		}
	}
	if !slices.IsSortedFunc(s.Events, func(a, b engine.Event) int { return int(a.At - b.At) }) {
		return errors.New("the clock went back")
	}
	return errors.Join(checkTallies(s), tr.checkFailures(s, result))
}

// checkFailures wants every failure to have reached the plan or the root's
// caller, unless a strategy set it aside, alone or as part of a later failure.
func (tr *trial) checkFailures(s *engine.Snapshot, result error) error {
	if len(s.Events) > 0 && s.Events[0].Seq > 1 {
		return nil // the story is too long to have been kept whole
	}
	heard := errors.Join(append(tr.delivered, result)...)
	setAside := func(e engine.Event) bool {
		return e.Kind == engine.EventFailure && (e.Effect == engine.EffectIsolated || e.Effect == engine.EffectRestarts)
	}
	for _, f := range s.Failures {
		if !holds(heard, f) && !slices.ContainsFunc(s.Events, func(e engine.Event) bool { return setAside(e) && e.At >= f.At && below(f.Path, e.Path) }) {
			return fmt.Errorf("nobody heard of %+v", f)
		}
	}
	var events []engine.Event
	for tree := range tr.trees.Range {
		events = append(events, tree.(*engine.Tree).Snapshot(engine.Query{}).Events...)
	}
	for _, err := range tr.raised {
		if !errors.Is(heard, err) && !slices.ContainsFunc(events, setAside) {
			return errors.New("an error left a body and reached nobody")
		}
	}
	return nil
}

func below(path, ancestor string) bool {
	return path == ancestor || len(path) > len(ancestor) && path[:len(ancestor)+1] == ancestor+"/"
}

// holds reports whether err carries the failure. A cancellation that merely names
// it as its cause does not count.
func holds(err error, want engine.FailureInfo) bool {
	switch err := err.(type) { //nolint:errorlint // it walks the tree of errors
	case nil, *engine.Cancellation:
		return false
	case *engine.Failure:
		return err.Error() == want.Path+": "+want.Message || holds(err.Err, want)
	case interface{ Unwrap() []error }:
		return slices.ContainsFunc(err.Unwrap(), func(err error) bool { return holds(err, want) })
	}
	return holds(errors.Unwrap(err), want)
}

// checkTallies recounts a full snapshot.
func checkTallies(s *engine.Snapshot) error {
	tallies, counts, children := map[uint64]engine.Tally{}, map[uint64]engine.Count{}, map[uint64]int{}
	for _, n := range slices.Backward(s.Nodes) {
		tally, count := tallies[n.ID], counts[n.ID]
		alive := func(t engine.Tally) []int { return t[:engine.Done] }
		switch {
		case n.Children != children[n.ID]:
			return fmt.Errorf("%s counts %d children and lists %d", n.Path, n.Children, children[n.ID])
		case !slices.Equal(alive(n.Tally), alive(tally)) || n.Below.Alive != count.Alive:
			return fmt.Errorf("%s tallies %v and %+v, but lists %v and %+v", n.Path, n.Tally, n.Below, tally, count)
		case n.Dropped == 0 && (n.Tally != tally || n.Below != count):
			return fmt.Errorf("%s tallies %v and %+v, but lists %v and %+v", n.Path, n.Tally, n.Below, tally, count)
		case n.Kind != engine.KindCoroutine && n.State.Ended() && count.Alive > 0:
			return fmt.Errorf("%s has ended before its children", n.Path)
		case n.Channel != nil && (n.Channel.Length < 0 || n.Channel.Length > n.Channel.Capacity):
			return fmt.Errorf("%s holds %+v", n.Path, *n.Channel)
		}
		tally, count = tallies[n.Parent], counts[n.Parent]
		var own engine.Tally
		if n.Kind == engine.KindCoroutine {
			own[n.State] = 1
			tally[n.State]++
		}
		count.Alive += n.Below.Alive + slices.Max(alive(own))
		count.Done += n.Below.Done + own[engine.Done]
		count.Cancelled += n.Below.Cancelled + own[engine.Cancelled]
		count.Failed += n.Below.Failed + own[engine.Failed]
		tallies[n.Parent], counts[n.Parent] = tally, count
		children[n.Parent]++
	}
	return nil
}
