package dashboard

import (
	"slices"
	"strings"

	"canopy/engine"
	"canopy/ui/internal/pane"
)

const (
	nodeBudget   = 160 // what a snapshot lists unasked
	recentEvents = 120
	unfoldCount  = 48  // children that a fold opens to
	moreCount    = 200 // and that each press on the counted row adds
)

// treeState is the viewer's place in the tree.
type treeState struct {
	pane.Tree
	selected pane.Key
	id       uint64          // of the selected node, once seen: a name can be used again
	folds    map[uint64]fold // by node ID
	filter   string

	// The most that this lesson has needed, so that the screen keeps still.
	mostRows, nameWidth int
	refolded            bool // so measure afresh
}

// A fold is how many children of a node to show. After a rerun its ID may have
// gone to another node, so it keeps the path too.
type fold struct {
	path  string
	count int
}

func (m *model) query() engine.Query {
	show := map[uint64]int{}
	for id, f := range m.tree.folds {
		show[id] = f.count
	}
	return engine.Query{
		Budget: nodeBudget, Recent: recentEvents, Show: show, Keep: m.tree.selected.Path,
		Filter: strings.TrimSpace(m.filter.Value()), Lines: true, Changes: m.hasTimeline(),
	}
}

func (m *model) hasTimeline() bool { return m.live == nil || !m.live.Foreign }

// update takes a new snapshot. After a rerun, IDs may have gone to other nodes.
// settled says that the snapshot reflects every key so far.
func (t *treeState) update(s *engine.Snapshot, rerun, settled bool, filter string) {
	if rerun {
		t.id = 0
	}
	t.Snapshot, t.Rows = s, pane.Rows(s, filter != "")
	if t.refolded {
		t.mostRows, t.nameWidth, t.refolded = 0, 0, !settled
	}
	t.mostRows, t.nameWidth = max(t.mostRows, len(t.Rows)), max(t.nameWidth, t.NameWidth())
	if t.selected.Path == "" {
		t.selected.Path = s.Nodes[0].Path
	}
	t.locate()
	if t.filter != filter && t.Lost && filter != "" { // the user is typing: go to the first match
		t.moveTo(max(0, slices.IndexFunc(t.Rows, func(r pane.Row) bool { return !r.Open })))
	}
	t.filter = filter
}

// locate finds the selected node's row. If it has none, the selection stays on
// it, and the cursor waits at its nearest ancestor.
func (t *treeState) locate() {
	t.Cursor, t.Lost = 0, true
	for i, row := range t.Rows {
		if row.Key() == t.selected && (t.id == 0 || t.id == row.Node.ID) {
			t.Cursor, t.Lost, t.id = i, false, row.Node.ID
			return
		}
		if rest, ok := strings.CutPrefix(t.selected.Path, row.Node.Path); ok && !row.More && (rest == "" && t.selected.More || strings.HasPrefix(rest, "/")) {
			t.Cursor = i
		}
	}
}

func (t *treeState) moveTo(i int) {
	t.Cursor, t.Lost = max(0, min(i, len(t.Rows)-1)), false
	row := t.Rows[t.Cursor]
	t.selected, t.id = row.Key(), row.Node.ID
}

func (m *model) selectPath(path string) {
	m.tree.selected, m.tree.id = pane.Key{Path: path}, 0
	m.tree.locate()
	m.wanted = true
}

// node returns the selected node, or nil if there is none to act on.
func (t *treeState) node() *engine.Node {
	if t.Lost || t.Rows[t.Cursor].More {
		return nil
	}
	return t.Rows[t.Cursor].Node
}

// scope returns the scope or group whose strategy the selection stands under.
func (t *treeState) scope() *engine.Node {
	if t.Lost {
		return nil
	}
	row := t.Rows[t.Cursor]
	for row.Node.Scope == nil && row.Parent >= 0 {
		row = t.Rows[row.Parent]
	}
	if row.Node.Scope == nil {
		return nil
	}
	return row.Node
}

// scrollTo keeps the cursor in view, with a row of context where there is one.
func (t *treeState) scrollTo(height int) {
	margin := min(1, (height-1)/2)
	t.Top = max(min(t.Top, t.Cursor-margin), t.Cursor+margin+1-height)
	t.Top = max(0, min(t.Top, len(t.Rows)-height))
}

// checkFolds drops folds that have strayed to other nodes, and folds the nodes
// that the lesson names, unless the user has had a say.
func (m *model) checkFolds() {
	for i := range m.frame.Nodes {
		n := &m.frame.Nodes[i]
		if f, ok := m.tree.folds[n.ID]; ok && f.path != n.Path {
			delete(m.tree.folds, n.ID)
			m.wanted = true
		}
	}
	var folded []string
	if m.live != nil {
		folded = m.live.Folded
	} else {
		folded = m.frame.Lesson.Folded
	}
	for _, path := range folded {
		if n := m.frame.Find(path); n != nil && m.filter.Value() == "" {
			if _, decided := m.tree.folds[n.ID]; !decided {
				m.setShown(n, 0)
			}
		}
	}
}

func (m *model) setShown(n *engine.Node, count int) {
	if m.filter.Value() != "" {
		m.refuse("A filtered tree has no folds: esc clears the filter")
		return
	}
	if m.tree.folds == nil {
		m.tree.folds = map[uint64]fold{}
	}
	m.tree.folds[n.ID] = fold{n.Path, count}
	m.tree.refolded = true
	m.awaitRows()
}

// unfold opens the selected row, and reports whether there was anything to open.
func (m *model) unfold() bool {
	t := &m.tree
	switch row := t.Rows[t.Cursor]; {
	case t.Lost:
		return false
	case row.More && row.Node.Unlisted == 0:
		m.refuse("These ended long ago, and only their count is kept")
	case row.More:
		m.setShown(row.Node, row.Node.Children-row.Node.Unlisted+moreCount)
		t.moveTo(t.Cursor - 1)
	case !row.Open && row.Node.Children > 0:
		m.setShown(row.Node, unfoldCount)
	default:
		return false
	}
	return true
}

func (m *model) right() {
	if t := &m.tree; !m.unfold() && t.Rows[t.Cursor].Open {
		t.moveTo(t.Cursor + 1)
	}
}

func (m *model) left() {
	t := &m.tree
	switch row := t.Rows[t.Cursor]; {
	case t.Lost:
		t.moveTo(t.Cursor)
	case row.Open && m.filter.Value() == "":
		m.setShown(row.Node, 0)
	default:
		t.moveTo(row.Parent)
	}
}

// move moves the selection, or scrolls the pane that has the focus.
func (m *model) move(rows int) {
	if focus := m.panes.focus; focus != treePane && focus != timelinePane {
		m.panes.scroll[focus] += rows
		return
	}
	if m.tree.Lost && rows < 0 {
		rows++ // up from a lost node is its ancestor
	}
	m.tree.moveTo(m.tree.Cursor + rows)
	m.panes.scroll[codePane], m.panes.scroll[detailsPane] = 0, 0
}
