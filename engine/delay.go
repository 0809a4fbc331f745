package engine

import (
	"context"
	"time"
)

// treeOrNew serves waits whose ctx belongs to no tree, so that code which sleeps or
// shields its cleanup can be called from anywhere.
func treeOrNew(ctx context.Context) *Tree {
	if t := TreeOf(ctx); t != nil {
		return t
	}
	return &Tree{began: time.Now()}
}

// Sleep waits for d on the tree's clock, or until ctx is cancelled.
func Sleep(ctx context.Context, d time.Duration) error {
	return treeOrNew(ctx).delay(ctx, WaitSleep, d)
}

// Compute stands for d of work with no wait point in it: the coroutine shows as
// running, and does not notice a cancel. It burns no processor time.
func Compute(ctx context.Context, d time.Duration) {
	_ = treeOrNew(ctx).delay(ctx, WaitCompute, d)
}

func (t *Tree) delay(ctx context.Context, kind WaitKind, d time.Duration) error {
	c, err := t.enter(ctx)
	if err != nil {
		return err
	}
	_, err = t.park(c, &wait{kind: kind, until: t.after(d), deaf: kind == WaitCompute})
	return err
}

// Work calls do, which waits on something outside the engine such as HTTP or
// SQL, and shows the coroutine as working on label meanwhile. A [Sleep] within
// it shows as that work, which is how a simulation stands in for a request.
// If ctx is already cancelled, do is not called.
//
// With args, label is a format with a %s for each. It is filled in only when a viewer looks.
func Work(ctx context.Context, label string, do func(context.Context) error, args ...string) error {
	t := treeOrNew(ctx)
	c, err := t.enter(ctx)
	if err != nil {
		return err
	}
	if err := c.err(); err != nil {
		return t.pass(err)
	}
	w := t.beginWait(c, &wait{kind: WaitWork, label: label, slot: do, until: Forever, deaf: true})
	if len(args) > 0 {
		w.more().args = append(w.more().args, args...)
	}
	t.unlock()
	defer func() {
		t.lock()
		t.endWait(w)
		if len(args) > 0 {
			w.extras.args = w.extras.args[:0]
		}
		w.recycle()
		t.unlock()
	}()
	return do(ctx)
}
