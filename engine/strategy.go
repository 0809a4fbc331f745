package engine

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// A Strategy is what a scope does when one of its coroutines fails.
type Strategy uint8

const (
	// FailTogether cancels the rest, and Wait returns the failure. It is the default.
	FailTogether Strategy = iota
	// Isolate records the failure and lets the rest go on. See [OnFailure].
	Isolate
	// Restart runs the coroutine again after a delay. See [RestartPolicy].
	Restart
)

var strategyNames = []string{"fail-together", "isolate", "restart"}

func (s Strategy) String() string { return nameOf(strategyNames, s) }

// ParseStrategy is the inverse of [Strategy.String], in any letter case.
func ParseStrategy(name string) (Strategy, error) {
	if i := slices.Index(strategyNames, keyword(name)); i >= 0 {
		return Strategy(i), nil
	}
	return 0, fmt.Errorf("unknown strategy %q: use fail-together, isolate or restart", name)
}

func (s Strategy) applyToScope(scope *Scope) { scope.strategy = s }

// supervision is what Isolate and Restart need, and most scopes do not.
type supervision struct {
	handler   OnFailure
	incidents fifo[*incident] // the oldest is being handled

	policy   RestartPolicy
	restarts fifo[time.Duration] // within the policy's window
	total    int                 // restarts ever
}

func (s *Scope) supervise() *supervision {
	if s.supervision == nil {
		s.supervision = &supervision{policy: defaultRestarts}
	}
	return s.supervision
}

// Strategy returns the strategy in force, which SetStrategy or a command may have switched.
func (s *Scope) Strategy() Strategy {
	t := s.node.tree
	t.lock()
	defer t.unlock()
	return s.strategy
}

// SetStrategy decides what happens to the failures from now on.
func (s *Scope) SetStrategy(strategy Strategy) {
	t := s.node.tree
	t.lock()
	defer t.unlock()
	s.strategy = strategy
}

// Failures returns the failures that began in the scope, those that it isolated
// or restarted too, as far as the tree's bounded record goes.
func (s *Scope) Failures() []*Failure {
	t := s.node.tree
	t.lock()
	defer t.unlock()
	return slices.DeleteFunc(t.history.newestFailures(maxFailures), func(f *Failure) bool { return f.scope != s.node.id })
}

// fail deals with the fault that ended n's attempt, and reports whether n restarts.
func (n *node) fail(f *fault) (restarts bool) {
	if s := n.scope; s != nil { // a body meets no strategy
		if !f.passedOn {
			s.bodyErr = f.origins[0]
		}
		s.announce(f, n, EffectEndsRun, 0)
		s.failWith(f)
		return false
	}
	n.more().failure = f.origins[0]
	restarts = n.parent.scope.meet(f, n)
	if n.ctx.cause.Load() == nil {
		n.interrupt(n.cancellationBy(f))
	}
	if !restarts {
		n.settle(Failed, f.err)
	}
	return restarts
}

// meet applies the strategy to a fault from one of the scope's coroutines, or
// from a scope below that nobody collected.
func (s *Scope) meet(f *fault, from *node) (restarts bool) {
	effect := EffectStopsScope
	switch {
	case from.task() != nil:
		s.announce(f, from, EffectKept, 0)
		return false
	case from.optional != nil && from.optional.handles != nil:
		s.announce(f, from, effect, 0)
		s.failWith(from.optional.handles.fault, f)
		return false
	case s.failed:
		effect = EffectAttached
	case s.tasks != nil:
	case s.strategy == Isolate:
		s.announce(f, from, EffectIsolated, 0)
		s.isolate(f, from)
		return false
	case s.strategy != Restart || from.kind != KindCoroutine || from.cause != nil:
	case f.final:
		effect = EffectFinal
	default:
		if s.supervise().spendRestart(s.node.tree.now()) {
			s.announce(f, from, EffectRestarts, from.planRestart(s.supervision.policy))
			return true
		}
		effect = EffectBudgetSpent
	}
	s.announce(f, from, effect, 0)
	if from.kind == KindCoroutine {
		from.setState(Failed) // so that it is not counted among those it cancels
	}
	s.failWith(f)
	return false
}

func (s *Scope) announce(f *fault, from *node, effect Effect, delay time.Duration) {
	first := f.origins[0].info
	s.node.tree.log(Event{
		Kind: EventFailure, Path: from.path(), Scope: s.node.path(), Opener: s.node.soleOpener(), Text: first.Message,
		Failure: first.ID, PassedOn: f.passedOn, Effect: effect, Delay: delay,
	})
}

// failWith records the faults, the cause first, and then cancels the scope.
func (s *Scope) failWith(faults ...*fault) {
	n := s.node
	for _, f := range faults {
		isNew := false // a coroutine may pass on what the scope already holds
		for _, origin := range f.origins {
			isNew = isNew || origin.heldBy != n.id
			origin.heldBy = n.id
		}
		if isNew {
			s.faults = append(s.faults, f)
		}
	}
	s.stopFor(faults[0])
}

func (s *Scope) stopFor(f *fault) {
	if !s.failed {
		s.failed = true
		s.node.more().failure = f.origins[0]
		s.node.cancel(s.node.cancellationBy(f))
	}
}

// An incident is an isolated fault that awaits the handler.
type incident struct {
	fault *fault
	from  *node // a coroutine, or a root's body
}

func (s *Scope) isolate(f *fault, from *node) {
	if s.supervision == nil || s.supervision.handler == nil {
		return
	}
	if from.scope != nil {
		from = from.parent
	}
	from.pending++
	s.supervision.incidents.push(&incident{f, from})
	if s.supervision.incidents.len() == 1 {
		s.handleNext()
	}
}

// handleNext starts the handler even in a cancelled scope, with a cancelled
// ctx: it may be the only one to hear of the failure.
func (s *Scope) handleNext() {
	t, next := s.node.tree, *s.supervision.incidents.at(0)
	n := newNode(KindCoroutine, "handler", s.node.ctx.values)
	n.more().handles = next
	s.admit(n, nil, function(func(ctx context.Context) error {
		return s.supervision.handler(ctx, s, Coroutine{next.from}, next.fault.err)
	}))
	if s.node.cause != nil {
		n.spread(s.node.cause)
	}
	t.start(n)
}

func (s *Scope) handled() {
	s.supervision.incidents.pop().from.release()
	if s.supervision.incidents.len() > 0 {
		s.handleNext()
	}
}
