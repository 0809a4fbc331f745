// Package model turns the probe's reports into a tree that a person can read:
// named as the source names things, with alike siblings merged and library code folded.
package model

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"canopy/engine"
	"canopy/engine/watch/internal/probe"
)

// remembered is how long a node that has gone keeps its ID, in case it comes back.
const remembered = time.Minute

// A Model is the latest tree of one program, and its recent history. It is not safe for concurrent use.
type Model struct {
	name   string
	places places

	now     time.Duration
	root    *node
	idle    int // channels
	program engine.ProgramInfo
	outcome engine.Outcome
	failure *engine.FailureInfo

	goroutines map[uint64]*node // of the last report
	seats      map[seatKey]*seat
	lastID     uint64
	history
}

// A seat gives a node the same ID from one report to the next. The nodes of one
// family take their parent's seats in order, so a lone goroutine keeps its seat whatever it does.
type seat struct {
	id     uint64
	seen   time.Duration
	state  engine.State
	length int
	active bool
}

type seatKey struct {
	parent uint64
	family
	number int
}

// New returns the model of a program that has not reported yet. ownDirs hold the user's own code.
func New(name string, ownDirs []string) *Model {
	m := &Model{
		name: name, places: places{ownDirs: ownDirs, known: map[*probe.Stack]*place{}},
		outcome: engine.OutcomeRunning, seats: map[seatKey]*seat{}, lastID: 1,
		history: history{quietUntil: map[ending]time.Duration{}},
	}
	m.Update(&probe.Report{})
	return m
}

// Update replaces the tree.
func (m *Model) Update(r *probe.Report) {
	b := build(&m.places, m.name, r)
	m.now, m.program = r.Now, engine.ProgramInfo{Checked: r.Last}
	m.program.Goexit = m.root != nil && b.goroutines[mainID] == nil
	m.markEnded(b)
	before, earlier := m.root, m.goroutines
	m.root, m.goroutines = b.root, b.goroutines
	for _, site := range b.sites {
		m.program.Sites = append(m.program.Sites, *site)
	}
	slices.SortFunc(m.program.Sites, func(a, b engine.Site) int { return byLocation(a.At, b.At) })
	m.root.ID, m.root.Path, m.idle = 1, m.name, 0
	m.seatChildren(m.root, before)
	m.finish(b, m.root)
	m.tellCancels(b)
	m.tellLeaks(b, earlier)
	maps.DeleteFunc(m.seats, func(_ seatKey, s *seat) bool { return m.now-s.seen > remembered })
}

func byLocation(a, b engine.Location) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}

// fewIdle is how many idle channels are shown. A program with more has them all folded.
const fewIdle = 4

func (n *node) idle() bool { return n.Channel != nil && !n.active }

// rank puts the main goroutine first, then the ways to a leak, and the sums of busy sites
// last. The leaks are marked only after the paths are given, so they change none.
func (n *node) rank() int {
	switch {
	case n.main:
		return 0
	case n.leaks:
		return 1
	case n.like.sums:
		return 3
	}
	return 2
}

// seatChildren gives everything below n its ID, its path and its place in a stable order.
// before is the node that had n's seat in the last report, if one had.
func (m *Model) seatChildren(n, before *node) {
	earlier := m.keepEnded(n, before)
	slices.SortStableFunc(n.children, func(a, b *node) int {
		return cmp.Or(cmp.Compare(a.Go.Born, b.Go.Born), byLocation(a.like.from, b.like.from))
	})
	taken := map[seatKey]int{}
	for _, child := range n.children {
		key := seatKey{parent: n.ID, family: child.like.family}
		taken[key]++
		key.number = taken[key]
		s := m.seats[key]
		isNew := s == nil
		if isNew {
			m.lastID++
			s = &seat{id: m.lastID}
			m.seats[key] = s
		}
		child.ID, child.Parent = s.id, n.ID
		s.active = s.active || child.active
		child.active = s.active
		if child.idle() {
			m.idle++
		}
		m.noteChange(child, s, isNew)
	}
	slices.SortFunc(n.children, func(a, b *node) int { return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.ID, b.ID)) })
	n.nameChildren()
	for _, child := range n.children {
		m.seatChildren(child, earlier[child.ID])
	}
}

