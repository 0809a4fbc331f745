package engine

import (
	"container/list"
	"context"
	"sync"
	"sync/atomic"
)

// A stdContext is a real cancel context that the engine ends. Being real, it
// serves context.Cause, and contexts derived from it end at the same instant and
// need no goroutine.
//
// It must not point back to its nodeContext: see endWhenUnreferenced.
type stdContext struct {
	context.Context
	cancel context.CancelCauseFunc
	expiry *expiry     // set if it has a deadline
	member *membership // set if it is behind a result
	held   atomic.Pointer[heldList]
}

func newStdContext(values *valueSource, hasDeadline bool) *stdContext {
	s := &stdContext{}
	var parent context.Context = values
	if hasDeadline {
		s.expiry = &expiry{valueSource: values}
		parent = s.expiry
	}
	s.Context, s.cancel = context.WithCancelCause(parent)
	return s
}

// end cancels s and all that it holds. The first cause stands.
func (s *stdContext) end(cause error, expired bool) {
	if expired && s.expiry != nil {
		s.expiry.pass(cause)
	} else {
		s.cancel(cause)
	}
	if s.member != nil {
		s.member.cleanup.Stop() // or it would hold the tree forever
		if stream := s.member.stream.Load(); stream != nil {
			stream.Stop()
		}
		if l := s.member.lease.Load(); l != nil {
			l.leave(s)
		}
	}
	if held := s.held.Load(); held != nil {
		for _, l := range held.all() {
			passEnd(s, l)
		}
	}
}

// An ender is something that ends with a ctx. expired means DeadlineExceeded.
type ender interface {
	end(cause error, expired bool)
}

// passEnd ends target for the same reason as ctx, if that has ended.
func passEnd(ctx context.Context, target ender) {
	if err := ctx.Err(); err != nil {
		target.end(context.Cause(ctx), err == context.DeadlineExceeded)
	}
}

// hold makes l end when s does, until release is called.
func (s *stdContext) hold(l ender) (release func() bool) {
	if s.held.Load() == nil {
		s.held.CompareAndSwap(nil, &heldList{})
	}
	held := s.held.Load()
	held.mu.Lock()
	defer held.mu.Unlock()
	place := held.enders.PushBack(l)
	return func() bool {
		held.mu.Lock()
		defer held.mu.Unlock()
		held.enders.Remove(place)
		return true
	}
}

type heldList struct {
	mu     sync.Mutex
	enders list.List
}

func (h *heldList) all() (all []ender) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for place := h.enders.Front(); place != nil; place = place.Next() {
		all = append(all, place.Value.(ender))
	}
	return all
}

// An expiry is the parent of a stdContext that has a deadline. A cancel function
// can only give context.Canceled, but a cancel context takes any error from a
// parent that has the AfterFunc method, and passes it on to all derived from it.
type expiry struct {
	*valueSource
	fire   func()                          // cancels the child with this ctx's error and cause
	passed atomic.Pointer[context.Context] // carries the cause
}

// never only has to differ from nil: package context uses AfterFunc in its place.
var never = make(chan struct{})

func (e *expiry) Done() <-chan struct{} { return never }

func (e *expiry) Err() error {
	if e.passed.Load() != nil {
		return context.DeadlineExceeded
	}
	return nil
}

func (e *expiry) Value(key any) any {
	if passed := e.passed.Load(); passed != nil {
		return (*passed).Value(key)
	}
	return e.valueSource.Value(key)
}

func (e *expiry) AfterFunc(fire func()) (stop func() bool) {
	e.fire = fire
	return func() bool { return true }
}

func (e *expiry) pass(cause error) {
	carrier, cancel := context.WithCancelCause(e.valueSource)
	cancel(cause)
	e.passed.CompareAndSwap(nil, &carrier)
	e.fire()
}
