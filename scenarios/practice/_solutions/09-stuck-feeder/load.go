// Package load copies the rows of a very large file into a database.
package load

import (
	"context"
	"iter"

	"golang.org/x/sync/errgroup"
)

// A Database saves rows. A call stops when its ctx ends.
type Database interface {
	Save(ctx context.Context, row int) error
}

// Load saves all rows, with some workers that run at the same time.
//
// Contract: when a save fails or ctx ends, Load stops reading rows, waits
// for every worker to end, and returns that first error. It returns nil
// only if every row was saved.
func Load(
	ctx context.Context, db Database, rows iter.Seq[int], workers int,
) error {
	group, ctx := errgroup.WithContext(ctx)
	queue := make(chan int)
	for range workers {
		group.Go(func() error { return work(ctx, db, queue) })
	}
	group.Go(func() error {
		defer close(queue)
		for row := range rows {
			select {
			case queue <- row:
			case <-ctx.Done():
				return ctx.Err() // Wait keeps an earlier error
			}
		}
		return nil
	})
	return group.Wait()
}

func work(ctx context.Context, db Database, queue <-chan int) error {
	for row := range queue {
		if err := db.Save(ctx, row); err != nil {
			return err
		}
	}
	return nil
}
