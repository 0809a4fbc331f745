package engine

import (
	"context"
	"reflect"
	"runtime"
	"sync"
	"time"
	"weak"
)

// endWhenUnreferenced has the garbage collector end std, so that a goroutine
// which waits on Done is freed. While std or its lease leads back to c, c stays. That
// is so while a ctx derived from c is open, or the tree lists a scope opened with c.
func (c *nodeContext) endWhenUnreferenced(std *stdContext) {
	late := c.node.tree.lateCleanups
	for _, std := range late.take() {
		std.end(ended, false)
	}
	if late == nil { // a method value would be allocated
		std.member.cleanup = runtime.AddCleanup(c, func(std *stdContext) { (*lateCleanups)(nil).release(std) }, std)
	} else {
		std.member.cleanup = runtime.AddCleanup(c, late.release, std)
	}
}

// keepForStream makes a result that is a channel count as a reference to its ctx.
// The goroutine that feeds it may hold only ctx.Done(), which the collector cannot see.
func keepForStream[T any](ctx context.Context, result T, err error) {
	if kind := reflect.TypeFor[T]().Kind(); err != nil || kind != reflect.Chan && kind != reflect.Interface {
		return
	}
	channel := reflect.ValueOf(result)
	if channel.Kind() != reflect.Chan || channel.IsNil() {
		return
	}
	c := contextOf(ctx)
	std, late := c.lastStandard(), c.node.tree.lateCleanups
	std.member.streams.Add(1)
	// Weak, because the values of a ctx may lead to the channel.
	cleanup := runtime.AddCleanup((*byte)(channel.UnsafePointer()), func(w weak.Pointer[stdContext]) {
		if std := w.Value(); std != nil {
			late.release(std)
		}
	}, weak.Make(std))
	std.member.stream.Store(&cleanup)
	if std.Err() != nil { // it ended before it knew of the cleanup
		cleanup.Stop()
	}
	runtime.KeepAlive(c)
}

// lateCleanups serves a tree in a testing/synctest bubble. Cleanups run outside
// the bubble and may not touch its channels, so they leave their work to the tree's next result.
// It is nil for any other tree.
type lateCleanups struct {
	mu  sync.Mutex
	due []*stdContext
}

// lateCleanupsFor returns nil unless now was read in a bubble, whose clock alone
// has no monotonic reading.
func lateCleanupsFor(now time.Time) *lateCleanups {
	if now != now.Round(0) { // Equal would ignore the reading
		return nil
	}
	return &lateCleanups{}
}

// release notes that one reference to std is gone, and ends it after the last.
func (l *lateCleanups) release(std *stdContext) {
	switch {
	case std.member.streams.Add(-1) >= 0:
	case l == nil:
		std.end(ended, false)
	default:
		l.mu.Lock()
		defer l.mu.Unlock()
		l.due = append(l.due, std)
	}
}

func (l *lateCleanups) take() (due []*stdContext) {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	due, l.due = l.due, nil
	return due
}
