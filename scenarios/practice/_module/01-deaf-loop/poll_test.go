package poll

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"practice/internal/check"
)

// fakeJobs has one job, which ends at a time.
type fakeJobs struct {
	t     *check.T
	ends  time.Time
	err   error
	asked atomic.Int32
}

func (j *fakeJobs) Finished(string) (bool, error) {
	j.t.Expect(j.asked.Add(1) <= 6, "Wait asks about the job more often than once per interval.")
	return !time.Now().Before(j.ends), j.err
}

func TestStopsWhenCancelled(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ctx, jobs := check.Caller(check.Step), &fakeJobs{t: t, ends: time.Now().Add(check.Forever)}
		var err error
		t.Call(3*check.Step, "The caller cancelled ctx, but Wait did not return.", func() { err = Wait(ctx, jobs, "backup", time.Minute) })
		t.Expect(ctx.Err() != nil, "Wait returned before the job had finished, and before ctx had ended.")
		t.Expect(errors.Is(err, context.Canceled), "After the cancel, Wait returned %v. It must return ctx's error.", err)
	})
}

func TestWaitsForTheJob(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ctx, jobs := check.Caller(check.Forever), &fakeJobs{t: t, ends: time.Now().Add(5 * check.Step)}
		var err error
		t.Call(9*check.Step, "The job has finished, but Wait did not return.", func() { err = Wait(ctx, jobs, "backup", 2*check.Step) })
		t.Expect(!time.Now().Before(jobs.ends), "Wait returned before the job had finished.")
		t.Expect(err == nil, "The job finished well, but Wait returned the error %q.", err)
	})
}

func TestReportsAnError(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ctx, jobs := check.Caller(check.Forever), &fakeJobs{t: t, ends: time.Now().Add(check.Forever), err: errors.New("no such job")}
		var err error
		t.Call(3*check.Step, "Finished returned an error, but Wait did not return.", func() { err = Wait(ctx, jobs, "backup", check.Step) })
		t.Expect(errors.Is(err, jobs.err), "Finished returned an error, but Wait returned %v.", err)
	})
}

func TestStopsAtOnce(t *testing.T) {
	check.Run(t, func(t *check.T) {
		t.ExpectStopAtOnce("Wait", func(ctx context.Context) error {
			return Wait(ctx, &fakeJobs{t: t, ends: time.Now().Add(check.Forever)}, "backup", time.Minute)
		})
	})
}
