package engine

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"
)

// A Simulation is a tree on the simulated clock, moved on one step at a time. A
// step is one coroutine's way to its next wait point, one jump of the clock, or
// one command. The run is a function of its body, seed and commands.
//
// One goroutine drives it. Snapshot and Stalled may be called from any.
type Simulation struct {
	Tree

	// Patience is how long Run and Close let one step take on the wall clock
	// before they give up, Run with a [*StallError]. They look that often, so it
	// takes up to twice as long.
	Patience time.Duration

	// Strict checks at every wait that a coroutine made it, and that it is not locked
	// to its thread. That costs about twenty steps' time, so by default a run checks its
	// first waits, those that follow a new goroutine, and a sample of the rest.
	Strict bool

	sharedNow atomic.Int64 // now, for those who do not hold the lock
	questions deadlineQuestions

	driver  chan struct{} // set once a step has stalled; closed if its driver returns
	closing bool

	// Guarded by Tree.mu.
	abandoned bool // Close has stopped waiting, and makes fibers exit
	now       time.Duration
	steps     int
	runsUntil int // the step at which Run stops; 0 outside Run
	order     rand.PCG
	current   *fiber       // it has the baton
	running   *node        // what current runs
	parking   *nodeContext // the caller of the wait in draft; see askToPark
	stock     *waiter      // for the next wait, so that a fiber need not allocate deep in its stack
	ready     []*fiber
	idle      []*fiber
	fibers    []*fiber // those that have a goroutine
	followers followers
	checks    goroutineChecks
	cues      schedule
	landings  []Landing
}

// Simulate is [Run] on the simulated clock. If nobody can move, it cancels the
// tree and returns a [*DeadlockError], joined with any failure that the tree held.
func Simulate(seed uint64, name string, body func(context.Context) error, options ...Option) error {
	s := NewSimulation(seed, name, body, options...)
	err := s.Run(Moment{At: Forever})
	stuck := s.state() != OutcomeFailed
	s.Close()
	if stuck && s.state() == OutcomeFailed {
		return errors.Join(err, s.result())
	}
	return err
}

// NewSimulation sets a run up without taking a step. The caller must Close it.
func NewSimulation(seed uint64, name string, body func(context.Context) error, options ...Option) *Simulation {
	s := &Simulation{Patience: defaultPatience, order: *rand.NewPCG(seed, 0x63616e6f7079)}
	s.sim = s
	s.plant(context.Background(), newRun(context.Background(), name), body, options)
	return s
}

// Step takes the next step that is due by until, and reports whether there was
// one. If the next lies beyond until, it moves the clock to until.
func (s *Simulation) Step(until time.Duration) bool {
	s.lock()
	defer s.unlock()
	return s.step(until)
}

// step is called under the lock, and releases it only while user code runs.
// Within Run it goes on until runsUntil. The loop and the resume are both here
// because the processor mispredicts every return that follows a switch of stacks.
func (s *Simulation) step(until time.Duration) bool {
	for !s.root.closed && !s.abandoned {
		timerAt := s.timers.next()
		cue, cueAt := s.cues.next(s.steps, s.now)
		switch {
		case cue != nil && cueAt <= max(until, s.now) && (cue.When.ByStep || len(s.ready) == 0 && cueAt < timerAt):
			s.cues.pop()
			s.moveClock(cueAt)
			_ = s.land(*cue)
		case len(s.ready) > 0:
			s.steps++
			f := s.pick()
			s.giveBaton(f)
			f.resume()
			s.takeBaton(f)
		case timerAt != Forever && timerAt <= max(until, s.now):
			s.steps++
			s.moveClock(timerAt)
			s.fireTimers(timerAt)
		default:
			if until != Forever && (timerAt != Forever || cue != nil) {
				s.moveClock(max(s.now, until))
			}
			return false
		}
		s.endStep()
		if s.steps >= s.runsUntil {
			return true
		}
	}
	return false
}

