package engine

import "context"

// A Group is a scope whose tasks have results. It has no strategy: how it is
// awaited decides what a failure means. It keeps every result, and stops taking
// tasks on Close or when one of its futures settles.
type Group[T any] struct {
	tasks[T]
	all         *Future[Results[T]]
	race, first contest[T]
}

// A contest looks for a winner among the results.
type contest[T any] struct {
	future *Future[T]
	seen   int
}

// NewGroup opens a group under the coroutine that ctx belongs to, as
// [NewScope] does for a scope.
func NewGroup[T any](ctx context.Context, name string, options ...GroupOption) *Group[T] {
	g := &Group[T]{}
	g.open(ctx, &g.tasks, "NewGroup", name, options)
	return g
}

// All gives every result, or nothing. From now on one failure, earlier or later,
// cancels the other tasks, and the error is a [*Composite] of all failures.
func (g *Group[T]) All() *Future[Results[T]] { return ask(g, &g.all, modeAll) }

// Race gives the value or the error of the first task to finish. It cancels the
// others, and leaves the wait for them to the enclosing scope.
func (g *Group[T]) Race() *Future[T] { return ask(g, &g.race.future, modeRace) }

// Any is Race for the first success. If all tasks fail, the error is a
// [*Composite]. Otherwise the losers' failures need SuppressErrors.
func (g *Group[T]) Any() *Future[T] { return ask(g, &g.first.future, modeAny) }

func ask[T, V any](g *Group[T], future **Future[V], mode string) *Future[V] {
	n := g.scope.node
	g.scope.lock()
	defer n.tree.unlock()
	if *future == nil {
		*future = &Future[V]{node: n.newCell(mode)}
		g.mode, g.changed = mode, g.settleFutures
		g.contested = g.contested || mode != modeAll
		if mode == modeAll {
			g.allOrNothing = true
			if g.firstError != nil {
				g.stopFor(g.firstError)
			}
		}
		g.settleFutures()
		g.refreeze()
	}
	return *future
}

func (g *Group[T]) settleFutures() {
	g.decide(&g.race, true)
	g.decide(&g.first, false)
	if g.all == nil || g.all.node.settled() || g.scope.node.pending > 0 {
		return
	}
	g.stopTaking()
	complete := g.firstError == nil && g.results.len() == g.spawned && !g.scope.failed && !g.scope.openedTooLate()
	if complete && (g.spawned > 0 || g.scope.stopped() == nil) {
		g.all.settle(g.gather(), nil)
		return
	}
	settleWithError(g, g.all)
}

func (g *Group[T]) decide(c *contest[T], failureWins bool) {
	if c.future == nil || c.future.node.settled() {
		return
	}
	for ; c.seen < g.results.len(); c.seen++ {
		r, failed := g.results.at(c.seen), g.errorAt(c.seen)
		switch {
		case failed == nil:
			c.future.ctx = r.ctx
			c.future.settle(r.value, nil)
		case failureWins && failed.fault != nil:
			c.future.node.more().carries = []*fault{failed.fault}
			c.future.settle(r.value, failed.fault.err)
		default:
			continue
		}
		n := g.scope.node
		g.winner = keyAt(r.position, g.keys)
		g.stopTaking()
		if n.alive() > 0 || g.queue.len() > 0 {
			cause := n.cancellation(ByRace, n.path()+"/"+g.winner)
			cause.routine = n.tree.sim == nil // a live program races too often for its story to tell
			n.cancel(cause)
		}
		return
	}
	if g.running == 0 {
		g.stopTaking()
		settleWithError(g, c.future)
	}
}

func settleWithError[T, V any](g *Group[T], future *Future[V]) {
	var none V
	faults, err := g.whyNoValue(g.scope.faults)
	future.node.more().carries = faults
	if len(faults) > 0 && !g.scope.node.closed {
		g.scope.stopFor(faults[0])
	}
	future.settle(none, err)
}
