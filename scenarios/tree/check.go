package tree

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"canopy/engine"
)

var (
	errTooDeep         = engine.Refusef("a tree may have %d levels below its root at most", maxDepth)
	errStrategyOfGroup = engine.Refusef("strategy cannot stand beside wait or limit: in a group, the way to wait decides what a failure does")
)

// settle moves each channel to where all of its users can reach it, and checks
// the rules of the tree whose root is n. It returns the line that breaks one.
func (n *Node) settle() (at *Node, err error) {
	if n.Times > 0 || n.UsesChannel() {
		return n, engine.Refusef("the root cannot have times, sends or receives; put them on a node below it")
	}
	c := checker{channels: map[string]*Node{}}
	for line := range n.Walk() {
		c.lines++
		switch {
		case !line.Channel:
		case c.channels[line.Name] != nil:
			return line, engine.Refusef("there is a channel %s already", line.Name)
		case len(c.channels) == maxChannels:
			return line, engine.Refusef("a tree may have %d channels at most", maxChannels)
		default:
			c.channels[line.Name] = line
		}
	}
	if c.lines > MaxLines {
		return n, engine.Refusef("a tree may have %d lines at most", MaxLines)
	}
	for _, name := range slices.Sorted(maps.Keys(c.channels)) {
		n.lift(c.channels[name])
	}
	return c.check(n, 0, 1)
}

// lift moves a channel up to the lowest node that is above both it and all its users.
func (n *Node) lift(ch *Node) {
	concerned := func(c *Node) bool {
		return c.Has(func(c *Node) bool { return c == ch || c.Sends == ch.Name || c.Receives == ch.Name })
	}
	first := slices.IndexFunc(n.Children, concerned)
	switch {
	case slices.Contains(n.Children, ch):
	case !slices.ContainsFunc(n.Children[first+1:], concerned) && !n.Children[first].UsesChannel():
		n.Children[first].lift(ch)
	default:
		n.drop(ch)
		n.Children = slices.Insert(n.Children, first+1, ch)
	}
}

// drop removes a line from anywhere below n.
func (n *Node) drop(line *Node) {
	for above := range n.Walk() {
		if i := slices.Index(above.Children, line); i >= 0 {
			above.Children = slices.Delete(above.Children, i, i+1)
			if len(above.Children) == 0 {
				above.Children = nil
			}
			return
		}
	}
}

type checker struct {
	channels     map[string]*Node
	lines, nodes int
}

// check covers n, of which the whole tree has that many copies, and all below it.
func (c *checker) check(n *Node, depth, copies int) (at *Node, err error) {
	c.nodes += copies
	switch {
	case c.nodes > maxNodes:
		return n, engine.Refusef("a tree may have %d nodes at most, with every copy counted", maxNodes)
	case depth > maxDepth:
		return n, errTooDeep
	}
	if err := cmp.Or(n.checkRole(), c.checkChannels(n), n.checkMeaning()); err != nil {
		return n, err
	}
	taken := map[string]bool{}
	for _, child := range n.Children {
		if at, err := c.check(child, depth+1, copies*child.Copies()); err != nil {
			return at, err
		}
		for name := range child.Names() {
			if taken[name] {
				return child, engine.Refusef("%s has two children named %s; rename one, or use times=N", n.Name, name)
			}
			taken[name] = true
		}
		if err := n.checkRestart(child); err != nil {
			return child, err
		}
	}
	return nil, nil
}

func (n *Node) checkRole() error {
	for _, p := range properties {
		switch {
		case n.Channel || p.on&n.role() != 0 || p.on == channel || p.get(n) == "":
		case n.IsLeaf():
			return engine.Refusef("%s is for a parent, and %s has no node indented below it", p.key, n.Name)
		default:
			return engine.Refusef("%s is for a leaf, and %s has children; put it on one of them", p.key, n.Name)
		}
	}
	return nil
}

func (c *checker) checkChannels(n *Node) error {
	for _, name := range []string{n.Sends, n.Receives} {
		switch {
		case name == "" || c.channels[name] != nil:
		case len(c.channels) == 0:
			return engine.Refusef("there is no channel %s; add a line such as \"channel %[1]s size=4\"", name)
		default:
			names := slices.Sorted(maps.Keys(c.channels))
			return engine.Refusef("there is no channel %s; choose from %s", name, strings.Join(names[:min(len(names), 16)], ", "))
		}
	}
	return nil
}

func (n *Node) checkMeaning() error {
	switch {
	case n.Strategy != engine.FailTogether && n.Group() != "":
		return errStrategyOfGroup
	case n.role() == parent && !slices.ContainsFunc(n.Children, func(c *Node) bool { return !c.Channel }):
		return engine.Refusef("%s has only channels below it; a channel stands beside the nodes that use it", n.Name)
	case n.Items > 0 && !n.UsesChannel():
		return engine.Refusef("items counts values, so it needs sends or receives")
	case n.Sends != "" && n.Sends == n.Receives:
		return engine.Refusef("%s would wait for its own values; send to another channel", n.Name)
	case n.Fails != "" && !n.canEnd() && n.Sends != "":
		return engine.Refusef("%s never ends, so it cannot fail; give it items=N", n.Name)
	case n.Fails != "" && !n.canEnd():
		return engine.Refusef("%s never ends, so it cannot fail; give it takes=TIME", n.Name)
	}
	return nil
}

// checkRestart refuses a branch whose second run would find its channel closed.
func (n *Node) checkRestart(child *Node) (err error) {
	if n.Strategy != engine.Restart || child.IsLeaf() {
		return nil
	}
	own := map[string]bool{}
	for line := range child.Walk() {
		own[line.Name] = own[line.Name] || line.Channel
	}
	for line := range child.Walk() {
		if line.Sends != "" && !own[line.Sends] {
			return engine.Refusef("a restart of %s would send on %s after it has closed; put strategy=restart on the parent of %s only",
				child.Name, line.Sends, line.Name)
		}
	}
	return nil
}
