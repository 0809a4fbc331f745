package scenarios_test

import (
	"context"
	"errors"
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
		wg.Go(func() {
			for row := range queue {
				if err := j.check(ctx, row); err != nil {
					j.log(row, err)
					return
				}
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
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			for row := range queue {
				if err := j.check(ctx, row); err != nil {
					j.log(row, err) // and take the next row
				}
			}
		})
	}
	j.produce(ctx, queue) // sends, then closes
	wg.Wait()
	return ctx.Err()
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
	if err := takeTime(ctx, time.Second); err != nil {
		return err
	}
	if row == 5 || row == 11 || row == 16 {
		return errors.New("503 from GeoDirectory")
	}
	j.checked.Add(1)
	return nil
}

func (j *checkJob) log(int, error) { j.logged.Add(1) }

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

func TestPlainWorkersThatGoOnReachTheLastRow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j checkJob
		if err := j.runAll(t.Context()); err != nil || j.logged.Load() != 3 || j.checked.Load() != 27 {
			t.Errorf("got %v with %d logged and %d checked, want nil, 3 and 27", err, j.logged.Load(), j.checked.Load())
		}
	})
}
