package importer

import (
	"context"
	"sync"

	"canopy/engine"
)

// A pile holds rows that a cancel left in someone's hands. Unlike a channel it
// is no wait point, so a cancelled coroutine can still use it. It holds at most
// a row for each worker and restart.
type pile struct {
	mu   sync.Mutex
	rows []Row
}

func (p *pile) put(row Row) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rows = append(p.rows, row)
}

func (p *pile) take() (row Row, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.rows) == 0 {
		return row, false
	}
	row, p.rows = p.rows[0], p.rows[1:]
	return row, true
}

// recoverRows returns the rows of workers that failed, and were cancelled before
// their restart. Such a worker runs no code, so it cannot return its row itself.
// Every worker calls this as it ends, so it reads the whole team only after a new cancel.
func (im *Import) recoverRows(ctx context.Context) {
	im.recovering.Lock()
	defer im.recovering.Unlock()
	tree, path := engine.TreeOf(ctx), im.workers.Path()
	scope := tree.Snapshot(engine.Query{Budget: 1, Recent: 1, Keep: path}).Find(path)
	if scope == nil || scope.Tally[engine.Cancelled] == im.cancels {
		return
	}
	im.cancels = scope.Tally[engine.Cancelled]
	ended := map[string]bool{}
	for _, node := range tree.Snapshot(engine.Query{Recent: 1}).Nodes {
		ended[node.Path] = node.State == engine.Cancelled
	}
	for i := range im.team {
		if w := &im.team[i]; ended[w.path] {
			w.returnRow()
		}
	}
}

// A latch ends one coroutine's waits without cancelling the coroutine.
type latch struct {
	mu       sync.Mutex
	released bool
	cancel   func()
}

// until returns a ctx that also ends on release.
func (l *latch) until(ctx context.Context) context.Context {
	l.mu.Lock()
	defer l.mu.Unlock()
	ctx, l.cancel = context.WithCancel(ctx)
	if l.released {
		l.cancel()
	}
	return ctx
}

func (l *latch) release() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.released = true
	if l.cancel != nil {
		l.cancel()
	}
}
