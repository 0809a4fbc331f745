package engine

import (
	"context"
	"math/rand/v2"
	"strings"
	"time"
)

// A Case is one operation that [Select] may carry out. Make it with
// [Channel.Sending] or [Channel.Receiving]. The zero Case is never ready.
type Case struct {
	pipe *pipe
	side *side
	slot any // the value to send or the place to receive it in, as a pointer

	// try moves a value if it can do so at once. Its error is the channel's refusal.
	try func(caller) (moved bool, err error)
}

// Sending is the case that sends v. On a nil channel it is never ready.
func (ch *Channel[T]) Sending(v T) Case {
	if ch == nil {
		return Case{}
	}
	return Case{ch.pipe, &ch.sending, &v, func(c caller) (bool, error) { return ch.trySend(c, v) }}
}

// Receiving is the case that receives a value into *to, or drops it if to is nil.
// On a nil channel it is never ready.
func (ch *Channel[T]) Receiving(to *T) Case {
	if ch == nil {
		return Case{}
	}
	if to == nil {
		to = new(T)
	}
	return Case{ch.pipe, &ch.receiving, to, func(c caller) (bool, error) {
		v, moved, err := ch.tryReceive(c)
		if moved {
			*to = v
		}
		return moved, err
	}}
}

// Select waits until one of the cases can go ahead, carries out that one alone,
// and returns its index. Among several that are ready it draws one, as Go's select does.
//
// If it returns an error it has moved nothing. The index is then that of the
// channel which refused, as with [ErrClosed], or else -1: ctx was cancelled, or
// bound ran out and the error is a [*TimeoutError]. A bound of 0 does not wait.
// The channels must belong to one tree.
func Select(ctx context.Context, bound time.Duration, cases ...Case) (chosen int, err error) {
	t := treeOfCases(ctx, cases)
	c, err := t.enter(ctx)
	if err != nil {
		return -1, err
	}
	if err := c.err(); err != nil {
		return -1, t.pass(err)
	}
	for _, i := range t.shuffled(len(cases)) {
		if cases[i].pipe == nil {
			continue
		}
		if moved, err := cases[i].try(c); moved || err != nil {
			return i, t.pass(err)
		}
	}
	arms := &selectArms{cases: cases, chosen: -1}
	label := arms.label()
	if bound <= 0 {
		return -1, t.pass(&TimeoutError{Path: label, Bound: bound})
	}
	ending, err := t.park(c, &wait{kind: WaitSelect, label: label, until: t.after(bound), slot: arms})
	if ending == expired {
		err = &TimeoutError{Path: label, Bound: bound}
	}
	return arms.chosen, err
}

func treeOfCases(ctx context.Context, cases []Case) (t *Tree) {
	for _, c := range cases {
		switch {
		case c.pipe == nil:
		case t == nil:
			t = c.pipe.tree
		case t != c.pipe.tree:
			panic("engine.Select: the channels belong to different trees")
		}
	}
	if t == nil {
		return treeOrNew(ctx)
	}
	return t
}

func (t *Tree) shuffled(count int) []int {
	if t.sim != nil {
		return rand.New(&t.sim.order).Perm(count)
	}
	return rand.Perm(count)
}

// selectArms is the part of a Select's wait that stands in the channels' queues.
// Each arm is a waiter whose slot a channel can use, and whose wake goes to whole.
type selectArms struct {
	cases  []Case
	arms   []waiter
	chosen int
}

func (s *selectArms) label() string {
	var names []string
	for _, c := range s.cases {
		if c.pipe != nil {
			names = append(names, c.pipe.node.label())
		}
	}
	if names == nil {
		return "no channel"
	}
	return strings.Join(names, " or ")
}

func (s *selectArms) enqueue(whole *waiter) {
	s.arms = make([]waiter, len(s.cases))
	for i, c := range s.cases {
		if c.pipe != nil {
			arm := &s.arms[i]
			arm.queue, arm.slot, arm.owner = &c.side.queue, c.slot, whole.owner
			arm.extras = &waitExtras{whole: whole, arm: i}
			arm.queue.push(arm)
			c.pipe.listAgain()
		}
	}
}

func (s *selectArms) dequeue() {
	for i := range s.arms {
		if arm := &s.arms[i]; arm.queue != nil {
			arm.queue.remove(arm)
			arm.queue = nil
		}
	}
}
