package runtime

// This file writes a report: its length, then records of 64-bit words that each
// begin with a tag. canopy's report.go reads them, field for field.

import (
	"internal/abi"
	"internal/stringslite"
	"unsafe"
)

const (
	canopyTagRun = iota + 1
	canopyTagReason
	canopyTagStack
	canopyTagSite
	canopyTagContext
	canopyTagGoroutine
	canopyTagChannel
	canopyTagArm  // a channel that the goroutine before it waits on
	canopyTagExit // the status that the program means to exit with; a report by itself
)

// canopyWriter is guarded by canopyServer.reporting.
var canopyWriter canopyWords

type canopyWords struct {
	words    []uint64
	number   uint32 // of the report
	size     int    // of the last report
	contexts []*canopyContext
	pcs      [64]uintptr
}

func (w *canopyWords) add(words ...uint64) { w.words = append(w.words, words...) }

func (w *canopyWords) text(s string) {
	s = s[:min(len(s), 4096)]
	w.add(uint64(len(s)))
	for ; len(s) > 0; s = s[min(len(s), 8):] {
		var word uint64
		copy((*[8]byte)(unsafe.Pointer(&word))[:], s)
		w.add(word)
	}
}

func canopyFlag(b bool) uint64 { return uint64(bool2int(b)) }

func canopyTime(t int64) uint64 { return uint64(max(0, t-runtimeInitTime)) }

func (s *canopyStack) word() uint64 {
	if s == nil {
		return 0
	}
	return uint64(s.id)
}

func (c *canopyContext) word() uint64 {
	if c == nil {
		return 0
	}
	return c.id
}

// canopyReport appends a report to words.
func canopyReport(words []uint64, findLeaks bool) []uint64 {
	w, s, start := &canopyWriter, &canopyServer, len(words)
	var leakTime int64
	if findLeaks {
		leakTime = -nanotime()
		canopyFindLeaks()
		leakTime += nanotime()
	}
	// Make room and unwind now, so that the program need not wait for that.
	began, exiting := nanotime(), s.exiting.Load()
	w.words = words
	if need := start + max(w.size, 18*int(gcount(false))) + 1024; cap(words) < need {
		w.words = append(make([]uint64, 0, need+need/4), words...)
		clear(w.words[start:cap(w.words)]) // touches the pages
	}
	w.add(0)
	w.number++
	forEachGRace(canopyUnwindParked)
	for _, c := range canopyLiveContexts() {
		w.list(c)
	}

	now, paused, longest, mayWake := canopyWriteGoroutines()

	w.eachStack((*canopyWords).site)
	for _, c := range w.contexts {
		w.context(c)
	}
	w.eachStack((*canopyWords).stack)
	if w.number == 1 {
		for reason, text := range waitReasonStrings {
			w.add(canopyTagReason, uint64(reason))
			w.text(text)
		}
	}
	w.add(canopyTagRun, canopyTime(now), uint64(paused), uint64(longest), uint64(nanotime()-began), uint64(leakTime),
		canopyFlag(mayWake), exiting, canopyFlag(s.looked), canopyFlag(s.lingers), canopyFlag(s.panicked))
	w.text(s.panicText)
	words, w.size = w.words, len(w.words)-start
	words[start] = uint64(w.size - 1)
	w.words, w.contexts = nil, nil
	return words
}

// canopyPause is how long the goroutines are copied in one stop of the world.
const canopyPause = 500e3

// canopyWriteGoroutines lets the program run between its stops, so a report of
// thousands of goroutines is not of one instant. mayWake is true of the last stop.
func canopyWriteGoroutines() (now, paused, longest int64, mayWake bool) {
	for next, done := 0, false; !done; {
		stop := stopTheWorld(stwAllGoroutinesStack)
		now = nanotime()
		for more := true; more && next < len(allgs); next++ {
			canopyWriteGoroutine(allgs[next])
			more = next%16 != 15 || nanotime()-now < canopyPause
		}
		done = next == len(allgs)
		mayWake = done && (canopyHasTimers() || paused > 0 && canopyAnyHasRun())
		pause := nanotime() - stop.startedStopping
		startTheWorld(stop)
		paused, longest = paused+pause, max(longest, pause)
		if !done {
			canopyNap(canopyPause)
		}
	}
	return now, paused, longest, mayWake
}

// canopyHasTimers leaves out the alarm of -test.timeout, which can only end the program.
func canopyHasTimers() bool {
	for _, pp := range allp {
		for _, entry := range pp.timers.heap {
			if t := entry.timer; t.state&timerZombie == 0 && !canopyIsTestAlarm(t) {
				return true
			}
		}
	}
	return false
}

func canopyIsTestAlarm(t *timer) bool {
	f, _ := t.arg.(func())
	return f != nil && stringslite.HasPrefix(funcname(findfunc(abi.FuncPCABIInternal(f))), "testing.(*M).startAlarm.")
}

// canopyAnyHasRun reports whether some goroutine is no longer parked where it was last seen.
func canopyAnyHasRun() bool {
	for _, gp := range allgs {
		status := readgstatus(gp) &^ _Gscan
		still := (status == _Gwaiting || status == _Gleaked) && gp.canopy.parked.known
		if !still && !canopyLeftOut(gp, status) {
			return true
		}
	}
	return false
}

