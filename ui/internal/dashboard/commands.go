package dashboard

import (
	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// send gives a command. Another program gets it only after a confirmation.
func (m *model) send(c engine.Command, question string) {
	switch live, player := m.live, m.player; {
	case player != nil:
		m.queue(func() error { return player.Do(c) })
	case live.Foreign:
		m.dialog = &confirmation{c, question}
	default:
		m.queue(func() error { return live.Feed.Do(c) })
	}
}

// target returns the selected node, or says why there is none.
func (m *model) target() *engine.Node {
	n := m.tree.node()
	switch {
	case n != nil:
	case m.tree.Lost:
		m.refuse(engine.BaseName(m.tree.selected.Path) + " is not in the tree now. Move to choose another")
	default:
		m.refuse("This row stands for many. Press enter to open it")
	}
	return n
}

func cancellable(n *engine.Node) bool {
	return n != nil && n.Channel == nil && n.State != engine.Cancelling && (!n.State.Ended() || n.State == engine.Done && n.Below.Alive > 0)
}

func (m *model) cancel() {
	if n := m.target(); n != nil {
		question := "Cancel " + n.Path + "?"
		if n.Below.Alive > 0 {
			question = "Cancel " + n.Path + " and the " + messages.Plural(n.Below.Alive, "coroutine") + " below it?"
		}
		m.send(engine.Command{Verb: engine.VerbCancel, Path: n.Path, Node: n.ID}, question)
	}
}

func (m *model) offerCancel() string {
	n := m.tree.node()
	if !cancellable(n) {
		return ""
	}
	words := "cancel " + text.Plain(n.Name).Cut(16).String()
	if n.Below.Alive > 0 {
		words += " +" + messages.Number(n.Below.Alive)
	}
	return words
}

func (m *model) fail() {
	if n := m.target(); n != nil {
		m.send(engine.Command{Verb: engine.VerbFail, Path: n.Path, Node: n.ID}, "Make "+n.Path+" fail?")
	}
}

func (m *model) offerFail() string {
	if n := m.tree.node(); n == nil || n.Kind != engine.KindCoroutine || n.State >= engine.Restarting {
		return ""
	}
	return "fail"
}

// strategyScope returns the scope that s and v act on, or says why there is none.
func (m *model) strategyScope() *engine.Node {
	scope := m.tree.scope()
	switch {
	case scope == nil:
		m.target()
	case scope.Group != nil:
		m.refuse(scope.Name + " is a group: how it is awaited decides, not a strategy")
		return nil
	}
	return scope
}

func (m *model) switchStrategy() {
	scope := m.strategyScope()
	if scope == nil {
		return
	}
	const count = engine.Restart + 1
	next := (scope.Scope.Strategy + 1) % count
	m.send(engine.Command{Verb: engine.VerbStrategy, Path: scope.Path, Strategy: next, Node: scope.ID}, "Switch "+scope.Path+" to "+next.String()+"?")
	if m.dialog != nil {
		return
	}
	var line text.Line
	for strategy := range count {
		if strategy == next {
			line = line.Space(1).Add(theme.Accent|theme.Bold|theme.Reverse, "["+strategy.String()+"]")
		} else {
			line = line.Add(theme.Plain, " "+strategy.String())
		}
	}
	m.post(line.Add(theme.Quiet, theme.Dot).Add(theme.Bold, messages.Promise(scope, next)+" "))
}

func (m *model) offerStrategy() string {
	if scope := m.tree.scope(); scope == nil || scope.Group != nil || scope.State.Ended() {
		return ""
	}
	return "strategy"
}

func (m *model) lessonAction(key string) {
	i := int(key[0] - '1')
	if i >= len(m.frame.Actions) {
		m.refuse("This run has no action " + key)
		return
	}
	a := m.frame.Actions[i]
	m.send(engine.Command{Verb: engine.VerbAction, Path: a.Name}, "Have the program do this: "+a.Label+"?")
}

// A confirmation holds its command by the node's ID, whatever the rows do meanwhile.
type confirmation struct {
	command  engine.Command
	question string
}

func (c *confirmation) press(m *model, key string) {
	switch key {
	case "y":
		feed := m.live.Feed
		m.queue(func() error { return feed.Do(c.command) })
		m.closeDialog()
	case "n", "esc":
		m.closeDialog()
	}
}

func (c *confirmation) hints() []hint { return []hint{{"y", "yes, do it"}, {"esc", "no, leave it"}} }

func (c *confirmation) card() *card {
	return &card{title: "This acts on a running program", style: theme.Bad, paragraphs: []text.Line{text.Styled(theme.Bold, c.question)}}
}

func (*confirmation) draw(*model, int, int) []text.Line { return nil }
