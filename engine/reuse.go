package engine

// Most of what a short task costs is its node. So in a long stream of tasks, one
// that has only run and returned hands its node to the next in the queue, and is
// just counted. Its ctx has the node on loan: if the engine or a viewer sees the
// task, the loan ends and the node stays the task's own.

// A loan holds what is needed to stand in for a node that has moved on.
type loan struct {
	name   string
	number int
}

// lentContext returns a ctx for the task that follows the one whose ctx is last.
func lentContext(last *nodeContext) (*nodeContext, *loan) {
	both := &struct {
		ctx  nodeContext
		loan loan
	}{}
	if last.keepers.Load() != nil {
		both.ctx.keepers.Store(notYetKept)
	}
	both.ctx.loan.Store(&both.loan)
	return &both.ctx, &both.loan
}

// A nextTask is what a runner has taken from its queue.
type nextTask struct {
	name   string
	number int // its key, if it has no name
	values *valueSource
	bounds *bounds
}

// admitAfter gives a task from the queue a node of its own.
func (task nextTask) admitAfter(last *node) *node {
	c, loan := lentContext(last.ctx)
	n := &node{name: task.name, number: task.number, ctx: c}
	c.node, c.values = n, task.values
	last.parent.scope.admit(n, task.bounds, last.body)
	loan.name, loan.number = n.name, n.number
	if n.tree.sim != nil || n.tree.history.tracing || n.parent.branch.dropped == 0 { // then every task is listed
		c.loan.Store(nil)
	}
	return n
}

// handOver ends n's task, which has succeeded, and gives n to the next, if it can.
// It is called without the lock, and holds it for as short a time as it can.
func (n *node) handOver() bool {
	c, loan := lentContext(n.ctx)
	t := n.tree
	t.lock()
	defer t.unlock()
	if n.ctx.loan.Load() == nil || n.cause != nil || n.optional != nil || t.history.tracing {
		return false
	}
	task, ok := n.task().succeedAndTake(n)
	if !ok {
		return false
	}
	b := n.parent.branch
	b.tally[Done]++
	b.dropped++
	n.parent.count(Count{Done: 1})
	c.node, c.values, c.deadline = n, task.values, n.ctx.deadline
	n.endContext()
	t.lastID++
	n.id, n.ctx = t.lastID, c
	if t.history.ages {
		n.since = t.now()
	}
	b.rename(n, task.name, task.number)
	loan.name, loan.number = n.name, n.number
	return true
}

// endLoan returns c, whose node then stays its own, or a stand-in if it is too late.
func (c *nodeContext) endLoan() *nodeContext {
	n := c.node
	n.tree.lock()
	defer n.tree.unlock()
	loan := c.loan.Load()
	if loan == nil || n.ctx == c {
		c.loan.Store(nil)
		return c
	}
	standIn := &nodeContext{values: c.values, deadline: c.deadline}
	standIn.node = &node{tree: n.tree, parent: n.parent, depth: n.depth, name: loan.name, number: loan.number, state: Done, closed: true}
	standIn.cause.Store(c.cause.Load())
	standIn.std.Store(c.standard())
	standIn.keepers.Store(c.keepers.Load())
	return standIn
}
