package engine

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
)

var (
	// ErrClosed means that a channel, scope or group takes nothing more, or
	// that a closed channel has nothing more to give.
	ErrClosed = errors.New("closed")

	// ErrWaitOnSelf refuses a wait that would have to outlast the waiter.
	ErrWaitOnSelf = errors.New("a coroutine cannot wait for itself or for a scope that it is in")

	// ErrDuplicateKey refuses a task whose key is taken.
	ErrDuplicateKey = errors.New("a task already has this key")

	// ErrNoTasks is the answer when no task is there to give a result.
	ErrNoTasks = errors.New("no task to wait for")

	// ErrInjected is the error of a coroutine that a command made fail.
	ErrInjected = errors.New("injected failure")

	// ErrPlainGoroutine refuses a wait that a simulation cannot schedule.
	ErrPlainGoroutine = errors.New("in a simulation only coroutines can wait: start this goroutine with engine.Spawn")

	// ErrLockedThread refuses a simulated wait between runtime.LockOSThread and
	// its unlock. Go cannot switch such a goroutine out, and would end the process.
	ErrLockedThread = errors.New("in a simulation a coroutine cannot wait while it is locked to its thread: call runtime.UnlockOSThread first")
)

// A Failure is an error together with the place where it began. It is made
// once, and keeps its identity as it is passed up the tree.
type Failure struct {
	Path  string // of the coroutine
	Err   error
	Stack string // set after a panic or runtime.Goexit

	info   FailureInfo
	tree   *Tree
	scope  uint64 // the ID of the scope that it met first
	heldBy uint64 // the ID of the last scope that it made fail
	final  bool   // it is marked by NoRestart
}

func (f *Failure) Error() string { return f.Path + ": " + f.info.Message }
func (f *Failure) Unwrap() error { return f.Err }

// Timeout reports whether the original error is a timeout.
func (f *Failure) Timeout() bool { return isTimeout(f.Err) }

// Format adds the stack, if there is one, under the verb %+v.
func (f *Failure) Format(s fmt.State, verb rune) { formatWithStacks(s, verb, f) }

func formatWithStacks(s fmt.State, verb rune, err error) {
	if verb != 'v' || !s.Flag('+') {
		fmt.Fprintf(s, fmt.FormatString(s, verb), err.Error())
		return
	}
	fmt.Fprint(s, err.Error())
	writeStacks(s, err)
}

func writeStacks(w io.Writer, err error) {
	if f, ok := err.(*Failure); ok && f.Stack != "" { //nolint:errorlint // it walks the tree of errors itself
		fmt.Fprintf(w, "\n\nthe stack of %s:\n%s", f.Path, strings.TrimSpace(f.Stack))
	}
	switch err := err.(type) { //nolint:errorlint // as above
	case interface{ Unwrap() error }:
		writeStacks(w, err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, part := range err.Unwrap() {
			writeStacks(w, part)
		}
	}
}

// NoRestart marks err as a failure that [Restart] must not try again: the scope
// fails together instead. A panic with such an error counts too. NoRestart(nil) is nil.
func NoRestart(err error) error {
	if err == nil {
		return nil
	}
	return noRestart{err}
}

type noRestart struct{ error }

func (e noRestart) Unwrap() error { return e.error }

// A Composite is several failures. The first is the cause, if there is one.
type Composite struct {
	Errors []error

	origins []*Failure // set by the engine, so that it need not walk Errors at each level
}

// Format adds the stacks of any panics under the verb %+v.
func (c *Composite) Format(s fmt.State, verb rune) { formatWithStacks(s, verb, c) }

// Timeout reports whether the first error is a timeout.
func (c *Composite) Timeout() bool { return len(c.Errors) > 0 && isTimeout(c.Errors[0]) }

func (c *Composite) Error() string {
	const shown = 5
	texts, total := c.firstTexts(nil, shown)
	return joinFirst(texts, total, "; ")
}

// firstTexts adds to texts until there are limit. It looks into nested
// composites, whose own texts would repeat at every level of a deep tree.
func (c *Composite) firstTexts(texts []string, limit int) (_ []string, total int) {
	for _, err := range c.Errors {
		count := 1
		if inner, nested := err.(*Composite); nested { //nolint:errorlint // only the error itself
			texts, count = inner.firstTexts(texts, limit)
		} else if len(texts) < limit {
			texts = append(texts, err.Error())
		}
		total += count
	}
	return texts, total
}

func (c *Composite) Unwrap() []error { return c.Errors }

// A TimeoutError says that a wait's bound or a shield's limit ran out. After a
// wait, the work goes on.
type TimeoutError struct {
	Path    string // what was waited for, or the shielded coroutine
	Bound   time.Duration
	Running []string // the first few coroutines that had not ended
	Count   int      // all of them

	shield bool
}

// Timeout is true. With Temporary it makes the error a net.Error, as [context.DeadlineExceeded] is.
func (e *TimeoutError) Timeout() bool { return true }

// Temporary is true.
func (e *TimeoutError) Temporary() bool { return true }

func (e *TimeoutError) Error() string {
	if e.shield {
		return fmt.Sprintf("shielded work ran past its limit of %v", e.Bound)
	}
	text := fmt.Sprintf("gave up waiting for %s after %v", e.Path, e.Bound)
	if len(e.Running) > 0 {
		text += "; still running: " + joinFirst(e.Running, e.Count, ", ")
	}
	return text
}

// A DeadlockError ends a simulation in which nobody can move.
type DeadlockError struct {
	Waits []string // one sentence for each coroutine: who waits on what
}

func (e *DeadlockError) Error() string {
	return "deadlock: " + joinFirst(e.Waits[:min(20, len(e.Waits))], len(e.Waits), "; ")
}

// A StallError ends a simulation in which a coroutine never reached its next
// wait point.
type StallError struct{ Path string }

func (e *StallError) Error() string {
	return e.Path + " stalls the simulation: it blocks outside the engine, as <-ctx.Done() and time.Sleep do"
}

func joinFirst(first []string, total int, separator string) string {
	text := strings.Join(first, separator)
	if total > len(first) {
		text += fmt.Sprintf(" and %d more", total-len(first))
	}
	return text
}
