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

//canopy:show broken
func (c *videoCall) run(ctx context.Context) error {
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() error { return c.audio(gctx) })
	g.Go(func() error { return c.video(gctx) })
	g.Go(func() error { return c.captions(gctx) })
	err := g.Wait()
	if errors.Is(err, errNoCaptions) {
		return nil // captions are optional
	}
	return err
}

//canopy:show fixed
func (c *videoCall) runOn(ctx context.Context) error {
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() error { return c.audio(gctx) })
	g.Go(func() error { return c.video(gctx) })
	g.Go(func() error {
		err := c.captions(gctx)
		if errors.Is(err, errNoCaptions) {
			return nil // captions are optional
		}
		return err
	})
	return g.Wait()
}

var errNoCaptions = errors.New("no captions")

type videoCall struct {
	streams  atomic.Int32
	videoEnd chan error // what video returns
}

func (c *videoCall) audio(ctx context.Context) error { return runPartUntil(ctx, &c.streams, nil) }
func (c *videoCall) video(ctx context.Context) error {
	return runPartUntil(ctx, &c.streams, c.videoEnd)
}

func (*videoCall) captions(ctx context.Context) error {
	if err := callServer(ctx, 4*time.Second); err != nil {
		return err
	}
	return errNoCaptions
}

func TestPlainCatchingAtWaitIsTooLate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c videoCall
		start := time.Now()
		if err := c.run(t.Context()); err != nil || time.Since(start) != 4*time.Second || c.streams.Load() != 0 {
			t.Errorf("got %v after %v with %d streams, want nil after 4s with none", err, time.Since(start), c.streams.Load())
		}
	})
}

func TestPlainCallOutlivesItsCaptionsButNotACancelledPart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, result := &videoCall{videoEnd: make(chan error)}, make(chan error)
		go func() { result <- c.runOn(t.Context()) }()
		time.Sleep(time.Minute)
		if streams := c.streams.Load(); streams != 2 {
			t.Fatalf("%d streams go on, want 2", streams)
		}
		c.videoEnd <- context.Canceled
		if err := <-result; !errors.Is(err, context.Canceled) || c.streams.Load() != 0 {
			t.Errorf("got %v with %d streams, want a cancel and none", err, c.streams.Load())
		}
	})
}

func TestPlainErrgroupStaysCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c videoCall
		g, gctx := errgroup.WithContext(t.Context())
		g.Go(func() error { return c.captions(gctx) })
		first := g.Wait()
		g.Go(func() error { return c.audio(gctx) })
		if again := g.Wait(); !errors.Is(first, errNoCaptions) || !errors.Is(again, errNoCaptions) {
			t.Errorf("Wait gave %v and then %v, want the captions' error twice", first, again)
		}
	})
}
