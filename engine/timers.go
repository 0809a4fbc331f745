package engine

import (
	"math"
	"time"
)

// Forever is the bound of a wait that has none.
const Forever time.Duration = math.MaxInt64

// A timer ends its waiter's wait, or else calls fire under the lock.
type timer struct {
	waiter *waiter
	fire   func()
	place  int // in the heap, counted from 1; 0 while not set
}

// timers is the heap that both clocks read. A simulation jumps to its top, and
// a live tree keeps one alarm set for it.
type timers struct {
	heap    []timerEntry
	lastSeq uint64
	alarm   *time.Timer
	armed   bool
	armedAt time.Duration
}

type timerEntry struct {
	at    time.Duration
	seq   uint64 // equal times fire in the order they were set
	timer *timer
}

func (e timerEntry) before(other timerEntry) bool {
	return e.at < other.at || e.at == other.at && e.seq < other.seq
}

// after returns the time that lies d ahead.
func (t *Tree) after(d time.Duration) time.Duration {
	if d == Forever {
		return Forever
	}
	now := t.now()
	return now + min(max(d, 0), Forever-now)
}

func (t *Tree) setTimer(tm *timer, at time.Duration) {
	if at == Forever {
		return
	}
	if t.sim != nil {
		at = max(at, t.sim.now) // the clock jumps to a timer, and must not go back
	}
	ts := &t.timers
	ts.lastSeq++
	ts.heap = push(ts.heap, timerEntry{})
	ts.sift(len(ts.heap)-1, timerEntry{at, ts.lastSeq, tm})
	if t.sim == nil && (!ts.armed || at < ts.armedAt) {
		t.arm(at)
	}
}

func (t *Tree) arm(at time.Duration) {
	ts := &t.timers
	ts.armed, ts.armedAt = true, at
	if ts.alarm == nil {
		ts.alarm = time.AfterFunc(at-t.now(), t.ring)
	} else {
		ts.alarm.Reset(at - t.now())
	}
}

func (t *Tree) ring() {
	t.lock()
	defer t.unlock()
	t.timers.armed = false
	t.fireTimers(t.now())
	if at := t.timers.next(); at != Forever {
		t.arm(at)
	}
}

func (t *Tree) fireTimers(now time.Duration) {
	for t.timers.next() <= now {
		tm := t.timers.heap[0].timer
		if tm.waiter != nil {
			t.wake(tm.waiter, expired, nil)
		} else {
			t.timers.remove(tm)
			tm.fire()
		}
	}
}

func (ts *timers) next() time.Duration {
	if len(ts.heap) == 0 {
		return Forever
	}
	return ts.heap[0].at
}

func (ts *timers) stopIfIdle() {
	if ts.armed && len(ts.heap) == 0 {
		ts.alarm.Stop()
		ts.armed = false
	}
}

func (ts *timers) remove(tm *timer) {
	if tm.place == 0 {
		return
	}
	i, last := tm.place-1, len(ts.heap)-1
	moved := ts.heap[last]
	ts.heap[last] = timerEntry{}
	ts.heap = ts.heap[:last]
	tm.place = 0
	if i < last {
		ts.sift(i, moved)
	}
}

// sift puts e where it belongs, starting from the hole at i. container/heap
// would box every entry.
func (ts *timers) sift(i int, e timerEntry) {
	h := ts.heap
	move := func(from int) {
		h[i] = h[from]
		h[i].timer.place = i + 1
		i = from
	}
	for i > 0 && e.before(h[(i-1)/2]) {
		move((i - 1) / 2)
	}
	for {
		child := 2*i + 1
		if child+1 < len(h) && h[child+1].before(h[child]) {
			child++
		}
		if child >= len(h) || !h[child].before(e) {
			break
		}
		move(child)
	}
	h[i] = e
	e.timer.place = i + 1
}
