package pane

import (
	"slices"
	"strings"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// badge is a state as glyph, word and colour together.
func badge(state engine.State) text.Line {
	look := theme.States[state]
	return text.Styled(look.Style, look.Glyph+" "+messages.State(state))
}

// stopping reports whether a state colours its whole row.
func stopping(state engine.State) bool { return state >= engine.Restarting && state != engine.Done }

// status is a row's second column.
func status(n *engine.Node) text.Line {
	switch {
	case n.State == engine.Restarting:
		return badge(engine.Failed)
	case observe.Interrupting(n):
		return text.Styled(theme.Bad, theme.States[n.State].Glyph+" "+messages.Status(n))
	case n.State != engine.Running || n.Kind == engine.KindCoroutine:
		return text.Styled(theme.States[n.State].Style, theme.States[n.State].Glyph+" "+messages.Status(n))
	}
	return text.Styled(theme.Accent, messages.Policy(n))
}

// reason is a row's third column: a list of short facts.
func reason(s *engine.Snapshot, row observe.Row) string {
	n, holder := row.Shown(), row.Holder()
	if n.Go != nil {
		return strings.Join(messages.GoFacts(s, n), theme.Dot)
	}
	facts := nodeFacts(s, n)
	switch {
	case n == holder:
	case row.Waits() && n.State == engine.Blocked:
		facts = append([]string{messages.Policy(holder)}, nodeFacts(s, holder)...)
	case row.Waits() && holder.State == engine.Cancelling && holder.Below.Alive > 0:
		facts = []string{messages.Say("waits for %d", holder.Below.Alive), messages.Blame(n)}
	}
	if holder.Scope != nil && holder.Scope.Uncollected > 0 {
		facts = append(facts, messages.Say("uncollected"))
	}
	if !row.Open && row.Opened == nil && n.Children > 0 && n.Kind == engine.KindCoroutine && n.Below.Alive > 0 {
		facts = slices.Insert(facts, 0, messages.Say("%d below", n.Below.Alive))
	}
	return strings.Join(facts, theme.Dot)
}

// nodeFacts says what a node waits on, or why it ended.
func nodeFacts(s *engine.Snapshot, n *engine.Node) []string {
	cancelling, w := n.State == engine.Cancelling, n.Wait
	switch blame := blameIn(s, n); {
	case n.State == engine.Restarting && w != nil && w.Kind == engine.WaitRestart:
		return []string{blame, messages.Say("restart in %s", messages.Span(w.Until-s.Now))}
	case cancelling && n.Scope != nil && n.Below.Alive > 0:
		return []string{messages.Say("waits for %d", n.Below.Alive), blame}
	case cancelling && w != nil && w.Shielded:
		return []string{messages.Say("%s, shielded", messages.Wait(w))}
	case cancelling && w != nil && w.Kind != engine.WaitScope && s.Now > n.Since:
		return []string{messages.Wait(w)}
	case blame != "":
		return []string{blame}
	case n.Group != nil:
		return groupFacts(n.Group, n.State.Ended())
	case n.Scope != nil:
		return scopeFacts(s, n)
	case w != nil:
		return []string{messages.WaitBesideState(n)}
	case n.State == engine.Done && n.Below.Alive > 0:
		return []string{messages.Say("returned; its scope still runs")}
	}
	return nil
}

// inState says how many are in a state, unless that is none.
func inState(count int, state engine.State) []string {
	if count <= 0 {
		return nil
	}
	return []string{messages.InState(count, state)}
}

func scopeFacts(s *engine.Snapshot, n *engine.Node) []string {
	var facts []string
	if n.Below.Alive > 0 {
		facts = append(facts, messages.Say("%d alive", n.Below.Alive))
	}
	if n.Wait != nil { // the scope has a body of its own
		return append(facts, messages.Wait(n.Wait))
	}
	facts = slices.Concat(facts, inState(n.Below.Failed, engine.Failed), inState(n.Below.Cancelled, engine.Cancelled), inState(n.Below.Done, engine.Done))
	if info := n.Scope; info.Recent > 0 && info.Strategy == engine.Restart && !n.State.Ended() {
		facts = append(facts, messages.Say("%d/%d restarts", info.Recent, info.Policy.Budget))
	} else if n.Restarts > 0 {
		facts = append(facts, messages.Count(n.Restarts, "%d restart", "%d restarts"))
	}
	if len(facts) == 0 {
		facts = append(facts, messages.Say("empty"))
	}
	if !n.State.Ended() && n.Scope.Deadline > s.Now {
		facts = append(facts, messages.Say("deadline in %s", messages.Span(n.Scope.Deadline-s.Now)))
	}
	return facts
}

func groupFacts(g *engine.GroupInfo, ended bool) []string {
	var facts []string
	switch {
	case ended && g.Mode != "":
		facts = append(facts, messages.Text(g.Mode))
	case ended:
	case g.Limit > 0:
		facts = append(facts, messages.Say("%d/%d slots", g.Running, g.Limit), messages.Say("%d queued", g.Queued))
	default:
		facts = append(facts, messages.Say("%d running", g.Running))
	}
	if g.Winner != "" {
		facts = append(facts, messages.Say("%s came first", g.Winner))
	}
	if g.Mode == poolMode {
		return append(facts, messages.Say("%d in all", g.Spawned))
	}
	return append(facts, messages.Say("%d held", g.Held))
}

// hiddenChildren describes the counted row.
func hiddenChildren(row observe.Row) string {
	var facts []string
	for state, count := range row.Hidden {
		facts = append(facts, inState(count, engine.State(state))...)
	}
	if dropped := row.Node.Dropped; dropped > 0 && row.Node.Unlisted > 0 {
		facts = append(facts, messages.Say("%d too old to list", dropped))
	} else if dropped > 0 {
		facts = append(facts, messages.Say("dropped from history"))
	}
	return strings.Join(facts, theme.Dot)
}

// gauge draws a share of width cells. Anything at all shows.
func gauge(value, total, width int, style theme.Style) text.Line {
	line := text.Styled(style, text.Filled(value, total, width))
	return line.Repeat(theme.Border, theme.GaugeEmpty, width-line.Width())
}

func channelLine(c *engine.ChannelInfo, width int) text.Line {
	senders, receivers := c.Senders.Waiting, c.Receivers.Waiting
	gaugeStyle, factStyle := theme.Accent, theme.Plain
	if senders > 0 {
		gaugeStyle, factStyle = theme.Wait, theme.Wait
	} else if receivers > 0 {
		factStyle = theme.Wait
	}
	var facts []string
	if c.Closed {
		facts = append(facts, messages.Say("closed"))
	} else if c.Length == c.Capacity && c.Capacity > 0 {
		facts = append(facts, messages.Say("full"))
	}
	if senders > 0 {
		facts = append(facts, messages.Count(senders, "%d sender waits", "%d senders wait"))
	}
	if receivers > 0 {
		facts = append(facts, messages.Count(receivers, "%d receiver waits", "%d receivers wait"))
	}
	capacity := messages.Number(c.Capacity)
	fill := text.PadLeft(messages.Number(c.Length), text.Plain(capacity).Width()) + "/" + capacity
	return gauge(c.Length, c.Capacity, max(6, min(20, width-34)), gaugeStyle).Add(theme.Plain, " "+fill+"  ").Add(factStyle, strings.Join(facts, ", "))
}

// blameIn does not blame the first of a group's tasks if all of them failed.
func blameIn(s *engine.Snapshot, n *engine.Node) string {
	if observe.BlameOf(n).Route == observe.FailureBelow {
		if group := observe.FailedGroupOf(s, n.Failure); group != nil {
			return messages.Say("because all %d tasks failed", group.Group.Spawned)
		}
	}
	return messages.Blame(n)
}
