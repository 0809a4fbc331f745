package dashboard

import (
	"time"

	"canopy/engine"
	"canopy/scenarios/tree"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
	"canopy/ui/internal/widget"
)

// editing is the keys that change an own tree.
type editing struct{ parts }

// root returns nil unless the run is an own tree.
func (e editing) root() *tree.Node {
	if e.run.Lesson == nil {
		return nil
	}
	return e.run.Lesson.Tree
}

// opensSandbox reports whether the run is a lesson with a tree like it.
func (e editing) opensSandbox() bool { return e.run.Lesson != nil && e.run.Lesson.AsTree != nil }

func (e editing) keys() widget.Keys {
	n := e.board.Tree.Node()
	own := e.root() != nil && n != nil
	keys := widget.Keys{
		{Names: "a", Help: messages.Say("in your own tree, add a child to the selected node"), Hint: when(own && n.Channel == nil, messages.Say("add")), Do: e.onNode(e.add)},
		{Names: "e", Help: messages.Say("edit the node; in cancel-tree, open the tree in the sandbox"), Hint: when(own, messages.Say("edit")), Do: e.onNode(e.edit)},
		{Names: "x", Help: messages.Say("remove the node, its copies and all below it"), Hint: when(own && n.Depth > 0, messages.Say("remove")), Do: e.onNode(e.remove)},
	}
	if e.opensSandbox() {
		keys[1].Hint, keys[1].Do = messages.Say("edit"), func() { e.run.send(source.OpenInSandbox{Selected: e.board.Tree.SelectedPath()}) }
	}
	for i := range keys {
		keys[i].Needs, keys[i].NeedsPanes = source.Lessons, true
	}
	return keys
}

// offered names the keys for an own tree's footer, the most useful first.
func (e editing) offered() string {
	switch {
	case e.run.ended():
		return "esc r u a e x up t ? q"
	case e.run.Paused:
		return "esc space a e c u x up ? q"
	}
	return "esc a e x c u up space ? q"
}

// onNode returns a key's action, which needs a selected node of an own tree.
func (e editing) onNode(do func(n *engine.Node, line *tree.Node)) func() {
	return func() {
		switch n := e.board.Tree.Node(); {
		case e.opensSandbox():
			e.notice.refuse(messages.Say("Press e first, which opens this tree in the sandbox."))
		case e.root() == nil:
			e.notice.refuse(messages.Say("A lesson cannot be edited. Press m and open sandbox."))
		case n == nil:
			e.notice.refuse(e.board.Tree.WhyNoNode())
		default:
			do(n, e.root().Find(n.Path))
		}
	}
}

func (e editing) add(n *engine.Node, line *tree.Node) {
	if line.Channel {
		e.notice.refuse(messages.Say("%s is a channel, and has no children.", n.Name))
		return
	}
	help := messages.Say("Type a name, with properties if you like: cache takes=2s times=3")
	if line.IsLeaf() {
		help = messages.Say("%s becomes a parent, and does no more work of its own.", line.Name)
	}
	e.dialogs.open(newPrompt(e.dialogs, messages.Say("Add a child to %s", line.Name), help, line.FreeName("worker"), func(typed string) error {
		change, err := tree.Add(e.root(), n.Path, typed)
		if err == nil {
			e.run.send(source.Edit{Change: change, Done: messages.Say("Added %s.", change.Root.Find(change.Path).Name)})
		}
		return err
	}))
}

func (e editing) edit(n *engine.Node, line *tree.Node) {
	fields := tree.Fields(e.root(), n.Path)
	for i := range fields {
		if fields[i].Key == "deadline" {
			fields[i].Example = deadlineFor(n, line, e.run.Now).String()
		}
	}
	e.dialogs.open(&propertyList{dialogs: e.dialogs, name: line.Name, fields: fields, set: func(key, value string) error {
		change, err := tree.Set(e.root(), n.Path, key, value)
		if err == nil {
			done := messages.Say("The line is now: %s.", change.Root.Find(change.Path).Line())
			e.run.send(source.Edit{Change: change, Done: done})
		}
		return err
	}})
}

// deadlineFor suggests a deadline that shows something: a little ahead of now, and
// before the node's own end. For a node that has stopped, it lies before that.
func deadlineFor(n *engine.Node, line *tree.Node, now time.Duration) time.Duration {
	ahead, end := (now + 2500*time.Millisecond).Round(time.Second), line.Takes
	switch {
	case n.State >= engine.Cancelling:
		now, end = 0, n.Since
	case line.UsesChannel() || end <= now || end > ahead:
		return ahead
	}
	if half := ((now + end) / 2).Round(100 * time.Millisecond); now < half && half < end {
		return half
	}
	return max(((now + end) / 2).Round(time.Millisecond), time.Millisecond)
}

func (e editing) remove(n *engine.Node, line *tree.Node) {
	change, err := tree.Remove(e.root(), n.Path)
	if err != nil {
		e.notice.refuse(messages.Refusal(err))
		return
	}
	e.run.send(source.Edit{Change: change, Done: messages.Say("Removed %s. u brings it back.", line.Name)})
}
