package observe

import (
	"slices"

	"canopy/engine"
)

// A Difference is what one step changed. It holds the most telling facts only:
// a turn of the story, or else a move and a change, or else a hidden step.
type Difference struct {
	Nodes []uint64 // the listed nodes that changed

	Turn   *Turn
	Move   *Change  // of a channel
	Change *Change  // of a coroutine or scope
	Born   []string // the names of new nodes, in place of Change
	Hidden string   // the name of a node under which an unlisted coroutine moved
}

// Visible reports whether there is anything to tell.
func (d Difference) Visible() bool {
	return d.Turn != nil || d.Move != nil || d.Change != nil || d.Born != nil || d.Hidden != ""
}

// A ChangeKind is what happened to a node in one step.
type ChangeKind uint8

// The kinds of change.
const (
	unchanged ChangeKind = iota

	PassedThrough // a value went straight from a sender to a receiver
	Refilled      // a value left, and a waiting sender filled the gap
	Sent
	Received
	Closed

	Ended // in the state that the node has now
	AskedToStop
	BeganWait
)

// A Change is one node's part in a step.
type Change struct {
	Kind ChangeKind
	Node *engine.Node // as it is after the step
}

// Compare describes the step between two snapshots taken with the same query.
// A coroutine that was merely woken does not count: its turn is still to come.
func Compare(before, after *engine.Snapshot) Difference {
	was := index(before)
	var d Difference
	for i := range after.Nodes {
		n := &after.Nodes[i]
		place, known := was.places[n.ID]
		if !known {
			d.Born = append(d.Born, n.Name)
		}
		if !known || d.add(after, &before.Nodes[place], n) {
			d.Nodes = append(d.Nodes, n.ID)
		}
	}
	switch told := newTurns(before, after); {
	case len(told) > 0:
		return Difference{Nodes: d.Nodes, Turn: &told[0]}
	case d.Born != nil:
		d.Change, d.Hidden = nil, ""
	case d.Move != nil || d.Change != nil:
		d.Hidden = ""
	}
	return d
}

// add reports whether n has changed. The deepest coroutine is the one that moved first.
func (d *Difference) add(s *engine.Snapshot, old, n *engine.Node) bool {
	if n.Channel != nil && old.Channel != nil {
		kind := channelChange(old.Channel, n.Channel)
		if kind != unchanged && d.Move == nil {
			d.Move = &Change{kind, n}
		}
		return kind != unchanged
	}
	switch kind := stateChange(old, n); {
	case kind != unchanged:
		if n.Kind == engine.KindCoroutine || d.Change == nil {
			d.Change = &Change{kind, n}
		}
	case n.Unlisted > 0 && (n.Below != old.Below || n.Tally != old.Tally):
		d.Hidden = NameOf(s, n)
	default:
		return false
	}
	return true
}

func newTurns(before, after *engine.Snapshot) []Turn {
	seen := 0
	if len(before.Events) > 0 {
		seen = before.Events[len(before.Events)-1].Seq
	}
	first := slices.IndexFunc(after.Events, func(e engine.Event) bool { return e.Seq > seen })
	if first < 0 || after.Events[first].Kind == engine.EventUnwound { // the last ending says it better
		return nil
	}
	return Story(after.Events[first:])
}

func channelChange(old, c *engine.ChannelInfo) ChangeKind {
	switch sent, received := c.Sent > old.Sent, c.Received > old.Received; {
	case sent && received && c.Length == 0:
		return PassedThrough
	case sent && received:
		return Refilled
	case sent:
		return Sent
	case received:
		return Received
	case c.Closed && !old.Closed:
		return Closed
	}
	return unchanged
}

func stateChange(old, n *engine.Node) ChangeKind {
	newWait := n.Wait != nil && (old.Wait == nil || !sameWait(old.Wait, n.Wait))
	switch {
	case n.State == old.State && !newWait:
		return unchanged
	case n.State.Ended():
		return Ended
	case n.State != old.State && n.State == engine.Cancelling:
		return AskedToStop
	case newWait:
		return BeganWait
	}
	return unchanged
}

func sameWait(a, b *engine.Wait) bool {
	x, y := *a, *b
	x.Template, y.Template = nil, nil // Label says the same
	return x == y
}
