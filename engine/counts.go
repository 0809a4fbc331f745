package engine

// Counting each birth and ending in every ancestor would take time in the square
// of a tree's depth. So a branch counts its own children at once, and tells its
// parent only when somebody asks, or when it leaves.

// counts is a branch's part in that.
type counts struct {
	below      Count   // right once the changed children have reported
	unreported Count   // the part of below that the parent has not been given
	changed    []*node // the children that have something to report, or whose own children do
	place      int     // in the parent's changed, counted from 1; 0 if it is not there
}

func (c *Count) add(change Count) {
	c.Alive += change.Alive
	c.Done += change.Done
	c.Cancelled += change.Cancelled
	c.Failed += change.Failed
}

// endedAs is the change when one coroutine ends in that state.
func endedAs(state State) Count {
	switch state {
	case Done:
		return Count{Alive: -1, Done: 1}
	case Cancelled:
		return Count{Alive: -1, Cancelled: 1}
	}
	return Count{Alive: -1, Failed: 1}
}

// count records a change among the coroutines below n.
func (n *node) count(change Count) {
	n.branch.below.add(change)
	n.branch.unreported.add(change)
	for ; n.parent != nil && n.branch.place == 0; n = n.parent {
		up := n.parent.branch
		up.changed = append(up.changed, n)
		n.branch.place = len(up.changed)
	}
}

// below returns the count of the coroutines below n.
func (n *node) below() Count {
	b := n.branch
	if b == nil {
		return Count{}
	}
	for len(b.changed) > 0 {
		b.changed[len(b.changed)-1].reportCounts()
	}
	return b.below
}

// reportCounts brings n's parent up to date with all below n.
func (n *node) reportCounts() {
	b := n.branch
	if b == nil || b.place == 0 {
		return
	}
	n.below()
	up := n.parent.branch
	last := len(up.changed) - 1
	up.changed[b.place-1], up.changed[last].branch.place = up.changed[last], b.place
	up.changed[last], up.changed, b.place = nil, up.changed[:last], 0
	n.parent.count(b.unreported)
	b.unreported = Count{}
}

// alive counts the coroutines at and below n that have not ended.
func (n *node) alive() int {
	count := n.below().Alive
	if n.kind == KindCoroutine && !n.settled() {
		count++
	}
	return count
}
