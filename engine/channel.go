package engine

import (
	"context"
	"errors"
)

// A Channel is a bounded queue between coroutines, first in first out also
// among those who wait. A call that returns an error has moved nothing, and one
// that moved a value returns nil, whatever cancel comes at the same instant.
type Channel[T any] struct {
	*pipe  // apart, so that the tree does not hold on to the buffer
	buffer fifo[T]
}

// NewChannel makes a channel that belongs to ctx's scope. With capacity 0, a
// send waits for its receiver. If the scope is cancelled or fails, those outside
// it get the cause in place of waiting.
func NewChannel[T any](ctx context.Context, name string, capacity int) *Channel[T] {
	if capacity < 0 {
		panic("engine.NewChannel: negative capacity")
	}
	ch := &Channel[T]{pipe: &pipe{}}
	ch.open(mustContext(ctx, "NewChannel").node.home().node, name, capacity)
	return ch
}

// Send waits for room and hands v over. On a closed channel it returns [ErrClosed].
func (ch *Channel[T]) Send(ctx context.Context, v T) error {
	t := ch.tree
	c, err := t.enter(ctx)
	if err != nil {
		return err
	}
	if err := c.err(); err != nil {
		return t.pass(err)
	}
	if moved, err := ch.trySend(c, v); moved || err != nil {
		return t.pass(err)
	}
	slot := new(T)
	*slot = v
	return ch.park(c, WaitSend, &ch.sending, slot)
}

func (ch *Channel[T]) trySend(c caller, v T) (moved bool, err error) {
	ch.usedBy(c.ctx, &ch.sending)
	if err := ch.refusal(c); err != nil {
		return false, err
	}
	if w := ch.receiving.queue.head; w != nil {
		*w.slot.(*T) = v
		ch.sent++
		ch.received++
		ch.tree.wake(w, answered, nil)
		return true, nil
	}
	if ch.buffer.len() == ch.capacity {
		return false, nil
	}
	ch.buffer.push(v)
	ch.sent++
	if ch.tree.history.tracing {
		ch.traceFill()
	}
	return true, nil
}

// Receive waits for the next value. Once the channel is closed and drained it
// returns [ErrClosed].
func (ch *Channel[T]) Receive(ctx context.Context) (v T, err error) {
	t := ch.tree
	c, err := t.enter(ctx)
	if err != nil {
		return v, err
	}
	if err := c.err(); err != nil {
		return v, t.pass(err)
	}
	if v, moved, err := ch.tryReceive(c); moved || err != nil {
		return v, t.pass(err)
	}
	slot := new(T)
	err = ch.park(c, WaitReceive, &ch.receiving, slot)
	return *slot, err
}

func (ch *Channel[T]) tryReceive(c caller) (v T, moved bool, err error) {
	ch.usedBy(c.ctx, &ch.receiving)
	v, moved = ch.take()
	if moved {
		return v, true, nil
	}
	return v, false, ch.refusal(c)
}

func (ch *Channel[T]) take() (v T, ok bool) {
	w := ch.sending.queue.head
	if w != nil {
		ch.buffer.push(*w.slot.(*T))
		ch.sent++
		ch.tree.wake(w, answered, nil)
	}
	if ch.buffer.len() == 0 {
		return v, false
	}
	ch.received++
	if w == nil && ch.tree.history.tracing {
		ch.traceFill()
	}
	return ch.buffer.pop(), true
}

// TryReceive takes a value if one is there. It is no wait point, and works after
// a cancel too: use it to fill a batch, or to account for what was left behind.
func (ch *Channel[T]) TryReceive() (v T, ok bool) {
	ch.tree.lock()
	defer ch.tree.unlock()
	return ch.take()
}

// Each calls handle with one value after another. It returns nil once the
// channel is closed and drained, or else the first error.
func (ch *Channel[T]) Each(ctx context.Context, handle func(context.Context, T) error) error {
	for {
		v, err := ch.Receive(ctx)
		if err != nil {
			if _, cancelled := errors.AsType[*Cancellation](err); !cancelled && errors.Is(err, ErrClosed) {
				return nil
			}
			return err
		}
		if err := handle(ctx, v); err != nil {
			return err
		}
	}
}

// Close says that nothing more will be sent. Receivers drain what is buffered,
// and waiting senders get [ErrClosed]. Closing again does nothing.
func (ch *Channel[T]) Close() { ch.close() }

// Len returns the number of buffered values.
func (ch *Channel[T]) Len() int {
	ch.tree.lock()
	defer ch.tree.unlock()
	return ch.buffer.len()
}
