package tree

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"canopy/engine"
)

// NameKey is the key under which [Set] and [Fields] treat a node's name.
const NameKey = "name"

// A Change is the result of an edit.
type Change struct {
	Root *Node
	Path string // of the node that it leaves in view: the new one, or the parent of a removed one

	Old     *Node
	OldPath string // where it was made

	lines map[*Node]*Node // Root's, by Old's
}

// Follow returns where the node at a path of the old tree is in the new one, or ""
// if it is gone. A single node and its first copy follow each other.
func (c Change) Follow(path string) string {
	var names []string
	oldNames := strings.Split(path, "/")
	for i, was := range c.Old.wayTo(path) {
		now, number := c.lines[was], strings.TrimPrefix(oldNames[i], was.Name)
		switch {
		case now.Times > 0 && number == "":
			number = "-1"
		case now.Times == 0 && number == "-1":
			number = ""
		}
		names = append(names, now.Name+number)
	}
	way := c.Root.wayTo(strings.Join(names, "/"))
	if way == nil || way[len(way)-1] != c.lines[c.Old.Find(path)] {
		return ""
	}
	return strings.Join(names, "/")
}

// edit calls change with the way to path in a copy of the tree, and checks the copy.
func edit(root *Node, path string, change func(way []*Node) error) (Change, error) {
	c := Change{Old: root, OldPath: path, lines: map[*Node]*Node{}}
	c.Root = root.clone(c.lines)
	way := c.Root.wayTo(path)
	if way == nil {
		return Change{}, engine.Refusef("the tree has no node at %s", path)
	}
	if err := change(way); err != nil {
		return Change{}, err
	}
	if _, err := c.Root.settle(); err != nil {
		return Change{}, err
	}
	for c.Path == "" { // the root always follows
		c.Path = c.Follow(path)
		path = path[:max(strings.LastIndexByte(path, '/'), 0)]
	}
	return c, nil
}

func (n *Node) clone(lines map[*Node]*Node) *Node {
	c := *n
	c.Children, lines[n] = nil, &c
	for _, child := range n.Children {
		c.Children = append(c.Children, child.clone(lines))
	}
	return &c
}

// FreeName returns stem, with a number if a child of n has that name.
func (n *Node) FreeName(stem string) string {
	name := stem
	for i := 2; slices.ContainsFunc(n.Children, func(c *Node) bool { return c.Name == name || c.isNamed(name) }); i++ {
		name = stem + strconv.Itoa(i)
	}
	return name
}

// Add puts a line such as "worker takes=2s" below the node at path. A leaf becomes
// a parent, and so loses the properties that only a leaf has.
func Add(root *Node, path, line string) (Change, error) {
	var r Reader
	if err := errors.Join(r.Read(0, rootWord+" "+rootWord), r.Read(0, " "+line)); err != nil {
		return Change{}, err
	}
	if len(r.open) == 1 {
		return Change{}, engine.Refusef("a node needs a name")
	}
	child := r.open[1].node
	c, err := edit(root, path, func(way []*Node) error {
		n := way[len(way)-1]
		if n.Channel {
			return engine.Refusef("%s is a channel, and has no children", n.Name)
		}
		n.clear(leaf)
		n.Children = append(n.Children, child)
		way[0].supplyChannels(n, child)
		return nil
	})
	if err == nil {
		c.Path += "/" + slices.Collect(child.Names())[0]
	}
	return c, err
}

// clear removes the properties that only one role has.
func (n *Node) clear(only role) {
	for _, p := range properties {
		if p.on == only {
			_ = p.set(n, "") // every property may be empty
		}
	}
}

// supplyChannels puts beside user the channels that it names and the tree n lacks.
func (n *Node) supplyChannels(above, user *Node) {
	const size = 4
	for _, name := range []string{user.Sends, user.Receives} {
		if name != "" && !n.Has(func(c *Node) bool { return c.Channel && c.Name == name }) {
			above.Children = slices.Insert(above.Children, slices.Index(above.Children, user)+1, &Node{Name: name, Channel: true, Size: size})
		}
	}
}

// Remove takes out the line at path, with its copies and all below it. Those who
// used a removed channel stop using it, and a parent without children becomes a leaf.
func Remove(root *Node, path string) (Change, error) {
	return edit(root, path, func(way []*Node) error {
		if len(way) == 1 {
			return engine.Refusef("the root cannot be removed")
		}
		n, above := way[len(way)-1], way[len(way)-2]
		above.drop(n)
		if n.Channel {
			way[0].renameChannel(n.Name, "")
		}
		if !slices.ContainsFunc(above.Children, func(c *Node) bool { return !c.Channel }) {
			above.Children = nil
			above.clear(parent)
		}
		return nil
	})
}

func (n *Node) renameChannel(from, to string) {
	for user := range n.Walk() {
		if user.Sends == from {
			user.Sends = to
		}
		if user.Receives == from {
			user.Receives = to
		}
		user.dropOrphans()
	}
}

// dropOrphans removes the properties that depend on one which is gone.
func (n *Node) dropOrphans() {
	if !n.UsesChannel() {
		n.Items = 0
	}
	if !n.canEnd() {
		n.Fails = ""
	}
}

// Set gives the node at path a property, or takes it away if value is "". It makes
// room for the property where a script would be refused: a strategy replaces a way
// to wait, a leaf that is to fail gets an end, and a new channel name makes a channel.
func Set(root *Node, path, key, value string) (Change, error) {
	value = plainSpaces(value)
	return edit(root, path, func(way []*Node) error {
		n := way[len(way)-1]
		if key == NameKey {
			return way[0].rename(n, value)
		}
		p, err := propertyNamed(key, n.role())
		if err != nil {
			return err
		}
		if err := p.set(n, value); err != nil {
			return err
		}
		switch {
		case value == "":
			n.dropOrphans()
		case key == "strategy":
			n.Wait, n.Limit = "", 0
		case key == "wait", key == "limit":
			n.Strategy = engine.FailTogether
		case n.Fails != "" && !n.canEnd() && n.Sends != "":
			n.Items = 1
		case n.Fails != "" && !n.canEnd():
			n.Takes = defaultTakes
		}
		if len(way) > 1 {
			way[0].supplyChannels(way[len(way)-2], n)
		}
		return nil
	})
}

func (n *Node) rename(line *Node, name string) error {
	if line != n && !line.Channel && strings.EqualFold(name, channelWord) {
		return engine.Refusef(`a line that starts with "channel" is a channel; choose another name`)
	}
	if line.Channel {
		n.renameChannel(line.Name, name)
	}
	line.Name = name
	return checkName(name)
}

// A Field is something that [Set] can change.
type Field struct {
	Key     string
	Value   string   // "" if it is not given
	Example string   // a value that makes sense
	Choices []string // all values, if they are few
}

var choices = map[string][]string{
	"strategy": {engine.FailTogether.String(), engine.Isolate.String(), engine.Restart.String()},
	"wait":     {string(All), string(Race), string(Any)},
}

// Fields returns what can be set on the node at path, or nil if there is none.
func Fields(root *Node, path string) (fields []Field) {
	n := root.Find(path)
	if n == nil {
		return nil
	}
	for _, p := range properties {
		notOnRoot := p.key == "times" || p.key == "sends" || p.key == "receives" || p.key == "items"
		if p.on&n.role() != 0 && (n != root || !notOnRoot) {
			fields = append(fields, Field{p.key, p.get(n), p.example, choices[p.key]})
		}
	}
	return append(fields, Field{Key: NameKey, Value: n.Name, Example: n.Name})
}
