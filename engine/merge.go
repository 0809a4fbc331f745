package engine

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
)

// Alike says that a [Node] stands for several siblings; see [Query.Merge]. Its ID
// names no node of the tree. Its counts are sums, and its other fields describe the oldest.
type Alike struct {
	Count  int
	Oldest uint64 // its ID
	Place  string // as in "shop/request*": unlike Path, it stays while members come and go
}

// Count is how many siblings the node stands for: 1 unless it has Alike.
func (n *Node) Count() int {
	if n.Alike == nil {
		return 1
	}
	return n.Alike.Count
}

// Traced returns the ID under which [Snapshot.Changes] has the node's changes.
func (n *Node) Traced() uint64 {
	if n.Alike == nil {
		return n.ID
	}
	return n.Alike.Oldest
}

// Place is the path under which a viewer finds the node in a later snapshot.
func (n *Node) Place() string {
	if n.Alike == nil {
		return n.Path
	}
	return n.Alike.Place
}

const (
	fewestMerged = 3
	mergedScan   = 20_000 // nodes that one snapshot looks at, which bounds its time
	endedMerged  = 4      // rows for the ended children of one node, unless they are its team
	probedMerged = 32     // the oldest few note their lines, since each is soon the oldest
)

// A likeness is all that merged siblings share.
type likeness struct {
	kind    Kind
	stem    string
	state   State
	failure string
}

func (n *node) likeness() likeness {
	like := likeness{kind: n.kind, stem: strings.TrimRight(n.name, "0123456789"), state: n.state}
	if n.state == Failed && n.optional != nil && n.optional.failure != nil {
		like.failure = n.optional.failure.info.Message
	}
	return like
}

// A family is what one listed node stands for: one node, or alike ones, oldest first.
type family struct {
	id     uint64
	like   likeness
	nodes  []*node
	member bool // of an opened family, so it starts folded
}

func familyOf(n *node) *family { return &family{id: n.id, like: n.likeness(), nodes: []*node{n}} }

// mergedID is the same in each snapshot, and far above the IDs of real nodes.
func mergedID(parent uint64, like likeness) uint64 {
	h := fnv.New64a()
	fmt.Fprint(h, parent, like)
	return h.Sum64() | 1<<63
}

// A merger lists a tree with its alike siblings merged.
type merger struct {
	capture
	query      Query
	way        map[*node]*node // to Query.Keep
	room, scan int
}

func (t *Tree) listMerged(c capture, q Query) {
	m := merger{capture: c, query: q, way: t.wayTo(q.Keep), room: positiveOr(q.Budget, mergedScan), scan: mergedScan}
	m.list(familyOf(t.root), &Node{Depth: -1})
}

func (m *merger) kept(n *node) bool { return m.way[n.parent] == n }

// list adds f and what is chosen below it.
func (m *merger) list(f *family, parent *Node) {
	info := m.describeFamily(f, parent)
	place := len(m.snapshot.Nodes)
	m.snapshot.Nodes = append(m.snapshot.Nodes, Node{})
	children, total := m.choose(f)
	info.Unlisted, m.room = total, m.room-len(children)
	for _, child := range children {
		info.Unlisted -= len(child.nodes)
		if info.Wait != nil && info.Wait.OnID == child.nodes[0].id {
			info.Wait.OnID = child.id
		}
		m.list(child, &info)
	}
	info.Children = len(children) + info.Unlisted
	if m.opened(f) { // its members count their own
		info.Dropped, info.Tally = 0, Tally{}
		if info.Kind == KindCoroutine {
			info.Tally[info.State] = total
		}
	}
	m.snapshot.Nodes[place] = info
}

func (m *merger) describeFamily(f *family, parent *Node) Node {
	info := m.describe(f.nodes[0])
	info.ID, info.Parent, info.Depth = f.id, parent.ID, parent.Depth+1
	if len(f.nodes) == 1 {
		return info
	}
	info.Name = cmp.Or(strings.TrimRight(f.like.stem, "-_#. "), f.like.kind.String())
	info.Order, info.Alike = 0, &Alike{len(f.nodes), f.nodes[0].id, parent.Place() + "/" + info.Name + "*"}
	for i, n := range f.nodes[1:] {
		if m.lines && i < probedMerged && n.waits != nil {
			n.stack()
		}
		if g := info.Group; g != nil {
			g.add(n.scope.groupInfo())
		}
		if b := n.branch; b != nil {
			info.Dropped += b.dropped
			info.Below.add(n.below())
			for state, count := range b.tally {
				info.Tally[state] += count
			}
		}
	}
	return info
}

