package observe

import (
	"slices"
	"strings"
	"time"

	"canopy/engine"
)

// How long something must last before it is called a fault. A healthy run
// passes through each of these states for a moment.
const (
	patience       = time.Second
	cancelPatience = 2 * time.Second
)

const maxDiagnoses = 8

// A DiagnosisKind is one thing that can be wrong.
type DiagnosisKind uint8

// The kinds of diagnosis.
const (
	Cycle            DiagnosisKind = iota // Node waits for the first of Others, that for the next, and the last for Node
	AllWait                               // Count coroutines wait and nobody can move; Others are the first few
	NoReceiverLeft                        // Count senders wait on the channel Node
	NoSenderLeft                          // Count receivers wait on the channel Node
	IgnoredCancel                         // the coroutine Node has run on For a while, and holds Others[0] open
	RunIgnoredCancel                      // the body of the scope Node has run on For a while
	Uncollected                           // the scope Node holds Count failures
	Leak                                  // the Count goroutines of Node can never wake
)

// A Diagnosis is something that looks wrong.
type Diagnosis struct {
	Kind   DiagnosisKind
	Node   *engine.Node // the one to look at
	Others []*engine.Node
	Count  int
	For    time.Duration
}

// Diagnose checks the nodes that the snapshot lists, the gravest finding first.
func Diagnose(s *engine.Snapshot) []Diagnosis {
	if s.Program != nil {
		return diagnoseProgram(s)
	}
	if s.Outcome != engine.OutcomeRunning && s.Outcome != engine.OutcomeDeadlock {
		return nil
	}
	t := index(s)
	found := t.deadlock()
	for _, check := range []func(*engine.Node) *Diagnosis{t.strandedSender, t.strandedReceiver, t.ignoredCancel, t.uncollected} {
		for i := 0; i < len(s.Nodes) && len(found) < maxDiagnoses; i++ {
			if d := check(&s.Nodes[i]); d != nil {
				found = append(found, *d)
			}
		}
	}
	if len(found) == 0 && s.Outcome == engine.OutcomeDeadlock {
		found = t.everyWait()
	}
	return found
}

// A tree is a snapshot with its nodes looked up by ID.
type tree struct {
	*engine.Snapshot
	places map[uint64]int
	ends   []int                    // by place: the place after the last node below
	waited map[waitOn]time.Duration // the longest wait at each side of a channel
}

type waitOn struct {
	node uint64
	kind engine.WaitKind
}

func index(s *engine.Snapshot) *tree {
	t := &tree{s, make(map[uint64]int, len(s.Nodes)), make([]int, len(s.Nodes)), map[waitOn]time.Duration{}}
	for i := range s.Nodes {
		n := &s.Nodes[i]
		t.places[n.ID] = i
		if w := n.Wait; w != nil && (w.Kind == engine.WaitSend || w.Kind == engine.WaitReceive) {
			on := waitOn{w.OnID, w.Kind}
			t.waited[on] = max(t.waited[on], s.Now-w.Since)
		}
	}
	for i, n := range slices.Backward(s.Nodes) {
		t.ends[i] = max(t.ends[i], i+1)
		if parent, ok := t.places[n.Parent]; ok {
			t.ends[parent] = max(t.ends[parent], t.ends[i])
		}
	}
	return t
}

// under returns the listed nodes below the one with that ID.
func (t *tree) under(id uint64) []engine.Node {
	i, ok := t.places[id]
	if !ok {
		return nil
	}
	return t.Nodes[i+1 : t.ends[i]]
}

func (t *tree) lasted(d, limit time.Duration) bool {
	return d >= limit || t.Outcome == engine.OutcomeDeadlock
}

func (t *tree) strandedSender(n *engine.Node) *Diagnosis {
	c := n.Channel
	if c == nil || c.Senders.Waiting == 0 || !c.Receivers.Gone || !t.lasted(t.waited[waitOn{n.ID, engine.WaitSend}], patience) {
		return nil
	}
	return &Diagnosis{Kind: NoReceiverLeft, Node: n, Count: c.Senders.Waiting}
}

func (t *tree) strandedReceiver(n *engine.Node) *Diagnosis {
	c := n.Channel
	if c == nil || c.Receivers.Waiting == 0 || !c.Senders.Gone || !t.lasted(t.waited[waitOn{n.ID, engine.WaitReceive}], patience) {
		return nil
	}
	// Senders often come and go, as a server's requests do. Whoever is still at
	// work in the channel's scope may start the next.
	if home, ok := t.places[n.Parent]; ok {
		for _, other := range t.Nodes[home : home+1+len(t.under(n.Parent))] {
			if other.Wait != nil && other.Wait.Kind == engine.WaitWork || other.Kind == engine.KindCoroutine && other.State == engine.Running {
				return nil
			}
		}
	}
	return &Diagnosis{Kind: NoSenderLeft, Node: n, Count: c.Receivers.Waiting}
}

// ignoredCancel blames only the lowest body that still runs: a coroutine, or that
// of a Run. A cancelled scope with nothing left below it is open for its body alone.
func (t *tree) ignoredCancel(n *engine.Node) *Diagnosis {
	if n.State != engine.Cancelling || n.Below.Alive > 0 || t.Now-n.Since < cancelPatience || n.Kind == engine.KindGroup {
		return nil
	}
	if w := n.Wait; w != nil && (w.Shielded || t.waitsBelow(n)) || t.holdsOpenScope(n) {
		return nil
	}
	if n.Kind == engine.KindScope {
		return &Diagnosis{Kind: RunIgnoredCancel, Node: n, For: t.Now - n.Since}
	}
	return &Diagnosis{Kind: IgnoredCancel, Node: n, Others: []*engine.Node{&t.Nodes[t.places[n.Parent]]}, For: t.Now - n.Since}
}

// waitsBelow reports whether n waits for a scope of its own, listed or not.
func (t *tree) waitsBelow(n *engine.Node) bool {
	w := n.Wait
	return (w.Kind == engine.WaitScope || w.Kind == engine.WaitUnwind) && len(w.On) > len(n.Path) && strings.HasPrefix(w.On, n.Path)
}

func (t *tree) holdsOpenScope(n *engine.Node) bool {
	return slices.ContainsFunc(t.under(n.ID), func(below engine.Node) bool { return below.State == engine.Cancelling })
}

func (t *tree) uncollected(n *engine.Node) *Diagnosis {
	if n.Scope == nil || n.Scope.Uncollected == 0 || !t.lasted(t.Now-n.Since, patience) {
		return nil
	}
	return &Diagnosis{Kind: Uncollected, Node: n, Count: n.Scope.Uncollected}
}
