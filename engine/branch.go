package engine

// A parent keeps as many ended children as it ever had open at once, within
// these bounds. So a fixed team is listed whole, and a stream of short tasks
// takes flat memory.
const (
	minEndedKept = 32
	maxEndedKept = 1024
)

// A branch is a node's children and what is known of them as a whole.
type branch struct {
	head, tail *node
	listed     int
	dropped    int
	opened     int // scopes, since the idle ones were last put away
	peak       int32
	endedCount int32
	tally      Tally
	counts

	oldestEnded, newestEnded *node // linked by nextEnded

	path     string       // of the branch's own node, once it is known
	names    *nameIndex   // nil while a scan will do
	channels *fifo[*pipe] // the listed ones, or nil
}

// adopt lists n, which stays open until it has ended, under its parent.
func (n *node) adopt() {
	p := n.parent
	n.list()
	p.pending++
	b := p.branch
	b.peak = max(b.peak, p.pending)
	t := n.tree
	if t.history.ages {
		n.since = t.now()
	}
	if n.kind != KindCoroutine {
		return
	}
	b.tally[Running]++
	p.count(Count{Alive: 1})
	if t.history.tracing {
		t.history.trace(Change{At: t.now(), Node: n.id, Born: true})
	}
}

func (n *node) list() {
	if n.parent.branch == nil {
		n.parent.branch = &branch{}
	}
	b := n.parent.branch
	if n.name != "" {
		b.claimName(n)
	}
	n.prev = b.tail
	if b.tail == nil {
		b.head = n
	} else {
		b.tail.next = n
	}
	b.tail = n
	b.listed++
}

func (b *branch) unlist(n *node) {
	if n.prev == nil {
		b.head = n.next
	} else {
		n.prev.next = n.next
	}
	if n.next == nil {
		b.tail = n.prev
	} else {
		n.next.prev = n.prev
	}
	n.prev, n.next = nil, nil
	b.listed--
	b.releaseName(n)
}

// retire keeps an ended child for a while, and drops the oldest past the bound.
// A handler that just did its job leaves no trace, in the counts either.
func (b *branch) retire(n *node) {
	n.reportCounts()
	if n.optional != nil && n.optional.handles != nil && n.state == Done && n.branch == nil {
		b.unlist(n)
		b.tally[Done]--
		n.parent.count(Count{Done: -1})
		return
	}
	if b.newestEnded == nil {
		b.oldestEnded = n
	} else {
		b.newestEnded.nextEnded = n
	}
	b.newestEnded = n
	if b.endedCount < min(max(b.peak, minEndedKept), maxEndedKept) {
		b.endedCount++
		return
	}
	oldest := b.oldestEnded
	b.oldestEnded, oldest.nextEnded = oldest.nextEnded, nil
	b.unlist(oldest)
	b.dropped++
}

// listed reports whether n is among its parent's children.
func (n *node) listed() bool { return n.prev != nil || n.parent != nil && n.parent.firstChild() == n }

func (n *node) firstChild() *node {
	if n.branch == nil {
		return nil
	}
	return n.branch.head
}

// walk visits n and all below it, parents first, until visit returns false.
func (n *node) walk(visit func(*node) bool) bool {
	if !visit(n) {
		return false
	}
	for c := n.firstChild(); c != nil; c = c.next {
		if !c.walk(visit) {
			return false
		}
	}
	return true
}
