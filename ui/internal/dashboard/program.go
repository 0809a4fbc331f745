package dashboard

import (
	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
	"canopy/ui/internal/widget"
)

// quitKey is q. While a process of the run's own is running, the first press only interrupts it.
func (m *model) quitKey() widget.Key {
	key := quitKey(m.quit)
	switch run := m.run; {
	case !run.can(source.Process) || !run.goesOn():
	case run.Interrupted:
		key.Hint = messages.Say("kill and quit")
	default:
		key.Hint, key.Do = messages.Say("interrupt"), func() {
			m.dialogs.close()
			run.send(source.Interrupt{})
			run.Interrupted = true
		}
	}
	return key
}

// cancellable reports whether a node of a plain Go program is a live context.
func cancellable(n *engine.Node) bool {
	return n.Scope != nil && n.Depth > 0 && n.Go.Count > 0 && n.State == engine.Running
}

// goKeys changes the keys that act for a plain Go program, in which only a context can be cancelled.
func (c commands) goKeys(keys widget.Keys) widget.Keys {
	for i := range keys {
		keys[i].Hint = ""
		keys[i].Do = func() { c.notice.refuse(messages.Say("In a plain Go program, you can only cancel a context.")) }
	}
	cancel := &keys[0]
	switch n := c.board.Tree.Node(); {
	case n == nil:
		cancel.Do = func() { c.target() }
	case !c.run.Moving:
		cancel.Do = func() { c.notice.refuse(messages.Say("The program has ended.")) }
	case !cancellable(n):
		cancel.Do = func() { c.notice.refuse(messages.Say("Only a live context can be cancelled. Select one.")) }
	default:
		cancel.Hint = cancelHint(n)
		cancel.Do = func() {
			c.send(engine.Command{Verb: engine.VerbCancel, Path: n.Path, Node: n.ID}, messages.Count(n.Go.Count,
				"Cancel the context %[2]s, made at %[3]s?", "Cancel all %[1]d contexts %[2]s, made at %[3]s?", n.Name, n.Go.At.Short()))
		}
	}
	return keys
}
