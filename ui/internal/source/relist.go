package source

import (
	"maps"

	"canopy/engine"
)

// unfolded returns q without its filter and the folds that hide rows. What it lists
// is worth keeping, because relist can hide them again.
func unfolded(q engine.Query) engine.Query {
	q.Filter, q.Show = "", maps.Clone(q.Show)
	maps.DeleteFunc(q.Show, func(_ uint64, count int) bool { return count == 0 })
	return q
}

// relist returns s with only the nodes that q's folds and filter leave.
func relist(s *engine.Snapshot, q engine.Query) *engine.Snapshot {
	l := relisting{rest: s.Nodes, query: q}
	l.add()
	listed := *s
	listed.Nodes = l.nodes
	return &listed
}

type relisting struct {
	rest, nodes []engine.Node
	query       engine.Query
}

// add lists the next node and what is below it, and reports whether the filter leaves any of them.
func (l *relisting) add() (found bool) {
	self, n := len(l.nodes), &l.rest[0]
	l.nodes, l.rest = append(l.nodes, *n), l.rest[1:]
	count, shown := l.query.Show[n.ID]
	folded := shown && count == 0 && l.query.Filter == ""
	for len(l.rest) > 0 && l.rest[0].Depth > n.Depth {
		child := len(l.nodes)
		if l.add() && !folded {
			found = true
		} else {
			l.nodes = l.nodes[:child]
			l.nodes[self].Unlisted++
		}
	}
	return found || l.query.Matches(n)
}
