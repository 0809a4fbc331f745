package pane

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/textinput"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

const (
	nodeBudget   = 160 // what a snapshot lists unasked
	recentEvents = 120
	unfoldCount  = 48  // children that a fold opens to
	moreCount    = 200 // and that each press on the counted row adds
)

// A Tree is the pane of rows, with the selection, the folds and the filter.
type Tree struct {
	covered int // how many of its last rows the headline hides
	host    Host
	state   *source.State
	rows    []observe.Row
	top     int // the first row on screen

	selected rowID
	id       uint64 // of the selected node, once seen: a name can be used again
	cursor   int
	lost     bool // the selected node is gone, and cursor is its nearest ancestor

	// Unmarked hides the selection until a script chooses one, as a picture needs.
	Unmarked bool
	chosen   bool

	folds      map[uint64]fold // by node ID
	filter     textinput.Model
	lastFilter string // at the last snapshot

	// The most that this lesson has needed, so that the screen keeps still.
	mostRows, nameWidth int
	refolded            bool // so measure again
}

// A fold is how many children of a node to show. After a rerun its ID may have
// gone to another node, so it keeps the path too.
type fold struct {
	path  string
	count int
}

// query asks for the rows that the folds and the filter leave.
func (t *Tree) query() engine.Query {
	show := map[uint64]int{}
	for id, f := range t.folds {
		show[id] = f.count
	}
	return engine.Query{
		Budget: nodeBudget, Recent: recentEvents, Show: show, Keep: t.selected.path,
		Filter: messages.StateNamed(strings.TrimSpace(t.filter.Value())), Lines: true,
	}
}

// take shows a new state. After a rerun, IDs may have gone to other nodes.
func (t *Tree) take(s *source.State, rerun bool) {
	if rerun {
		t.id = 0
	}
	t.state, t.rows = s, observe.Outline(s.Snapshot, t.filtered())
	t.checkFolds()
	if t.refolded {
		t.mostRows, t.nameWidth, t.refolded = 0, 0, t.host.Reloading()
	}
	t.mostRows = max(t.mostRows, len(t.rows))
	for _, row := range t.rows {
		t.nameWidth = max(t.nameWidth, 3*min(row.Depth, maxIndent)+name(row).Width()+3)
	}
	t.selected.path = cmp.Or(t.selected.path, s.Nodes[0].Path)
	t.locate()
	if t.lastFilter != t.filter.Value() && t.lost && t.filtered() { // the user is typing: go to the first match
		t.moveTo(slices.IndexFunc(t.rows, func(r observe.Row) bool { return !r.Open }))
	}
	t.lastFilter = t.filter.Value()
}

// locate finds the selected node's row. If it has none, the selection stays on
// it, and the cursor waits at its nearest ancestor.
func (t *Tree) locate() {
	t.cursor, t.lost = 0, true
	if len(t.rows) == 0 {
		return
	}
	if n := t.state.Find(t.selected.path); n != nil { // a script may give the path as it is drawn
		t.selected.path = n.Path
	}
	for i, row := range t.rows {
		if idOf(row) == t.selected && (t.id == 0 || t.id == row.Node.ID) {
			t.cursor, t.lost, t.id = i, false, row.Node.ID
			return
		}
		if row.Opened != nil && t.selected == (rowID{path: row.Opened.Place()}) {
			t.moveTo(i)
			return
		}
		if rest, ok := strings.CutPrefix(t.selected.path, row.Node.Place()); ok && !row.More && (rest == "" && t.selected.more || strings.HasPrefix(rest, "/")) {
			t.cursor = i
		}
	}
}

func (t *Tree) moveTo(i int) {
	t.cursor, t.lost = max(0, min(i, len(t.rows)-1)), false
	row := t.rows[t.cursor]
	t.selected, t.id = idOf(row), row.Node.ID
}

// Scroll moves the selection by rows.
func (t *Tree) Scroll(rows int) {
	if t.lost && rows < 0 {
		rows++ // up from a lost node is its ancestor
	}
	t.moveTo(t.cursor + rows)
}

// Select moves the selection to a path, which need not be in the tree yet.
func (t *Tree) Select(path string) {
	t.selected, t.id = rowID{path: path}, 0
	t.locate()
}

// MarkSelection draws the selection from now on, even if the tree is Unmarked.
func (t *Tree) MarkSelection() { t.chosen = true }

// marked returns the row that is drawn as selected, or -1.
func (t *Tree) marked() int {
	if t.Unmarked && !t.chosen {
		return -1
	}
	return t.cursor
}

// Node returns the selected node, or nil if there is none to act on.
func (t *Tree) Node() *engine.Node {
	if t.lost || t.rows[t.cursor].More || t.rows[t.cursor].Node.Alike != nil {
		return nil
	}
	return t.rows[t.cursor].Node
}

// SelectedPath returns where the selection is, even if no node is there now.
func (t *Tree) SelectedPath() string { return t.selected.path }

