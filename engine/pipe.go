package engine

const (
	// maxChannelsListed bounds the idle channels that a long-lived scope holds on to.
	maxChannelsListed = 256
	// maxUses bounds the channels that a coroutine is known to use.
	maxUses = 8
)

// A pipe is the part of a channel that does not depend on its type.
type pipe struct {
	tree               *Tree
	node, home         *node
	capacity           int
	sent, received     int
	closed             bool
	closedInTime       bool // before its scope was cancelled
	sending, receiving side
}

// A side is the senders or the receivers of a pipe.
type side struct {
	queue waitQueue
	last  *node // the latest user, to skip the search of its uses
	alive int   // users that may come back; never too low
	used  bool
}

type use struct {
	pipe *pipe
	side *side
}

func (p *pipe) open(home *node, name string, capacity int) {
	t := home.tree
	t.lock()
	defer t.unlock()
	p.tree, p.home, p.capacity = t, home, capacity
	home.scope.wake()
	p.node = &node{kind: KindChannel, name: orKind(name, KindChannel)}
	t.place(p.node, home)
	p.node.more().channel = p
	p.node.closed = true // a channel keeps nothing open
	p.list()
}

// list shows the channel in the tree, which is also how a cancel finds its
// waiters. Past the bound it unlists ones that nobody waits on. Looking at two
// for each one added wears a surplus down in constant time.
func (p *pipe) list() {
	p.node.list()
	b := p.home.branch
	if b.channels == nil {
		b.channels = &fifo[*pipe]{}
	}
	for looks := 2; looks > 0 && b.channels.len() >= maxChannelsListed; looks-- {
		if oldest := b.channels.pop(); oldest.idle() {
			b.unlist(oldest.node)
			b.dropped++
		} else {
			b.channels.push(oldest)
		}
	}
	b.channels.push(p)
}

func (p *pipe) idle() bool { return p.sending.queue.head == nil && p.receiving.queue.head == nil }

// listAgain must precede a wait on the channel.
func (p *pipe) listAgain() {
	if !p.node.listed() {
		p.home.branch.dropped--
		p.list()
	}
}

func (p *pipe) park(c caller, kind WaitKind, s *side, slot any) error {
	p.listAgain()
	_, err := p.tree.park(c, &wait{kind: kind, on: p.node, queue: &s.queue, until: Forever, slot: slot})
	return err
}

// refusal says why the caller can neither send nor wait, if it cannot. To an
// outsider, a close made while unwinding is not a clean end.
func (p *pipe) refusal(c caller) error {
	p.home.scope.wake()
	switch {
	case p.home.cause != nil && !p.closedInTime && !c.within(p.home):
		return p.home.cause
	case p.closed:
		return ErrClosed
	}
	return nil
}

func (p *pipe) close() {
	t := p.tree
	t.lock()
	defer t.unlock()
	if p.closed {
		return
	}
	p.home.scope.wake()
	p.closed, p.closedInTime = true, p.home.cause == nil
	t.wakeAll(&p.sending.queue, ErrClosed)
	t.wakeAll(&p.receiving.queue, ErrClosed)
}

// turnAwayOutsiders ends the waits that the scope's cancellation does not reach.
func (p *pipe) turnAwayOutsiders(cause *Cancellation) {
	for _, s := range [...]*side{&p.sending, &p.receiving} {
		var outsiders []*waiter
		for w := s.queue.head; w != nil; w = w.next {
			if !w.owner.within(p.home) {
				outsiders = append(outsiders, w)
			}
		}
		for _, w := range outsiders {
			if w.queue != nil { // it is not an arm of a Select that another arm has ended
				p.tree.wake(w, answered, cause)
			}
		}
	}
}

// usedBy notes who uses which side, so that a diagnosis can tell when one side
// has nobody left.
func (p *pipe) usedBy(user *nodeContext, s *side) {
	if user == nil || user.node != s.last {
		p.addUser(user, s)
	}
}

func (p *pipe) addUser(user *nodeContext, s *side) {
	if user == nil {
		s.used, s.alive = true, s.alive|1<<30 // the engine never sees an outsider leave
		return
	}
	n := user.node
	s.last = n
	o := n.more()
	if o.usesOver { // a plain goroutine has outlived the body
		o.uses, o.usesOver = nil, false
	}
	for _, u := range o.uses {
		if u.side == s {
			return
		}
	}
	if len(o.uses) == maxUses {
		o.uses = append(o.uses[:0], o.uses[1:]...)
	}
	o.uses = append(o.uses, use{p, s})
	s.alive++
	s.used = true
}

func (n *node) stopUsingChannels() {
	for _, u := range n.optional.uses {
		u.side.alive--
	}
	n.optional.usesOver = true
}

func (p *pipe) traceFill() {
	t := p.tree
	t.history.trace(Change{At: t.now(), Node: p.node.id, Length: int32(p.sent - p.received)})
}
