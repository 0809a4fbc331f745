package scenarios_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
)

//canopy:show
func (o *reportOffice) wait(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- o.runReports(ctx) }()
	for {
		select {
		case err := <-done:
			return err
		case <-time.After(o.bound): // the work goes on
			if !o.askToWaitAgain(ctx) {
				cancel()
			}
		}
	}
}

type reportOffice struct {
	bound          time.Duration
	askToWaitAgain func(context.Context) bool
	sales, archive remote
}

func newReportOffice() *reportOffice {
	return &reportOffice{
		bound: 4 * time.Second,
		sales: newRemote("sales", 7*time.Second, false), archive: newRemote("archive", time.Hour, false),
	}
}

func (o *reportOffice) runReports(ctx context.Context) error {
	g, ctx := errgroup.WithContext(ctx)
	for _, report := range []remote{o.sales, o.archive} {
		g.Go(func() error {
			_, err := report.ask(ctx)
			return err
		})
	}
	return g.Wait()
}

func TestPlainTimeAfterEndsOnlyTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o, asked := newReportOffice(), 0
		o.askToWaitAgain = func(ctx context.Context) bool {
			asked++
			return callServer(ctx, time.Minute) == nil && asked == 1
		}
		wantError(t, o.wait(t.Context()), context.Canceled)
		wantEqual(t, "sales ran for", <-o.sales.ended, 7*time.Second)
		wantEqual(t, "archive ran for", <-o.archive.ended, 2*(o.bound+time.Minute))

		began := time.Now()
		wantError(t, o.wait(cancelledAfter(t, 5*time.Second)), context.Canceled)
		wantEqual(t, "a cancel during the question ended it after", time.Since(began), 5*time.Second)
	})
}

func TestPlainWithTimeoutCancelsTheWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := newReportOffice()
		ctx, cancel := context.WithTimeout(t.Context(), o.bound)
		defer cancel()
		wantError(t, o.runReports(ctx), context.DeadlineExceeded)
		wantEqual(t, "sales ran for", <-o.sales.ended, o.bound)
	})
}
