package booking

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"practice/internal/check"
)

type loginKey struct{}

type fakeTheatre struct {
	t                    *check.T
	pay, release         time.Duration // how long each takes
	holdErr, payErr      error
	held, paid, released atomic.Bool
}

func (f *fakeTheatre) Hold(context.Context, string) error {
	f.held.Store(f.holdErr == nil)
	return f.holdErr
}

func (f *fakeTheatre) Pay(ctx context.Context, _ string) error {
	f.t.Expect(f.held.Load(), "Pay was called for a seat that is not held.")
	err := errors.Join(check.Work(ctx, f.pay), f.payErr)
	f.paid.Store(err == nil)
	return err
}

func (f *fakeTheatre) Release(ctx context.Context, _ string) error {
	f.t.Expect(f.held.Load() && !f.paid.Load(), "Release was called for a seat that is paid for, or that was never held.")
	f.t.Expect(ctx.Err() == nil, "Release got a ctx that had ended already, so the seat stays held.")
	f.t.Expect(ctx.Value(loginKey{}) != nil, "Release got a ctx without the customer's login, so the theatre refuses it.")
	err := check.Work(ctx, f.release)
	f.released.Store(err == nil)
	return err
}

func (f *fakeTheatre) book(patience, limit time.Duration, late string) (err error) {
	ctx := context.WithValue(check.Caller(patience), loginKey{}, "ann")
	f.t.Call(limit, late, func() { err = Book(ctx, f, "A1") })
	f.t.ExpectNoCalls("Book")
	return err
}

func TestReleasesAfterACancel(t *testing.T) {
	for _, patience := range []time.Duration{check.Step, 7 * check.Step} {
		check.Run(t, func(t *check.T) {
			theatre := &fakeTheatre{t: t, pay: check.Forever, release: 4 * check.Step}
			err := theatre.book(patience, patience+6*check.Step, "The caller cancelled ctx, but Book did not return.")
			t.Expect(theatre.released.Load(), "Book returned, but the seat was not released.")
			t.Expect(errors.Is(err, context.Canceled), "The payment was cancelled, but Book returned the error %v.", err)
		})
	}
}

func TestACancelDoesNotStopTheRelease(t *testing.T) {
	check.Run(t, func(t *check.T) {
		theatre := &fakeTheatre{t: t, payErr: errors.New("card refused"), release: 4 * check.Step}
		err := theatre.book(2*check.Step, 6*check.Step, "The payment failed, but Book did not return.")
		t.Expect(theatre.released.Load(), "The card was refused and then the customer left, and the seat was not released.")
		t.Expect(errors.Is(err, theatre.payErr), "The card was refused, but Book returned the error %v.", err)
	})
}

func TestTheReleaseHasALimit(t *testing.T) {
	check.Run(t, func(t *check.T) {
		theatre := &fakeTheatre{t: t, payErr: errors.New("card refused"), release: check.Forever}
		err := theatre.book(check.Forever, 7*check.Step, "The theatre does not answer, and the release did not stop after 500 ms.")
		t.Expect(errors.Is(err, theatre.payErr) && (errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)),
			"The payment and the release both failed, but errors.Is does not find both errors in Book's result.")
	})
}

func TestBooks(t *testing.T) {
	check.Run(t, func(t *check.T) {
		theatre := &fakeTheatre{t: t, pay: 7 * check.Step}
		err := theatre.book(check.Forever, 9*check.Step, "The payment has ended, but Book did not return.")
		t.Expect(err == nil, "Every call works, but Book returned the error %v.", err)
		t.Expect(theatre.paid.Load(), "Book returned nil, but the seat was not paid for.")

		theatre = &fakeTheatre{t: t, holdErr: errors.New("seat is taken")}
		err = theatre.book(check.Forever, 2*check.Step, "The seat is taken, but Book did not return.")
		t.Expect(errors.Is(err, theatre.holdErr), "The seat is taken, but Book returned the error %v.", err)
	})
}

func TestStopsWhenCtxEnds(t *testing.T) {
	check.Run(t, func(t *check.T) {
		t.ExpectStop("Book", func(ctx context.Context) error {
			return Book(context.WithValue(ctx, loginKey{}, "ann"), &fakeTheatre{t: t, pay: check.Forever}, "A1")
		})
	})
}
