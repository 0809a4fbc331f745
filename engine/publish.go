package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
)

// A Counter is a number that a program publishes in its tree's snapshots. The
// dashboard draws a bar for each that has a total; the first is the progress.
type Counter struct {
	name         string
	role         atomic.Uint32
	value, total atomic.Int64
}

// A CounterRole tells the dashboard and the report what a counter means.
type CounterRole uint8

// The roles. The last three are for a stream of items, such as an import's rows,
// and the report lists them under "rows" by the last part of their names.
const (
	CountsAnything  CounterRole = iota
	CountsLost                  // work that was begun and thrown away; a counter named "lost" starts with this role
	CountsRate                  // the progress bar's units in the last second
	CountsRead                  // the items taken in
	CountsStatus                // the items that ended in one way
	CountsUnchecked             // the items that got no result; with any, a run is incomplete
)

// NewCounter returns the counter of that name in ctx's tree, and makes it if
// there is none. Outside a tree it still counts.
func NewCounter(ctx context.Context, name string) *Counter {
	t := treeOrNew(ctx)
	t.lock()
	defer t.unlock()
	i := slices.IndexFunc(t.counters, func(c *Counter) bool { return c.name == name })
	if i < 0 {
		i = len(t.counters)
		t.counters = append(t.counters, &Counter{name: name})
		if name == "lost" {
			t.counters[i].As(CountsLost)
		}
	}
	return t.counters[i]
}

// As gives the counter a role, and returns it.
func (c *Counter) As(role CounterRole) *Counter {
	c.role.Store(uint32(role))
	return c
}

// Add changes the value by delta.
func (c *Counter) Add(delta int) { c.value.Add(int64(delta)) }

// Set replaces the value.
func (c *Counter) Set(value int) { c.value.Store(int64(value)) }

// SetTotal says what the value is heading for. It is for display only.
func (c *Counter) SetTotal(total int) { c.total.Store(int64(total)) }

// Value returns the count so far.
func (c *Counter) Value() int { return int(c.value.Load()) }

// Note adds a sentence to the story of the run.
func Note(ctx context.Context, format string, args ...any) {
	c := contextOf(ctx)
	if c == nil {
		return
	}
	note := Event{Kind: EventNote, Text: fmt.Sprintf(format, args...)}
	if len(args) > 0 {
		note.Template = newTemplate(format, args)
	}
	t := c.node.tree
	t.lock()
	defer t.unlock()
	note.Path = c.node.path()
	t.log(note)
}

func newTemplate(format string, args []any) *Template {
	t := &Template{Format: format}
	for _, arg := range args {
		t.Args = append(t.Args, fmt.Sprint(arg))
	}
	return t
}

type action struct {
	ActionInfo
	do func()
}

// Action offers the command "action NAME", which calls do. label says what it
// does, as in "take GeoDirectory down". do must not wait. Registering a name
// again replaces it.
func Action(ctx context.Context, name, label string, do func()) {
	t := treeOrNew(ctx)
	t.lock()
	defer t.unlock()
	a := action{ActionInfo{name, label}, do}
	if i := t.findAction(name); i >= 0 {
		t.actions[i] = a
	} else {
		t.actions = append(t.actions, a)
	}
}

func (t *Tree) findAction(name string) int {
	return slices.IndexFunc(t.actions, func(a action) bool { return a.Name == name })
}

func (t *Tree) actionNamed(name string) (func(), error) {
	i := t.findAction(name)
	switch {
	case i >= 0 && t.root.closed:
		return nil, tooLate("the run has ended")
	case i >= 0:
		return t.actions[i].do, nil
	case len(t.actions) == 0:
		return nil, fmt.Errorf("no action is called %q; this run has none", name)
	}
	var names []string
	for _, a := range t.actions {
		names = append(names, a.Name)
	}
	return nil, fmt.Errorf("no action is called %q; choose from %s", name, strings.Join(names, ", "))
}
