// Package collector times Go's garbage collector around a simulation of very many
// coroutines. Each cycle scans every goroutine's stack, and building a tree leaves
// little garbage. So the collector rests while such a crowd starts, and runs once it has gone.
package collector

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"canopy/engine"
)

// Crowd is how many goroutines make a cycle slow enough to matter.
const Crowd = 1000

const (
	// allowance is how many bytes of heap may be taken for each goroutine before the
	// collector goes back to work. A coroutine needs about two thirds of it.
	allowance = 3 << 10
	slack     = 16 << 20

	// patience ends a rest when the crowd has stopped growing, as in a paused run.
	patience = time.Second
)

var state struct {
	sync.Mutex
	allowed bool
	peak    int // goroutines in the present crowd; 0 if there is none

	resting bool
	percent int    // the setting to go back to
	from    uint64 // allocated, when the rest began
	alarm   *time.Timer
}

// Allow lets [Follow] change the settings of the whole process. Only a command may call it.
func Allow() {
	state.Lock()
	defer state.Unlock()
	state.allowed = true
}

// Follow must be called every few thousand steps of a simulation.
func Follow() {
	s := &state
	s.Lock()
	defer s.Unlock()
	switch count := runtime.NumGoroutine(); {
	case !s.allowed || s.peak == 0 && count < Crowd:
	case s.peak == 0:
		s.peak, s.resting, s.percent, s.from = count, true, debug.SetGCPercent(-1), allocated()
		s.alarm = time.AfterFunc(patience, func() {
			s.Lock()
			defer s.Unlock()
			endRest()
		})
	case count < Crowd/2:
		s.peak = 0
		endRest()
		runtime.GC() // frees the stacks for what comes next
	default:
		if s.resting && count > s.peak {
			s.alarm.Reset(patience)
		}
		s.peak = max(s.peak, count)
		if s.resting && allocated()-s.from > slack+allowance*uint64(s.peak) {
			endRest()
		}
	}
}

// CloseIfCrowd lets a large tree unwind now, so that what comes next takes over its memory.
// Side by side they need twice as much. It leaves a small one alone: nobody need wait for that.
func CloseIfCrowd(sim *engine.Simulation) (closed bool) {
	if sim.Snapshot(engine.Query{Budget: 1, Recent: 1}).Nodes[0].Below.Alive < Crowd {
		return false
	}
	sim.Patience = time.Second // its cleanup may block outside the engine
	sim.Close()
	Follow()
	return true
}

func endRest() {
	if state.resting {
		state.resting = false
		state.alarm.Stop()
		debug.SetGCPercent(state.percent)
	}
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
