package scenarios_test

// The stand-ins that the twins share.

import (
	"context"
	"errors"
	"testing"
	"time"
)

var errServerDown = errors.New("503 service unavailable")

// callServer stands for a request that takes d, unless ctx ends first.
func callServer(ctx context.Context, d time.Duration) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A remote answers with its name after some time, or with an error if it is down.
type remote struct {
	name  string
	takes time.Duration
	down  bool
	ended chan time.Duration // how long each request ran
}

func newRemote(name string, takes time.Duration, down bool) remote {
	return remote{name, takes, down, make(chan time.Duration, 8)}
}

func (r remote) ask(ctx context.Context) (string, error) {
	began := time.Now()
	defer func() { r.ended <- time.Since(began) }()
	if err := callServer(ctx, r.takes); err != nil {
		return "", err
	}
	if r.down {
		return "", errServerDown
	}
	return r.name, nil
}

// A reply is what a remote gave.
type reply struct {
	value string
	err   error
}

// cancelledAfter returns a ctx that is cancelled, as by a user, after d.
func cancelledAfter(t *testing.T, d time.Duration) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(d, cancel)
	return ctx
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got the error %v, want %v", got, want)
	}
}

func sendOrStop(ctx context.Context, to chan<- int, row int) error {
	select {
	case to <- row:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// sendNumbers sends 1 to last, and closes queue however it ends.
func sendNumbers(ctx context.Context, queue chan<- int, last int) error {
	defer close(queue)
	for row := 1; row <= last; row++ {
		if err := sendOrStop(ctx, queue, row); err != nil {
			return err
		}
	}
	return nil
}
