package attach

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"canopy/engine"
)

// Far beyond any real run, and small enough to add and scale without overflow.
const (
	maxCount = 1 << 48
	maxTime  = 100 * 365 * 24 * time.Hour
)

var outcomes = []engine.Outcome{engine.OutcomeRunning, engine.OutcomeDone, engine.OutcomeFailed, engine.OutcomeCancelled}

// check refuses a snapshot that no live tree could have given, so that a viewer
// can index, recurse and follow pointers as it does with a tree of its own.
func check(s *engine.Snapshot) error {
	if s.Simulated || s.Program != nil || !slices.Contains(outcomes, s.Outcome) || !counts(s.Step, s.FailureCount) || !times(s.Now, s.ChangesFrom) {
		return errors.New("its outcome, time or totals are impossible")
	}
	if err := checkTree(s.Nodes); err != nil {
		return err
	}
	for i := range s.Nodes {
		if n := &s.Nodes[i]; !validNode(n) || !validDetails(n) {
			return fmt.Errorf("node %d is impossible", n.ID)
		}
	}
	return checkHistory(s)
}

func checkHistory(s *engine.Snapshot) error {
	for i := range s.Events {
		if !validEvent(&s.Events[i]) || i > 0 && s.Events[i].Seq <= s.Events[i-1].Seq {
			return errors.New("an event is impossible")
		}
	}
	if e := s.LastCommand; e != nil && (e.Kind != engine.EventCommand || !validEvent(e)) {
		return errors.New("its last command is impossible")
	}
	for i := range s.Failures {
		if !validFailure(&s.Failures[i]) || len(s.Failures) > s.FailureCount {
			return errors.New("a failure is impossible")
		}
	}
	for _, c := range s.Changes {
		if max(c.From, c.To) > engine.Failed || c.Length < 0 || !times(c.At) {
			return errors.New("a change is impossible")
		}
	}
	return nil
}

func checkTree(nodes []engine.Node) error {
	if len(nodes) == 0 || nodes[0].Depth != 0 || nodes[0].Parent != 0 || nodes[0].Kind != engine.KindScope {
		return errors.New("it does not begin with a root")
	}
	listed := make(map[uint64]int, len(nodes)) // children, by ID
	var ancestors []*engine.Node
	for i := range nodes {
		n := &nodes[i]
		if _, again := listed[n.ID]; again || n.ID == 0 {
			return fmt.Errorf("node %d has no ID of its own", n.ID)
		}
		listed[n.ID] = 0
		if i > 0 {
			if n.Depth < 1 || n.Depth > len(ancestors) || !holds(ancestors[n.Depth-1], n) {
				return fmt.Errorf("node %d is not below its parent", n.ID)
			}
			listed[n.Parent]++
		}
		ancestors = append(ancestors[:n.Depth], n)
	}
	for i := range nodes {
		if n := &nodes[i]; n.Children-n.Unlisted != listed[n.ID] {
			return fmt.Errorf("node %d miscounts its children", n.ID)
		}
	}
	return nil
}

func holds(parent, child *engine.Node) bool {
	member := parent.Alike != nil && child.Alike == nil && child.Kind == parent.Kind
	return parent.ID == child.Parent && (member || parent.Kind != engine.KindChannel &&
		(parent.Kind != engine.KindCoroutine || child.Kind != engine.KindCoroutine))
}

func validNode(n *engine.Node) bool {
	return n.Go == nil && n.Kind <= engine.KindChannel && n.State <= engine.Failed && times(n.Since, n.Born) && counts(n.Count()-1) &&
		(n.Scope != nil) == (n.Kind == engine.KindScope || n.Kind == engine.KindGroup) &&
		(n.Group != nil) == (n.Kind == engine.KindGroup) &&
		(n.Channel != nil) == (n.Kind == engine.KindChannel) &&
		counts(n.Order, n.Restarts, n.Children, n.Unlisted, n.Dropped) && counts(n.Tally[:]...) &&
		counts(n.Below.Alive, n.Below.Done, n.Below.Cancelled, n.Below.Failed)
}

func validDetails(n *engine.Node) bool {
	w, s, g, c := n.Wait, n.Scope, n.Group, n.Channel
	return validCause(n.Cause) && (n.Failure == nil || validFailure(n.Failure)) &&
		!slices.ContainsFunc(n.Stack, func(at engine.Location) bool { return at.Line < 1 || !counts(at.Line) }) &&
		(w == nil || w.Kind <= engine.WaitSelect && times(w.Since)) &&
		(s == nil || s.Strategy <= engine.Restart && s.Policy.Budget >= 0 && counts(s.Recent, s.Uncollected)) &&
		(g == nil || g.Limit >= 0 && counts(g.Running, g.Queued, g.Spawned, g.Held)) &&
		(c == nil || c.Length <= c.Capacity && counts(c.Length, c.Sent, c.Received, c.Senders.Waiting, c.Receivers.Waiting))
}

func validEvent(e *engine.Event) bool {
	c := e.Command
	return e.Go == nil && e.Kind <= engine.EventNote && e.Effect <= engine.EffectFinal &&
		times(e.At) && counts(e.Seq, e.Step, e.Failure, e.Count) && validCause(e.Cause) &&
		(c != nil) == (e.Kind == engine.EventCommand) &&
		(c == nil || c.Verb <= engine.VerbAction && c.Strategy <= engine.Restart) &&
		(e.Cause != nil || e.Kind != engine.EventCancel && e.Kind != engine.EventUnwound)
}

func validCause(c *engine.Cause) bool {
	return c == nil || c.Reason <= engine.ByInjection && counts(c.Failure)
}

func validFailure(f *engine.FailureInfo) bool { return f.ID > 0 && counts(f.ID) && times(f.At) }

func counts(values ...int) bool {
	return slices.Min(values) >= 0 && int64(slices.Max(values)) <= maxCount
}

func times(values ...time.Duration) bool {
	return slices.Min(values) >= 0 && slices.Max(values) <= maxTime
}
