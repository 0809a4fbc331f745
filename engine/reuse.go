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

// nextTask admits a task from the queue, to follow one whose node is last. number
// is its key if it has no name.
func (s *Scope) nextTask(last *node, name string, number int, values *valueSource, b *bounds, body runnable) *node {
	lent := &struct {
		nodeContext
		loan loan
	}{}
	c := &lent.nodeContext
	if last.ctx.keepers.Load() != nil {
		c.keepers.Store(notYetKept)
	}
	n := last
	if last.reusable() {
		last.vacate()
	} else {
		n = &node{}
	}
	n.name, n.number, n.ctx = name, number, c
	c.node, c.values = n, values
	s.admit(n, b, body)
	if s.node.tree.sim == nil && s.node.branch.dropped > 0 { // until then, every task is listed
		lent.loan = loan{n.name, n.number}
		c.loan.Store(&lent.loan)
	}
	return n
}

func (n *node) reusable() bool {
	return n.ctx.loan.Load() != nil && n.state == Done && n.cause == nil && n.optional == nil && !n.tree.history.tracing
}

// vacate ends n's task and drops it from the tree at once.
func (n *node) vacate() {
	n.endContext()
	n.parent.branch.unlist(n)
	n.parent.branch.dropped++
	n.parent.pending--
	n.state, n.pending = Running, 0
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
