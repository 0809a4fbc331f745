package engine

import (
	"strings"
	"time"
)

// A Snapshot is a tree at one instant, as plain data that survives JSON. Times
// count from the start of the run.
type Snapshot struct {
	Simulated bool
	Now       time.Duration
	Step      int `json:",omitempty"`
	Outcome   Outcome
	Nodes     []Node // parents first, siblings oldest first; the root is always there

	Failures     []FailureInfo // the first and the latest, each once
	FailureCount int
	Events       []Event // the latest
	LastCommand  *Event  `json:",omitempty"`

	Changes     []Change      `json:",omitempty"`
	ChangesFrom time.Duration `json:",omitempty"` // none is missing after this

	Counters []CounterInfo `json:",omitempty"`
	Actions  []ActionInfo  `json:",omitempty"`

	Program *ProgramInfo `json:",omitempty"` // for a plain Go program
}

// A Node is a scope, group, coroutine or channel.
type Node struct {
	ID     uint64 // never used again within a run
	Parent uint64 `json:",omitempty"`
	Depth  int
	Name   string
	Path   string
	Kind   Kind
	State  State
	Since  time.Duration `json:",omitempty"` // when it began to restart or cancel, or ended; of a live success, only with history
	Born   time.Duration `json:",omitempty"` // when it started, until it begins to stop; see Tree.RecordAges
	Order  int           `json:",omitempty"` // once it has ended: greater than that of every node that ended before it

	CancelAt time.Duration `json:",omitempty"` // when [CancelAfter] will cancel it

	Wait    *Wait        `json:",omitempty"`
	Cause   *Cause       `json:",omitempty"`
	Failure *FailureInfo `json:",omitempty"` // the latest that began here or passed through
	Stack   []Location   `json:",omitempty"` // where it waits, innermost first; see Query.Lines
	Start   *Location    `json:",omitempty"` // where its function begins, if Stack is not known
	Uses    []Use        `json:",omitempty"`
	Used    []Use        `json:",omitempty"` // what Uses held when its body returned

	Restarts int `json:",omitempty"` // of the coroutine, or of all in the scope

	Children int   `json:",omitempty"` // held by the tree, whether listed here or not
	Unlisted int   `json:",omitempty"` // of those, left out by the query
	Dropped  int   `json:",omitempty"` // ended long ago and forgotten
	Tally    Tally `json:",omitzero"`  // its own coroutines, dropped ones included
	Below    Count `json:",omitzero"`

	Scope   *ScopeInfo   `json:",omitempty"` // for a scope or group
	Group   *GroupInfo   `json:",omitempty"`
	Channel *ChannelInfo `json:",omitempty"`
	Alike   *Alike       `json:",omitempty"`
	Go      *GoInfo      `json:",omitempty"` // for every node of a plain Go program
}

// A Wait is what a coroutine waits on.
type Wait struct {
	Kind     WaitKind
	On       string    `json:",omitempty"` // a path
	OnID     uint64    `json:",omitempty"`
	Own      bool      `json:",omitempty"` // On is the only scope that the waiter has opened
	Label    string    `json:",omitempty"`
	Template *Template `json:",omitempty"` // of Label
	Since    time.Duration
	Until    time.Duration // Forever if it has no bound
	Shielded bool          `json:",omitempty"`
	Others   bool          `json:",omitempty"` // plain goroutines wait with the same ctx too
}

// A Template is the format and the arguments that a note or a label was made from,
// so that a viewer can translate it. Text without arguments has none.
type Template struct {
	Format string
	Args   []string
}

// Phrase completes a sentence about the waiter, as in "sending on queue".
func (w Wait) Phrase() string {
	on := BaseName(w.On)
	switch w.Kind {
	case WaitSleep:
		if w.Until == Forever {
			return "waiting to be cancelled"
		}
		return "sleeping for " + (w.Until - w.Since).Round(time.Millisecond).String()
	case WaitWork:
		return w.Label
	case WaitCompute:
		return "computing, with no wait point"
	case WaitRestart:
		return "waiting to restart"
	case WaitSend:
		return "sending on " + on
	case WaitReceive:
		return "receiving from " + on
	case WaitUnwind:
		return "waiting for " + on + " to unwind"
	case WaitFuture:
		return "awaiting " + w.Label + " of " + on
	case WaitRoom:
		return "waiting for room in " + on
	case WaitSelect:
		return "selecting on " + w.Label
	case WaitResult:
		return "waiting for a result of " + on
	}
	return "waiting for " + on
}

