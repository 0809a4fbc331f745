package importer

import (
	"context"
	"time"

	"canopy/engine"
)

// report publishes the rate once a second. It ends when the work ends, not when
// a count meets the total: one unchecked row would keep it waiting forever.
func (im *Import) report(ctx context.Context) error {
	working := im.finished.until(ctx)
	for before := im.tally.settled.Value(); engine.Sleep(working, time.Second) == nil; {
		now := im.tally.settled.Value()
		im.tally.rate.Set(now - before)
		before = now
	}
	return context.Cause(ctx)
}
