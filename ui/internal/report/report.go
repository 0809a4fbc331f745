// Package report is the JSON report of a run.
package report

import (
	"fmt"
	"strings"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
)

// A Report is a snapshot in the form that --json prints.
type Report struct {
	Outcome       engine.Outcome `json:"outcome"`
	ElapsedMS     int64          `json:"elapsed_ms"`
	Steps         int            `json:"steps,omitempty"`
	Nodes         []Node         `json:"nodes"`
	Errors        []Error        `json:"errors"`
	ErrorsDropped int            `json:"errors_dropped,omitempty"`
	Rows          map[string]int `json:"rows,omitempty"`
	Counters      map[string]int `json:"counters,omitempty"`
	Diagnoses     []string       `json:"diagnoses,omitempty"`
	*Program
}

// A Node is one node. A channel has a length and a capacity, and no state.
type Node struct {
	Path     string `json:"path"`
	Kind     string `json:"kind"`
	State    string `json:"state,omitempty"`
	Cause    string `json:"cause,omitempty"`
	Waits    string `json:"waits,omitempty"`
	Strategy string `json:"strategy,omitempty"`
	Restarts int    `json:"restarts,omitempty"`
	Length   *int   `json:"length,omitempty"`
	Capacity *int   `json:"capacity,omitempty"`
	Queued   int    `json:"queued,omitempty"`
	Winner   string `json:"winner,omitempty"`
	Held     int    `json:"results_held,omitempty"`
	Dropped  int    `json:"children_dropped,omitempty"`
	Unlisted int    `json:"children_unlisted,omitempty"`

	Location *string `json:"location,omitempty"`
	AgeMS    *int64  `json:"age_ms,omitempty"`
	Begins   string  `json:"function,omitempty"`
	*GoNode
}

// An Error is one failure, at the place where it began.
type Error struct {
	Path    string `json:"path"`
	Message string `json:"message"`
	AtMS    int64  `json:"at_ms"`
	Stack   string `json:"stack,omitempty"`
}

// New leaves out the stacks of a simulation, whose addresses would differ between two runs.
func New(s *engine.Snapshot) Report {
	defer messages.InEnglish()()
	r := Report{
		Outcome: observe.Outcome(s), ElapsedMS: s.Now.Milliseconds(), Steps: s.Step,
		Nodes: make([]Node, 0, len(s.Nodes)), Errors: make([]Error, len(s.Failures)),
		ErrorsDropped: s.FailureCount - len(s.Failures),
		Rows:          map[string]int{}, Counters: map[string]int{},
	}
	for i := range s.Nodes {
		n := reportNode(s, &s.Nodes[i])
		if !s.Simulated {
			n.addLive(s, &s.Nodes[i])
		}
		if i > 0 && n.Path == s.Nodes[i-1].Path && s.Nodes[i].Parent == s.Nodes[i-1].ID {
			r.Nodes[len(r.Nodes)-1].takeIn(n)
		} else {
			r.Nodes = append(r.Nodes, n)
		}
	}
	for i, f := range s.Failures {
		r.Errors[i] = Error{Path: f.Path, Message: f.Message, AtMS: f.At.Milliseconds()}
		if !s.Simulated {
			r.Errors[i].Stack = f.Stack
		}
	}
	for _, c := range s.Counters {
		if c.Role == engine.CountsRead || c.Role == engine.CountsStatus || c.Role == engine.CountsUnchecked {
			r.Rows[engine.BaseName(c.Name)] = c.Value
		} else {
			r.Counters[c.Name] = c.Value
		}
	}
	for _, d := range observe.Diagnose(s) {
		r.Diagnoses = append(r.Diagnoses, messages.Diagnosis(d))
	}
	if s.Program != nil {
		r.addProgram(s)
	}
	return r
}

// takeIn makes one node of an opener and the scope that shares its path, as a parent
// in an own tree is. The state is the opener's.
func (n *Node) takeIn(scope Node) {
	scope.State, scope.Cause, scope.Restarts = n.State, n.Cause, n.Restarts
	*n = scope
}

// addLive adds the age and the line, where the snapshot has them.
func (n *Node) addLive(s *engine.Snapshot, from *engine.Node) {
	if from.Born > 0 || from.Depth == 0 && from.State < engine.Restarting {
		n.AgeMS = new((s.Now - from.Born).Milliseconds())
	}
	if len(from.Stack) > 0 {
		n.Location = new(from.Stack[0].Short())
	} else if from.Start != nil {
		n.Begins = from.Start.Short()
	}
}

func reportNode(s *engine.Snapshot, n *engine.Node) Node {
	r := Node{Path: n.Path, Kind: n.Kind.String(), Restarts: n.Restarts, Dropped: n.Dropped, Unlisted: n.Unlisted}
	if c := n.Channel; c != nil {
		r.Length, r.Capacity = &c.Length, &c.Capacity
		return r
	}
	switch n.State {
	case engine.Working, engine.Blocked, engine.Sleeping, engine.Restarting:
		r.State = "waiting"
	default:
		r.State = n.State.String()
	}
	switch blame := observe.BlameOf(n); {
	case blame.Route == observe.FailureBelow && observe.FailedGroupOf(s, n.Failure) != nil:
		r.Cause = everyFailure(s, observe.FailedGroupOf(s, n.Failure))
	case n.Failure != nil && (n.State == engine.Failed || n.State == engine.Restarting):
		r.Cause = engine.BaseName(n.Failure.Path) + " failed: " + n.Failure.Message
	case n.Cause != nil:
		r.Cause = engine.BaseName(n.Cause.Origin) + " was cancelled " + n.Cause.Phrase()
	}
	if n.Wait != nil {
		r.Waits = n.Wait.Phrase()
	}
	if g := n.Group; g != nil {
		r.Queued, r.Winner, r.Held = g.Queued, g.Winner, g.Held
	} else if n.Scope != nil {
		r.Strategy = n.Scope.Strategy.String()
	}
	return r
}

// everyFailure is the cause of a group whose tasks have all failed, so that none is more to blame.
func everyFailure(s *engine.Snapshot, group *engine.Node) string {
	const most = 5
	var entries []string
	for _, f := range observe.FailuresIn(s, group) {
		if len(entries) == most {
			entries = append(entries, "...")
			break
		}
		entries = append(entries, engine.BaseName(f.Path)+": "+f.Message)
	}
	return fmt.Sprintf("all %d tasks failed: %s", group.Group.Spawned, strings.Join(entries, "; "))
}
