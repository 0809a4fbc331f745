package scenarios_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
)

//canopy:show
func (s *rowService) run(ctx context.Context) error {
	var progress sync.WaitGroup
	defer progress.Wait()
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel() // stops progress
	progress.Go(func() { s.report(ctx) })
	queue := make(chan int, 20)
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() error { return s.send(gctx, queue) })
	for range 10 {
		g.Go(func() error { return s.check(gctx, queue) })
	}
	return g.Wait()
}

//canopy:show
func (s *rowService) Close() {
	s.cancel() // the ctx that Start gave to run
	<-s.done   // closed when run has returned
}

func (s *rowService) Start(ctx context.Context) {
	ctx, s.cancel = context.WithCancel(ctx)
	s.done = make(chan struct{})
	go func() {
		defer close(s.done)
		s.err = s.run(ctx)
	}()
}

func (s *rowService) Wait() error {
	<-s.done
	return s.err
}

type rowService struct {
	rows, badRow      int
	checked, reported atomic.Int64

	cancel context.CancelFunc
	done   chan struct{}
	err    error
}

func (s *rowService) send(ctx context.Context, queue chan<- int) error {
	return sendNumbers(ctx, queue, s.rows)
}

func (s *rowService) check(ctx context.Context, queue <-chan int) error {
	for row := range queue {
		if err := callServer(ctx, time.Second); err != nil {
			return err
		}
		if row == s.badRow {
			return errServerDown
		}
		s.checked.Add(1)
	}
	return nil
}

func (s *rowService) report(ctx context.Context) {
	for callServer(ctx, 3500*time.Millisecond) == nil {
		s.reported.Store(s.checked.Load())
	}
}

// The test's ctx is never cancelled, so synctest fails it if a goroutine is left.
func TestPlainServiceLeavesNothingRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		app := context.WithoutCancel(t.Context())
		whole := &rowService{rows: 50}
		whole.Start(app)
		wantError(t, whole.Wait(), nil)
		wantEqual(t, "rows", whole.checked.Load(), 50)
		wantEqual(t, "progress", whole.reported.Load(), 30)

		failing, began := &rowService{rows: 5000, badRow: 25}, time.Now()
		failing.Start(app)
		wantError(t, failing.Wait(), errServerDown)
		wantEqual(t, "it stopped after", time.Since(began), 3*time.Second)

		closed := &rowService{rows: 5000}
		closed.Start(app)
		time.Sleep(2500 * time.Millisecond)
		closed.Close()
		wantError(t, closed.Wait(), context.Canceled)
		wantEqual(t, "rows before Close", closed.checked.Load(), 20)
	})
}
