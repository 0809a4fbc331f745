// Package pane holds the parts of the dashboard that show a run, and the [Board]
// that sets them out. Each pane keeps its own place in what it shows.
package pane

import (
	"canopy/engine"
	"canopy/ui/internal/text"
)

// A treeRow is one line of the tree, decided but not yet drawn.
type treeRow struct {
	node *engine.Node

	// more marks the counted row that stands for node's unlisted children.
	more   bool
	hidden engine.Tally

	depth  int
	parent int  // its row, or -1
	last   bool // no sibling follows
	open   bool // rows of its children follow
}

// A rowID is a row's identity, which a row number is not.
type rowID struct {
	path string
	more bool
}

func (r treeRow) id() rowID { return rowID{r.node.Path, r.more} }

func (r treeRow) owner() text.Owner { return text.Owner{Node: r.node.ID, More: r.more} }

// rowsOf lays a snapshot's nodes out. A filtered tree gets no counted rows.
func rowsOf(s *engine.Snapshot, filtered bool) []treeRow {
	rows := make([]treeRow, 0, len(s.Nodes)+8)
	next := 0
	var add func(parent int)
	add = func(parent int) {
		n := &s.Nodes[next]
		next++
		self := len(rows)
		rows = append(rows, treeRow{node: n, depth: n.Depth, parent: parent})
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
			rows = append(rows, treeRow{node: n, more: true, hidden: hidden, depth: n.Depth + 1, parent: self})
		}
		rows[self].open, rows[last].last = true, true
	}
	add(-1)
	return rows
}

// subtreeEnd returns the row after the last one below rows[i].
func subtreeEnd(rows []treeRow, i int) int {
	end := i + 1
	for end < len(rows) && rows[end].depth > rows[i].depth {
		end++
	}
	return end
}
