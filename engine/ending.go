package engine

import (
	"context"
	"errors"
	"slices"
)

// An ending is a body's error, taken apart. That calls the error's own methods,
// so it is done before the lock is taken.
type ending struct {
	err     error
	message string // empty if err is the engine's own, whose text may be long and is seldom needed
	stack   string
	goexit  bool
	abort   error // http.ErrAbortHandler, if the body panicked with it

	// What err is made of.
	own          bool // an error that the engine has not seen before
	origins      []*Failure
	cancellation *Cancellation
	canceled     bool // context.Canceled
	timedOut     bool // context.DeadlineExceeded, or a library's own timeout error
	late         bool // that timeout came once the body's deadline had passed
	final        bool // it is marked by NoRestart
}

func examine(err error) *ending {
	e := &ending{err: err}
	if !madeByEngine(err) {
		e.message = err.Error()
	}
	e.add(err)
	return e
}

func madeByEngine(err error) bool {
	switch err := err.(type) { //nolint:errorlint // only the error itself
	case *Failure, *Cancellation:
		return true
	case *Composite:
		return err.origins != nil
	}
	return false
}

func (e *ending) add(err error) {
	if all, ok := err.(*Composite); ok && all.origins != nil { //nolint:errorlint // as below
		e.origins = append(e.origins, all.origins...)
		return
	}
	switch err := err.(type) { //nolint:errorlint // it walks the whole tree of errors itself
	case *Failure:
		e.origins = append(e.origins, err)
	case *Cancellation:
		e.cancellation = err
	case *TimeoutError: // a bound or a shield's limit, which no deadline explains
		e.own = true
	case noRestart:
		e.final = true
		e.add(err.error)
	case interface{ Unwrap() []error }:
		parts := err.Unwrap()
		e.own = e.own || len(parts) == 0
		for _, part := range parts {
			e.add(part)
		}
	default:
		switch inner := errors.Unwrap(err); {
		case inner != nil:
			e.add(inner)
		case errors.Is(err, context.Canceled):
			e.canceled = true
		case isTimeout(err):
			e.timedOut = true
		default:
			e.own = true
		}
	}
}

func isTimeout(err error) bool {
	var timeout interface{ Timeout() bool }
	return errors.Is(err, context.DeadlineExceeded) || errors.As(err, &timeout) && timeout.Timeout()
}

// onlyEchoes reports whether the error says no more than that cause was seen.
func (e *ending) onlyEchoes(cause *Cancellation) bool {
	return cause != nil && !e.own && len(e.origins) == 0 && (!e.timedOut || e.late || cause.timedOut)
}

// foreignTo reports whether the error holds a failure that t has no record of,
// such as that of a separate Run.
func (e *ending) foreignTo(t *Tree) bool {
	if c := e.cancellation; c != nil && c.failure != nil && c.failure.tree != t {
		return true
	}
	return slices.ContainsFunc(e.origins, func(f *Failure) bool { return f.tree != t })
}

func (e *ending) text() string {
	if e.message == "" {
		return e.err.Error()
	}
	return e.message
}

// OnlyCancelled reports whether err says no more than that somebody asked for a
// stop, as after a clean shutdown: no coroutine's failure and no deadline is in it or
// behind it. The cause given to an outside ctx's cancel is such a request too.
func OnlyCancelled(err error) bool {
	if err == nil {
		return false
	}
	e := examine(err)
	cause := e.cancellation
	return !e.own && !e.timedOut && len(e.origins) == 0 && (cause == nil || cause.failure == nil && !cause.timedOut)
}

// A fault is an error on its way up the tree.
type fault struct {
	err      error
	origins  []*Failure // at least one
	passedOn bool       // it began further down, or elsewhere
	final    bool       // no strategy may restart it

	received  bool
	countedIn *uncollected // set once its opener holds no more than its number
}

// judge says how n's attempt ended: with a fault, by a cancellation, or with
// neither, which is success. end is nil for a nil error.
func (n *node) judge(end *ending) (*fault, *Cancellation) {
	if n.optional != nil && n.optional.injected != nil {
		return n.injectedFault(end), nil
	}
	switch {
	case end == nil:
		return nil, nil
	case end.onlyEchoes(n.cause):
		return nil, n.cause
	case end.onlyEchoes(end.cancellation) && n.mayPassOn(end.cancellation):
		return nil, end.cancellation
	case end.own || end.timedOut || end.foreignTo(n.tree):
	case len(end.origins) > 0:
		final := end.final || slices.ContainsFunc(end.origins, func(f *Failure) bool { return f.final })
		return &fault{err: end.err, origins: end.origins, passedOn: true, final: final}, nil
	case end.cancellation != nil && end.cancellation.failure != nil:
		return &fault{err: end.err, origins: []*Failure{end.cancellation.failure}, passedOn: true, final: end.final}, nil
	}
	return n.newFault(end), nil
}

// mayPassOn reports whether n can end as cancelled with c, which is not its own.
// The end of a ctx that a coroutine derived for its own work is a failure, as in any call:
// its scope would go on without it, and nobody would hear of the timeout.
func (n *node) mayPassOn(c *Cancellation) bool {
	return (n.scope != nil || c.Reason != ByContext) && c.beganWithin(n)
}

func (n *node) injectedFault(end *ending) *fault {
	injected := &ending{err: ErrInjected, final: end != nil && end.final}
	if end != nil && !end.onlyEchoes(n.optional.injected) {
		injected.err = errors.Join(ErrInjected, end.err)
		injected.message = ErrInjected.Error() + "; then " + end.text()
		injected.stack = end.stack
	}
	n.optional.injected = nil
	return n.newFault(injected)
}

func (n *node) newFault(end *ending) *fault {
	f := &Failure{Path: n.path(), Err: end.err, Stack: end.stack, tree: n.tree, scope: n.home().node.id, final: end.final}
	f.info = FailureInfo{Path: f.Path, Message: end.text(), Stack: end.stack, At: n.tree.now(), Injected: end.err == ErrInjected} //nolint:errorlint // alone, and not joined with another
	n.tree.history.record(f)
	return &fault{err: f, origins: []*Failure{f}, final: end.final}
}

// combine makes one fault of several, in order.
func combine(faults []*fault) *fault {
	all := compose(faults)
	if len(faults) == 1 {
		return &fault{err: faults[0].err, origins: all.origins, passedOn: true}
	}
	return &fault{err: all, origins: all.origins, passedOn: true}
}

func compose(faults []*fault) *Composite {
	all := &Composite{}
	for _, f := range faults {
		all.Errors = append(all.Errors, f.err)
		all.origins = append(all.origins, f.origins...)
	}
	return all
}