func canopyLeftOut(gp *g, status uint32) bool {
	return status == _Gdead || status == _Gdeadextra || status == _Gidle || isSystemGoroutine(gp, false)
}

// list adds a context and its ancestors to the report.
func (w *canopyWords) list(c *canopyContext) {
	for ; c != nil && c.listed != w.number; c = c.parent {
		c.listed = w.number
		w.contexts = append(w.contexts, c)
	}
}

// canopyUnwindParked notes the stack of a parked goroutine while the others run.
// The scan bit keeps it from waking meanwhile, as it does for the collector.
func canopyUnwindParked(gp *g) {
	if gp.canopy.parked.known {
		return
	}
	systemstack(func() {
		if castogscanstatus(gp, _Gwaiting, _Gscanwaiting) {
			if gp.m == nil && !isSystemGoroutine(gp, false) {
				canopyUnwind(gp, true)
			}
			casfrom_Gscanstatus(gp, _Gscanwaiting, _Gwaiting)
		}
	})
}

// canopyUnwind runs on the system stack. A goroutine that runs can be anywhere,
// so its stacks may fill only a part of the table.
func canopyUnwind(gp *g, parked bool) {
	pcs, limit := canopyWriter.pcs[:], uint32(canopyMaxStacks/8)
	if parked {
		limit = canopyMaxStacks / 2
	}
	c := &gp.canopy
	c.stack, c.since, c.parked.known = canopyIntern(pcs[:gcallers(gp, 0, pcs)], limit), nanotime(), parked
}

// canopyWriteGoroutine runs while the world is stopped.
func canopyWriteGoroutine(gp *g) {
	w, c, status := &canopyWriter, &gp.canopy, readgstatus(gp)&^_Gscan
	parked := (status == _Gwaiting || status == _Gleaked) && gp.m == nil
	if !parked || !c.parked.known {
		if canopyLeftOut(gp, status) {
			return
		}
		if status != _Grunning || gp.syscallsp != 0 { // it counts as running at the edges of a system call
			systemstack(func() { canopyUnwind(gp, parked) })
		}
	}
	reason := waitReasonZero
	if parked {
		reason = gp.waitreason
	}
	w.list(c.context)
	w.list(c.outer)
	w.add(canopyTagGoroutine, gp.goid, gp.parentGoid, c.context.word(), c.outer.word(), c.started.word(), c.stack.word(),
		canopyTime(c.born), canopyTime(c.since), canopyTime(gp.sleepWhen), uint64(reason),
		canopyFlag(c.observed)|canopyFlag(parked && c.parked.leaked)<<1|canopyFlag(!parked && gp.syscallsp != 0)<<2|canopyFlag(gp.bubble != nil)<<3|canopyFlag(c.usesOuter)<<4)
	for sg := gp.waiting; parked && sg != nil && sg.g == gp; sg = sg.waitlink { // a lock's list goes on to its other waiters
		if ch := sg.c.get(); ch != nil {
			w.channel(canopyTagArm, ch)
		}
	}
}

func (w *canopyWords) channel(tag uint64, c *hchan) {
	w.add(tag, uint64(uintptr(unsafe.Pointer(c))), uint64(c.canopy.made), c.canopy.context, uint64(c.qcount), uint64(c.dataqsiz),
		canopyFlag(c.closed != 0)|canopyFlag(c.sendq.first != nil)<<1)
}

func (w *canopyWords) context(c *canopyContext) {
	by := c.endedBy.Load()
	w.add(canopyTagContext, c.id, c.parent.word(), c.made.word(), canopyTime(c.born), uint64(c.timeout),
		uint64(by), c.cancelledAt.word(), canopyTime(c.cancelled), canopyFlag(c.bubbled))
	if by != canopyLive {
		w.text(c.cause)
	} else {
		w.text("")
	}
}

func (w *canopyWords) eachStack(visit func(*canopyWords, *canopyStack)) {
	for i := range canopy.stacks {
		for s := canopy.stacks[i].Load(); s != nil; s = s.next {
			visit(w, s)
		}
	}
}

func (w *canopyWords) site(s *canopyStack) {
	site := s.site.Load()
	if site == nil {
		return
	}
	made := site.contexts.Load()
	if made > 0 {
		w.add(canopyTagSite, s.word(), made)
		for by := canopyByCode; by <= canopyByUser; by++ {
			w.add(site.endedBy[by].Load())
		}
	}
	for i := range site.troubled {
		w.list(site.troubled[i].Load())
	}
	for i := range site.samples {
		switch sample := site.samples[i].Load(); {
		case sample == nil:
		case site.channels.Load() == 0:
			w.list((*canopyContext)(sample))
		default:
			if c := internal_weak_runtime_makeStrongFromWeak(sample); c != nil {
				w.channel(canopyTagChannel, (*hchan)(c))
			}
		}
	}
}

// stack sends a stack's names and lines, once.
func (w *canopyWords) stack(s *canopyStack) {
	if s.sent {
		return
	}
	s.sent = true
	w.add(canopyTagStack, s.word())
	for frames, more := CallersFrames(s.pcs), len(s.pcs) > 0; more; {
		var f Frame
		f, more = frames.Next()
		w.add(1, uint64(f.Line))
		w.text(f.Function)
		w.text(f.File)
	}
	w.add(0)
}
