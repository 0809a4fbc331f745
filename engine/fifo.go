package engine

import (
	"math/bits"
	"slices"
)

// push is append that always doubles. A long slice that append grows leaves four
// times its size behind as garbage.
func push[T any](items []T, v T) []T {
	if len(items) == cap(items) {
		items = slices.Grow(items, len(items))
	}
	return append(items, v)
}

// A fifo is a queue in a ring that grows as needed. Its zero value is empty.
type fifo[T any] struct {
	ring        []T // its length is zero or a power of two
	head, count int
}

func (q *fifo[T]) len() int { return q.count }

// at returns the i-th oldest item.
func (q *fifo[T]) at(i int) *T { return &q.ring[(q.head+i)&(len(q.ring)-1)] }

func (q *fifo[T]) push(v T) {
	if q.count == len(q.ring) {
		q.reserve(q.count + 1)
	}
	*q.at(q.count) = v
	q.count++
}

// reserve makes room for count items in all.
func (q *fifo[T]) reserve(count int) {
	if count <= len(q.ring) {
		return
	}
	ring := make([]T, max(4, 1<<bits.Len(uint(count-1))))
	n := copy(ring, q.ring[q.head:])
	copy(ring[n:], q.ring[:q.head])
	q.ring, q.head = ring, 0
}

func (q *fifo[T]) pop() T {
	var zero T
	v := q.ring[q.head]
	q.ring[q.head] = zero
	q.head = (q.head + 1) & (len(q.ring) - 1)
	q.count--
	return v
}

// pushWithin pushes v, and first drops the oldest item if limit are held.
func (q *fifo[T]) pushWithin(limit int, v T) {
	if q.count == limit {
		q.pop()
	}
	q.push(v)
}

// replaceOldest is pop and push for items that hold no pointer. Unlike push it is inlined.
func (q *fifo[T]) replaceOldest(v T) {
	*q.at(q.count) = v
	q.head = (q.head + 1) & (len(q.ring) - 1)
}

// newest copies the last n items, oldest first.
func (q *fifo[T]) newest(n int) []T {
	n = min(n, q.count)
	if n <= 0 {
		return nil
	}
	items := make([]T, n)
	start := (q.head + q.count - n) & (len(q.ring) - 1)
	copy(items[copy(items, q.ring[start:]):], q.ring)
	return items
}
