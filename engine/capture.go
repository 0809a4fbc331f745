package engine

import (
	"fmt"
	"slices"
)

// Snapshot returns the tree as it is now.
func (t *Tree) Snapshot(q Query) *Snapshot {
	t.lock()
	defer t.unlock()
	h := &t.history
	s := &Snapshot{
		Simulated: t.sim != nil, Now: t.now(), Outcome: t.outcome(),
		FailureCount: h.failureCount, LastCommand: h.lastCommand,
		Events: h.events.newest(positiveOr(q.Recent, maxEvents)),
	}
	if t.sim != nil {
		s.Step = t.sim.steps
	} else if t.root.closed {
		s.Now = t.root.since
	}
	for _, f := range h.newestFailures(positiveOr(q.Recent, maxFailures)) {
		s.Failures = append(s.Failures, f.info)
	}
	for _, c := range t.counters {
		s.Counters = append(s.Counters, CounterInfo{c.name, c.Value(), int(c.total.Load()), CounterRole(c.role.Load())})
	}
	for _, a := range t.actions {
		s.Actions = append(s.Actions, a.ActionInfo)
	}

	c := capture{snapshot: s, lines: q.Lines}
	if q.Merge && q.Filter == "" {
		t.listMerged(c, q)
	} else {
		c.list(t.root, t.choose(q))
	}
	if q.Changes {
		s.Changes, s.ChangesFrom = h.changesFor(q, s.Nodes), h.changesFrom
	}
	return s
}

func (t *Tree) outcome() Outcome {
	switch {
	case t.root.state == Done:
		return OutcomeDone
	case t.root.state == Failed:
		return OutcomeFailed
	case t.root.state == Cancelled:
		return OutcomeCancelled
	case t.sim != nil && t.sim.stuck():
		return OutcomeDeadlock
	}
	return OutcomeRunning
}

type capture struct {
	snapshot *Snapshot
	chosen   selection
	lines    bool
}

func (c *capture) list(root *node, chosen selection) {
	count := 1
	for _, children := range chosen {
		count += len(children)
	}
	c.chosen, c.snapshot.Nodes = chosen, make([]Node, 0, count)
	c.add(root)
}

// add lists n and the chosen nodes below it. It asks for paths on the way back
// up, when those of the children have made them known.
func (c *capture) add(n *node) {
	i := len(c.snapshot.Nodes)
	c.snapshot.Nodes = append(c.snapshot.Nodes, Node{})
	for _, child := range c.chosen[n] {
		c.add(child)
	}
	c.snapshot.Nodes[i] = c.describe(n)
}

func (c *capture) describe(n *node) Node {
	info := Node{ID: n.id, Depth: int(n.depth), Name: n.label(), Path: n.path(), Kind: n.kind, State: n.state, Order: n.order}
	if n.running {
		n.ctx.loan.Store(nil) // a task that has been shown must be seen to end
	}
	if n.state >= Restarting {
		info.Since = n.since
	} else if n.tree.history.ages {
		info.Born = n.since
	}
	if n.parent != nil {
		info.Parent = n.parent.id
	}
	if n.cause != nil && (n.state == Cancelling || n.state == Cancelled) {
		info.Cause = n.cause.describe()
	}
	if n.waits != nil {
		info.Wait = n.describeWait()
	}
	if c.lines && (n.running || n.waits != nil) {
		info.Stack = n.stack()
		if info.Stack == nil && n.body != nil {
			if start := startOf(n.body.function()); start != nil {
				info.Start = &start[0]
			}
		}
	}
	if n.optional != nil {
		n.optional.describe(&info)
	}
	if n.scope != nil {
		n.scope.describe(&info)
	}
	if b := n.branch; b != nil {
		info.Children, info.Unlisted, info.Dropped = b.listed, b.listed-len(c.chosen[n]), b.dropped
		info.Tally, info.Below = b.tally, n.below()
	}
	return info
}

// soleOpener returns the name of the coroutine that has opened n and no other scope, or "".
func (n *node) soleOpener() string {
	if n == nil || n.parent == nil || !n.parent.opensOne() {
		return ""
	}
	return n.parent.label()
}

func (n *node) opensOne() bool {
	return n.kind == KindCoroutine && n.branch != nil && n.branch.listed == 1 && n.branch.dropped == 0
}

// soleScope returns the only scope or group that the coroutine n has opened, or nil.
// A viewer shows the two as one, so a path may leave that scope out.
func (n *node) soleScope() *node {
	if !n.opensOne() || n.firstChild().scope == nil {
		return nil
	}
	return n.firstChild()
}

func (n *node) describeWait() *Wait {
	w := n.waits.shown()
	info := &Wait{
		Kind: w.kind, Label: w.label, Since: w.since, Until: w.until, Shielded: n.waits.shielded,
		Others: w.older != nil && w.older.kind != WaitWork,
	}
	if x := w.extras; x != nil && len(x.args) > 0 {
		args := make([]any, len(x.args))
		for i, arg := range x.args {
			args[i] = arg
		}
		info.Label, info.Template = fmt.Sprintf(w.label, args...), &Template{w.label, slices.Clone(x.args)}
	}
	if w.on != nil {
		info.On, info.OnID, info.Own = w.on.path(), w.on.id, w.on == n.soleScope()
	}
	return info
}

func (o *optional) describe(info *Node) {
	info.CancelAt = o.cancelAt
	if o.restart != nil {
		info.Restarts = o.restart.count
	}
	if o.failure != nil {
		failure := o.failure.info
		info.Failure = &failure
	}
	if o.injected != nil {
		info.Cause = o.injected.describe()
	}
	for _, u := range o.uses {
		info.Uses = append(info.Uses, Use{Channel: u.pipe.node.id, Sends: u.side == &u.pipe.sending})
	}
	if o.usesOver {
		info.Uses, info.Used = nil, info.Uses
	}
	if p := o.channel; p != nil {
		info.Channel = &ChannelInfo{
			Length: p.sent - p.received, Capacity: p.capacity, Sent: p.sent, Received: p.received,
			Closed: p.closed, Senders: p.sending.describe(), Receivers: p.receiving.describe(),
		}
	}
}

func (s *side) describe() ChannelSide {
	const named = 5
	info := ChannelSide{Waiting: s.queue.len, Gone: s.used && s.alive == 0}
	for w := s.queue.head; w != nil && len(info.First) < named; w = w.next {
		name := "a goroutine"
		if w.owner != nil {
			name = w.owner.label()
		}
		info.First = append(info.First, name)
	}
	return info
}

func (s *Scope) describe(info *Node) {
	info.Scope = &ScopeInfo{Strategy: s.strategy, Policy: defaultRestarts}
	if b := s.node.bounds(); b != nil && b.timerAt != Forever {
		info.Scope.Deadline = b.timerAt
	}
	if v := s.supervision; v != nil {
		info.Restarts = v.total
		info.Scope.Handler, info.Scope.Policy, info.Scope.Recent = v.handler != nil, v.policy, v.recentRestarts(s.node.tree.now())
	}
	if s.node.closed && s.node.parent != nil && s.readers == 0 {
		info.Scope.Uncollected = len(s.unreceived())
	}
	info.Group = s.groupInfo()
}

func (s *Scope) groupInfo() *GroupInfo {
	switch {
	case s.tasks != nil:
		return s.tasks.describe()
	case s.endedGroup != nil:
		return new(*s.endedGroup)
	}
	return nil
}
