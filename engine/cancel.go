package engine

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// A Reason says who asked for a cancellation.
type Reason uint8

// The reasons.
const (
	ByUser      Reason = iota // a cancel command
	ByCode                    // a call to Cancel
	ByFailure                 // a failed sibling or opener
	ByDeadline                // a scope's deadline, or a shield's limit
	ByRace                    // another task won
	ByOwner                   // Dispose
	ByContext                 // a context from outside the engine
	ByInjection               // a fail command
)

// A Cancellation is the error of every wait point in a cancelled branch, and
// what [context.Cause] returns there. It matches [context.Canceled] or, after
// a deadline, [context.DeadlineExceeded].
type Cancellation struct {
	Reason Reason
	By     string // the path of the coroutine that asked, failed or won, if any
	Origin string // the path of the top of the cancelled branch
	Err    error  // the failure or the outside cause behind it, if any

	origin    *node
	reached   *node // origin, or the highest ancestor that has ended with this as its error
	failure   *Failure
	detail    string // Err's text
	at        time.Duration
	timedOut  bool
	routine   bool // it gets no event
	announced bool // it has an event, so the end of its unwinding gets one too
}

func (c *Cancellation) Error() string {
	if c == ended {
		return "context canceled: the coroutine, shield or group that it belongs to has ended"
	}
	return c.Origin + " was cancelled " + c.describe().Phrase()
}

// Format adds the stack of a panic behind the cancellation under the verb %+v.
func (c *Cancellation) Format(s fmt.State, verb rune) { formatWithStacks(s, verb, c) }

// Timeout reports whether a deadline was the reason.
func (c *Cancellation) Timeout() bool { return c.timedOut }

// As lets errors.As find a net.Error after a deadline, as it does in [context.DeadlineExceeded].
func (c *Cancellation) As(target any) bool {
	return c.timedOut && (errors.As(c.Err, target) || errors.As(context.DeadlineExceeded, target))
}

func (c *Cancellation) Unwrap() error { return c.Err }

// Is matches context.Canceled or, after a deadline, context.DeadlineExceeded.
func (c *Cancellation) Is(target error) bool {
	if c.timedOut {
		return target == context.DeadlineExceeded
	}
	return target == context.Canceled
}

func (c *Cancellation) describe() *Cause {
	cause := &Cause{Reason: c.Reason, By: c.By, Origin: c.Origin, Detail: c.detail, Opener: c.origin.soleOpener()}
	cause.TimedOut = c.Reason == ByContext && c.Err == context.DeadlineExceeded //nolint:errorlint // a wrapped one has more to say
	if c.failure != nil {
		cause.Failure = c.failure.info.ID
	}
	return cause
}

func (n *node) cancellation(reason Reason, by string) *Cancellation {
	return &Cancellation{Reason: reason, By: by, Origin: n.path(), origin: n, reached: n, at: n.tree.now(), timedOut: reason == ByDeadline}
}

// cancellationBy is the cancellation of n that f sets off.
func (n *node) cancellationBy(f *fault) *Cancellation {
	first := f.origins[0]
	c := n.cancellation(ByFailure, first.Path)
	c.Err, c.failure, c.detail = f.err, first, first.info.Message
	return c
}

// cancelOn cancels n at the request of whoever holds ctx.
func (n *node) cancelOn(ctx context.Context) {
	t := n.tree
	c := t.callerOf(ctx)
	t.lock()
	defer t.unlock()
	if n.scope != nil {
		n.scope.wake()
	}
	n.cancel(n.cancellation(ByCode, c.path()))
}

// cancel starts a cancellation at n, and logs it if it stops anybody.
func (n *node) cancel(cause *Cancellation) {
	if n.closed || n.cause != nil {
		return
	}
	if cause.origin == n && !cause.routine && n.alive() > 0 {
		cause.announced = true
		n.tree.log(Event{Kind: EventCancel, Path: cause.Origin, Cause: cause.describe(), Count: n.alive()})
	}
	n.spread(cause)
}

func (n *node) spread(cause *Cancellation) {
	if n.closed || n.cause != nil {
		return
	}
	n.cause = cause
	n.refresh()
	if s := n.scope; s != nil {
		if s.tasks != nil {
			s.tasks.cancelled()
		}
		if n.pending == 0 {
			n.tree.review(n)
		}
	}
	n.interrupt(cause)
}

// interrupt stops n's present attempt and all below it, but for what runs
// under a shield. Alone it leaves n free to restart.
func (n *node) interrupt(cause *Cancellation) {
	spared := n.sparesContext(cause)
	if !spared {
		n.ctx.interrupt(cause)
	}
	for c := n.firstChild(); c != nil; c = c.next {
		switch {
		case c.kind == KindChannel:
			c.optional.channel.turnAwayOutsiders(cause)
		case c.scope == nil:
			c.spread(cause)
		case c.closed || c.scope.under != n.ctx:
		case spared || !c.scope.detached():
			c.spread(cause)
		default:
			c.scope.keepers = nil // they name n.ctx
		}
	}
}

// sparesContext reports whether a result may still need n's ctx. Stopping the
// other tasks of a group must not cut off the winner's response body.
func (n *node) sparesContext(cause *Cancellation) bool {
	if n.scope != nil {
		return !n.scope.hasBody
	}
	return n.state == Done && n.ctx.keepers.Load() != nil &&
		cause.origin == n.parent && (cause.Reason == ByRace || cause.Reason == ByCode)
}

// beganWithin reports whether the cancelled branch is n or lies below it.
func (c *Cancellation) beganWithin(n *node) bool {
	if c.origin == nil || c.origin.tree != n.tree {
		return false
	}
	if c.reached.within(n) {
		c.reached = n
		return true
	}
	return c.origin.within(n)
}