// A Cause is a [Cancellation] as data.
type Cause struct {
	Reason  Reason
	By      string `json:",omitempty"`
	Origin  string
	Opener  string `json:",omitempty"` // the name of the coroutine whose only scope Origin is
	Detail  string `json:",omitempty"` // the text of the error behind it
	Failure int    `json:",omitempty"` // a FailureInfo's ID

	// TimedOut says that a context's timeout passed, and that it has no other cause to give.
	TimedOut bool `json:",omitempty"`
}

// Phrase completes "it was cancelled", as in "because worker-3 failed".
func (c Cause) Phrase() string {
	by := BaseName(c.By)
	switch c.Reason {
	case ByUser:
		return "by the user"
	case ByFailure:
		return "because " + by + " failed: " + c.Detail
	case ByDeadline:
		return "by its deadline"
	case ByRace:
		return "because " + by + " finished first"
	case ByOwner:
		return "when its owner disposed of it"
	case ByContext:
		return "from outside: " + c.Detail
	case ByInjection:
		return "by an injected failure"
	}
	if by == "" {
		return "by the program"
	}
	return "by " + by
}

// BaseName returns the last part of a path. Of a name that holds slashes, such
// as a URL, it gives only the end.
func BaseName(path string) string {
	return path[strings.LastIndexByte(strings.TrimRight(path, "/"), '/')+1:]
}

// A FailureInfo is a [Failure] as data.
type FailureInfo struct {
	ID       int // from 1, in order of occurrence
	At       time.Duration
	Path     string // where it began
	Injected bool   `json:",omitempty"` // a fail command is all that went wrong
	Message  string
	Stack    string `json:",omitempty"`
}

// ScopeInfo is what only scopes and groups have.
type ScopeInfo struct {
	Strategy    Strategy
	Handler     bool          `json:",omitempty"`
	Deadline    time.Duration `json:",omitempty"` // the time at which it is cancelled
	Policy      RestartPolicy
	Recent      int `json:",omitempty"` // restarts within the policy's window
	Uncollected int `json:",omitempty"` // failures that it holds and nobody has received
}

// GroupInfo is what only groups and task sets have.
type GroupInfo struct {
	Set     bool   `json:",omitempty"`
	Mode    string `json:",omitempty"` // pool; or all, race, any, each or next, once it is awaited
	Winner  string `json:",omitempty"`
	Closed  bool   `json:",omitempty"`
	Limit   int    `json:",omitempty"`
	Running int
	Queued  int
	Spawned int
	Held    int // results in memory
}

// ChannelInfo is a channel's fill and who is at its ends.
type ChannelInfo struct {
	Length, Capacity   int
	Sent, Received     int
	Closed             bool `json:",omitempty"`
	Senders, Receivers ChannelSide
}

// A ChannelSide is the senders or the receivers of a channel.
type ChannelSide struct {
	Waiting int      `json:",omitempty"`
	First   []string `json:",omitempty"` // the names of the first few who wait
	Gone    bool     `json:",omitempty"` // it had some, and all have ended
}

// A Use says that a coroutine has sent on or received from a channel.
type Use struct {
	Channel uint64
	Sends   bool `json:",omitempty"`
}

// A Location is a line of source.
type Location struct {
	File string
	Line int
}

// CounterInfo is a [Counter] as data.
type CounterInfo struct {
	Name  string
	Value int
	Total int         `json:",omitempty"`
	Role  CounterRole `json:",omitempty"`
}

// ActionInfo is an [Action] on offer.
type ActionInfo struct{ Name, Label string }

// Find returns the listed node at path, or nil. As in a command, the path may
// leave out a scope that is the only one of its coroutine.
func (s *Snapshot) Find(path string) *Node {
	for i := range s.Nodes {
		if s.Nodes[i].Path == path {
			return &s.Nodes[i]
		}
	}
	return s.findShortened(path)
}

func (s *Snapshot) findShortened(path string) *Node {
	rests := []string{"/" + path} // by depth: what is left of the path at a node's parent, while that is on the way
	for i := range s.Nodes {
		n := &s.Nodes[i]
		if n.Depth >= len(rests) {
			continue
		}
		above := rests[n.Depth]
		rest, onWay := strings.CutPrefix(above, "/"+n.Name)
		switch before := &s.Nodes[max(0, i-1)]; {
		case onWay && rest == "":
			return n
		case onWay && rest[0] == '/':
			rests = append(rests[:n.Depth+1], rest)
		case n.Scope != nil && before.ID == n.Parent && before.Kind == KindCoroutine && before.Children == 1 && before.Dropped == 0:
			rests = append(rests[:n.Depth+1], above)
		default:
			rests = rests[:n.Depth+1]
		}
	}
	return nil
}

// Counter returns the value of the counter of that name, or 0.
func (s *Snapshot) Counter(name string) int {
	for _, c := range s.Counters {
		if c.Name == name {
			return c.Value
		}
	}
	return 0
}
