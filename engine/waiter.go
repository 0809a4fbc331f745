package engine

import (
	"sync"
	"sync/atomic"
	"time"
)

// A wait describes one blocking call.
type wait struct {
	kind     WaitKind
	deaf     bool // cancellation does not end it
	collects bool // its answer counts as receiving on's failure
	on       *node
	queue    *waitQueue // where those who can answer it look
	label    string
	until    time.Duration // on the tree's clock, or Forever
	slot     any           // the value in a hand-off, as a pointer; the function of Work
}

// A waiter is a wait in progress. It is reused once its goroutine has woken.
type waiter struct {
	wait
	owner        *node        // nil for a caller outside the tree
	hears        *nodeContext // the ctx whose cancellation ends it
	since        time.Duration
	prev, next   *waiter // in queue, then in Tree.woken
	older, newer *waiter // among the owner's waits
	extras       *waitExtras

	signal sync.Cond // live: a channel would be twice the size, and one more cache miss
	fiber  *fiber    // simulated
	err    error

	// The waiter can be reused once finished equals begun. Its goroutine sets
	// finished without the lock.
	begun    uint32
	ending   waitEnding
	probed   bool
	probing  bool // it has been signalled just to note its stack, and will take the lock
	shielded bool
	finished atomic.Uint32

	signalled atomic.Uint32 // equals begun if the signal ends the wait
}

// waitExtras holds what many waiters never need.
type waitExtras struct {
	timer    timer
	unfollow func() bool
	stack    *[]uintptr
	args     []string // of the label of Work

	whole *waiter // set for an arm of a Select
	arm   int
}

func (w *waiter) more() *waitExtras {
	if w.extras == nil {
		w.extras = &waitExtras{timer: timer{waiter: w}}
	}
	return w.extras
}

// An unlocker is a tree as the Locker of a waiter's signal: waiting releases the
// lock, and waking does not take it again.
type unlocker Tree

func (*unlocker) Lock()     {}
func (u *unlocker) Unlock() { (*Tree)(u).unlock() }

type waitEnding uint8

const (
	answered    waitEnding = iota // by what it waited on
	interrupted                   // by the caller's ctx
	expired                       // by the clock
)

// shown returns the wait that says most about its owner: a sleep within
// labelled work is that work.
func (w *waiter) shown() *waiter {
	if w.kind == WaitSleep && w.older != nil && w.older.kind == WaitWork {
		return w.older
	}
	return w
}

// parks reports whether w's goroutine stands still. In Work it runs, unless it sleeps there.
func (w *waiter) parks() bool { return w.kind != WaitWork || !w.deaf }

// A waitQueue holds waiters in order of arrival.
type waitQueue struct {
	head, tail *waiter
	len        int
}

func (q *waitQueue) push(w *waiter) {
	w.prev, w.next = q.tail, nil
	if q.tail == nil {
		q.head = w
	} else {
		q.tail.next = w
	}
	q.tail = w
	q.len++
}

func (q *waitQueue) remove(w *waiter) {
	if w.prev == nil {
		q.head = w.next
	} else {
		w.prev.next = w.next
	}
	if w.next == nil {
		q.tail = w.prev
	} else {
		w.next.prev = w.prev
	}
	w.prev, w.next = nil, nil
	q.len--
}
