package engine

import (
	"bytes"
	"reflect"
	"runtime"
	"slices"
)

// How often a simulation that is not Strict checks who waits.
const (
	firstChecks        = 64  // of a run, and after the number of plain goroutines has changed
	waitsBetweenChecks = 512 // otherwise
)

type goroutineChecks struct {
	waits, checksUntil int
	plain              int // goroutines that are no fiber, at the last wait
}

// checkGoroutine refuses a wait that the simulation cannot schedule.
func (s *Simulation) checkGoroutine() error {
	if s.current == nil {
		return ErrPlainGoroutine
	}
	c := &s.checks
	c.waits++
	if plain := runtime.NumGoroutine() - len(s.fibers); plain != c.plain {
		c.plain, c.checksUntil = plain, c.waits+firstChecks
	}
	switch {
	case !s.Strict && c.waits >= c.checksUntil && c.waits%waitsBetweenChecks != 0:
		return nil
	case !onFiber():
		return ErrPlainGoroutine
	case (s.Strict || c.waits <= firstChecks) && lockedToThread():
		return ErrLockedThread
	}
	return nil
}

var fiberEntry = reflect.ValueOf(new(fiber).life()).Pointer()

// onFiber reports whether the calling goroutine began in fiber.life. Go has no
// cheaper way to tell goroutines apart.
func onFiber() bool {
	var short [32]uintptr
	pcs := short[:]
	count := runtime.Callers(4, pcs)
	for count == len(pcs) {
		pcs = make([]uintptr, 4*len(pcs))
		count = runtime.Callers(4, pcs)
	}
	for _, pc := range slices.Backward(pcs[max(0, count-6):count]) {
		if runtime.FuncForPC(pc-1).Entry() == fiberEntry {
			return true
		}
	}
	return false
}

// lockedToThread reads the first line of a stack trace, the only place where Go tells.
func lockedToThread() bool {
	var trace [80]byte
	header, _, _ := bytes.Cut(trace[:runtime.Stack(trace[:], false)], []byte("\n"))
	return bytes.Contains(header, []byte("locked to thread"))
}
