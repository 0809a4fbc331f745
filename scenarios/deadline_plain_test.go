package scenarios_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
)

//canopy:show broken
func (db pageDB) load(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 4*time.Second)
	defer cancel()
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() error {
		return db.QueryContext(gctx, "prices")
	})
	g.Go(func() error {
		return db.Query("stock")
	})
	return g.Wait()
}

//canopy:show fixed
func (db pageDB) loadInTime(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 4*time.Second)
	defer cancel()
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() error {
		return db.QueryContext(gctx, "prices")
	})
	g.Go(func() error {
		return db.QueryContext(gctx, "stock")
	})
	return g.Wait()
}

// A pageDB says how long the query of each table takes.
type pageDB map[string]time.Duration

func (db pageDB) Query(table string) error { return db.QueryContext(context.Background(), table) }

func (db pageDB) QueryContext(ctx context.Context, table string) error {
	return callServer(ctx, db[table])
}

func TestPlainDeadlineStopsOnlyCallsThatWatchIt(t *testing.T) {
	db := pageDB{"prices": 6 * time.Second, "stock": 10 * time.Second}
	for takes, load := range map[time.Duration]func(context.Context) error{10 * time.Second: db.load, 4 * time.Second: db.loadInTime} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			if err := load(t.Context()); !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != takes {
				t.Errorf("got %v after %v, want the deadline's error after %v", err, time.Since(start), takes)
			}
		})
	}
}
