package engine

import (
	"slices"
	"time"
)

// What a tree remembers. Beyond these counts the oldest go, but for the first
// failure, which is so often the cause of the rest.
const (
	maxEvents   = 2048
	maxChanges  = 16384
	maxFailures = 8192
)

// An EventKind says what an [Event] is about, and which of its fields are set.
type EventKind uint8

// The kinds of event.
const (
	EventCommand EventKind = iota // Command, on Count live coroutines; Text is an action's label, and Scope a task's group or pool
	EventFailure                  // Path failed with Text, and Scope dealt with it by Effect
	EventCancel                   // the branch at Path, with Count live coroutines, was cancelled for Cause
	EventUnwound                  // that branch has ended
	EventTimeout                  // Path gave up on Scope after Delay, with Count still running
	EventNote                     // Path said Text
	EventLeak                     // Count goroutines at Path have been found to leak; only in a plain Go program
)

// An Effect is what a scope did about a failure.
type Effect uint8

// The effects.
const (
	EffectStopsScope  Effect = iota // it fails together
	EffectAttached                  // it was failing already
	EffectIsolated                  // it goes on
	EffectRestarts                  // the coroutine runs again after Event.Delay
	EffectBudgetSpent               // it fails together, having no restart left
	EffectKept                      // it is a group, and keeps the failure as a result
	EffectEndsRun                   // it was the scope's own body that failed
	EffectFinal                     // it fails together, because the error came from NoRestart
)

// An Event is a turn in the story of a run. Events are always recorded.
type Event struct {
	Seq  int // from 1, without gaps
	At   time.Duration
	Step int `json:",omitempty"`
	Kind EventKind
	Path string

	Scope    string        `json:",omitempty"`
	Opener   string        `json:",omitempty"` // the name of the coroutine whose only scope a failure met, or a command names
	Text     string        `json:",omitempty"`
	Template *Template     `json:",omitempty"` // of a note's Text
	Command  *Command      `json:",omitempty"`
	Cause    *Cause        `json:",omitempty"`
	Failure  int           `json:",omitempty"` // a FailureInfo's ID
	PassedOn bool          `json:",omitempty"` // the failure did not begin at Path
	Effect   Effect        `json:",omitempty"`
	Delay    time.Duration `json:",omitempty"`
	Count    int           `json:",omitempty"`
	Go       *GoInfo       `json:",omitempty"` // of the node at Path, in a plain Go program
}

// A Change is a coroutine's new state or a channel's new length. Changes are
// recorded only after [Tree.RecordHistory].
type Change struct {
	At       time.Duration
	Node     uint64
	Length   int32
	From, To State
	Born     bool
}

type history struct {
	events      fifo[Event]
	eventCount  int
	stops       int // see Position
	lastCommand *Event

	firstFailure *Failure
	failures     fifo[*Failure]
	failureCount int

	ages        bool
	tracing     bool
	changes     fifo[Change]
	changesFrom time.Duration // changes is complete from this time on
}

// RecordHistory makes the tree keep its latest changes, for a timeline.
func (t *Tree) RecordHistory() {
	t.lock()
	defer t.unlock()
	if !t.history.tracing {
		t.history.tracing, t.history.changesFrom = true, t.now()
	}
}

// RecordAges gives [Node.Born] to the nodes that start from now on. Each then reads the clock once.
func (t *Tree) RecordAges() {
	t.lock()
	defer t.unlock()
	t.history.ages = true
}

func (t *Tree) log(e Event) {
	h := &t.history
	h.eventCount++
	e.Seq, e.At = h.eventCount, t.now()
	if t.sim != nil {
		e.Step = t.sim.steps
	}
	if e.Kind <= EventCancel {
		h.stops++
	}
	if e.Kind == EventCommand {
		command := e
		h.lastCommand = &command
	}
	h.events.pushWithin(maxEvents, e)
}

func (h *history) record(f *Failure) {
	h.failureCount++
	f.info.ID = h.failureCount
	if h.firstFailure == nil {
		h.firstFailure = f
	} else {
		h.failures.pushWithin(maxFailures, f)
	}
}

// newestFailures returns the first failure and up to n of the latest.
func (h *history) newestFailures(n int) []*Failure {
	if h.firstFailure == nil {
		return nil
	}
	return append([]*Failure{h.firstFailure}, h.failures.newest(n)...)
}

// changesFor leaves out, under a budget, nearly all changes of nodes that are not
// listed. In a large tree they would be most of a snapshot.
func (h *history) changesFor(q Query, listed []Node) (changes []Change) {
	if q.Budget == 0 {
		return h.changes.newest(maxChanges)
	}
	const slots = 1 << 12 // a map look-up for each change would cost more than the copy
	var wanted [slots]bool
	for i := range listed {
		wanted[listed[i].Traced()%slots] = true
	}
	count := 0
	for i := range h.changes.len() {
		if wanted[h.changes.at(i).Node%slots] {
			count++
		}
	}
	changes = slices.Grow(changes, count)
	for i := range h.changes.len() {
		if c := h.changes.at(i); wanted[c.Node%slots] {
			changes = append(changes, *c)
		}
	}
	return changes
}

func (h *history) trace(c Change) {
	// A state that lasted no time takes no room: look for it among the last few.
	for i := h.changes.len() - 1; i >= max(0, h.changes.len()-6); i-- {
		last := h.changes.at(i)
		if last.At != c.At {
			break
		}
		if last.Node == c.Node {
			last.To, last.Length = c.To, c.Length
			return
		}
	}
	if h.changes.len() < maxChanges {
		h.changes.push(c)
		return
	}
	h.changesFrom = h.changes.at(0).At
	h.changes.replaceOldest(c)
}
