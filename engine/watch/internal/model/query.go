package model

import (
	"cmp"
	"slices"
	"strings"

	"canopy/engine"
)

// Snapshot lists the tree as q asks. With a budget, library code is folded until
// q.Show opens it, and every way to a leak is open. Without one it is exactly the last
// report, so it leaves out the rows of goroutines that have ended.
func (m *Model) Snapshot(q engine.Query) *engine.Snapshot {
	program := m.program
	s := &engine.Snapshot{
		Now: m.now, Outcome: m.outcome, Program: &program, LastCommand: m.lastCommand,
		Events: slices.Clone(newest(m.events, cmp.Or(max(q.Recent, 0), maxEvents))),
	}
	if m.failure != nil {
		s.Failures, s.FailureCount = []engine.FailureInfo{*m.failure}, 1
	}
	if q.Changes {
		s.Changes, s.ChangesFrom = slices.Clone(m.changes), m.changesFrom
	}
	l := listing{query: q, room: q.Budget}
	l.add(m.root, false)
	s.Nodes = l.nodes
	return s
}

type listing struct {
	query engine.Query
	room  int
	nodes []engine.Node
}

// add lists n and what is chosen below it. Within library code that the user has opened, nothing is folded.
func (l *listing) add(n *node, unfolded bool) {
	self, listed, children := len(l.nodes), 0, len(n.children)
	l.nodes = append(l.nodes, n.Node)
	l.room--
	count, shown := l.query.Show[n.ID]
	for _, child := range n.children {
		var chosen bool
		switch {
		case child.gone && l.query.Budget == 0:
			children--
		case l.query.Filter != "":
			chosen = (l.query.Budget == 0 || l.room > 0) && l.matches(child)
		case shown:
			chosen = count > 0 && (listed < count || l.keeps(child))
		default:
			chosen = l.query.Budget == 0 || child.leaks || child.left || l.keeps(child) || l.room > 0 && (child.wanted || unfolded)
		}
		if chosen {
			listed++
			l.add(child, !child.wanted)
		}
	}
	l.nodes[self].Children, l.nodes[self].Unlisted = children, children-listed
}

func (l *listing) keeps(n *node) bool {
	rest, below := strings.CutPrefix(l.query.Keep, n.Path)
	return below && (rest == "" || rest[0] == '/')
}

func (l *listing) matches(n *node) bool {
	return l.query.Matches(&n.Node) || slices.ContainsFunc(n.children, l.matches)
}

// Why a command is refused.
var (
	ErrNoNode     = engine.Refusef("there is no such node now")
	ErrNotContext = engine.Refusef("only a context can be cancelled")
	ErrNotLive    = engine.Refusef("that context cannot be cancelled")
)

// Cancel logs a cancel command, and returns the contexts that it is to end.
func (m *Model) Cancel(c engine.Command) ([]uint64, error) {
	n := m.root.find(c.Path)
	switch {
	case n == nil || c.Node != 0 && c.Node != n.ID:
		return nil, ErrNoNode
	case c.Verb != engine.VerbCancel || n.context == nil:
		return nil, ErrNotContext
	case len(n.live) == 0 || m.outcome != engine.OutcomeRunning:
		return nil, ErrNotLive
	}
	m.log(engine.Event{Kind: engine.EventCommand, At: m.now, Path: n.Path, Command: &c, Go: n.Go})
	return n.live, nil
}

// Cancellable returns the paths of the contexts that can be cancelled now: the user's own first.
func (m *Model) Cancellable() []string {
	var own, library []string
	var visit func(n *node)
	visit = func(n *node) {
		switch {
		case len(n.live) == 0:
		case n.Go.Library:
			library = append(library, n.Path)
		default:
			own = append(own, n.Path)
		}
		for _, child := range n.children {
			visit(child)
		}
	}
	visit(m.root)
	return append(own, library...)
}

func (n *node) find(path string) *node {
	if n.Path == path {
		return n
	}
	for _, child := range n.children {
		if strings.HasPrefix(path+"/", child.Path+"/") {
			return child.find(path)
		}
	}
	return nil
}
