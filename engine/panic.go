package engine

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync/atomic"
)

var panicHook atomic.Pointer[func(*Failure)]

// SetPanicHook has hook called for every panic in a coroutine on the live clock,
// and returns the hook that was set before. With a nil hook, as at the start,
// a panic is printed to standard error with its stack.
//
// hook runs on the goroutine that panicked, before the tree hears of the failure.
// If hook panics too, the process ends as it does after any Go panic.
func SetPanicHook(hook func(*Failure)) (previous func(*Failure)) {
	if old := panicHook.Swap(&hook); old != nil {
		return *old
	}
	return nil
}

// crashed is the ending of a body that panicked with value, or that called
// runtime.Goexit if value is nil.
func (n *node) crashed(value any) *ending {
	end := &ending{stack: string(debug.Stack()), goexit: value == nil, own: true}
	switch value := value.(type) {
	case nil:
		end.err = errors.New("runtime.Goexit was called")
	case error:
		end.err = fmt.Errorf("panic: %w", value)
		_, end.final = errors.AsType[noRestart](value)
		if isAbortHandler(value) {
			end.abort, end.final = value, true
		}
	default:
		end.err = fmt.Errorf("panic: %v", value)
	}
	end.message = end.err.Error()
	if n.tree.sim == nil && !end.goexit && end.abort == nil {
		reportPanic(&Failure{Path: n.lockedPath(), Err: end.err, Stack: end.stack, info: FailureInfo{Message: end.message}})
	}
	return end
}

// reportPanic reports at once, since Run may never return: the coroutine
// that panicked may hold a lock, or another may wait for its answer.
func reportPanic(f *Failure) {
	if hook := panicHook.Load(); hook != nil && *hook != nil {
		(*hook)(f)
		return
	}
	fmt.Fprintf(os.Stderr, "%+v\n", f)
}

// isAbortHandler knows http.ErrAbortHandler by its text, since importing net/http
// would add megabytes to programs that do not use it. A test holds the two together.
func isAbortHandler(err error) bool { return fmt.Sprint(err) == "net/http: abort Handler" }

// abortRun has the nearest Run above n panic with value in its caller. There
// net/http can recover it and break the connection, as it was asked to.
func (n *node) abortRun(value error) {
	for n.scope == nil || !n.scope.hasBody {
		n = n.parent
	}
	n.scope.abort = value
}
