package scenarios_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

//canopy:show broken
func (j *checkJob) run(ctx context.Context) error {
	queue := make(chan int, 4)
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() { // wg.Go needs Go 1.25
			err := j.work(ctx, queue)
			if err != nil && ctx.Err() == nil {
				j.log(err)
			}
		})
	}
	j.produce(ctx, queue) // sends, then closes
	wg.Wait()
	return ctx.Err()
}

//canopy:show fixed
func (j *checkJob) runAll(ctx context.Context) error {
	queue := make(chan int, 4)
	errs := make([]error, 3) // one for each worker
	var wg sync.WaitGroup
	for i := range 3 {
		wg.Go(func() { // wg.Go needs Go 1.25
			err := j.work(ctx, queue)
			for err != nil && ctx.Err() == nil {
				errs[i] = errors.Join(errs[i], err)
				err = j.work(ctx, queue) // start again
			}
		})
	}
	j.produce(ctx, queue) // sends, then closes
	wg.Wait()
	return errors.Join(append(errs, ctx.Err())...)
}

// work checks rows until the queue is closed, or until a check fails.
func (j *checkJob) work(ctx context.Context, queue <-chan int) error {
	for row := range queue {
		if err := j.check(ctx, row); err != nil {
			return fmt.Errorf("row %d: %w", row, err)
		}
	}
	return nil
}

type checkJob struct{ checked, logged atomic.Int32 }

func (*checkJob) produce(ctx context.Context, queue chan<- int) {
	defer close(queue)
	for row := 1; row <= 30; row++ {
		select {
		case queue <- row:
		case <-ctx.Done():
			return
		}
	}
}

func (j *checkJob) check(ctx context.Context, row int) error {
	if err := callServer(ctx, time.Second); err != nil {
		return err
	}
	if row == 5 || row == 11 || row == 16 {
		return errServerDown
	}
	j.checked.Add(1)
	return nil
}

func (j *checkJob) log(error) { j.logged.Add(1) }

func TestPlainProducerIsStuckBehindWorkersThatReturned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j checkJob
		ctx, cancel := context.WithTimeout(t.Context(), 1000*time.Hour)
		defer cancel()
		if err := j.run(ctx); !errors.Is(err, context.DeadlineExceeded) || j.logged.Load() != 3 || j.checked.Load() != 13 {
			t.Errorf("got %v with %d logged and %d checked, want it stuck with 3 and 13", err, j.logged.Load(), j.checked.Load())
		}
	})
}

func TestPlainWorkersThatStartAgainReportEachFailedRow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j checkJob
		err := j.runAll(t.Context())
		wantError(t, err, errServerDown)
		wantEqual(t, "rows checked", j.checked.Load(), 27)
		lines := slices.Sorted(strings.SplitSeq(strings.ReplaceAll(err.Error(), ": "+errServerDown.Error(), ""), "\n"))
		wantEqual(t, "rows reported", strings.Join(lines, ", "), "row 11, row 16, row 5")
	})
}

func TestPlainWorkersBlameNoRowForACancel(t *testing.T) {
	for _, run := range []func(*checkJob, context.Context) error{(*checkJob).run, (*checkJob).runAll} {
		synctest.Test(t, func(t *testing.T) {
			var j checkJob
			err := run(&j, cancelledAfter(t, 1500*time.Millisecond))
			wantEqual(t, "the whole error", fmt.Sprint(err), context.Canceled.Error())
			wantEqual(t, "rows logged", j.logged.Load(), 0)
			wantEqual(t, "rows checked", j.checked.Load(), 3)
		})
	}
}
