//nolint:errcheck // The broken version drops an error: that is part of its fault.
package scenarios_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
)

//canopy:show broken
func (db *orderDB) save(ctx context.Context) error {
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() error { return db.photo(ctx) })
	g.Go(func() error { return db.order(ctx) })
	return g.Wait()
}

//canopy:show broken
func (db *orderDB) order(ctx context.Context) error {
	if err := db.writeOrder(ctx); err != nil {
		return err
	}
	go db.audit(ctx) // g knows nothing of it
	return db.writeReceipt(ctx)
}

//canopy:show fixed
func (db *orderDB) saveAll(ctx context.Context) error {
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() error { return db.photo(ctx) })
	g.Go(func() error { return db.orderIn(ctx, g) })
	return g.Wait()
}

//canopy:show fixed
func (db *orderDB) orderIn(
	ctx context.Context, g *errgroup.Group,
) error {
	if err := db.writeOrder(ctx); err != nil {
		return err
	}
	g.Go(func() error { return db.audit(ctx) })
	return db.writeReceipt(ctx)
}

type orderDB struct{ audited atomic.Bool }

func (*orderDB) photo(ctx context.Context) error        { return takeTime(ctx, 5*time.Second) }
func (*orderDB) writeOrder(ctx context.Context) error   { return takeTime(ctx, 2*time.Second) }
func (*orderDB) writeReceipt(ctx context.Context) error { return takeTime(ctx, 2*time.Second) }

func (db *orderDB) audit(ctx context.Context) error {
	err := takeTime(ctx, 7*time.Second)
	db.audited.Store(err == nil)
	return err
}

func TestPlainWaitCoversOnlyWhatTheGroupStarted(t *testing.T) {
	for name, c := range map[string]struct {
		save    func(*orderDB, context.Context) error
		takes   time.Duration
		audited bool
	}{
		"broken": {(*orderDB).save, 5 * time.Second, false},
		"fixed":  {(*orderDB).saveAll, 9 * time.Second, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			var db orderDB
			start := time.Now()
			if err := c.save(&db, t.Context()); err != nil || time.Since(start) != c.takes {
				t.Errorf("%s: got %v after %v, want success after %v", name, err, time.Since(start), c.takes)
			}
			time.Sleep(time.Minute)
			if db.audited.Load() != c.audited {
				t.Errorf("%s: audit trail saved: got %v, want %v", name, !c.audited, c.audited)
			}
		})
	}
}
