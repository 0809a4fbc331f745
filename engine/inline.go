package engine

// Inline makes a scope or group share the name and the path of its opener, so that
// its coroutines are at "opener/child". A command for that path goes to the opener,
// except that a strategy goes to the scope.
//
// An opener has one such scope at a time: a new one replaces one that has ended,
// as after a restart. While the old one is open, the option does nothing.
type Inline struct{}

func (Inline) applyToScope(s *Scope) {
	n := s.node
	if !n.listed() {
		return
	}
	if old := n.parent.inlineScope(); old != nil {
		if !old.closed {
			return
		}
		n.parent.branch.forget(old)
	}
	s.inline = true
	n.parent.branch.rename(n, n.parent.label(), 0)
}

func (i Inline) applyToGroup(s *Scope, _ *limits) { i.applyToScope(s) }

func (n *node) isInline() bool { return n.scope != nil && n.scope.inline }

// inlineScope returns the child that shares n's path, or nil.
func (n *node) inlineScope() *node {
	for c := n.firstChild(); c != nil; c = c.next {
		if c.isInline() {
			return c
		}
	}
	return nil
}

// addressee returns which of the nodes at n's path a command is for.
func (n *node) addressee(c Command) *node {
	if inner := n.inlineScope(); inner != nil && (c.Verb == VerbStrategy || c.Node == inner.id) {
		return inner
	}
	if inner := n.soleScope(); inner != nil && c.Verb == VerbStrategy {
		return inner
	}
	return n
}

// forget takes an ended child out of the tree, and does not count it as dropped.
func (b *branch) forget(n *node) {
	var before *node
	link := &b.oldestEnded
	for *link != n {
		before, link = *link, &(*link).nextEnded
	}
	*link, n.nextEnded = n.nextEnded, nil
	if b.newestEnded == n {
		b.newestEnded = before
	}
	b.endedCount--
	b.unlist(n)
}
