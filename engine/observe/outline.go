package observe

import (
	"slices"

	"canopy/engine"
)

// A Row is one thing that a viewer shows of a tree.
type Row struct {
	Node *engine.Node

	// Opened is the single scope or group that the coroutine Node has opened. The
	// two are one thing to a viewer, under the coroutine's name.
	Opened *engine.Node

	// More marks the counted row that stands for Node's unlisted children.
	More   bool
	Hidden engine.Tally

	Depth  int
	Parent int  // its row, or -1
	Last   bool // no sibling follows
	Open   bool // rows of its children follow
}

// Holder returns the node whose children are the row's children.
func (r Row) Holder() *engine.Node {
	if r.Opened != nil {
		return r.Opened
	}
	return r.Node
}

// Shown returns the node whose state is the row's. That is the coroutine, unless
// it only waits for a scope that is stopping, or has left one running.
func (r Row) Shown() *engine.Node {
	switch n, scope := r.Node, r.Opened; {
	case scope == nil:
	case n.Scope != nil && n.State == engine.Running: // a root that is only its group
		return scope
	case n.State == engine.Done && !scope.State.Ended(), r.Waits() && n.State == engine.Blocked && scope.State == engine.Cancelling:
		return scope
	}
	return r.Node
}

// Waits reports whether the coroutine waits for the scope that it has opened.
func (r Row) Waits() bool {
	return r.Opened != nil && r.Node.Wait != nil && r.Node.Wait.OnID == r.Opened.ID
}

// Among reports whether the row stands for one of the nodes with those IDs.
func (r Row) Among(ids []uint64) bool {
	return !r.More && (slices.Contains(ids, r.Node.ID) || slices.Contains(ids, r.Holder().ID))
}

// Outline returns a snapshot's rows, parents first. A filtered tree gets no counted rows.
func Outline(s *engine.Snapshot, filtered bool) []Row {
	o := outliner{nodes: s.Nodes, rows: make([]Row, 0, len(s.Nodes)+8), filtered: filtered}
	o.add(-1, 0)
	return o.rows
}

type outliner struct {
	nodes    []engine.Node // those that have no row yet
	rows     []Row
	filtered bool
}

func (o *outliner) add(parent, depth int) {
	self, row := len(o.rows), Row{Node: &o.nodes[0], Depth: depth, Parent: parent}
	if opensOne(o.nodes) {
		o.nodes = o.nodes[1:]
		row.Opened = &o.nodes[0]
	}
	o.nodes, o.rows = o.nodes[1:], append(o.rows, row)

	holder := row.Holder()
	hidden, last := holder.Tally, -1
	for len(o.nodes) > 0 && o.nodes[0].Depth > holder.Depth {
		if child := &o.nodes[0]; child.Kind == engine.KindCoroutine {
			hidden[child.State] -= child.Count()
		}
		last = len(o.rows)
		o.add(self, depth+1)
	}
	if last < 0 {
		return
	}
	if holder.Unlisted+holder.Dropped > 0 && !o.filtered {
		last = len(o.rows)
		o.rows = append(o.rows, Row{Node: holder, More: true, Hidden: hidden, Depth: depth + 1, Parent: self})
	}
	o.rows[self].Open, o.rows[last].Last = true, true
}

// opensOne reports whether the first node is a coroutine, and the second the only scope that it ever opened.
// A root counts too, if its scope is [engine.Inline].
func opensOne(nodes []engine.Node) bool {
	n := &nodes[0]
	only := n.Children == 1 && n.Dropped == 0 && len(nodes) > 1 && nodes[1].Parent == n.ID && nodes[1].Scope != nil && nodes[1].Count() == n.Count()
	return only && (n.Kind == engine.KindCoroutine || nodes[1].Path == n.Path)
}

// NameOf returns the name under which a listed node is shown: its opener's, if the two are one row.
func NameOf(s *engine.Snapshot, n *engine.Node) string {
	for i := range s.Nodes {
		if s.Nodes[i].ID == n.Parent && opensOne(s.Nodes[i:]) {
			return s.Nodes[i].Name
		}
	}
	return n.Name
}

// Losses counts the coroutines below a node that is done, and that did not succeed.
func Losses(n *engine.Node) (cancelled, failed int) {
	if n.State != engine.Done {
		return 0, 0
	}
	return n.Below.Cancelled, n.Below.Failed
}
