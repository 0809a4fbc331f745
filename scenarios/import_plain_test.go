package scenarios_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
)

//canopy:show
func (im *csvImport) run(ctx context.Context) error {
	queue := make(chan int, 100)
	results := make(chan int, 100)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var saver errgroup.Group
	saver.Go(func() error { // each save has its own timeout
		defer stop() // nobody can go on without it
		return im.save(context.WithoutCancel(ctx), results)
	})
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() error { return im.read(gctx, queue) })
	for range 10 {
		g.Go(func() error { return im.check(gctx, queue, results) })
	}
	err := g.Wait()
	close(results) // all its senders have ended
	return errors.Join(saver.Wait(), err)
}

type csvImport struct {
	rows, badRow, diskHolds int
	checked                 atomic.Int64
	saved                   int
}

func (im *csvImport) read(ctx context.Context, queue chan<- int) error {
	return sendNumbers(ctx, queue, im.rows)
}

func (im *csvImport) check(ctx context.Context, queue <-chan int, results chan<- int) error {
	for row := range queue {
		if err := callServer(ctx, time.Second); err != nil {
			return err
		}
		if row == im.badRow {
			return errServerDown
		}
		if err := sendOrStop(ctx, results, row); err != nil {
			return err
		}
		im.checked.Add(1)
	}
	return nil
}

func (im *csvImport) save(ctx context.Context, results <-chan int) error {
	for range results {
		if im.saved == im.diskHolds {
			return errNoSpace
		}
		if err := saveWithin(ctx, 10*time.Second); err != nil {
			return err
		}
		im.saved++
	}
	return nil
}

// saveWithin gives each save a limit, because no cancel reaches the saver.
func saveWithin(ctx context.Context, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return callServer(ctx, 200*time.Millisecond)
}

func TestPlainImportSavesWhatItChecked(t *testing.T) {
	for name, c := range map[string]struct {
		badRow      int
		cancelAfter time.Duration
		want        error
	}{
		"left alone": {0, time.Hour, nil},
		"a failure":  {95, time.Hour, errServerDown},
		"a cancel":   {0, 9500 * time.Millisecond, context.Canceled},
	} {
		synctest.Test(t, func(t *testing.T) {
			im := &csvImport{rows: 600, badRow: c.badRow, diskHolds: 600}
			wantError(t, im.run(cancelledAfter(t, c.cancelAfter)), c.want)
			wantEqual(t, name+": rows saved", int64(im.saved), im.checked.Load())
			wantEqual(t, name+": it reached the last row", im.saved == im.rows, c.want == nil)
			wantEqual(t, name+": the early rows are saved", im.saved >= 90, true)
		})
	}
}

func TestPlainImportStopsWhenItsSaverFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		im := &csvImport{rows: 600, diskHolds: 5}
		wantError(t, im.run(t.Context()), errNoSpace)
		wantEqual(t, "the workers stopped early", im.checked.Load() <= 20, true)
	})
}
