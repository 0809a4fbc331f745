package dashboard

import (
	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// quitKey is q. While a process of the run's own is running, the first press only interrupts it.
func (m *model) quitKey() widget.Key {
	key := quitKey(m.quit)
	if m.run.can(source.Process) {
		key.Help = messages.Say("interrupt the program; press again to kill it and quit (also ctrl+c)")
	}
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
		keys[i].Hint, keys[i].Help = "", ""
		keys[i].Do = func() { c.notice.refuse(messages.Say("In a plain Go program, you can only cancel a context.")) }
	}
	cancel := &keys[0]
	cancel.Help = messages.Say("cancel the selected context, after you confirm")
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

// goLegend explains the tree of a plain Go program.
func goLegend(entry func(style theme.Style, term, meaning string)) {
	state := func(state engine.State, word, meaning string) {
		entry(theme.States[state].Style, theme.States[state].Glyph+" "+word, meaning)
	}
	entry(theme.Accent, messages.Say("context"), messages.Say("a live context; the goroutines that use it are below it"))
	entry(theme.Plain, messages.Say("channel"), messages.Say("drawn as a gauge, with the goroutines blocked on it"))
	entry(theme.Plain, "×3", messages.Say("three similar siblings; the details show the oldest"))
	entry(theme.Plain, messages.GuessMark, messages.Say("the goroutine's context is a guess"))
	state(engine.Running, messages.State(engine.Running), messages.Say("computes, or is ready to run"))
	state(engine.Working, messages.Say("waiting"), messages.Say("waits for I/O, or is in a system call"))
	state(engine.Blocked, messages.State(engine.Blocked), messages.Say("waits on a channel, a lock or a WaitGroup"))
	state(engine.Sleeping, messages.State(engine.Sleeping), messages.Say("waits for some time to pass"))
	state(engine.Done, messages.State(engine.Done), messages.Say("has ended; its row stays for three seconds"))
	state(engine.Cancelled, messages.State(engine.Cancelled), messages.Say("a context that has been cancelled"))
	state(engine.Failed, messages.State(engine.Failed), messages.Say("has panicked"))
	entry(theme.Leaked.Style, theme.Leaked.Glyph+" "+messages.Say("leaked"), messages.Say("Go's garbage collector has proven that nothing can wake it"))
}
