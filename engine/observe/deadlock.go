package observe

import (
	"slices"

	"canopy/engine"
)

// deadlock names a cycle of waits, if there is one.
func (t *tree) deadlock() []Diagnosis {
	const unseen, onPath, cleared = 0, 1, 2
	marks := make([]uint8, len(t.Nodes))
	var path []int
	var search func(i int) []int
	search = func(i int) []int {
		switch marks[i] {
		case onPath:
			return path[slices.Index(path, i):]
		case cleared:
			return nil
		}
		marks[i] = onPath
		path = append(path, i)
		for _, next := range t.needs(&t.Nodes[i]) {
			if cycle := search(next); cycle != nil {
				return cycle
			}
		}
		marks[i], path = cleared, path[:len(path)-1]
		return nil
	}
	for i := range t.Nodes {
		if marks[i] != unseen {
			continue
		}
		if cycle := search(i); cycle != nil {
			d := Diagnosis{Kind: Cycle, Node: &t.Nodes[cycle[0]]}
			for _, member := range cycle[1:] {
				d.Others = append(d.Others, &t.Nodes[member])
			}
			return []Diagnosis{d}
		}
	}
	return nil
}

// needs returns the places of those whom n cannot go on without. Who will use a
// channel or settle a future is a guess, so it is made only when the engine has
// found that nobody can move.
func (t *tree) needs(n *engine.Node) (places []int) {
	w := n.Wait
	if w == nil || w.Until != engine.Forever || w.Others {
		return nil
	}
	stuck := t.Outcome == engine.OutcomeDeadlock
	on, listed := t.places[w.OnID]
	switch {
	case !listed:
	case w.Kind == engine.WaitCoroutine:
		return []int{on}
	case w.Kind == engine.WaitScope, w.Kind == engine.WaitUnwind, stuck && t.Nodes[on].Kind == engine.KindGroup:
		return t.waitersBelow(on)
	case !stuck:
	case w.Kind == engine.WaitFuture && t.Nodes[on].Kind == engine.KindCoroutine && w.OnID != n.ID:
		return []int{on}
	case t.Nodes[on].Kind == engine.KindChannel:
		other := engine.Use{Channel: w.OnID, Sends: w.Kind == engine.WaitReceive}
		for i := range t.Nodes {
			if t.Nodes[i].ID != n.ID && slices.Contains(t.Nodes[i].Uses, other) {
				places = append(places, i)
			}
		}
	}
	return places
}

// waitersBelow leaves out a scope whose opener waits for it, as the search reaches
// that through the opener. Otherwise a deep tree would take quadratic time.
func (t *tree) waitersBelow(scope int) (places []int) {
	for i := scope + 1; i < t.ends[scope]; i++ {
		n := &t.Nodes[i]
		if n.Wait != nil {
			places = append(places, i)
		}
		w := t.Nodes[t.places[n.Parent]].Wait
		if w != nil && w.OnID == n.ID && w.Kind == engine.WaitScope && w.Until == engine.Forever && !w.Others && t.places[n.Parent] != scope {
			i = t.ends[i] - 1
		}
	}
	return places
}

// everyWait stands in for a cycle that cannot be traced.
func (t *tree) everyWait() []Diagnosis {
	const named = 3
	d := Diagnosis{Kind: AllWait}
	for i := range t.Nodes {
		n := &t.Nodes[i]
		if n.Wait == nil || n.Below.Alive > 0 {
			continue
		}
		d.Count++
		if d.Count <= named {
			d.Others = append(d.Others, n)
		}
	}
	if d.Count == 0 {
		return nil
	}
	d.Node = d.Others[0]
	return []Diagnosis{d}
}
