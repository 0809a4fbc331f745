package lease

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"practice/internal/check"
)

// hold runs a job of three and a half intervals, which ends with result.
func hold(t *check.T, result error) {
	ctx := check.Caller(check.Forever)
	var renewals atomic.Int32
	job := func(ctx context.Context) error {
		t.Expect(check.Work(ctx, 7*check.Step/2) == nil, "The job was cancelled, though the caller still waits for it.")
		return result
	}
	t.Call(6*check.Step, "The job has returned, but Hold did not.", func() {
		err := Hold(ctx, check.Step, func() { renewals.Add(1) }, job)
		t.Expect(errors.Is(err, result), "The job returned %v, but Hold returned %v.", result, err)
	})
	n := renewals.Load()
	t.Expect(n == 3 || n == 4, "The job ran for three intervals, but renew was called %d times.", n)
}

func TestStopsAfterAFailure(t *testing.T) {
	check.Run(t, func(t *check.T) {
		hold(t, errors.New("disk full"))
		t.ExpectNoGoroutines("The job failed and Hold returned, but the renewals go on.")
	})
}

func TestStopsAfterASuccess(t *testing.T) {
	check.Run(t, func(t *check.T) {
		hold(t, nil)
		t.ExpectNoGoroutines("The job succeeded and Hold returned, but the renewals go on.")
	})
}

func TestPassesACancelToTheJob(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ctx := check.Caller(check.Step)
		t.Call(3*check.Step, "The caller cancelled ctx, but the job goes on.", func() {
			err := Hold(ctx, check.Step, func() {}, func(ctx context.Context) error { return check.Work(ctx, check.Forever) })
			t.Expect(errors.Is(err, context.Canceled), "After the cancel, Hold returned %v. It must return the job's error.", err)
		})
	})
}
