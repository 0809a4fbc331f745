package lease

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"practice/internal/check"
)

// hold runs a job of three and a half intervals, which ends with result.
func hold(t *check.T, result error, renew func()) {
	ctx := check.Caller(check.Forever)
	job := func(ctx context.Context) error {
		t.Expect(check.Work(ctx, 7*check.Step/2) == nil, "The job was cancelled, though the caller still waits for it.")
		return result
	}
	t.Call(7*check.Step, "The job has returned, but Hold did not.", func() {
		err := Hold(ctx, check.Step, renew, job)
		t.Expect(errors.Is(err, result), "The job returned %v, but Hold returned %v.", result, err)
	})
}

func TestStopsAfterAFailure(t *testing.T) {
	check.Run(t, func(t *check.T) {
		hold(t, errors.New("disk full"), func() {})
		t.ExpectNoGoroutines("The job failed and Hold returned, but the renewals go on.")
	})
}

func TestStopsAfterASuccess(t *testing.T) {
	check.Run(t, func(t *check.T) {
		hold(t, nil, func() {})
		t.ExpectNoGoroutines("The job succeeded and Hold returned, but the renewals go on.")
	})
}

func TestRenewsOncePerInterval(t *testing.T) {
	check.Run(t, func(t *check.T) {
		var renewals atomic.Int32
		hold(t, nil, func() { renewals.Add(1) })
		n := renewals.Load()
		t.Expect(n == 3 || n == 4, "The job ran for three intervals, but renew was called %d times.", n)
	})
}

// A slowLease needs longer for one renewal than the job runs.
type slowLease struct {
	t        *check.T
	renewals atomic.Int32
}

func (l *slowLease) renew() {
	l.t.Expect(l.renewals.Add(1) == 1, "A renewal began after the job had returned, or before the last one had ended.")
	_ = check.Work(context.Background(), 5*check.Step)
}

func TestWaitsForASlowRenewal(t *testing.T) {
	for range 15 { // a select with two ready cases picks one at random
		for _, result := range []error{errors.New("disk full"), nil} {
			check.Run(t, func(t *check.T) {
				hold(t, result, (&slowLease{t: t}).renew)
				t.ExpectNoCalls("Hold")
			})
		}
	}
}

func TestRenewsWhileACancelledJobRuns(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ctx := check.Caller(check.Step / 2)
		var renewals atomic.Int32
		t.Call(7*check.Step, "The job has returned, but Hold did not.", func() {
			_ = Hold(ctx, check.Step, func() { renewals.Add(1) }, func(ctx context.Context) error {
				err := check.Work(context.WithoutCancel(ctx), 7*check.Step/2)
				t.Expect(renewals.Load() >= 3, "The caller cancelled ctx and the renewals stopped, but the job still runs.")
				return err
			})
		})
		t.ExpectNoCalls("Hold")
	})
}

func TestStopsWhenCtxEnds(t *testing.T) {
	check.Run(t, func(t *check.T) {
		t.ExpectStop("Hold", func(ctx context.Context) error {
			return Hold(ctx, check.Step, func() {}, func(ctx context.Context) error { return check.Work(ctx, check.Forever) })
		})
	})
}
