package pane

import (
	"slices"
	"strings"

	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// badge is a state as glyph, word and colour together.
func badge(state engine.State) text.Line {
	look := theme.States[state]
	return text.Styled(look.Style, look.Glyph+" "+state.String())
}

// stopping reports whether a state colours its whole row.
func stopping(state engine.State) bool { return state >= engine.Restarting && state != engine.Done }

// failing reports whether a node stops by its failure. One that was restarted
// keeps its last, and may stop for another reason.
func failing(n *engine.Node) bool {
	return n.State == engine.Failed || n.State == engine.Restarting || n.State == engine.Cancelling && n.Scope != nil
}

// status is a row's second column.
func status(n *engine.Node) text.Line {
	switch {
	case n.State == engine.Restarting:
		return badge(engine.Failed)
	case n.State == engine.Cancelling && n.Cause != nil && n.Cause.Reason == engine.ByInjection && n.Cause.Origin == n.Path:
		return text.Styled(theme.Bad, theme.States[n.State].Glyph+" failing")
	case n.State != engine.Running || n.Kind == engine.KindCoroutine:
		return badge(n.State)
	case n.Group != nil:
		return text.Styled(theme.Accent, groupTitle(n.Group))
	}
	return text.Styled(theme.Accent, n.Scope.Strategy.String())
}

func groupTitle(g *engine.GroupInfo) string {
	if g.Mode == poolMode {
		return g.Mode
	}
	title := "group"
	if g.Set {
		title = "set"
	}
	if g.Mode != "" {
		title += ": " + g.Mode
	}
	return title
}

// reason says what a node waits on, or why it ended.
func reason(s *engine.Snapshot, row Row) string {
	n := row.Node
	var parts []string
	switch blame := messages.Blame(n); {
	case n.State == engine.Restarting && n.Wait != nil && n.Wait.Kind == engine.WaitRestart:
		parts = append(parts, blame, "restart in "+messages.Span(n.Wait.Until-s.Now))
	case n.State == engine.Cancelling && n.Scope != nil && n.Below.Alive > 0:
		parts = append(parts, messages.Number(n.Below.Alive)+" to go", blame)
	case n.State == engine.Cancelling && n.Wait != nil && n.Wait.Shielded:
		parts = append(parts, messages.Wait(n.Wait)+", shielded")
	case n.State == engine.Cancelling && n.Wait != nil && n.Wait.Kind != engine.WaitScope && s.Now > n.Since:
		parts = append(parts, messages.Wait(n.Wait))
	case blame != "":
		parts = append(parts, blame)
	case n.Group != nil:
		parts = groupFacts(n.Group, n.State.Ended())
	case n.Scope != nil:
		parts = scopeFacts(s, n)
	case n.Wait != nil:
		parts = append(parts, messages.WaitBesideState(n))
	case n.State == engine.Done && n.Below.Alive > 0:
		parts = append(parts, "returned; what it opened runs on")
	}
	if n.Scope != nil && n.Scope.Uncollected > 0 {
		parts = append(parts, "uncollected")
	}
	if !row.Open && n.Children > 0 && n.Kind == engine.KindCoroutine && n.Below.Alive > 0 {
		parts = slices.Insert(parts, 0, messages.Number(n.Below.Alive)+" below")
	}
	return strings.Join(parts, theme.Dot)
}

func scopeFacts(s *engine.Snapshot, n *engine.Node) []string {
	var facts []string
	count := func(n int, word string) {
		if n > 0 {
			facts = append(facts, messages.Number(n)+" "+word)
		}
	}
	count(n.Below.Alive, "alive")
	if n.Wait != nil { // the scope has a body of its own
		return append(facts, messages.Wait(n.Wait))
	}
	count(n.Below.Failed, "failed")
	count(n.Below.Cancelled, "cancelled")
	count(n.Below.Done, "done")
	if info := n.Scope; info.Recent > 0 && info.Strategy == engine.Restart && !n.State.Ended() {
		facts = append(facts, messages.Number(info.Recent)+"/"+messages.Number(info.Policy.Budget)+" restarts")
	} else if n.Restarts > 0 {
		facts = append(facts, messages.Plural(n.Restarts, "restart"))
	}
	if len(facts) == 0 {
		facts = append(facts, "empty")
	}
	if !n.State.Ended() && n.Scope.Deadline > s.Now {
		facts = append(facts, "deadline in "+messages.Span(n.Scope.Deadline-s.Now))
	}
	return facts
}

func groupFacts(g *engine.GroupInfo, ended bool) []string {
	var facts []string
	switch {
	case ended && g.Mode != "":
		facts = append(facts, g.Mode)
	case ended:
	case g.Limit > 0:
		facts = append(facts, messages.Number(g.Running)+"/"+messages.Number(g.Limit)+" slots", messages.Number(g.Queued)+" queued")
	default:
		facts = append(facts, messages.Number(g.Running)+" running")
	}
	if g.Winner != "" {
		facts = append(facts, g.Winner+" came first")
	}
	if g.Mode == poolMode {
		return append(facts, messages.Number(g.Spawned)+" in all")
	}
	return append(facts, messages.Number(g.Held)+" held")
}

// crowd describes the counted row.
func crowd(row Row) string {
	var parts []string
	for state, count := range row.Hidden {
		if count > 0 {
			parts = append(parts, messages.Number(count)+" "+engine.State(state).String())
		}
	}
	if dropped := row.Node.Dropped; dropped > 0 && row.Node.Unlisted > 0 {
		parts = append(parts, messages.Number(dropped)+" of them dropped")
	} else if dropped > 0 {
		parts = append(parts, "dropped from history")
	}
	return strings.Join(parts, theme.Dot)
}

// gauge draws a share of width cells. Anything at all shows.
func gauge(value, total, width int, style theme.Style) text.Line {
	eighths := 0
	if total > 0 && value > 0 {
		eighths = max(1, int(float64(width*8)*min(1, float64(value)/float64(total))))
	}
	line := text.Line(nil).Repeat(style, theme.Gauge[8], eighths/8)
	if eighths%8 > 0 {
		line = line.Add(style, theme.Gauge[eighths%8])
	}
	return line.Repeat(theme.Frame, theme.GaugeEmpty, width-line.Width())
}

func channelLine(c *engine.ChannelInfo, width int) text.Line {
	style := theme.Accent
	if c.Senders.Waiting > 0 {
		style = theme.Wait
	}
	capacity := messages.Number(c.Capacity)
	length := messages.Number(c.Length)
	line := gauge(c.Length, c.Capacity, max(6, min(20, width-34)), style).Space(1+len(capacity)-len(length)).
		Add(theme.Plain, length+"/"+capacity+"  ")
	var facts []string
	switch {
	case c.Closed:
		facts = append(facts, "closed")
	case c.Length == c.Capacity && c.Capacity > 0:
		facts = append(facts, "full")
	}
	for _, side := range []struct {
		count int
		noun  string
	}{{c.Senders.Waiting, "sender"}, {c.Receivers.Waiting, "receiver"}} {
		if side.count == 1 {
			facts = append(facts, "1 "+side.noun+" waits")
		} else if side.count > 1 {
			facts = append(facts, messages.Plural(side.count, side.noun)+" wait")
		}
	}
	if style = theme.Plain; c.Senders.Waiting+c.Receivers.Waiting > 0 {
		style = theme.Wait
	}
	return line.Add(style, strings.Join(facts, ", "))
}
