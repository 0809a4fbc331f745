package engine

import (
	"context"
	"iter"
	"maps"
	"math"
	"slices"
)

// Results holds the value of every task, in the order they were spawned.
type Results[T any] struct {
	values    []T
	positions []int // nil if they are 0, 1, 2…
	keys      map[int]string
	taken     map[string]int
	contexts  []*nodeContext // held, so that they last as the values do
}

// Values returns the values in the order their tasks were spawned.
func (r Results[T]) Values() []T { return r.values }

// Get returns the value under key, or the zero value if no task had that key.
func (r Results[T]) Get(key string) T {
	value, _ := r.Lookup(key)
	return value
}

// Lookup is Get, and also reports whether a task had that key.
func (r Results[T]) Lookup(key string) (value T, found bool) {
	i, ok := r.taken[key]
	if !ok {
		i = positionOf(key, math.MaxInt, r.keys)
	}
	if r.positions != nil {
		i, ok = slices.BinarySearch(r.positions, i)
		if !ok {
			return value, false
		}
	}
	if i < 0 || i >= len(r.values) {
		return value, false
	}
	return r.values[i], true
}

// ByKey yields each key and value, in the order of Values.
func (r Results[T]) ByKey() iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for i, value := range r.values {
			if r.positions != nil {
				i = r.positions[i]
			}
			if !yield(keyAt(i, r.keys), value) {
				return
			}
		}
	}
}

// gather returns the values held, which must all be successes.
func (p *tasks[T]) gather() Results[T] {
	all := Results[T]{values: make([]T, p.results.len()), keys: maps.Clone(p.keys), taken: maps.Clone(p.taken)}
	if p.results.len() < p.spawned { // a set has handed some over already
		all.positions = make([]int, p.results.len())
		for i := range all.positions {
			all.positions[i] = p.results.at(i).position
		}
		slices.Sort(all.positions)
	}
	for i := range all.values {
		r := p.results.at(i)
		place := r.position
		if all.positions != nil {
			place, _ = slices.BinarySearch(all.positions, place)
		}
		all.values[place] = r.value
		if r.ctx != nil {
			all.contexts = append(all.contexts, r.ctx)
		}
	}
	return all
}

// whyNoValue returns the error of a group that has no value to give, and the faults
// that the error carries.
func (p *tasks[T]) whyNoValue(faults []*fault) ([]*fault, error) {
	switch {
	case len(faults) > 0:
		return slices.Clone(faults), compose(faults)
	case p.scope.openedTooLate():
		return nil, ErrClosed
	case p.scope.node.cause != nil:
		return nil, p.scope.node.cause
	case p.firstError != nil && p.firstError.cause != nil:
		return nil, p.firstError.cause
	}
	return nil, ErrNoTasks
}

// read calls look under the lock, again after each change, until it is done.
func (p *tasks[T]) read(ctx context.Context, mode string, look func() (done bool, err error)) error {
	n := p.scope.node
	t := n.tree
	for {
		c, err := t.enter(ctx)
		if err != nil {
			return err
		}
		if err := c.err(); err != nil {
			return t.pass(err)
		}
		p.scope.wake()
		if c.within(n) && (mode == modeAll || mode == modeEach) {
			return t.pass(ErrWaitOnSelf)
		}
		if p.mode == "" || p.forgets {
			p.mode = mode
		}
		if done, err := look(); done {
			p.refreeze()
			return t.pass(err)
		}
		if _, err := t.park(c, &wait{kind: WaitResult, on: n, queue: &p.readers, until: Forever}); err != nil {
			return err
		}
	}
}

// reading keeps the group's failures from going up the tree while the caller
// may still receive them, until it calls done.
func (p *tasks[T]) reading() (done func()) {
	s := p.scope
	opener, t := s.node.parent, s.lock()
	defer t.unlock()
	if opener.closed {
		return func() {}
	}
	s.readers++
	opener.pending++
	return func() {
		t.lock()
		defer t.unlock()
		s.readers--
		if s.node.closed {
			s.handUp()
		}
		opener.release()
	}
}

// A Result is how one task ended.
type Result[T any] struct {
	Key   string
	Value T
	Err   error // its [*Failure] or [*Cancellation]
}

// hand returns the i-th result held. A set forgets it.
func (p *tasks[T]) hand(i int) Result[T] {
	r, failed := *p.results.at(i), p.errorAt(i)
	key := keyAt(r.position, p.keys)
	if p.forgets {
		p.results.remove(i)
		p.handed++
		p.untaken--
		delete(p.keys, r.position)
		delete(p.taken, key)
		delete(p.taskErrors, r.position)
		p.offerRoom()
	}
	return Result[T]{key, r.value, failed.receive()}
}

// Each calls handle with every result in order of completion, as they come. A
// failure is one more result, and cancels nobody. Each returns handle's first
// error, or nil once no more tasks can come and all results are out, or the
// cancellation if the whole was cancelled.
//
// A [Group] starts from its first result each time; a [TaskSet] hands each over once.
func (p *tasks[T]) Each(ctx context.Context, handle func(context.Context, Result[T]) error) error {
	defer p.reading()()
	var next Result[T]
	cursor, found := 0, false
	look := func() (bool, error) {
		found = cursor < p.results.len()
		if found {
			next = p.hand(cursor)
			if !p.forgets {
				cursor++
			}
			return true, nil
		}
		if p.running > 0 || p.refusal() == nil {
			return false, nil
		}
		if cause := p.scope.stopped(); cause != nil {
			return true, cause
		}
		return true, nil
	}
	for {
		if err := p.read(ctx, modeEach, look); err != nil || !found {
			return err
		}
		if err := handle(ctx, next); err != nil {
			return err
		}
	}
}

// Close says that no more tasks will come. Those already added run on.
func (p *tasks[T]) Close() {
	t := p.scope.lock()
	defer t.unlock()
	p.stopTaking()
	p.notify()
}

// Cancel drops the queued tasks and asks the running ones to stop. ctx says who asks.
func (p *tasks[T]) Cancel(ctx context.Context) { p.scope.Cancel(ctx) }

// Dispose cancels whatever still runs and waits for it, as [Scope.Dispose] does.
func (p *tasks[T]) Dispose(ctx context.Context) { p.scope.Dispose(ctx) }

// SuppressErrors acknowledges the failures that nobody receives, later ones too.
// Without it they go to the enclosing scope once the opener has ended.
func (p *tasks[T]) SuppressErrors() {
	t := p.scope.node.tree
	t.lock()
	defer t.unlock()
	for _, f := range p.scope.unreceived() {
		f.receive()
	}
	p.scope.suppressed = true
}
