package engine

import (
	"errors"
	"math"
	"time"
)

// Run takes steps, unpaced, up to a moment. It returns the root's result if the
// run has ended by then, a [*DeadlockError] or [*StallError] if it cannot go on,
// and otherwise nil. Given both a step and a time, it stops at the earlier.
func (s *Simulation) Run(until Moment) error {
	if s.driver != nil {
		return &StallError{s.Stalled()}
	}
	limit, steps := until.At, math.MaxInt
	if until.ByStep {
		steps = until.Step
		if limit == 0 {
			limit = Forever
		}
	}
	err := s.watch(func() {
		s.lock()
		defer s.unlock()
		s.runsUntil = steps
		if s.steps < steps {
			s.step(limit)
		}
		s.runsUntil = 0
	})
	if err != nil {
		return err
	}
	return s.result()
}

const defaultPatience = 10 * time.Second

// watch calls drive on a goroutine of its own, and leaves it behind if a step stalls.
func (s *Simulation) watch(drive func()) error {
	returned := make(chan struct{})
	watchdog := time.NewTicker(positiveOr(s.Patience, defaultPatience))
	defer watchdog.Stop()
	go func() {
		defer close(returned)
		drive()
	}()
	for seen := -1; ; {
		select {
		case <-returned:
			return nil
		case <-watchdog.C:
			step, path := s.Position().Step, s.Stalled()
			if step == seen && path != "" {
				s.lock()
				s.runsUntil = 0
				s.unlock()
				s.driver = returned
				return &StallError{path}
			}
			seen = step
		}
	}
}

func (s *Simulation) state() Outcome {
	s.lock()
	defer s.unlock()
	return s.outcome()
}

func (s *Simulation) result() error {
	s.lock()
	defer s.unlock()
	if s.outcome() != OutcomeDeadlock {
		return s.root.err()
	}
	deadlock := &DeadlockError{}
	s.root.walk(func(n *node) bool {
		if n.waits != nil {
			deadlock.Waits = append(deadlock.Waits, n.path()+" is "+n.describeWait().Phrase())
		}
		return true
	})
	return deadlock
}

var errAbandoned = errors.New("the simulation was closed")

// Close cancels what still runs and lets it unwind, so that no goroutine is
// left. One that will not end is made to exit at its wait point. If one blocks
// outside the engine, Close returns, and the rest follows once it comes back.
func (s *Simulation) Close() {
	if s.closing {
		return
	}
	s.closing = true
	s.lock()
	s.cues = schedule{}
	cause := s.root.cancellation(ByContext, "")
	cause.Err, cause.detail = errAbandoned, errAbandoned.Error()
	s.root.cancel(cause)
	grace := 10_000 + 100*s.root.alive()
	s.unlock()
	if s.driver == nil {
		_ = s.watch(func() { s.drain(grace) })
		return
	}
	go func() { // the stalled step may never end
		<-s.driver
		s.drain(grace)
	}()
}

func (s *Simulation) drain(grace int) {
	s.lock()
	defer s.unlock()
	s.endStep()
	for grace > 0 && s.step(Forever) {
		grace--
	}
	s.abandoned = true
	for len(s.fibers) > 0 {
		next := s.fibers[len(s.fibers)-1]
		if next.node == nil || !next.begun {
			next.node = nil
			s.endFiber(next)
			continue
		}
		s.idle = nil
		next.mustExit = true
		s.steps++
		if w := next.node.waits; w != nil && w.kind != WaitWork {
			s.endWait(w)
		}
		s.giveBaton(next)
		next.resume()
		s.takeBaton(next)
	}
	s.ready, s.idle = nil, nil
}
