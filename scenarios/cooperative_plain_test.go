package scenarios_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

//canopy:show broken
func crunch(ctx context.Context) error {
	for ctx.Err() == nil {
		computeFor(15 * time.Second)
	}
	return ctx.Err()
}

//canopy:show broken
func sendFiles(ctx context.Context) error {
	err := uploadFiles(ctx)
	for try := 1; err != nil && try <= 6; try++ {
		time.Sleep(time.Second)
		err = uploadFiles(ctx)
	}
	return err
}

//canopy:show fixed
func crunchInSlices(ctx context.Context) error {
	for ctx.Err() == nil {
		computeFor(200 * time.Millisecond)
	}
	return ctx.Err()
}

//canopy:show fixed
func sendUntilCancelled(ctx context.Context) error {
	err := uploadFiles(ctx)
	for try := 1; err != nil && try <= 6; try++ {
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return ctx.Err()
		}
		err = uploadFiles(ctx)
	}
	return err
}

// computeFor stands for computing, which takes no time on the test's clock.
func computeFor(d time.Duration) { time.Sleep(d) }

func uploadFiles(ctx context.Context) error { return callServer(ctx, time.Hour) }

func TestPlainCancelOnlyAsks(t *testing.T) {
	const cancelAt = 3100 * time.Millisecond
	for name, c := range map[string]struct {
		work func(context.Context) error
		ends time.Duration
	}{
		"a long computation": {crunch, 15 * time.Second},
		"slices":             {crunchInSlices, 3200 * time.Millisecond},
		"retries that sleep": {sendFiles, cancelAt + 6*time.Second},
		"retries in select":  {sendUntilCancelled, cancelAt},
		"a bare send": {func(ctx context.Context) error {
			ch := make(chan int)
			time.AfterFunc(time.Minute, func() { <-ch })
			ch <- 1
			return ctx.Err()
		}, time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			time.AfterFunc(cancelAt, cancel)
			start := time.Now()
			if err := c.work(ctx); !errors.Is(err, context.Canceled) || time.Since(start) != c.ends {
				t.Errorf("%s: got %v after %v, want a cancel after %v", name, err, time.Since(start), c.ends)
			}
		})
	}
}

func TestPlainHTTPWrapsACancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://files.invalid", nil)
	if err != nil {
		t.Fatal(err)
	}
	client := http.Client{Transport: &http.Transport{
		DialContext: func(context.Context, string, string) (net.Conn, error) { return nil, context.Canceled },
	}}
	_, err = client.Do(request) //nolint:bodyclose // Nothing is sent.
	if bare := errors.Unwrap(err) == nil; bare || !errors.Is(err, context.Canceled) {
		t.Errorf("got %#v, want an error that wraps context.Canceled", err)
	}
}
