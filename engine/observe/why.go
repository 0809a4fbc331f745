package observe

import (
	"cmp"
	"slices"
	"strings"

	"canopy/engine"
)

// A Route is the way by which a failure or a cancel reached a node.
type Route uint8

// The routes.
const (
	Untouched      Route = iota
	OwnFailure           // it failed itself
	FailureBelow         // a failure came up from the node at Blame.Path
	OwnCancel            // it is the top of the cancelled branch
	CancelAbove          // the cancel came down from Blame.Path
	CancelBelow          // its code returned the cancellation of Blame.Path
	CancelPassedOn       // the ancestor at Blame.Path returned a cancellation from another branch
)

// A Blame says what stopped a node.
type Blame struct {
	Route   Route
	Path    string
	Cause   *engine.Cause       // set after a cancel
	Failure *engine.FailureInfo // set after a failure
}

// BlameOf returns what cancelled n, or what it failed of.
func BlameOf(n *engine.Node) Blame {
	c, f := n.Cause, n.Failure
	failed := f != nil && (n.State == engine.Failed || n.State == engine.Restarting)
	switch {
	case failed && f.Path == n.Path:
		return Blame{Route: OwnFailure, Path: f.Path, Failure: f}
	case failed:
		return Blame{Route: FailureBelow, Path: f.Path, Failure: f}
	case c == nil:
		return Blame{}
	case c.Origin == n.Path:
		return Blame{Route: OwnCancel, Path: c.Origin, Cause: c}
	case below(n.Path, c.Origin):
		return Blame{Route: CancelAbove, Path: c.Origin, Cause: c}
	case below(c.Origin, n.Path):
		return Blame{Route: CancelBelow, Path: c.Origin, Cause: c}
	}
	return Blame{Route: CancelPassedOn, Path: sharedAncestor(n.Path, c.Origin), Cause: c}
}

// descended reports whether n's cancellation came down from where it began. A
// cancel never goes up, but an opener may return it and so stop its own branch.
func descended(n *engine.Node) bool { return n.Cause.Origin == n.Path || below(n.Path, n.Cause.Origin) }

func sharedAncestor(path, other string) string {
	for !below(other, path) && strings.Contains(path, "/") {
		path = path[:strings.LastIndexByte(path, '/')]
	}
	return path
}

func below(path, ancestor string) bool {
	rest, ok := strings.CutPrefix(path, ancestor)
	return ok && strings.HasPrefix(rest, "/")
}

// A LinkKind is what happened at one link of a chain of causes.
type LinkKind uint8

// The kinds of link.
const (
	Succeeded       LinkKind = iota
	Interrupted              // by a fail command
	WasCancelled             // for Link.Cause, if that is set
	ReturnedCancel           // it returned the cancellation that its wait gave it
	PassedFailure            // it failed of the next link's failure
	FailedFirst              // with Link.Message
	MadeToFail               // by a fail command
	EveryTaskFailed          // of a group that was asked for any success, with Link.Failures
)

// A Link is one step from a node's state back to its first cause. Each link is the reason for the one before.
type Link struct {
	Kind     LinkKind
	Name     string
	Cause    *engine.Cause
	Message  string
	Failures []engine.FailureInfo
}

// Why gives the chain from n's state back to its first cause, and the failure at
// the end of it, if any. A node with nothing to explain has none.
func Why(s *engine.Snapshot, n *engine.Node) (chain []Link, first *engine.FailureInfo) {
	b := BlameOf(n)
	switch {
	case b.Failure != nil:
		return failureChain(s, n.Path, n.Name, b.Failure), b.Failure
	case n.State == engine.Done:
		return []Link{{Kind: Succeeded, Name: n.Name}}, nil
	case b.Cause == nil:
		return nil, nil
	}
	c := b.Cause
	origin := OriginName(c)
	if c.Reason == engine.ByInjection {
		return []Link{{Kind: Interrupted, Name: n.Name}, {Kind: MadeToFail, Name: origin}}, nil
	}
	if b.Route != OwnCancel {
		chain = []Link{{Kind: WasCancelled, Name: n.Name}}
	}
	switch {
	case c.Reason == engine.ByFailure:
		first = failureBehind(s, c)
		return append(chain, failureChain(s, c.Origin, origin, first)...), first
	case b.Route == OwnCancel:
		origin = n.Name
	case b.Route == CancelBelow:
		origin = engine.BaseName(c.Origin) // its opener may be n itself
		chain[0].Kind = ReturnedCancel
	case b.Route == CancelPassedOn:
		chain = append(chain, Link{Kind: ReturnedCancel, Name: engine.BaseName(b.Path)})
	}
	return append(chain, Link{Kind: WasCancelled, Name: origin, Cause: c}), nil
}

func failureBehind(s *engine.Snapshot, c *engine.Cause) *engine.FailureInfo {
	if i := slices.IndexFunc(s.Failures, func(f engine.FailureInfo) bool { return f.ID == c.Failure }); i >= 0 {
		return &s.Failures[i]
	}
	return &engine.FailureInfo{ID: c.Failure, Path: c.By, Message: c.Detail}
}

// failureChain follows f from the node at top down to where it began.
func failureChain(s *engine.Snapshot, top, name string, f *engine.FailureInfo) (chain []Link) {
	if top != f.Path {
		chain = append(chain, Link{Kind: PassedFailure, Name: name})
	}
	for i := range s.Nodes {
		n := &s.Nodes[i]
		if n.Failure != nil && n.Failure.ID == f.ID && below(n.Path, top) && below(f.Path, n.Path) && !opensOne(s.Nodes[max(0, i-1):]) {
			chain = append(chain, Link{Kind: PassedFailure, Name: n.Name})
		}
	}
	if group := FailedGroupOf(s, f); group != nil && top != f.Path {
		return append(chain, Link{Kind: EveryTaskFailed, Name: group.Name, Failures: FailuresIn(s, group)})
	}
	if f.Injected {
		return append(chain, Link{Kind: MadeToFail, Name: engine.BaseName(f.Path)})
	}
	return append(chain, Link{Kind: FailedFirst, Name: engine.BaseName(f.Path), Message: f.Message})
}

// AllFailed reports whether n is a group that was asked for any success, and whose every task failed.
func AllFailed(n *engine.Node) bool {
	return n.Group != nil && n.Group.Mode == "any" && n.Group.Spawned > 1 && n.Tally[engine.Failed] == n.Group.Spawned
}

// FailedGroupOf returns the listed group in which f began, if [AllFailed] holds for it, or nil.
// Such a failure stands for the others, and is no more the cause than they are.
func FailedGroupOf(s *engine.Snapshot, f *engine.FailureInfo) *engine.Node {
	for i := range s.Nodes {
		if n := &s.Nodes[i]; f != nil && AllFailed(n) && below(f.Path, n.Path) {
			return n
		}
	}
	return nil
}

// FailuresIn returns the snapshot's failures that began below n, oldest first.
func FailuresIn(s *engine.Snapshot, n *engine.Node) []engine.FailureInfo {
	return slices.DeleteFunc(slices.Clone(s.Failures), func(f engine.FailureInfo) bool { return !below(f.Path, n.Path) })
}

// OriginName names the top of a cancelled branch. A coroutine's only scope goes by the coroutine's name.
func OriginName(c *engine.Cause) string { return cmp.Or(c.Opener, engine.BaseName(c.Origin)) }
