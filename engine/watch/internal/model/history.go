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

	changes     []engine.Change
	changesFrom time.Duration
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

// tellCancels logs the user's contexts that are newly cancelled, one event for
// each node. A busy site's are left to its counts.
func (m *Model) tellCancels(b *builder) {
	told := map[uint64]bool{}
	events := map[*node]engine.Event{}
	for id, n := range b.ofContext {
		c := b.contexts[id]
		if c.By == probe.Nobody || c.By == probe.ByParent || n.Go.Library || busy(b.sites[n.Go.At]) {
			continue
		}
		told[id] = true
		if !m.told[id] {
			events[n] = engine.Event{Kind: engine.EventCancel, At: max(c.Ended, events[n].At), Path: n.Path, Cause: n.Cause, Go: n.Go}
		}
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
