package engine

// A scope stays open after Wait, but a coroutine that opens scope after scope
// must not hold them all. So it puts the older idle ones away: they leave the
// tree, and come back, with all that happened meanwhile, if they are used again.

// idleKept is how many idle scopes a coroutine keeps listed.
const idleKept = 16

// putIdleScopesAway is called for each scope that n opens, and takes constant time on average.
func (n *node) putIdleScopesAway() {
	b := n.branch
	b.opened++
	if n.pending <= 2*idleKept || b.opened < b.listed/2 {
		return
	}
	b.opened = 0
	seen := 0
	for c := b.tail; c != nil; {
		older := c.prev
		if c.scope != nil && c.scope.idle() {
			seen++
			if seen > idleKept {
				c.scope.putAway()
			}
		}
		c = older
	}
}

// idle reports whether s is open, and nobody runs in it or waits for news of it.
func (s *Scope) idle() bool {
	n := s.node
	if n.closed || n.pending > 0 || n.cause != nil || s.sealed || s.readers > 0 || s.tasks != nil && s.tasks.awaited() {
		return false
	}
	for i := 0; n.branch != nil && n.branch.channels != nil && i < n.branch.channels.len(); i++ {
		if !(*n.branch.channels.at(i)).idle() {
			return false
		}
	}
	return true
}

func (s *Scope) putAway() {
	n := s.node
	if n.parent.branch.names == nil {
		n.parent.branch.indexNames()
	}
	s.away = n.parent.branch.names.find(n.name)
	n.unwatchBounds()
	n.reportCounts()
	n.parent.branch.unlist(n)
	n.parent.branch.dropped++
	n.parent.pending--
	s.leaveWithOpener()
}

// wake must be called under the lock before any use of a scope from outside the tree's own walks.
func (s *Scope) wake() {
	if s.away != nil {
		s.comeBack()
	}
}

func (s *Scope) comeBack() {
	n, t := s.node, s.node.tree
	left := s.away
	s.away = nil
	s.moveUnder(s.under.current())
	if n.parent.closed {
		s.endAway()
		return
	}
	n.parent.branch.dropped--
	if use := n.parent.branch.names.find(n.name); use != nil && use != left && use.last >= n.number {
		n.number = use.last + 1 // its name was forgotten, and a newer scope may have its label
		n.walk(func(below *node) bool {
			if below.branch != nil {
				below.branch.path = ""
			}
			return true
		})
	}
	n.list()
	n.parent.pending++
	n.watchBounds()
	if b := n.bounds(); b != nil && b.timerAt <= t.now() {
		b.timer.fire()
	}
	s.heedOpener()
	t.review(n)
	t.endReviewed()
}

// endAway ends a scope whose opener ended while it was away.
func (s *Scope) endAway() {
	n := s.node
	if cause := s.under.cause.Load(); cause != nil && cause != ended && !s.detached() {
		n.cause = cause
	}
	s.conclude()
	n.closed = true
}
