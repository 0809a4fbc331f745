package engine

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A lease ends the standard contexts of kept results when one of their keepers
// ends. It listens to the keepers only while it has members, and a ctx that nobody
// looks at is never one, so a plain task pays nothing for being kept.
//
// It must not point back to its keepers: see endWhenUnreferenced.
type lease struct {
	mu      sync.Mutex
	members []*stdContext
	stops   []func() bool
	timed   bool // a simulation has set a timer for it
}

// A membership is a stdContext's place in a lease.
type membership struct {
	cleanup runtime.Cleanup
	stream  atomic.Pointer[runtime.Cleanup] // on its result, if that is a channel
	streams atomic.Int32                    // 1 while its result, a channel, is a second reference to it
	lease   atomic.Pointer[lease]
	place   int                   // in lease.members, under lease.mu
	checked atomic.Pointer[lease] // the lease whose keepers had not ended when it joined
}

// check makes std a member of k's lease, and ends it if that is due. News from an
// outer ctx or a timer takes a moment to arrive, and a simulation cannot wait for it.
func (k *keepers) check(std *stdContext, t *Tree) {
	if std.Err() != nil {
		return
	}
	if std.member.checked.Load() != k.lease {
		k.lease.join(std, k, t)
		for _, keeper := range k.contexts {
			passEnd(keeper, std)
		}
		std.member.checked.Store(k.lease)
	}
	for _, outer := range k.outers {
		outer.passEnd(std)
	}
	if k.until != Forever && k.until <= t.elapsed() {
		std.end(context.DeadlineExceeded, true)
	}
}

func (l *lease) join(std *stdContext, k *keepers, t *Tree) {
	if old := std.member.lease.Load(); old != nil && old != l {
		old.leave(std)
	}
	l.mu.Lock()
	if std.member.lease.CompareAndSwap(nil, l) {
		std.member.place = len(l.members)
		l.members = append(l.members, std)
		if len(l.members) == 1 {
			l.listen(k, t)
		}
	}
	l.mu.Unlock()
	if std.Err() != nil { // it ended before it had joined
		l.leave(std)
	}
}

func (l *lease) listen(k *keepers, t *Tree) {
	for _, keeper := range k.contexts {
		l.stops = append(l.stops, keeper.lastStandard().hold(l))
	}
	for _, outer := range k.outers {
		l.stops = append(l.stops, context.AfterFunc(outer.ctx, func() { outer.passEnd(l) }))
	}
	if k.until != Forever && t.sim == nil {
		l.stops = append(l.stops, time.AfterFunc(k.until-t.elapsed(), func() { l.end(context.DeadlineExceeded, true) }).Stop)
	}
}

func (l *lease) leave(std *stdContext) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if std.member.lease.Load() != l {
		return
	}
	last := len(l.members) - 1
	l.members[std.member.place], l.members[last].member.place = l.members[last], std.member.place
	l.members[last], l.members = nil, l.members[:last]
	std.member.lease.Store(nil)
	if last == 0 {
		for _, stop := range l.stops {
			stop()
		}
		l.members, l.stops = nil, nil
	}
}

func (l *lease) end(cause error, expired bool) {
	l.mu.Lock()
	members := slices.Clone(l.members)
	l.mu.Unlock()
	for _, std := range slices.Backward(members) {
		std.end(cause, expired)
	}
}
