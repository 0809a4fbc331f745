//nolint:errcheck // The broken version drops an error: that is part of its fault.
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
func (db *orderDB) save(ctx context.Context) error {
	defer db.Close()
	var g errgroup.Group // it cancels nobody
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
	defer db.Close()
	var g errgroup.Group // it cancels nobody
	g.Go(func() error { return db.photo(ctx) })
	g.Go(func() error { return db.orderIn(ctx, &g) })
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

// saveDetached is the lesson's wrong fix: no cancel reaches audit.
func (db *orderDB) saveDetached(ctx context.Context) error {
	return db.save(context.WithoutCancel(ctx))
}

var errDBClosed = errors.New("the database is closed")

// Closing an orderDB fails the writes under way.
type orderDB struct {
	closed  atomic.Bool
	audited chan error
}

func (db *orderDB) Close() { db.closed.Store(true) }

func (db *orderDB) write(ctx context.Context, takes time.Duration) error {
	err := callServer(ctx, takes)
	if err == nil && db.closed.Load() {
		return errDBClosed
	}
	return err
}

func (db *orderDB) photo(ctx context.Context) error        { return db.write(ctx, 5*time.Second) }
func (db *orderDB) writeOrder(ctx context.Context) error   { return db.write(ctx, 2*time.Second) }
func (db *orderDB) writeReceipt(ctx context.Context) error { return db.write(ctx, 2*time.Second) }

func (db *orderDB) audit(ctx context.Context) error {
	err := db.write(ctx, 7*time.Second)
	db.audited <- err
	return err
}

func TestPlainWaitCoversOnlyWhatTheGroupStarted(t *testing.T) {
	for name, c := range map[string]struct {
		save  func(*orderDB, context.Context) error
		takes time.Duration
		audit error
	}{
		"broken": {(*orderDB).save, 5 * time.Second, errDBClosed},
		"detach": {(*orderDB).saveDetached, 5 * time.Second, errDBClosed},
		"fixed":  {(*orderDB).saveAll, 9 * time.Second, nil},
	} {
		synctest.Test(t, func(t *testing.T) {
			db, began := &orderDB{audited: make(chan error, 1)}, time.Now()
			wantError(t, c.save(db, t.Context()), nil)
			wantEqual(t, name+": it returned after", time.Since(began), c.takes)
			wantEqual(t, name+": audit's error", <-db.audited, c.audit)
		})
	}
}