func (g *GroupInfo) add(other *GroupInfo) {
	g.Limit, g.Running, g.Queued = g.Limit+other.Limit, g.Running+other.Running, g.Queued+other.Queued
	g.Spawned, g.Held = g.Spawned+other.Spawned, g.Held+other.Held
}

// opened reports whether the query asks for f's members, one by one.
func (m *merger) opened(f *family) bool { return len(f.nodes) > 1 && m.query.Show[f.id] > 0 }

// choose returns what to list below f, and how many nodes there are to choose from.
func (m *merger) choose(f *family) (chosen []*family, total int) {
	count, shown := m.query.Show[f.id]
	if m.opened(f) {
		for i, n := range f.nodes {
			if i < count || m.kept(n) {
				chosen = append(chosen, &family{id: n.id, nodes: []*node{n}, member: true})
			}
		}
		return chosen, len(f.nodes)
	}
	for _, n := range f.nodes {
		if n.branch != nil {
			total += n.branch.listed
		}
	}
	first := f.nodes[0]
	over := first.closed && first.parent != nil && (len(f.nodes) > 1 || first.stale())
	switch {
	case total == 0, shown && count == 0:
	case shown:
		chosen = m.atMost(m.families(f), count, count)
	case m.way[first] != nil && len(f.nodes) == 1, m.room > 0 && !over && !f.member:
		ended := crowd
		if total > crowd || first.branch != nil && first.branch.dropped > 0 {
			ended = endedMerged
		}
		chosen = m.atMost(m.families(f), crowd, ended)
	}
	return chosen, total
}

// families sorts the children of all of f's nodes by likeness. Their order follows
// from their names and states, so rows keep still while members come and go.
func (m *merger) families(f *family) (all []*family) {
	byLike, stems := map[likeness]*family{}, map[string]int{}
	var groups []*family
	var last *family
	add := func(c *node) {
		if like := c.likeness(); last == nil || last.like != like {
			last = byLike[like]
			if last == nil {
				last = &family{like: like}
				byLike[like], groups = last, append(groups, last)
			}
		}
		last.nodes = append(last.nodes, c)
	}
	left := max(m.scan/2, crowd) // half stays for what is below and after
	for _, n := range f.nodes {
		unseen := m.way[n]
		for c := n.firstChild(); c != nil && left > 0; c = c.next {
			left, m.scan = left-1, m.scan-1
			add(c)
			if c == unseen {
				unseen = nil
			}
		}
		if unseen != nil {
			add(unseen)
		}
	}
	for _, g := range groups {
		if _, known := stems[g.like.stem]; !known {
			stems[g.like.stem] = len(stems)
		}
		all = append(all, m.settle(g, f.id)...)
	}
	if len(f.nodes) > 1 || slices.ContainsFunc(all, func(g *family) bool { return len(g.nodes) > 1 }) {
		slices.SortStableFunc(all, func(a, b *family) int {
			return cmp.Or(cmp.Compare(stems[a.like.stem], stems[b.like.stem]), cmp.Compare(a.like.state, b.like.state))
		})
	} else {
		slices.SortFunc(all, func(a, b *family) int { return cmp.Compare(a.id, b.id) })
	}
	return all
}

// settle returns g as one merged family, or its nodes apart if they are few. A node
// on the way to Query.Keep stands apart, unless g is opened.
func (m *merger) settle(g *family, parent uint64) (families []*family) {
	if len(g.nodes) >= fewestMerged {
		g.id = mergedID(parent, g.like)
		slices.SortFunc(g.nodes, byAge)
		if i := slices.IndexFunc(g.nodes, m.kept); i >= 0 && !m.opened(g) {
			families = append(families, familyOf(g.nodes[i]))
			g.nodes = slices.Delete(g.nodes, i, i+1)
		}
		return append(families, g)
	}
	for _, n := range g.nodes {
		families = append(families, familyOf(n))
	}
	return families
}

// atMost keeps the first families, and of the ended ones only the last few.
func (m *merger) atMost(all []*family, most, ended int) (chosen []*family) {
	for _, f := range all {
		if f.like.state.Ended() {
			ended--
		}
	}
	for _, f := range all {
		tooOld := f.like.state.Ended() && ended < 0
		if tooOld {
			ended++
		}
		if len(chosen) < most && (!tooOld || len(f.nodes) > 1 && f.like.state != Failed) || slices.ContainsFunc(f.nodes, m.kept) {
			chosen = append(chosen, f)
		}
	}
	return chosen
}
