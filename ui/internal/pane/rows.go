// Package pane draws the parts of the dashboard. Each is a function of a
// snapshot and a size, and returns lines; the caller owns borders and state.
package pane

import (
	"canopy/engine"
)

// A Row is one line of the tree, decided but not yet drawn.
type Row struct {
	Node *engine.Node

	// More marks the counted row that stands for Node's unlisted children.
	More   bool
	Hidden engine.Tally

	Depth  int
	Parent int  // its row, or -1
	Last   bool // no sibling follows
	Open   bool // rows of its children follow
}

// A Key is a row's identity, which a row number is not.
type Key struct {
	Path string
	More bool
}

// Key returns the row's identity.
func (r Row) Key() Key { return Key{r.Node.Path, r.More} }

// Rows lays a snapshot's nodes out. A filtered tree gets no counted rows.
func Rows(s *engine.Snapshot, filtered bool) []Row {
	rows := make([]Row, 0, len(s.Nodes)+8)
	next := 0
	var add func(parent int)
	add = func(parent int) {
		n := &s.Nodes[next]
		next++
		self := len(rows)
		rows = append(rows, Row{Node: n, Depth: n.Depth, Parent: parent})
		hidden, last := n.Tally, -1
		for next < len(s.Nodes) && s.Nodes[next].Depth > n.Depth {
			if child := &s.Nodes[next]; child.Kind == engine.KindCoroutine {
				hidden[child.State]--
			}
			last = len(rows)
			add(self)
		}
		if last < 0 {
			return
		}
		if n.Unlisted+n.Dropped > 0 && !filtered {
			last = len(rows)
			rows = append(rows, Row{Node: n, More: true, Hidden: hidden, Depth: n.Depth + 1, Parent: self})
		}
		rows[self].Open, rows[last].Last = true, true
	}
	add(-1)
	return rows
}

// subtreeEnd returns the row after the last one below rows[i].
func subtreeEnd(rows []Row, i int) int {
	end := i + 1
	for end < len(rows) && rows[end].Depth > rows[i].Depth {
		end++
	}
	return end
}
