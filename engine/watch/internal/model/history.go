package model

import (
	"cmp"
	"slices"
	"time"

	"canopy/engine"
	"canopy/engine/watch/internal/probe"
)

const (
	maxEvents  = 1024
	maxChanges = 16384
)

// history is what has changed from report to report.
type history struct {
	events      []engine.Event
	eventCount  int
	lastCommand *engine.Event
	told        map[uint64]bool // the cancelled contexts of the last report
	quietUntil  map[ending]time.Duration

	changes     []engine.Change
	changesFrom time.Duration
}

// An ending is one way in which the contexts of a busy site end.
type ending struct {
	site engine.Location
	by   probe.Ender
}

func (h *history) log(e engine.Event) {
	h.eventCount++
	e.Seq = h.eventCount
	h.events = append(newest(h.events, maxEvents-1), e)
	if e.Kind == engine.EventCommand {
		h.lastCommand = &e
	}
}

func newest[T any](all []T, count int) []T { return all[max(0, len(all)-count):] }

// noteChange compares a node with the last one in its seat.
func (m *Model) noteChange(n *node, s *seat, isNew bool) {
	change := engine.Change{At: m.now, Node: n.ID, From: s.state, To: n.State, Born: isNew}
	if n.Channel != nil {
		change.Length = int32(min(n.Channel.Length, 1<<31-1))
	}
	if n.Kind != engine.KindScope && (isNew || s.state != n.State || s.length != int(change.Length)) {
		if len(m.changes) == maxChanges {
			m.changesFrom = m.changes[0].At
		}
		m.changes = append(newest(m.changes, maxChanges-1), change)
	}
	s.seen, s.state, s.length = m.now, n.State, int(change.Length)
}

// tellCancels logs the user's contexts that are newly cancelled, one event for each node.
// It leaves out routine cancels, and tells of each ending of a busy site at most once a second.
func (m *Model) tellCancels(b *builder) {
	told := map[uint64]bool{}
	events := map[*node]engine.Event{}
	for id, n := range b.ofContext {
		c := b.contexts[id]
		if c.By == probe.Nobody || c.By == probe.ByParent || n.Go.Library || b.routine(c) {
			continue
		}
		told[id] = true
		if m.told[id] {
			continue
		}
		if way := (ending{n.Go.At, c.By}); busy(b.sites[way.site]) {
			if c.Ended < m.quietUntil[way] {
				continue
			}
			m.quietUntil[way] = c.Ended + time.Second
		}
		events[n] = engine.Event{Kind: engine.EventCancel, At: max(c.Ended, events[n].At), Path: n.Path, Cause: b.causeOf(c), Go: n.Go}
	}
	m.told = told
	var ordered []engine.Event
	for _, e := range events {
		ordered = append(ordered, e)
	}
	slices.SortFunc(ordered, func(a, b engine.Event) int { return cmp.Compare(a.At, b.At) })
	for _, e := range ordered {
		m.log(e)
	}
}

// tellLeaks logs the goroutines that have leaked since the earlier report, one event
// for each node. Those found at the exit or in a deadlock are left to the run's ending.
func (m *Model) tellLeaks(b *builder, earlier map[uint64]*node) {
	if m.program.Leaked == 0 || b.report.Last || Asleep(b.report) {
		return
	}
	var nodes []*node
	counts := map[*node]int{}
	for i := range b.report.Goroutines {
		id := b.report.Goroutines[i].ID
		if n, was := b.goroutines[id], earlier[id]; n.Go.Leaked && (was == nil || !was.Go.Leaked) {
			if counts[n] == 0 {
				nodes = append(nodes, n)
			}
			counts[n]++
		}
	}
	for _, n := range nodes {
		m.log(engine.Event{Kind: engine.EventLeak, At: m.now, Path: n.Path, Count: counts[n], Go: n.Go})
	}
}
