package engine

import "context"

// A TaskSet is a [Group] that hands each result over once and then forgets it.
// With a [QueueLimit] its memory is flat over any number of tasks.
type TaskSet[T any] struct{ tasks[T] }

// NewTaskSet opens a set under the coroutine that ctx belongs to, as
// [NewScope] does for a scope.
func NewTaskSet[T any](ctx context.Context, name string, options ...GroupOption) *TaskSet[T] {
	s := &TaskSet[T]{}
	s.forgets = true
	s.open(ctx, &s.tasks, "NewTaskSet", name, options)
	return s
}

// Next takes the result of the next task to finish. The error is about the wait,
// not the task: [ErrNoTasks] if none is left, or a cancellation.
func (s *TaskSet[T]) Next(ctx context.Context) (next Result[T], err error) {
	defer s.reading()()
	err = s.read(ctx, modeNext, func() (bool, error) {
		switch {
		case s.results.len() > 0:
			next = s.hand(0)
			return true, nil
		case s.running > 0:
			return false, nil
		}
		return true, s.takeErrors()
	})
	return next, err
}

// Any takes the next success, and leaves failures in the set. If no success can
// come, it takes the failures as a [*Composite]. It cancels nobody.
func (s *TaskSet[T]) Any(ctx context.Context) (next Result[T], err error) {
	defer s.reading()()
	err = s.read(ctx, modeAny, func() (bool, error) {
		for i := range s.results.len() {
			if s.errorAt(i) == nil {
				next = s.hand(i)
				return true, nil
			}
		}
		if s.running > 0 {
			return false, nil
		}
		return true, s.takeErrors()
	})
	return next, err
}

// All waits for the tasks added so far, and takes every result or none: one
// failure cancels the set, and the error is a [*Composite].
func (s *TaskSet[T]) All(ctx context.Context) (all Results[T], err error) {
	defer s.reading()()
	seen, handed, spoiled := 0, 0, false
	err = s.read(ctx, modeAll, func() (bool, error) {
		if handed != s.handed { // another reader has shifted the results
			seen, handed = 0, s.handed
		}
		for ; seen < s.results.len() && !spoiled; seen++ {
			if failed := s.errorAt(seen); failed != nil {
				spoiled = true
				s.stopFor(failed)
			}
		}
		switch {
		case s.running > 0:
			return false, nil
		case spoiled || s.scope.stopped() != nil:
			return true, s.takeErrors()
		}
		all = s.gather()
		for s.results.len() > 0 {
			s.hand(0)
		}
		return true, nil
	})
	return all, err
}

// takeErrors empties the set, and returns why it has no value to give.
func (s *TaskSet[T]) takeErrors() error {
	var faults []*fault
	s.firstError = nil
	for s.results.len() > 0 {
		if failed := s.errorAt(0); failed != nil {
			s.firstError = failed
			if failed.fault != nil {
				faults = append(faults, failed.fault)
			}
		}
		s.hand(0)
	}
	_, err := s.whyNoValue(faults)
	return err
}
