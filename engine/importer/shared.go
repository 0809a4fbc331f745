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

// drain moves all rows to the end of batch.
func (p *pile) drain(batch []Row) []Row {
	p.mu.Lock()
	defer p.mu.Unlock()
	batch, p.rows = append(batch, p.rows...), nil
	return batch
}

// stranded lists the workers that failed with a row in hand and have not started
// again. One that is cancelled before its restart runs no code, so it cannot
// hand the row back itself.
type stranded struct {
	mu      sync.Mutex
	workers map[string]*worker // by path
	cancels int                // how many workers had been cancelled at the last look
}

func (s *stranded) add(w *worker) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.workers[w.path] = w
}

func (s *stranded) remove(w *worker) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.workers, w.path)
}

// relieve moves the rows of those that have been cancelled to returned. Every
// worker calls it as it ends, so it reads the whole team only after a new cancel.
func (s *stranded) relieve(ctx context.Context, team *engine.Scope, returned *pile) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.workers) == 0 {
		return
	}
	scope := inspect(ctx, team.Path())
	if scope == nil || scope.Tally[engine.Cancelled] == s.cancels {
		return
	}
	s.cancels = scope.Tally[engine.Cancelled]
	for _, node := range engine.TreeOf(ctx).Snapshot(engine.Query{Recent: 1}).Nodes {
		if w := s.workers[node.Path]; w != nil && node.State == engine.Cancelled {
			w.holding = false
			returned.put(w.row)
			delete(s.workers, w.path)
		}
	}
}

// inspect returns the node at path as it is now, or nil if the tree has dropped it.
func inspect(ctx context.Context, path string) *engine.Node {
	return engine.TreeOf(ctx).Snapshot(engine.Query{Budget: 1, Recent: 1, Keep: path}).Find(path)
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
	if ctx, l.cancel = context.WithCancel(ctx); l.released {
		l.cancel()
	}
	return ctx
}

func (l *latch) release() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.released = true; l.cancel != nil {
		l.cancel()
	}
}
