package importer

import (
	"context"
	"sync"
)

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
