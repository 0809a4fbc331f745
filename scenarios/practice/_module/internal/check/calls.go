package check

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// A ledger is what one test knows of the calls to its fakes.
type ledger struct {
	running atomic.Int32
	given   sync.Map // the Done channel of each ctx that a call has got
	callers sync.Map // those of the test's own contexts
}

var current atomic.Pointer[ledger]

// Caller returns the ctx of a caller who cancels it after some time.
func Caller(patience time.Duration) context.Context {
	caller, cancel := context.WithCancel(context.Background())
	current.Load().callers.Store(caller.Done(), true)
	if realClock {
		go func() {
			Sleep(patience)
			giveUp(cancel)
		}()
	} else {
		time.AfterFunc(patience, func() { giveUp(cancel) })
	}
	return caller
}

func giveUp(cancel context.CancelFunc) {
	holdStill()
	cancel()
}

// Work stands for a call to another service. It takes some time, unless ctx
// ends first. Like a real call, it then needs a moment to stop.
func Work(ctx context.Context, takes time.Duration) error {
	calls := current.Load()
	calls.running.Add(1)
	defer calls.running.Add(-1)
	defer holdStill()
	if err := ctx.Err(); err != nil {
		return err
	}
	calls.given.Store(ctx.Done(), true)
	select {
	case <-after(takes):
		return nil
	case <-ctx.Done():
		<-after(Step / 2)
		return ctx.Err()
	}
}

// ExpectNoCalls is for the moment at which the function of some name has returned.
func (t *T) ExpectNoCalls(name string) {
	t.Expect(current.Load().running.Load() == 0, "%s has returned, but a call that it started still runs. It must wait for each goroutine that it starts.", name)
}

// expectCancels finds a context that the exercise has made, used and not cancelled.
func (t *T) expectCancels() {
	Sleep(Instant())
	calls := current.Load()
	for key := range calls.given.Range {
		done := key.(<-chan struct{})
		_, isCallers := calls.callers.Load(done)
		select {
		case <-done:
		default:
			t.Expect(done == nil || isCallers, "The function has returned, but a context that it made was not cancelled. Call its cancel on every way out.")
		}
	}
}

// ExpectStop calls the function of some name twice, with work that does not end. The first
// ctx is cancelled, and the second has a deadline. The calls to the fakes get the time to stop.
func (t *T) ExpectStop(name string, call func(context.Context) error) {
	t.expectStop(name, 2*Step, "ctx has ended, but %s did not return.", call)
}

// ExpectStopAtOnce is ExpectStop for a function that has nothing to wait for.
func (t *T) ExpectStopAtOnce(name string, call func(context.Context) error) {
	t.expectStop(name, Instant(), "ctx has ended, but %s did not return at once. It must wait on ctx.Done().", call)
}

func (t *T) expectStop(name string, limit time.Duration, late string, call func(context.Context) error) {
	const patience = Step*5/4 + time.Nanosecond // no loop wakes at just this time
	expect := func(ctx context.Context) {
		result := make(chan error, 1)
		go func() { result <- call(ctx) }()
		<-ctx.Done()
		select {
		case err := <-result:
			t.Expect(errors.Is(err, ctx.Err()), "ctx ended with the error %v, but %s returned %v. It must return ctx's error.", ctx.Err(), name, err)
			t.ExpectNoCalls(name)
		case <-after(limit):
			t.Expect(false, late, name)
		}
	}
	expect(Caller(patience))
	caller, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	expect(caller)
}
