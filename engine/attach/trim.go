package attach

import (
	"strings"

	"canopy/engine"
)

const (
	maxNodes   = 5000
	maxDepth   = 200
	maxRecent  = 1000 // events, and failures after the first
	maxChanges = 4096
	maxList    = 100 // any other list

	maxName = 1 << 10 // bytes
	maxText = 4 << 10 // a path or a message
	maxDump = 16 << 10
)

// trim cuts every list and text of s to its limit, and the nodes, events and
// failures to most. Both ends call it: the program so that its reply is never
// refused, and the viewer because it does not know that the program did.
//
// Events point into the tree's own record, so what they point to is copied.
func trim(s *engine.Snapshot, most int) {
	s.Nodes = prune(s.Nodes, most)
	for i := range s.Nodes {
		trimNode(&s.Nodes[i])
	}
	recent := min(most, maxRecent)
	if len(s.Failures) > recent+1 {
		s.Failures = append(s.Failures[:1:1], last(s.Failures, recent)...)
	}
	for i := range s.Failures {
		trimFailure(&s.Failures[i])
	}
	s.Events = last(s.Events, recent)
	for i, e := range s.Events {
		s.Events[i] = trimEvent(e)
	}
	if s.LastCommand != nil {
		s.LastCommand = new(trimEvent(*s.LastCommand))
	}
	if over := len(s.Changes) - maxChanges; over > 0 {
		s.Changes, s.ChangesFrom = s.Changes[over:], s.Changes[over-1].At
	}
	s.Counters, s.Actions = first(s.Counters, maxList), first(s.Actions, maxList)
	for i := range s.Counters {
		clipAll(maxName, &s.Counters[i].Name)
	}
	for i := range s.Actions {
		clipAll(maxName, &s.Actions[i].Name, &s.Actions[i].Label)
	}
}

// prune keeps the first nodes that are not too deep, and counts the others as unlisted.
func prune(nodes []engine.Node, most int) []engine.Node {
	kept := nodes[:0]
	unlisted := map[uint64]int{}
	for _, n := range nodes {
		if len(kept) < most && n.Depth <= maxDepth {
			kept = append(kept, n)
		} else {
			unlisted[n.Parent]++
		}
	}
	for i := range kept {
		kept[i].Unlisted += unlisted[kept[i].ID]
	}
	return kept
}

func trimNode(n *engine.Node) {
	clipAll(maxName, &n.Name)
	clipAll(maxText, &n.Path)
	n.Cause = trimCause(n.Cause)
	n.Stack, n.Uses, n.Used = first(n.Stack, maxList), first(n.Uses, maxList), first(n.Used, maxList)
	for i := range n.Stack {
		clipAll(maxText, &n.Stack[i].File)
	}
	if n.Alike != nil {
		clipAll(maxText, &n.Alike.Place)
	}
	if n.Start != nil {
		clipAll(maxText, &n.Start.File)
	}
	if n.Wait != nil {
		clipAll(maxText, &n.Wait.On, &n.Wait.Label)
		n.Wait.Template = nil
	}
	if n.Failure != nil {
		trimFailure(n.Failure)
	}
	if n.Group != nil {
		clipAll(maxName, &n.Group.Mode, &n.Group.Winner)
	}
	if n.Channel != nil {
		for _, side := range []*engine.ChannelSide{&n.Channel.Senders, &n.Channel.Receivers} {
			side.First = first(side.First, maxList)
			for i := range side.First {
				clipAll(maxName, &side.First[i])
			}
		}
	}
}

func trimFailure(f *engine.FailureInfo) {
	clipAll(maxText, &f.Path, &f.Message)
	clipAll(maxDump, &f.Stack)
}

func trimEvent(e engine.Event) engine.Event {
	clipAll(maxText, &e.Path, &e.Scope, &e.Opener, &e.Text)
	e.Template = nil // no catalogue has another program's sentences
	e.Cause = trimCause(e.Cause)
	if e.Command != nil {
		e.Command = new(*e.Command)
		clipAll(maxText, &e.Command.Path)
	}
	return e
}

func trimCause(c *engine.Cause) *engine.Cause {
	if c != nil {
		c = new(*c)
		clipAll(maxText, &c.By, &c.Origin, &c.Opener, &c.Detail)
	}
	return c
}

// clip cuts text to limit bytes, between characters, and marks the cut.
func clip(text string, limit int) string {
	const mark = "..."
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(mark)], "") + mark
}

func clipAll(limit int, texts ...*string) {
	for _, text := range texts {
		*text = clip(*text, limit)
	}
}

func first[T any](list []T, n int) []T { return list[:min(n, len(list))] }
func last[T any](list []T, n int) []T  { return list[max(len(list)-n, 0):] }
