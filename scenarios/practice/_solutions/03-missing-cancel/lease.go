// Package lease keeps a job reserved while this worker runs it.
package lease

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// Hold runs job, and calls renew once per interval meanwhile. When the
// renewals stop, another worker may take the job.
//
// Contract: the renewals go on while job runs, also after ctx has ended.
// They stop when job has returned, whatever its result. Hold waits for a
// renewal that has begun.
func Hold(
	ctx context.Context, interval time.Duration,
	renew func(), job func(context.Context) error,
) error {
	var renewer sync.WaitGroup
	defer renewer.Wait() // runs last, after the cancel
	renewing, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	renewer.Go(func() { keepRenewing(renewing, interval, renew) })

	if err := job(ctx); err != nil {
		return fmt.Errorf("job failed: %w", err)
	}
	return nil
}

func keepRenewing(
	ctx context.Context, interval time.Duration, renew func(),
) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for ctx.Err() == nil {
		select {
		case <-ticker.C:
			renew()
		case <-ctx.Done():
		}
	}
}
