package scenarios_test

import (
	"cmp"
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
)

//canopy:show
func (j *limitedJob) checkAll(
	ctx context.Context, rows []int,
) error {
	var g errgroup.Group
	g.SetLimit(10)
	for _, row := range rows {
		if ctx.Err() != nil {
			break // start no more after a cancel
		}
		g.Go(func() error { // waits for a free slot
			err := j.check(ctx, row)
			if err != nil && ctx.Err() == nil {
				j.reportLost(row, err)
			}
			return nil // the other rows go on
		})
	}
	return cmp.Or(g.Wait(), ctx.Err())
}

type limitedJob struct{ started, running, failed atomic.Int64 }

// check is quick for row 5 and refuses row 50.
func (j *limitedJob) check(ctx context.Context, row int) error {
	j.started.Add(1)
	j.running.Add(1)
	defer j.running.Add(-1)
	switch row {
	case 5:
		return callServer(ctx, time.Second)
	case 50:
		return errServerDown
	}
	return callServer(ctx, 2*time.Second)
}

func (j *limitedJob) reportLost(int, error) { j.failed.Add(1) }

func TestPlainSetLimitFillsEachFreeSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rows := make([]int, 100)
		for i := range rows {
			rows[i] = i + 1
		}
		j, done := &limitedJob{}, make(chan error)
		go func() { done <- j.checkAll(t.Context(), rows) }()
		for _, started := range []int64{10, 11} {
			synctest.Wait()
			wantEqual(t, "started", j.started.Load(), started)
			wantEqual(t, "running", j.running.Load(), 10)
			time.Sleep(time.Second)
		}
		wantError(t, <-done, nil)
		wantEqual(t, "started in the end", j.started.Load(), 100)
		wantEqual(t, "lost", j.failed.Load(), 1)
	})
}

func TestPlainLimitedLoopStopsAtACancel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j limitedJob
		wantError(t, j.checkAll(cancelledAfter(t, time.Second), make([]int, 100)), context.Canceled)
		wantEqual(t, "started: ten, and the one that waited for a slot", j.started.Load(), 11)
		wantEqual(t, "lost", j.failed.Load(), 0)
	})
}

func TestPlainSetLimitBlocksTheCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g errgroup.Group
		g.SetLimit(10)
		began := time.Now()
		for range 11 {
			g.Go(func() error { return callServer(t.Context(), time.Second) })
		}
		wantEqual(t, "the eleventh Go returned after", time.Since(began), time.Second)
		wantError(t, g.Wait(), nil)
	})
}
