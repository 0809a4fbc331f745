// Package lease keeps a job reserved while this worker runs it.
package lease

import (
	"context"
	"fmt"
	"time"
)

// Hold runs job, and calls renew once per interval meanwhile. When the
// renewals stop, another worker may take the job.
//
// Contract: the renewals stop when job has returned, whatever its result.
func Hold(ctx context.Context, interval time.Duration, renew func(), job func(context.Context) error) error {
	renewing, cancel := context.WithCancel(ctx)
	defer cancel()
	go keepRenewing(renewing, interval, renew)

	if err := job(ctx); err != nil {
		return fmt.Errorf("job failed: %w", err)
	}
	return nil
}

func keepRenewing(ctx context.Context, interval time.Duration, renew func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			renew()
		case <-ctx.Done():
			return
		}
	}
}
