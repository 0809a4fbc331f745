package simtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"canopy/engine"
)

type search struct {
	Plan
	name string
	body func(context.Context) error
	runs int
}

func (s *search) start(seed uint64) *engine.Simulation {
	sim := engine.NewSimulation(seed, s.name, s.body, s.Options...)
	sim.Patience = cmp.Or(s.Patience, sim.Patience)
	sim.Strict = true
	return sim
}

// try runs what it finds a second time, so that the flags are known to repeat it.
func (s *search) try(seed uint64, cues ...engine.Cue) *Finding {
	s.runs++
	steps, err := s.run(seed, cues)
	if err == nil {
		return nil
	}
	if _, stalled := errors.AsType[*engine.StallError](err); !stalled && !errors.Is(err, ErrUnrepeatable) {
		if stepsAgain, again := s.run(seed, cues); again == nil || stepsAgain != steps {
			err = errors.Join(err, ErrUnrepeatable)
		}
	}
	return &Finding{Name: s.name, Seed: seed, Cues: cues, Runs: s.runs, Err: err}
}

func (s *search) run(seed uint64, cues []engine.Cue) (steps int, err error) {
	sim := s.start(seed)
	defer sim.Close()
	sim.Schedule(cues...)
	err = sim.Run(engine.Moment{Step: s.MaxSteps, ByStep: true})
	steps = sim.Position().Step
	refused := slices.ContainsFunc(sim.Landings(), func(l engine.Landing) bool { return l.Err != nil })
	switch {
	case err == nil && !ended(sim):
		err = fmt.Errorf("%w within %d steps", ErrEndless, s.MaxSteps)
	case refused || len(sim.Scheduled()) > 0: // the target was there in an earlier run
		err = errors.Join(err, ErrUnrepeatable)
	case len(cues) > 0 && engine.OnlyCancelled(err):
		err = nil
	}
	return steps, err
}

func ended(sim *engine.Simulation) bool {
	select {
	case <-sim.Done():
		return true
	default:
		return false
	}
}

// cancels walks through an undisturbed run, and notes who is alive at each step.
func (s *search) cancels(seed uint64) (cues []engine.Cue) {
	sim := s.start(seed)
	defer sim.Close()
	query := engine.Query{Recent: 1}
	if s.Cancel == Root {
		query.Budget = 1
	}
	for step := range s.MaxSteps {
		when := engine.Moment{Step: step, ByStep: true}
		if sim.Run(when) != nil || ended(sim) {
			break
		}
		for _, n := range sim.Snapshot(query).Nodes {
			alive := n.Kind != engine.KindChannel && n.State != engine.Cancelling && !n.State.Ended()
			if alive && (s.Cancel == EachNode || n.Depth == 0) {
				cues = append(cues, engine.Cue{When: when, Command: engine.Command{Verb: engine.VerbCancel, Path: n.Path}})
			}
		}
	}
	return cues
}
