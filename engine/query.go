package engine

import (
	"cmp"
	"slices"
	"strings"
)

// A Query says how much of a tree a snapshot lists. The zero Query lists all of
// it, in time that grows with the tree; one with a Budget takes the same short
// time at any size.
type Query struct {
	// Budget is roughly the most nodes to list. Levels are opened from the
	// root while they fit, and a crowd of alike siblings gives just a few.
	Budget int `json:",omitempty"`

	// Show overrides that, by node ID: list this many of its children. 0 folds it.
	Show map[uint64]int `json:",omitempty"`

	// Keep is the path of a node to list whatever the budget.
	Keep string `json:",omitempty"`

	// Filter lists only nodes whose name or state holds this text, in any letter
	// case, and their ancestors. It has to look at the whole tree.
	Filter string `json:",omitempty"`

	// Steady samples siblings only when they are a crowd, and not because many
	// have ended. A picture of the tree then keeps its shape.
	Steady bool `json:",omitempty"`

	// Merge lists three or more siblings with one state and one name, but for its
	// number, as one node with [Node.Alike]. Their children are merged below it,
	// unless Show asks for the siblings themselves. A Filter merges nothing.
	Merge bool `json:",omitempty"`

	// Recent, if set, is the most events and the most failures to give.
	Recent int `json:",omitempty"`

	Changes bool `json:",omitempty"` // give Snapshot.Changes, at least those of the listed nodes

	// Lines gives Node.Stack. On the live clock the lines come from the next
	// snapshot on, and only while they are asked for.
	Lines bool `json:",omitempty"`
}

const (
	crowd       = 48  // more siblings than this are sampled
	crowdWindow = 128 // how many the sample looks at, from each end
	perStem     = 3   // how many alike ones it takes
)

// endedListed is how many ended children a parent lists before they are sampled.
// A scope's are its team, but a group's tasks and a coroutine's scopes are a stream.
var endedListed = [...]int{KindScope: crowd, KindGroup: 2 * perStem, KindCoroutine: 1}

// A selection holds the children to list under each opened node.
type selection map[*node][]*node

func (t *Tree) choose(q Query) selection {
	chosen := selection{}
	if q.Filter != "" {
		newFilter(q, chosen).search(t.root)
		return chosen
	}
	onWay, room := t.wayTo(q.Keep), q.Budget
	for level := []*node{t.root}; len(level) > 0; {
		need := 0
		for _, n := range level {
			if n.branch != nil && !n.stale() {
				need += min(n.branch.listed, crowd)
			}
		}
		fits := need <= room
		room -= need
		var next []*node
		for _, n := range level {
			if children := n.chooseChildren(q, fits, onWay[n]); children != nil {
				chosen[n] = children
				next = append(next, children...)
			}
		}
		level = next
	}
	return chosen
}

// wayTo maps each ancestor of the node at path to the next node on the way there.
func (t *Tree) wayTo(path string) map[*node]*node {
	if path == "" {
		return nil
	}
	if t.kept == nil || t.kept.dropped() || t.kept.path() != path {
		t.kept, _ = t.root.find(path)
	}
	way := map[*node]*node{}
	for n := t.kept; n != nil && n.listed(); n = n.parent {
		way[n.parent] = n
	}
	return way
}

// chooseChildren includes kept, if that is not nil, unless n is folded by hand.
func (n *node) chooseChildren(q Query, fits bool, kept *node) (children []*node) {
	switch count, shown := q.Show[n.id]; {
	case n.branch == nil || shown && count == 0:
		return nil
	case shown:
		children = n.children(count)
	case q.Budget == 0:
		children = n.children(n.branch.listed)
	case fits && !n.stale() || kept != nil || n.listedWithItsScope():
		children = n.sample(q.Steady)
	}
	if kept != nil && !slices.Contains(children, kept) {
		children = append(children, kept)
		slices.SortFunc(children, byAge)
	}
	return children
}

func byAge(a, b *node) int { return cmp.Compare(a.id, b.id) }

// dropped reports whether the tree has forgotten n or one of its ancestors.
func (n *node) dropped() bool {
	for n.listed() {
		n = n.parent
	}
	return n.parent != nil
}

// listedWithItsScope reports whether n is a coroutine with just one scope, which is
// listed with it because it adds one row and says what is below.
func (n *node) listedWithItsScope() bool {
	return n.kind == KindCoroutine && n.branch.listed == 1 && !n.stale()
}

// stale reports whether n has ended and a later sibling has taken its name.
func (n *node) stale() bool {
	return n.closed && n.kind != KindChannel && n.next != nil && n.name != "" && n.next.name == n.name
}

func (n *node) children(limit int) []*node {
	var children []*node
	for c := n.firstChild(); c != nil && len(children) < limit; c = c.next {
		children = append(children, c)
	}
	if n.kind == KindGroup { // a node that is handed over keeps its place in the list
		slices.SortFunc(children, byAge)
	}
	return children
}

// sample returns all of n's children unless they are a crowd. Of a crowd it
// gives a few of each stem: live ones, failed ones and other ended ones.
func (n *node) sample(steady bool) []*node {
	b := n.branch
	if b.listed <= crowd && b.dropped == 0 && (steady || int(b.endedCount) <= endedListed[n.kind]) {
		return n.children(crowd)
	}
	type class struct {
		stem  string
		state State
	}
	window := n.children(crowdWindow)
	for c, left := b.tail, min(b.listed-len(window), crowdWindow); left > 0; c, left = c.prev, left-1 {
		window = append(window, c)
	}
	fewAlive := n.pending <= crowd/2
	seen := map[class]int{}
	var picked []*node
	pick := func(c *node) {
		key := class{strings.TrimRight(c.name, "0123456789"), c.state}
		if !c.state.Ended() {
			key.state = Running
		}
		most := perStem
		if c.closed {
			most = min(most, endedListed[n.kind])
		}
		seen[key]++
		if len(picked) < crowd && (seen[key] <= most || fewAlive && !c.closed) {
			picked = append(picked, c)
		}
	}
	slices.SortFunc(window, byAge)
	for _, c := range window { // the oldest of the living, who stay longest
		if !c.state.Ended() {
			pick(c)
		}
	}
	for _, c := range slices.Backward(window) { // the newest of the ended
		if c.state.Ended() {
			pick(c)
		}
	}
	slices.SortFunc(picked, byAge)
	return picked
}