// WhyNoNode says why Node returns nil.
func (t *Tree) WhyNoNode() string {
	if t.lost {
		return messages.Say("%s is not in the tree now. Move to choose another.", engine.BaseName(t.selected.path))
	}
	return messages.Say("This row counts many nodes. Press enter to open it.")
}

// Scope returns the scope or group whose strategy the selection stands under, or nil.
func (t *Tree) Scope() *engine.Node {
	for i := t.cursor; i >= 0 && !t.lost; i = t.rows[i].Parent {
		switch n := t.rows[i].Holder(); {
		case n.Alike != nil && (n.Scope != nil || i == t.cursor):
			return nil
		case n.Scope != nil:
			return n
		}
	}
	return nil
}

func (t *Tree) fit(r room) { t.top = t.topFor(max(1, r.height-t.covered)) }

// topFor keeps the cursor in view, with a row of context where there is one.
func (t *Tree) topFor(height int) int {
	margin := min(1, (height-1)/2)
	top := max(min(t.top, t.cursor-margin), t.cursor+margin+1-height)
	return max(0, min(top, len(t.rows)-height))
}

func (t *Tree) foldKeys() widget.Keys {
	return widget.Keys{
		{Names: "left h", Label: theme.Sideways, Help: messages.Say("move on the stage; fold and unfold in the list (also h l)"), Do: t.left},
		{Names: "right l", Do: t.right},
	}
}

// ForgetFolds prepares for a run of another shape.
func (t *Tree) ForgetFolds() { t.folds, t.refolded = map[uint64]fold{}, true }

// checkFolds drops folds whose IDs have gone to other nodes, and folds the nodes
// that the run names, unless the user has folded or unfolded them.
func (t *Tree) checkFolds() {
	for i := range t.state.Nodes {
		n := &t.state.Nodes[i]
		if f, ok := t.folds[n.ID]; ok && f.path != n.Place() {
			delete(t.folds, n.ID)
			t.host.Reload()
		}
	}
	for _, path := range t.state.Folded {
		if n := t.state.Find(path); n != nil && !t.filtered() {
			if _, decided := t.folds[n.ID]; !decided {
				t.setShown(n, 0)
			}
		}
	}
}

func (t *Tree) setShown(n *engine.Node, count int) {
	if t.filtered() {
		t.host.Refuse(messages.Say("A filtered tree has no folds: esc clears the filter."))
		return
	}
	t.folds[n.ID], t.refolded = fold{n.Place(), count}, true
	t.host.Reload()
}

func (t *Tree) folded(n *engine.Node) bool {
	f, decided := t.folds[n.ID]
	return decided && f.count == 0
}

// forgetFold shows n as the tree does by itself.
func (t *Tree) forgetFold(n *engine.Node) {
	delete(t.folds, n.ID)
	t.refolded = true
	t.host.Reload()
}

// unfold opens the selected row, and reports whether there was anything to open.
func (t *Tree) unfold() bool {
	switch row := t.rows[t.cursor]; {
	case t.lost:
		return false
	case row.More && row.Node.Unlisted == 0:
		t.host.Refuse(messages.Say("These nodes ended long ago, so only their number is kept."))
	case t.state.Past != nil && (row.More || !row.Open && row.Holder().Children > 0 && !t.keptBelow(row.Holder())):
		t.host.Refuse(messages.Say("These rows were not open then, so only their count was kept."))
	case row.More:
		t.setShown(row.Node, row.Node.Children-row.Node.Unlisted+moreCount)
		t.moveTo(t.cursor - 1)
	case !row.Open && row.Holder().Alike != nil && t.folded(row.Holder()):
		t.forgetFold(row.Holder())
	case !row.Open && row.Holder().Children > 0:
		t.setShown(row.Holder(), unfoldCount)
	default:
		return false
	}
	return true
}

// openAlike lists the siblings that the selected row stands for, and reports whether there were any to open.
func (t *Tree) openAlike() bool {
	n := t.rows[t.cursor].Node
	if t.lost || n.Alike == nil || t.folds[n.ID].count > 0 || t.state.Past != nil {
		return false
	}
	t.setShown(n, unfoldCount)
	return true
}

// keptBelow reports whether a past moment holds any child of n.
func (t *Tree) keptBelow(n *engine.Node) bool {
	return slices.ContainsFunc(t.state.Overview.Nodes, func(child engine.Node) bool { return child.Parent == n.ID })
}

func (t *Tree) right() {
	if !t.unfold() && t.rows[t.cursor].Open {
		t.moveTo(t.cursor + 1)
	}
}

func (t *Tree) left() {
	switch row := t.rows[t.cursor]; {
	case t.lost:
		t.moveTo(t.cursor)
	case row.Node.Alike != nil && !row.More && t.folds[row.Node.ID].count > 0 && t.state.Past == nil: // merge them again
		t.forgetFold(row.Node)
	case row.Open && !t.filtered():
		t.setShown(row.Holder(), 0)
	default:
		t.moveTo(row.Parent)
	}
}
