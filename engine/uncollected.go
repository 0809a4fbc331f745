package engine

import (
	"fmt"
	"slices"
)

// maxUncollected is how many scopes with failures an opener is sure to hold.
const maxUncollected = 256

// uncollected holds the scopes whose failures their opener may still collect.
// Past a bound it holds the first and the latest, and only counts the failures between.
type uncollected struct {
	scopes   []*Scope
	counted  int
	reported bool // the count has gone up the tree
}

// receive notes that somebody has been given the fault.
func (f *fault) receive() {
	if !f.received && f.countedIn != nil {
		f.countedIn.counted--
	}
	f.received = true
}

func (f *fault) unheard() bool { return !f.received && (f.countedIn == nil || !f.countedIn.reported) }

func (s *Scope) unreceived() []*fault {
	var left []*fault
	for _, f := range s.faults {
		if f.unheard() && !s.suppressed {
			left = append(left, f)
		}
	}
	return left
}

func (s *Scope) allReceived() bool {
	return s.suppressed || !slices.ContainsFunc(s.faults, (*fault).unheard)
}

// handUp gives the enclosing scope those failures of an ended scope that nobody
// has received, or leaves them with the opener while it may still collect them.
func (s *Scope) handUp() {
	switch opener := s.node.parent; {
	case opener == nil || s.readers > 0:
	case opener.running:
		s.leaveWithOpener()
	case !s.allReceived():
		left := s.unreceived()
		for _, f := range left {
			f.receive()
		}
		opener.home().meet(combine(left), s.node)
	}
}

func (s *Scope) leaveWithOpener() {
	if s.withOpener || s.allReceived() {
		return
	}
	o := s.node.parent.more()
	if o.uncollected == nil {
		o.uncollected = &uncollected{}
	}
	if u := o.uncollected; len(u.scopes) == cap(u.scopes) {
		u.prune()
	}
	o.uncollected.scopes, s.withOpener = append(o.uncollected.scopes, s), true
}

func (u *uncollected) prune() {
	u.scopes = slices.DeleteFunc(u.scopes, func(s *Scope) bool {
		s.withOpener = !s.allReceived()
		return !s.withOpener
	})
	if len(u.scopes) > maxUncollected {
		from, to := maxUncollected/2, len(u.scopes)-maxUncollected/2
		for _, s := range u.scopes[from:to] {
			s.withOpener = false
			for _, f := range s.unreceived() {
				if f.countedIn == nil {
					f.countedIn = u
					u.counted++
				}
			}
		}
		u.scopes = slices.Delete(u.scopes, from, to)
	}
	u.scopes = slices.Grow(u.scopes, len(u.scopes)) // so that pruning is rare
}

// handUpUncollected is called when n's body has returned, and can collect no more.
func (n *node) handUpUncollected() {
	if n.optional == nil || n.optional.uncollected == nil {
		return
	}
	u := n.optional.uncollected
	n.optional.uncollected = nil
	for _, s := range u.scopes {
		s.withOpener = false
		s.wake()
		if s.node.closed {
			s.handUp()
		}
	}
	u.reported = true
	if u.counted > 0 {
		f := n.newFault(&ending{err: fmt.Errorf("%d more failures in its scopes were never collected", u.counted)})
		n.home().meet(f, u.scopes[0].node)
	}
}
