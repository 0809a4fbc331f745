// Package tree holds the trees that users describe in a script or build with the
// keys: their text, their rules, their edits, and the interpreter that runs one on
// the engine. docs/trees.md describes the format.
package tree

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"canopy/engine"
)

// The limits of a tree.
const (
	MaxLines    = 1000   // the root's line, and one for each node or channel
	maxNodes    = 10_000 // with every copy counted
	maxChannels = 50
	maxDepth    = 32 // levels below the root

	maxName, maxError = 60, 200 // in characters
	maxCount          = 1_000_000
	minTime, maxTime  = time.Millisecond, 24 * time.Hour
	defaultTakes      = time.Second
)

// A Node is one line of a tree, and those below it. A zero field is a property that
// was not given. Runs share their tree, so an edit returns a changed copy.
type Node struct {
	Name     string
	Children []*Node // channels too

	Channel bool
	Size    int

	Times    int
	Deadline time.Duration

	// Of a parent.
	Strategy engine.Strategy
	Wait     Wait
	Limit    int

	// Of a leaf.
	Takes, Stubborn, Cleanup time.Duration
	Fails                    string // the error's text
	Sends, Receives          string // the names of channels
	Items                    int
}

// A Wait says how a group is awaited. The zero Wait is a scope.
type Wait string

// The ways to wait.
const (
	All  Wait = "all"
	Race Wait = "race"
	Any  Wait = "any"
)

// IsLeaf reports whether n does work of its own.
func (n *Node) IsLeaf() bool { return !n.Channel && len(n.Children) == 0 }

// Group returns how n awaits its children, or "" if it is no group.
func (n *Node) Group() Wait {
	if n.Wait == "" && n.Limit > 0 {
		return All
	}
	return n.Wait
}

// Pace returns how long a leaf works, or takes for one value. Zero is until it is stopped.
func (n *Node) Pace() time.Duration {
	if n.UsesChannel() {
		return cmp.Or(n.Takes, defaultTakes)
	}
	return n.Takes
}

// UsesChannel reports whether n itself sends or receives.
func (n *Node) UsesChannel() bool { return n.Sends != "" || n.Receives != "" }

// canEnd reports whether a leaf may end without being stopped.
func (n *Node) canEnd() bool {
	return n.Items > 0 || n.Receives != "" || n.Takes > 0 && n.Sends == ""
}

// Copies returns how many times n runs under one parent.
func (n *Node) Copies() int { return max(n.Times, 1) }

// Names yields the name of each copy of n.
func (n *Node) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		if n.Times == 0 {
			yield(n.Name)
		}
		for i := 1; i <= n.Times && yield(n.Name+"-"+strconv.Itoa(i)); {
			i++
		}
	}
}

// isNamed reports whether Names yields name.
func (n *Node) isNamed(name string) bool {
	if n.Times == 0 {
		return name == n.Name
	}
	digits, found := strings.CutPrefix(name, n.Name+"-")
	i, _ := strconv.Atoi(digits)
	return found && 1 <= i && i <= n.Times && digits == strconv.Itoa(i)
}

// Walk yields n and each line below it, in the order of the text.
func (n *Node) Walk() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.Children, func(c *Node) bool { return !c.walk(yield) })
}

// Has reports whether holds is true of n or of a line below it.
func (n *Node) Has(holds func(*Node) bool) bool {
	return !n.walk(func(n *Node) bool { return !holds(n) })
}

// Senders counts those who send on a channel in one copy of n.
func (n *Node) Senders(channel string) (count int) {
	if n.Sends == channel {
		return 1
	}
	for _, child := range n.Children {
		count += child.Copies() * child.Senders(channel)
	}
	return count
}

// Find returns the line that runs at a path such as "request/search/replica-2", or nil.
func (n *Node) Find(path string) *Node {
	if way := n.wayTo(path); way != nil {
		return way[len(way)-1]
	}
	return nil
}

// Nearest returns path without the names that the tree whose root is n does not have there.
func (n *Node) Nearest(path string) string {
	known := n.Name
	for _, name := range strings.Split(path, "/")[1:] {
		if name != "" && n.Find(known+"/"+name) != nil {
			known += "/" + name
		}
	}
	return known
}

// HasCopies reports whether the line at path runs more than once, by its own times or by one above.
func (n *Node) HasCopies(path string) bool {
	return slices.ContainsFunc(n.wayTo(path), func(line *Node) bool { return line.Times > 1 })
}

// wayTo returns the lines from the root n down to the one at path, or nil.
func (n *Node) wayTo(path string) (way []*Node) {
	level := []*Node{n}
	for name := range strings.SplitSeq(strings.TrimSuffix(path, "/"), "/") {
		i := slices.IndexFunc(level, func(c *Node) bool { return c.isNamed(name) })
		if i < 0 {
			return nil
		}
		way, level = append(way, level[i]), level[i].Children
	}
	return way
}

// Limit returns how long a run is worth watching if nothing ends it.
func Limit(root *Node) time.Duration {
	values := 0.0 // at most, on any one channel
	for n := range root.Walk() {
		if n.Sends != "" {
			values += float64(n.Items) * float64(root.Senders(n.Sends))
		}
	}
	return time.Duration(min(max(2*root.span(values), float64(20*time.Second)), float64(1000*time.Hour)))
}

// span estimates from above when the last thing that n's properties time has happened.
func (n *Node) span(values float64) float64 {
	turns := float64(max(n.Items, 1))
	if n.Receives != "" {
		turns = max(turns, values)
	}
	span := turns * float64(n.Pace())
	for _, child := range n.Children {
		if n.Limit > 0 {
			span += float64(child.Copies()) * child.span(values)
		} else {
			span = max(span, child.span(values))
		}
	}
	return max(span, float64(n.Deadline)) + float64(n.Stubborn+n.Cleanup)
}
