package dashboard

import (
	"slices"
	"strconv"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// commands are the keys that act on the program.
type commands struct{ parts }

const (
	cancelKey, failKey, strategyKey = "c", "f", "s"

	numberKeys = 3 // for a lesson's actions and answers
)

func (c commands) keys() widget.Keys {
	n, scope := c.board.Tree.Node(), c.board.Tree.Scope()
	canFail := n != nil && n.Kind == engine.KindCoroutine && n.State < engine.Restarting
	canSwitch := scope != nil && scope.Group == nil && !scope.State.Ended()
	actions := c.actionKeys()
	actions[0].Label, actions[0].Help = "1-3", messages.Say("answer the question, or run one of the lesson's actions")
	keys := append(widget.Keys{
		{Names: cancelKey, Help: messages.Say("cancel the selected node and all below it"), Hint: cancelHint(n), Needs: source.Control, Do: c.cancel},
		{Names: failKey, Help: messages.Say("make the selected coroutine fail"), Hint: when(canFail, messages.Say("fail")), Needs: source.Control, Do: c.fail},
		{Names: strategyKey, Help: messages.Say("switch the scope's strategy: fail-together, isolate, restart"),
			Hint: when(canSwitch, messages.Say("strategy")), Needs: source.Control, Do: c.switchStrategy},
	}, actions...)
	if c.run.Program != nil {
		return c.goKeys(keys)
	}
	return keys
}

func (c commands) actionKeys() (keys widget.Keys) {
	for i := range numberKeys {
		key := widget.Key{Names: strconv.Itoa(i + 1), Needs: source.Control}
		key.Do = func() { c.notice.refuse(messages.Say("This run has no action %d.", i+1)) }
		if i < len(c.run.Actions) {
			action := c.run.Actions[i]
			key.Hint = messages.ProgramText(action.Label)
			key.Do = func() {
				c.send(engine.Command{Verb: engine.VerbAction, Path: action.Name}, messages.Say("Have the program do this: %s?", key.Hint))
			}
		}
		keys = append(keys, key)
	}
	return keys
}

func (c commands) offeredActions() widget.Keys {
	if c.run.Outcome != engine.OutcomeRunning || c.run.Scripted {
		return nil
	}
	return c.actionKeys()
}

// send gives a command, after the question if the source wants a confirmation.
// The command holds its node's ID, so the rows may move meanwhile.
func (c commands) send(command engine.Command, question string) {
	send := c.run.sends(source.Act(command))
	if c.run.can(source.Confirm) {
		c.dialogs.open(&confirmation{c.dialogs, question, send})
	} else {
		send()
	}
}

// target returns the selected node, or says why there is none.
func (c commands) target() *engine.Node {
	n := c.board.Tree.Node()
	if n == nil {
		c.notice.refuse(c.board.Tree.WhyNoNode())
	}
	return n
}

func (c commands) cancel() {
	n := c.target()
	if n == nil {
		return
	}
	question := messages.Say("Cancel %s?", n.Path)
	if n.Below.Alive > 0 {
		question = messages.Count(n.Below.Alive, "Cancel %[2]s and the %[1]d coroutine below it?", "Cancel %[2]s and the %[1]d coroutines below it?", n.Path)
	}
	c.send(engine.Command{Verb: engine.VerbCancel, Path: n.Path, Node: n.ID}, question)
}

func cancelHint(n *engine.Node) string {
	if n == nil || n.Channel != nil || n.State == engine.Cancelling || n.State.Ended() && (n.State != engine.Done || n.Below.Alive == 0) {
		return ""
	}
	name := text.Plain(n.Name).Cut(16).String()
	if n.Below.Alive > 0 {
		return messages.Say("cancel %s +%d", name, n.Below.Alive)
	}
	return messages.Say("cancel %s", name)
}

func (c commands) fail() {
	if n := c.target(); n != nil {
		c.send(engine.Command{Verb: engine.VerbFail, Path: n.Path, Node: n.ID}, messages.Say("Make %s fail?", n.Path))
	}
}

// strategyScope returns the scope that s and v act on, or says why there is none.
func (c commands) strategyScope() *engine.Node {
	scope := c.board.Tree.Scope()
	switch {
	case scope == nil:
		c.target()
	case scope.Group != nil:
		c.notice.refuse(messages.Say("%s is a group, and a group has no strategy.", observe.NameOf(c.run.Snapshot, scope)))
		return nil
	}
	return scope
}

func (c commands) switchStrategy() {
	scope := c.strategyScope()
	if scope == nil {
		return
	}
	const count = engine.Restart + 1
	next := (scope.Scope.Strategy + 1) % count
	c.send(engine.Command{Verb: engine.VerbStrategy, Path: scope.Path, Strategy: next, Node: scope.ID}, messages.Say("Switch %s to %s?", scope.Path, next))
	if c.run.can(source.Confirm) {
		return
	}
	var line text.Line
	for strategy := range count {
		if strategy == next {
			line = line.Space(1).Join(chosen(strategy.String()))
		} else {
			line = line.Add(theme.Plain, " "+strategy.String())
		}
	}
	c.notice.post(line.Add(theme.Quiet, theme.Dot).Add(theme.Bold, messages.Promise(scope, next)+" "))
}

// nameAt returns the name under which the node at a path is drawn.
func nameAt(s *engine.Snapshot, path string) string {
	if n := s.Find(path); n != nil {
		return observe.NameOf(s, n)
	}
	return engine.BaseName(path)
}

// describe returns the key that gives a command, and the command in a few words.
func describe(c engine.Command, s *engine.Snapshot) (key, what string) {
	name, actions := nameAt(s, c.Path), s.Actions
	switch c.Verb {
	case engine.VerbCancel:
		return cancelKey, messages.Say("cancel %s", name)
	case engine.VerbFail:
		return failKey, messages.Say("fail %s", name)
	case engine.VerbStrategy:
		return strategyKey, messages.Say("switch %s to %s", name, c.Strategy)
	}
	if i := slices.IndexFunc(actions, func(a engine.ActionInfo) bool { return a.Name == c.Path }); i >= 0 {
		return strconv.Itoa(i + 1), messages.ProgramText(actions[i].Label)
	}
	return "1", c.Path
}

// A confirmation is a dialog that leaves the panes in view.
type confirmation struct {
	dialogs  *dialogs
	question string
	send     func()
}

func (c *confirmation) keys() widget.Keys {
	return widget.Keys{
		{Names: "y", Hint: messages.Say("yes"), Do: func() { c.send(); c.dialogs.close() }},
		{Names: "esc n", Hint: messages.Say("no"), Do: c.dialogs.close},
	}
}

func (c *confirmation) card(int) *card {
	return &card{title: messages.Say("This acts on a running program"), style: theme.Bad, paragraphs: []text.Line{text.Styled(theme.Bold, c.question)}}
}
