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

// A Diagnosis is something that looks wrong, in one sentence.
type Diagnosis struct {
	Path string // the node to look at
	Text string
}

// Diagnose checks the nodes that the snapshot lists, the gravest finding first.
func Diagnose(s *engine.Snapshot) []Diagnosis {
	if s.Outcome != engine.OutcomeRunning && s.Outcome != engine.OutcomeDeadlock {
		return nil
	}
	t := index(s)
	found := t.deadlock()
	for _, check := range []func(*engine.Node) string{t.strandedSender, t.strandedReceiver, t.ignoredCancel, t.uncollected} {
		for i := 0; i < len(s.Nodes) && len(found) < maxDiagnoses; i++ {
			if text := check(&s.Nodes[i]); text != "" {
				found = append(found, Diagnosis{s.Nodes[i].Path, text})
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

func waiters(side engine.ChannelSide) string {
	names := list(side.First[:min(1, len(side.First))], side.Waiting)
	if side.Waiting == 1 {
		return names + " waits"
	}
	return names + " wait"
}

func (t *tree) strandedSender(n *engine.Node) string {
	c := n.Channel
	if c == nil || c.Senders.Waiting == 0 || !c.Receivers.Gone || !t.lasted(t.waited[waitOn{n.ID, engine.WaitSend}], patience) {
		return ""
	}
	return waiters(c.Senders) + " to send on " + n.Name + ", but no receiver is left."
}

func (t *tree) strandedReceiver(n *engine.Node) string {
	c := n.Channel
	if c == nil || c.Receivers.Waiting == 0 || !c.Senders.Gone || !t.lasted(t.waited[waitOn{n.ID, engine.WaitReceive}], patience) {
		return ""
	}
	// Senders often come and go, as a server's requests do. Whoever is still at
	// work in the channel's scope may start the next.
	if home, ok := t.places[n.Parent]; ok {
		for _, other := range t.Nodes[home : home+1+len(t.under(n.Parent))] {
			if other.Wait != nil && other.Wait.Kind == engine.WaitWork || other.Kind == engine.KindCoroutine && other.State == engine.Running {
				return ""
			}
		}
	}
	return waiters(c.Receivers) + " on " + n.Name + ", but no sender is left to close it."
}

// ignoredCancel blames only the lowest body that still runs: a coroutine, or that
// of a Run. A cancelled scope with nothing left below it is open for its body alone.
func (t *tree) ignoredCancel(n *engine.Node) string {
	if n.State != engine.Cancelling || n.Below.Alive > 0 || t.Now-n.Since < cancelPatience || n.Kind == engine.KindGroup {
		return ""
	}
	if w := n.Wait; w != nil && (w.Shielded || t.waitsBelow(n)) || t.holdsOpenScope(n) {
		return ""
	}
	if n.Kind == engine.KindScope {
		return "The function of " + n.Name + " has ignored its cancel for " + Span(t.Now-n.Since) + ", so its Run cannot return."
	}
	scope := "its scope"
	if i, ok := t.places[n.Parent]; ok {
		scope = t.Nodes[i].Name
	}
	return n.Name + " has ignored its cancel for " + Span(t.Now-n.Since) + " and holds " + scope + " open."
}

// waitsBelow reports whether n waits for a scope of its own, listed or not.
func (t *tree) waitsBelow(n *engine.Node) bool {
	w := n.Wait
	return (w.Kind == engine.WaitScope || w.Kind == engine.WaitUnwind) && len(w.On) > len(n.Path) && strings.HasPrefix(w.On, n.Path)
}

func (t *tree) holdsOpenScope(n *engine.Node) bool {
	return slices.ContainsFunc(t.under(n.ID), func(below engine.Node) bool { return below.State == engine.Cancelling })
}

func (t *tree) uncollected(n *engine.Node) string {
	if n.Scope == nil || n.Scope.Uncollected == 0 || !t.lasted(t.Now-n.Since, patience) {
		return ""
	}
	return n.Name + " holds " + Plural(n.Scope.Uncollected, "failure") + " that nobody has collected."
}
