package engine

import (
	"iter"
	"runtime"
)

// A fiber is a goroutine that runs only while the simulation's driver waits for
// it. iter.Pull passes the baton without the Go scheduler. The fiber hands it
// back with the lock held, so a step takes the lock once.
type fiber struct {
	sim    *Simulation
	node   *node // what it runs; nil once that has ended
	resume func() (struct{}, bool)
	stop   func()
	yield  func(struct{}) bool
	waiter *waiter // its latest wait
	place  int     // in Simulation.fibers

	begun    bool // it stands at a wait point of node, where it can be probed
	probing  bool
	stack    *[]uintptr // the answer to a probe
	mustExit bool       // it is to exit at its wait point
	stopped  bool       // it is to return, and the driver keeps the lock
	exiting  bool       // it is in runtime.Goexit
}

// maxIdleFibers is how many ended fibers are kept for reuse.
const maxIdleFibers = 64

func (s *Simulation) start(n *node) {
	var f *fiber
	if last := len(s.idle) - 1; last >= 0 {
		f, s.idle = s.idle[last], s.idle[:last]
	} else {
		f = &fiber{sim: s}
	}
	f.node, f.begun = n, false
	s.ready = push(s.ready, f)
}

// life returns all that f's goroutine does. A method value would cost one more
// frame. It is not inlined, so that onFiber has one address to look for.
//
//go:noinline
func (f *fiber) life() iter.Seq[struct{}] {
	return func(yield func(struct{}) bool) {
		f.yield = yield
		returned := false
		defer func() {
			// iter.Pull would pass a Goexit on to the driver. Hand back the baton
			// first, so that the driver can send another goroutine to take it.
			if !returned {
				f.sim.lock()
				f.exiting = true
				yield(struct{}{})
			}
		}()
		for !f.stopped {
			f.node.run()
			if !f.stopped {
				f.sim.lock()
				f.node = nil
				yield(struct{}{})
			}
		}
		returned = true
	}
}

// giveBaton releases the lock. The caller must then resume f, which comes back
// at its next wait point, and call takeBaton.
func (s *Simulation) giveBaton(f *fiber) {
	if f.resume == nil {
		f.resume, f.stop = iter.Pull(f.life())
		f.place, s.fibers = len(s.fibers), push(s.fibers, f)
	}
	if s.stock == nil {
		s.stock = s.newWaiter()
	}
	s.current, s.running = f, f.node
	s.unlock()
}

func (s *Simulation) takeBaton(f *fiber) {
	if s.parking != nil {
		s.beginParking(caller{ctx: s.parking})
	}
	s.current = nil
	s.endReviewed()
	if f.exiting || f.node == nil {
		s.retireFiber(f)
	}
}

func (s *Simulation) retireFiber(f *fiber) {
	if !f.exiting && len(s.idle) < maxIdleFibers {
		s.idle = append(s.idle, f)
	} else {
		s.endFiber(f)
	}
	if s.root.closed {
		for _, f := range s.idle {
			s.endFiber(f)
		}
		s.idle = nil
	}
}

func (s *Simulation) endFiber(f *fiber) {
	last := len(s.fibers) - 1
	s.fibers[f.place], s.fibers[last].place = s.fibers[last], f.place
	s.fibers[last], s.fibers = nil, s.fibers[:last]
	if !f.exiting {
		f.stopped = true
		f.stop()
		return
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		f.resume()
	}()
	<-exited
}

// askToPark leaves it to the driver to begin the current fiber's wait, once that has
// switched out. On the fiber's stack this work would go past the first 2 KB.
func (s *Simulation) askToPark(c caller, on *wait) *fiber {
	s.draft = *on
	if c.outer != nil { // the driver must not call a ctx of the user's
		s.beginParking(c)
	} else {
		s.parking = c.ctx
	}
	return s.current
}

func (s *Simulation) beginParking(c caller) {
	w := s.sleepInWork(c)
	if w == nil {
		w = s.beginWait(c, &s.draft)
	}
	w.fiber, s.current.waiter = s.current, w
	s.parking, s.draft = nil, wait{}
}

// yield ends the current fiber's step, and leaves it ready. It releases the lock.
func (s *Simulation) yield() {
	f := s.current
	s.ready = append(s.ready, f)
	if s.keepsBaton() {
		s.unlock()
		return
	}
	s.switchOut(f)
}

// keepsBaton takes the next step for the driver, if all that the driver would do
// is to pick the fiber that has just become ready again.
func (s *Simulation) keepsBaton() bool {
	if s.steps >= s.runsUntil || s.dirty || s.cues.len() > 0 || s.followers.waiting() {
		return false
	}
	order, last := s.order, len(s.ready)-1
	if s.draw() != last {
		s.order = order
		return false
	}
	s.ready = s.ready[:last]
	s.steps++
	return true
}

// carryOn is yield for a fiber that goes on with another coroutine.
func (s *Simulation) carryOn(next *node) *node {
	f := s.current
	f.node, f.begun = next, false
	s.ready = append(s.ready, f)
	if !f.yield(struct{}{}) {
		return nil // the simulation was closed
	}
	return next
}

func (s *Simulation) switchOut(f *fiber) {
	f.begun = true
	if f.mustExit {
		s.unlock()
		runtime.Goexit()
	}
	for f.yield(struct{}{}); f.probing; f.yield(struct{}{}) {
		f.stack = callers()
	}
	if f.mustExit {
		runtime.Goexit()
	}
}

// probe returns the stack of a fiber, or nil while it runs.
func (s *Simulation) probe(f *fiber) *[]uintptr {
	if s.current == f || f.resume == nil || f.exiting {
		return nil
	}
	f.probing = true
	f.resume()
	f.probing = false
	return f.stack
}

// readyToRun returns n's fiber if it has begun and is ready, and if few are.
func (s *Simulation) readyToRun(n *node) *fiber {
	if s == nil || len(s.ready) > 256 {
		return nil
	}
	for _, f := range s.ready {
		if f.node == n && f.begun {
			return f
		}
	}
	return nil
}