func (s *Simulation) moveClock(to time.Duration) {
	s.now = to
	s.sharedNow.Store(int64(to))
}

// draw returns the place in ready of the fiber that runs next.
func (s *Simulation) draw() int {
	if len(s.ready) == 1 {
		return 0
	}
	return int((s.order.Uint64() >> 32) * uint64(len(s.ready)) >> 32)
}

func (s *Simulation) pick() *fiber {
	last, i := len(s.ready)-1, s.draw()
	f := s.ready[i]
	s.ready[i], s.ready = s.ready[last], s.ready[:last]
	return f
}

// land takes a command as a step, refused or not.
func (s *Simulation) land(cue Cue) error {
	landing := Landing{Cue: cue, Step: s.steps, At: s.now}
	s.steps++
	var after func()
	after, landing.Err = s.apply(cue.Command)
	s.landings = append(s.landings, landing)
	if after != nil {
		s.unlock()
		defer s.lock()
		after()
	}
	return landing.Err
}

// Do carries a command out as the next step, and adds it to Landings with a
// moment that repeats it exactly. A command that cannot act takes no step.
func (s *Simulation) Do(c Command) error {
	s.lock()
	defer s.unlock()
	if _, _, err := s.target(c); err != nil {
		return err
	}
	c.Node = 0
	when := Moment{At: s.now}
	if s.busy() {
		when = Moment{Step: s.steps, ByStep: true}
	}
	defer s.endStep()
	return s.land(Cue{when, c})
}

// Schedule replaces the cues that have yet to land.
func (s *Simulation) Schedule(cues ...Cue) {
	s.lock()
	defer s.unlock()
	s.cues = newSchedule(cues)
}

// Scheduled returns the cues that have yet to land, in the order given.
func (s *Simulation) Scheduled() []Cue {
	s.lock()
	defer s.unlock()
	return s.cues.front(s.cues.len())
}

// Upcoming is a cheap look at Scheduled: how many cues it holds, and a few of
// them, among which are the next by time and the next by step.
func (s *Simulation) Upcoming() (count int, next []Cue) {
	s.lock()
	defer s.unlock()
	return s.cues.len(), s.cues.front(1)
}

// Landings returns the commands so far, in order.
func (s *Simulation) Landings() []Landing { return s.LandingsAfter(0) }

// LandingsAfter returns the commands so far, in order, without the first skip of them.
func (s *Simulation) LandingsAfter(skip int) []Landing {
	s.lock()
	defer s.unlock()
	return slices.Clone(s.landings[min(skip, len(s.landings)):])
}

// A Position is where a simulation stands.
type Position struct {
	Step  int
	Now   time.Duration
	Busy  bool // more is due at this very instant
	Ready int  // how many coroutines could take the next step

	// Stops counts the events that were a command, a failure or a cancellation.
	Stops int
}

// Position is much cheaper than a snapshot.
func (s *Simulation) Position() Position {
	s.lock()
	defer s.unlock()
	return Position{Step: s.steps, Now: s.now, Busy: s.busy(), Ready: len(s.ready), Stops: s.history.stops}
}

// Stalled returns the path of the coroutine that is in the middle of a step, or
// "". Seen twice at one Position, a while apart, it is blocked outside the engine.
func (s *Simulation) Stalled() string {
	s.lock()
	defer s.unlock()
	if s.current == nil {
		return ""
	}
	return s.running.path()
}

func (s *Simulation) busy() bool { return len(s.ready) > 0 || s.timers.next() <= s.now }

func (s *Simulation) stuck() bool {
	return len(s.ready) == 0 && s.timers.next() == Forever && s.current == nil
}

// endStep carries out all that follows from a step.
func (s *Simulation) endStep() {
	s.endReviewed()
	for s.followers.waiting() && s.followers.fireDue() {
		s.endReviewed()
	}
}
