package runtime

// This file answers canopy's requests. Its goroutines begin in the runtime, so
// NumGoroutine, stack dumps and leak checkers do not count them.

import (
	"internal/runtime/atomic"
	"internal/strconv"
	"internal/stringslite"
	"unsafe"
)

// The two pipes that the program inherits.
const canopyRequestFD, canopyReportFD = 3, 4

// A request is two words: one of these, and an argument.
const (
	canopyAskReport = iota + 1
	canopyAskLeaks
	canopyAskCancel
)

var canopyServer struct {
	// Two semaphores. Nothing that holds reporting waits for canopy.
	reporting, writing uint32
	unsent             []uint64

	linger    int64         // the longest wait for other goroutines at the exit
	looked    bool          // leaks have been looked for at the exit
	lingers   bool          // the wait is still to come, and another look after it
	exiting   atomic.Uint64 // the goroutine that ends the program
	panicked  bool
	panicText string
}

// canopyStart turns the probe on, unless this is a copy that the program itself has started.
func canopyStart() {
	for i, setting := range envs {
		if value, found := stringslite.CutPrefix(setting, "CANOPY_PROBE="); found {
			millis, _ := strconv.Atoi(value)
			canopyServer.linger = int64(millis) * 1e6
			envs = append(envs[:i:i], envs[i+1:]...)
			closeonexec(canopyRequestFD)
			closeonexec(canopyReportFD)
			canopyServer.reporting, canopyServer.writing = 1, 1
			canopy.on, getg().canopy.born = true, runtimeInitTime
			go canopyServe()
			return
		}
	}
}

func canopyServe() {
	var request [2]uint64
	var index map[uint64]*canopyContext // one serves all cancels between two reports
	for canopyTransfer(canopyRequestFD, request[:]) {
		if request[0] != canopyAskCancel {
			index = nil
			canopyQueue(request[0] == canopyAskLeaks)
			canopyFlush()
			continue
		}
		if index == nil {
			index = canopyIndex()
		}
		if c := index[request[1]]; c != nil && !c.bubbled {
			go canopyCancel(c)
		}
	}
}

// canopyTransfer reads or writes all of words, and reports whether it could.
func canopyTransfer(fd int32, words []uint64) bool {
	rest := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
	for len(rest) > 0 {
		n := canopyBlock(fd, unsafe.Pointer(&rest[0]), int32(min(len(rest), 1<<20)))
		if n == 0 && fd == canopyRequestFD {
			exit(1) // canopy has gone
		}
		if n <= 0 && n != -_EINTR {
			return false
		}
		rest = rest[max(n, 0):]
	}
	return true
}

//go:nosplit
func canopyBlock(fd int32, p unsafe.Pointer, n int32) int32 {
	entersyscallblock()
	if fd == canopyRequestFD {
		n = read(fd, noescape(p), n)
	} else {
		n = write1(uintptr(fd), noescape(p), n)
	}
	exitsyscall()
	return n
}

func canopyQueue(findLeaks bool) {
	s := &canopyServer
	semacquire(&s.reporting)
	s.unsent = canopyReport(s.unsent, findLeaks)
	semrelease(&s.reporting)
}

func canopyFlush() {
	s := &canopyServer
	semacquire(&s.writing)
	semacquire(&s.reporting)
	words := s.unsent
	s.unsent = nil
	semrelease(&s.reporting)
	canopyTransfer(canopyReportFD, words)
	semacquire(&s.reporting)
	if s.unsent == nil {
		s.unsent = words[:0] // to be used again, as garbage would cost the program collections
	}
	semrelease(&s.reporting)
	semrelease(&s.writing)
}

// canopyIndex returns the live contexts by id.
func canopyIndex() map[uint64]*canopyContext {
	index := make(map[uint64]*canopyContext)
	for _, c := range canopyLiveContexts() {
		index[c.id] = c
	}
	return index
}

func canopyCancel(c *canopyContext) {
	if ctx := internal_weak_runtime_makeStrongFromWeak(c.weak); ctx != nil {
		if raceenabled {
			raceacquire(unsafe.Pointer(c))
		}
		c.asked = true
		c.cancel(ctx)
	}
}

// canopyLiveContexts ages every young context, and returns all that are live.
func canopyLiveContexts() (live []*canopyContext) {
	for i := range canopy.young {
		canopyReplaceYoung(&canopy.young[i], nil)
	}
	lock(&canopy.oldLock)
	canopyPrune()
	live = append(live, canopy.old...)
	unlock(&canopy.oldLock)
	return live
}

// canopyExit sends the last reports, just before the program exits or dies of panic p.
// The status goes first, since another goroutine may crash the program meanwhile.
func canopyExit(status int, p *_panic) {
	s, id := &canopyServer, getg().goid
	if !canopy.on || s.exiting.Load() == id {
		return
	}
	if !s.exiting.CompareAndSwap(0, id) {
		// Without the probe the program would have ended by now, with the first one's status.
		gopark(nil, nil, waitReasonPanicWait, traceBlockForever, 1)
	}
	if p != nil {
		s.panicked = true
		s.panicText, _ = p.arg.(string) // an error has been turned into its text
	}
	semacquire(&s.reporting)
	s.unsent = append(s.unsent, 2, canopyTagExit, uint64(uint8(status)))
	semrelease(&s.reporting)
	if !canopyFlushInTime() {
		return
	}
	canopyNap(1e6) // a goroutine that is about to block forever gets there
	if p == nil && s.linger > 0 {
		if !canopyLookAtExit(true) {
			return
		}
		canopyLinger(nanotime() + s.linger)
	}
	canopyLookAtExit(false)
}

// canopyLookAtExit looks for leaks, and reports whether canopy has taken the result.
func canopyLookAtExit(lingers bool) bool {
	s := &canopyServer
	semacquire(&s.reporting)
	canopyFindLeaks()
	s.looked, s.lingers = true, lingers
	semrelease(&s.reporting)
	done := new(note)
	go canopyReportAtExit(done) // a report cannot unwind the goroutine that writes it
	notetsleepg(done, -1)
	return canopyFlushInTime()
}

func canopyReportAtExit(done *note) {
	canopyQueue(false)
	notewakeup(done)
}

// canopyFlushInTime gives up after two seconds, in case canopy does not read.
func canopyFlushInTime() bool {
	done := new(note)
	go canopyFlushAndWake(done)
	return notetsleepg(done, 2e9)
}

func canopyFlushAndWake(done *note) {
	canopyFlush()
	notewakeup(done)
}

// canopyNap sleeps without a timer, which a report would take for the program's.
func canopyNap(ns int64) {
	var never note
	notetsleepg(&never, ns)
}

// canopyLinger waits until no goroutine runs and no timer is due before the deadline.
// It looks twice, because a timer that has fired is gone before its goroutine is ready.
func canopyLinger(deadline int64) {
	for quiet := 0; quiet < 2 && nanotime() < deadline; canopyNap(2e6) {
		busy, self := timeSleepUntil() < deadline, getg()
		forEachGRace(func(gp *g) {
			status := readgstatus(gp) &^ _Gscan
			runs := status == _Grunnable || status == _Gpreempted || status == _Grunning && gp.syscallsp == 0
			busy = busy || runs && gp != self && !isSystemGoroutine(gp, false)
		})
		quiet++
		if busy {
			quiet = 0
		}
	}
}

func canopyFindLeaks() {
	canopyLiveContexts() // the ring must not keep their Done channels reachable
	canopy.hunting = true
	goroutineLeakGC()
	canopy.hunting = false
}
