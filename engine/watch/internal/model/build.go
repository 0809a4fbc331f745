package model

import (
	"cmp"
	"slices"
	"strings"

	"canopy/engine"
	"canopy/engine/watch/internal/probe"
)

const (
	mainID   = 1
	maxDepth = 24 // what is deeper stands beside its parent
)

// A family is the siblings that come from one line of source.
type family struct {
	kind engine.Kind
	name string
	from engine.Location
	sums bool // it is the row of a busy site
}

// A likeness is all that the members of one node share.
type likeness struct {
	family
	at              engine.Location // where a goroutine waits, or where a context was cancelled
	state           engine.State
	wait            engine.WaitKind
	by              probe.Ender
	fill            fill
	leaked, guessed bool
}

// A node stands for alike siblings.
type node struct {
	engine.Node
	like     likeness
	parent   *node
	children []*node
	byLike   map[likeness]*node

	oldest    uint64 // the lowest ID among its members
	goroutine *probe.Goroutine
	context   *probe.Context
	live      []uint64 // the contexts that a cancel would end
	uses      []use
	waiters   []use // of a channel

	ended  int // how many of its goroutines are missing from the next report
	main   bool
	active bool // a channel that has been more than an empty arm of a select
	wanted bool // it, or something below it, is the user's own or has leaked
	leaks  bool // it, or something below it, has leaked
	left   bool // it, or something below it, is unfinished
	gone   bool // its goroutines have ended, and it stays a while
}

// A builder turns one report into a tree.
type builder struct {
	places *places
	report *probe.Report
	root   *node
	sites  map[engine.Location]*engine.Site

	contexts   map[uint64]*probe.Context
	ofContext  map[uint64]*node
	goroutines map[uint64]*node
	regrouped  map[uint64]guess // by goroutine
	channels   map[uint64]*node // by address; only those that are shown
}

func build(ps *places, name string, r *probe.Report) *builder {
	b := &builder{
		places: ps, report: r, root: newNode(nil, likeness{family: family{kind: engine.KindScope, name: name}}),
		sites: map[engine.Location]*engine.Site{}, contexts: make(map[uint64]*probe.Context, len(r.Contexts)),
		ofContext: make(map[uint64]*node, len(r.Contexts)), goroutines: make(map[uint64]*node, len(r.Goroutines)), channels: map[uint64]*node{},
		regrouped: map[uint64]guess{},
	}
	b.root.Go.Count, b.root.Go.Call = 1, "Background"
	b.countSites()
	for i := range r.Contexts {
		b.contexts[r.Contexts[i].ID] = &r.Contexts[i]
	}
	for i := range r.Contexts {
		if c := &r.Contexts[i]; b.worthShowing(c) {
			b.addContext(c.ID)
		}
	}
	// A spawner is older than what it starts, though its ID need not be lower.
	order := make([]*probe.Goroutine, len(r.Goroutines))
	for i := range order {
		order[i] = &r.Goroutines[i]
	}
	slices.SortFunc(order, func(a, b *probe.Goroutine) int { return cmp.Or(cmp.Compare(a.Born, b.Born), cmp.Compare(a.ID, b.ID)) })
	for _, g := range order {
		b.addGoroutine(g)
	}
	b.addChannels(order)
	b.addBusySites()
	return b
}

func newNode(parent *node, like likeness) *node {
	n := &node{like: like, parent: parent}
	n.Name, n.Kind, n.State = like.name, like.kind, like.state
	n.Go = &engine.GoInfo{Leaked: like.leaked, Guessed: like.guessed}
	if n.Kind == engine.KindScope {
		n.Scope = &engine.ScopeInfo{}
	}
	if parent != nil {
		n.Depth = parent.Depth + 1
	}
	return n
}

// join counts a member into the child that is like it, and reports whether it is that child's oldest.
func (n *node) join(like likeness, id uint64) (child *node, oldest bool) {
	if n.Depth >= maxDepth {
		n = n.parent
	}
	child = n.byLike[like]
	if child == nil {
		if n.byLike == nil {
			n.byLike = map[likeness]*node{}
		}
		child = newNode(n, like)
		n.byLike[like], n.children = child, append(n.children, child)
	}
	child.Go.Count++
	if child.Go.Count > 1 && id >= child.oldest {
		return child, false
	}
	child.oldest = id
	return child, true
}

func (b *builder) countSites() {
	for _, s := range b.report.Sites {
		p := b.places.of(s.Stack)
		if !b.ownContext(p) {
			continue
		}
		site := b.sites[p.at]
		if site == nil {
			site = &engine.Site{Name: b.places.contextName(p), At: p.at}
			b.sites[p.at] = site
		}
		site.Made += s.Made
		site.ByOwner += s.EndedBy[probe.ByCode]
		site.ByDeadline += s.EndedBy[probe.ByDeadline]
		site.ByParent += s.EndedBy[probe.ByParent]
		site.ByUser += s.EndedBy[probe.ByUser]
	}
}

