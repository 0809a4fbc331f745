package engine

import (
	"context"
	"time"
)

// An Option sets up a scope or a root. It is a [Strategy], a [Deadline], an
// [OnFailure], a [RestartPolicy] or [Inline].
type Option interface{ applyToScope(*Scope) }

// A GroupOption sets up a group, task set or pool. It is a [Limit], a [QueueLimit],
// a [Deadline] or [Inline].
type GroupOption interface{ applyToGroup(*Scope, *limits) }

func (s *Scope) configure(options []Option) {
	for _, option := range options {
		if handler, _ := option.(OnFailure); handler != nil {
			s.strategy = Isolate // a strategy among the options replaces it below
		}
	}
	for _, option := range options {
		option.applyToScope(s)
	}
	s.begin()
}

// Deadline cancels a scope this long after it was opened. It limits the work,
// where the bound of a wait limits only the wait.
type Deadline time.Duration

func (d Deadline) applyToScope(s *Scope) {
	at := s.node.tree.after(time.Duration(d))
	if b := s.node.bounds(); b != nil {
		at = min(at, b.timerAt)
	}
	s.node.limitTo(at)
}

func (d Deadline) applyToGroup(s *Scope, _ *limits) { d.applyToScope(s) }

// OnFailure is called for each failure that [Isolate] sets aside, and makes that
// the strategy unless another is given. Calls take turns, each as a coroutine of
// the scope, and failed still counts as part of the scope meanwhile, so the handler
// may spawn a replacement. If it returns an error, both errors fail the scope.
type OnFailure func(ctx context.Context, scope *Scope, failed Coroutine, err error) error

func (h OnFailure) applyToScope(s *Scope) { s.supervise().handler = h }

// A RestartPolicy tunes [Restart]. A field left zero keeps its default.
type RestartPolicy struct {
	Budget   int           // restarts that the scope allows within Window: 10
	Window   time.Duration // 10s
	Delay    time.Duration // before a coroutine's first restart: 100ms
	MaxDelay time.Duration // the delay doubles up to this, until a Window passes quietly: 5s
}

var defaultRestarts = RestartPolicy{Budget: 10, Window: 10 * time.Second, Delay: 100 * time.Millisecond, MaxDelay: 5 * time.Second}

func (p RestartPolicy) applyToScope(s *Scope) {
	s.supervise().policy = RestartPolicy{
		Budget:   positiveOr(p.Budget, defaultRestarts.Budget),
		Window:   positiveOr(p.Window, defaultRestarts.Window),
		Delay:    positiveOr(p.Delay, defaultRestarts.Delay),
		MaxDelay: max(positiveOr(p.MaxDelay, defaultRestarts.MaxDelay), p.Delay),
	}
}

func positiveOr[T int | time.Duration](value, fallback T) T {
	if value > 0 {
		return value
	}
	return fallback
}

type limits struct{ running, queued int } // zero is no limit

// Limit is how many of a group's tasks run at once; zero is no limit. The
// others queue in order, and have no coroutine yet. Unlike errgroup's SetLimit it
// does not make Spawn wait: [QueueLimit] does that.
type Limit int

func (l Limit) applyToGroup(_ *Scope, to *limits) { to.running = max(int(l), 0) }

// QueueLimit makes Spawn wait while this many tasks are queued; zero is no
// limit. A [TaskSet] counts its untaken results too, so something else must be
// taking them.
type QueueLimit int

func (l QueueLimit) applyToGroup(_ *Scope, to *limits) { to.queued = max(int(l), 0) }
