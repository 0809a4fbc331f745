// Package thumbnails makes small copies of an album's photos.
package thumbnails

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// A Resizer needs much memory for each call. A call stops when its ctx
// ends.
type Resizer interface {
	Resize(ctx context.Context, photo string) (thumbnail string, err error)
}

// Make returns the photos' thumbnails, in order. The first error stops
// it.
//
// Contract: if limit is 4, then 4 calls of Resize run at the same time,
// until no photo waits. A photo that waits has no goroutine yet. Make
// returns only when every call has ended, also after an error or a
// cancel.
func Make(
	ctx context.Context, resizer Resizer, photos []string, limit int,
) ([]string, error) {
	thumbnails := make([]string, len(photos))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(limit) // Go now waits for a free place
	for i, photo := range photos {
		group.Go(func() (err error) {
			if err := ctx.Err(); err != nil {
				return err
			}
			thumbnails[i], err = resizer.Resize(ctx, photo)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return thumbnails, nil
}
