package scenarios

// More stand-ins. As with standins.go, no lesson embeds this file.

import (
	"cmp"
	"context"
	"errors"
	"time"

	"canopy/engine"
)

// answer is ask for servers that can fail at the same moment: an error that has
// already arrived is not replaced by a cancel.
func (s server) answer(ctx context.Context, label string, args ...string) error {
	due := engine.Elapsed(ctx) + s.takes
	err := s.ask(ctx, label, args...)
	if s.down && engine.Elapsed(ctx) >= due {
		return errUnavailable
	}
	return err
}

var errDiskFull = errors.New("the disk is full")

// readTables stands for a library call, which returns ctx.Err() after a cancel.
func readTables(ctx context.Context) error {
	if err := request(ctx, "reads the tables", time.Minute); err != nil {
		return ctx.Err()
	}
	return nil
}

func writeArchive(ctx context.Context) error {
	if err := request(ctx, "writes the archive", 4*time.Second); err != nil {
		return err
	}
	return errDiskFull
}

// A disk holds the archive of the cause lesson.
type disk struct{ removeErr error }

func (d disk) removeArchive(ctx context.Context) error {
	return cmp.Or(request(ctx, "removes the half-written file", 2*time.Second), d.removeErr)
}