// nameChildren numbers those that share a name, so that a row, a path and the story
// agree. Ended goroutines come last, and so change no other path.
func (n *node) nameChildren() {
	named := map[string]int{}
	for _, gone := range []bool{false, true} {
		for _, child := range n.children {
			if child.gone != gone {
				continue
			}
			name := child.like.name
			named[name]++
			if number := named[name]; number > 1 {
				name += "#" + strconv.Itoa(number)
			}
			child.Path = n.Path + "/" + name
			if !child.like.sums { // which has the name of the contexts that it counts
				child.Name = name
			}
		}
	}
}

// finish fills in what refers to other nodes, and the counts of what is below.
func (m *Model) finish(b *builder, n *node) {
	if n.goroutine != nil {
		m.describeGoroutine(b, n)
	}
	if n.context != nil && n.context.By != probe.Nobody {
		n.Cause = b.causeOf(n.context)
	}
	n.nameWaiters()
	n.Children, n.wanted, n.leaks, n.left = len(n.children), !n.Go.Library || n.Go.Leaked, n.Go.Leaked, n.Go.Unfinished
	if n.idle() && m.idle > fewIdle {
		n.wanted = false
	}
	for _, child := range n.children {
		m.finish(b, child)
		n.wanted, n.leaks, n.left = n.wanted || child.wanted, n.leaks || child.leaks, n.left || child.left
		if !child.wanted {
			n.Go.Folded++
		}
		n.Below.Alive += child.Below.Alive
		if child.Kind == engine.KindCoroutine {
			n.Tally[child.State]++
			if !child.State.Ended() {
				n.Below.Alive += child.Go.Count
			}
		}
	}
	slices.SortStableFunc(n.children, func(a, b *node) int { return cmp.Compare(a.rank(), b.rank()) })
}

func (m *Model) describeGoroutine(b *builder, n *node) {
	if n.State.Ended() {
		n.Since = m.now
	} else if n.State != engine.Running {
		n.Wait = b.waitOf(n.goroutine, n.like.wait)
	}
	for _, f := range n.Go.Frames {
		if f.Location == n.Go.At || m.places.isOwn(f) {
			n.Stack = append(n.Stack, f.Location)
		}
	}
	for _, u := range n.uses {
		n.Uses = append(n.Uses, engine.Use{Channel: u.channel.ID, Sends: u.sends})
	}
	if n.Go.Leaked {
		m.program.Leaked += n.Go.Count
	}
	if n.Go.Unfinished {
		m.program.Unfinished += n.Go.Count
	}
	if n.State == engine.Failed {
		m.failure = &engine.FailureInfo{ID: 1, At: m.now, Path: n.Path, Message: "panic"}
		if b.report.Panic != "" {
			m.failure.Message += ": " + b.report.Panic
		}
		for _, f := range n.Go.Frames {
			m.failure.Stack += f.Function + "\n\t" + f.File + ":" + strconv.Itoa(f.Line) + "\n"
		}
		n.Failure = m.failure
	}
}

// causeOf follows a cancel up to the context at which it began.
func (b *builder) causeOf(c *probe.Context) *engine.Cause {
	for c.By == probe.ByParent && b.contexts[c.Parent] != nil {
		c = b.contexts[c.Parent]
	}
	cause := &engine.Cause{Reason: engine.ByCode, Origin: b.ofContext[c.ID].Path, Detail: c.Cause}
	switch c.By {
	case probe.ByDeadline:
		cause.Reason = engine.ByDeadline
	case probe.ByUser:
		cause.Reason = engine.ByUser
	default:
		cause.By = b.places.of(c.CancelledAt).function
	}
	return cause
}

// Deadlock ends the run with that outcome.
func (m *Model) Deadlock() { m.outcome = engine.OutcomeDeadlock }

// CrashedLate records how the process really ended, if that was after it had chosen its status.
func (m *Model) CrashedLate(exit engine.Exit) { m.program.LateExit = &exit }

// End records how the program ended, and when. The tree stays as it was last reported.
func (m *Model) End(exit engine.Exit, at time.Duration, interrupted bool) {
	if m.outcome == engine.OutcomeDeadlock {
		m.program.Exit = &engine.Exit{Status: 2} // as Go would have ended it, where canopy has killed it
		return
	}
	m.program.Exit = &exit
	switch {
	case exit.Status == 0:
		m.outcome, m.root.State = engine.OutcomeDone, engine.Done
	case exit.Signal != "" && interrupted:
		m.outcome, m.root.State = engine.OutcomeCancelled, engine.Cancelled
	default:
		m.outcome, m.root.State = engine.OutcomeFailed, engine.Failed
	}
	m.now = max(m.now, at)
	m.root.Since = m.now
}