// ownContext reports whether the user's code asked for the context: it called
// context itself, or a helper such as errgroup.WithContext that only does that.
func (b *builder) ownContext(p *place) bool { return p.own && p.helpers <= 1 && !p.ofTest }

func busy(site *engine.Site) bool { return site != nil && site.Ended() > probe.Samples }

// routine reports whether a context was cancelled as each one is after its work has gone well.
func (b *builder) routine(c *probe.Context) bool {
	return c.By == probe.ByCode && c.Cause == "" &&
		(busy(b.sites[b.places.of(c.Made).at]) || b.places.tidiesUp(b.places.of(c.CancelledAt)))
}

// worthShowing decides for a context itself. Any is shown if something below it is.
func (b *builder) worthShowing(c *probe.Context) bool {
	p := b.places.of(c.Made)
	lately := b.report.Now-c.Ended < stays
	switch {
	case c.By == probe.Nobody:
		return true
	case !b.ownContext(p):
		return false
	case busy(b.sites[p.at]):
		return lately && c.By != probe.ByParent && !b.routine(c)
	case c.By == probe.ByParent:
		return lately || b.contexts[c.Parent] != nil && b.worthShowing(b.contexts[c.Parent])
	}
	return lately || !b.routine(c)
}

// addContext returns the node of a context, and adds it and its ancestors if need be.
func (b *builder) addContext(id uint64) *node {
	c := b.contexts[id]
	if c == nil {
		return b.root
	}
	if n := b.ofContext[id]; n != nil {
		return n
	}
	p := b.places.of(c.Made)
	like := likeness{family: family{kind: engine.KindScope, name: b.places.contextName(p), from: p.at}, by: c.By}
	if c.By != probe.Nobody {
		like.state, like.at = engine.Cancelled, b.places.of(c.CancelledAt).at
	}
	n, oldest := b.addContext(c.Parent).join(like, id)
	b.ofContext[id] = n
	if c.By == probe.Nobody && !c.Bubbled {
		n.live = append(n.live, id)
	}
	if oldest {
		n.context, n.Since = c, c.Ended
		n.Go.Born, n.Go.At, n.Go.Call, n.Go.CancelledAt, n.Go.Library = c.Born, p.at, p.call(), like.at, !b.ownContext(p)
		if c.Timeout > 0 {
			n.Scope.Deadline = c.Born + min(c.Timeout, engine.Forever-c.Born)
		}
	}
	return n
}

func (b *builder) addGoroutine(g *probe.Goroutine) {
	here, start := b.places.of(g.Stack), b.places.of(g.Started)
	if g.ID == mainID && strings.HasPrefix(g.Reason, "chan receive") && b.places.waitNames(here).forever {
		g.Reason, g.Leaked, g.Arms = emptySelect, false, nil // one of the ways to let the others run
	}
	like := likeness{family: family{kind: engine.KindCoroutine, name: b.places.goroutineName(here, start), from: start.at}, leaked: g.Leaked}
	like.state, like.wait = stateOf(g)
	if like.state != engine.Running {
		like.at = here.at
	}
	if g.ID == mainID {
		like.name = "main"
	}
	if g.ID == b.report.Exiting {
		like.state = engine.Done
		if b.report.Panicked {
			like.state = engine.Failed
		}
	}
	b.adoptRequest(g, here)
	parent := b.addContext(b.contextOf(g, start))
	like.guessed = parent != b.root && !g.Observed
	if spawner := b.goroutines[g.Spawner]; parent == b.root && spawner != nil {
		parent = spawner
		if spawner.like.family == like.family { // a chain of alike ones is one node
			parent = spawner.parent
		}
	}
	n, oldest := parent.join(like, uint64(g.Born))
	b.goroutines[g.ID] = n
	if oldest {
		n.goroutine, n.main = g, g.ID == mainID
		n.Go.Born, n.Go.At, n.Go.Started, n.Go.Frames = g.Born, here.at, start.at, here.frames
		n.Go.Library = !here.own && (!start.own || start.helpers > 0) && g.ID != mainID
		n.Go.Unfinished = b.cutShort(g) && !n.Go.Library
	}
}

// cutShort reports whether an ordinary exit ends a goroutine that is not proven to have leaked.
func (b *builder) cutShort(g *probe.Goroutine) bool {
	r := b.report
	return r.Last && !r.Panicked && !g.Leaked && g.ID != r.Exiting && g.ID != mainID
}

func (b *builder) addBusySites() {
	for _, site := range b.sites {
		if busy(site) {
			n, _ := b.root.join(likeness{family: family{kind: engine.KindScope, name: site.Name, from: site.At, sums: true}}, 0)
			n.Go.Count, n.Go.At, n.Go.Site = 0, site.At, site
		}
	}
}
