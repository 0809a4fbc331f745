package pane

import (
	"slices"
	"strings"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

type detailsView struct {
	widget.Scroller
	tree *Tree
}

func (v *detailsView) node() *engine.Node { return v.tree.rows[v.tree.cursor].Node }

func (v *detailsView) fit(r room) {
	v.Fill(details(v.tree.state.Snapshot, v.node(), r.width-2), 0, r.height)
}

func (v *detailsView) draw(room) (text.Box, []text.Line) {
	return v.Box(messages.Say("Details") + theme.Dot + v.node().Name), v.Lines()
}

// A sheet is labelled facts, wrapped to a width.
type sheet struct {
	width int
	lines []text.Line
}

const labelWidth = 10

func (d *sheet) add(label string, value text.Line) {
	if len(value) > 0 {
		d.lines = append(d.lines, text.Styled(theme.Bold, label).Fit(labelWidth).Join(value).Wrap(d.width, labelWidth)...)
	}
}

func (d *sheet) say(label, value string) { d.add(label, text.Plain(value)) }

// details says all that is known of a node, the most important first.
func details(s *engine.Snapshot, n *engine.Node, width int) []text.Line {
	if n.Go != nil {
		return goDetails(s, n, width)
	}
	d := sheet{width: width}
	d.alike(n.Count())
	if n.Channel != nil {
		d.channel(n.Channel)
		d.say(messages.Say("path"), n.Path)
		return d.lines
	}
	state := badge(n.State)
	if observe.Interrupting(n) {
		state = status(n)
	}
	if n.State >= engine.Restarting && (n.Since > 0 || s.Simulated) {
		state = state.Space(1).Add(theme.Plain, messages.Say("at %s", messages.Clock(n.Since)))
	}
	d.add(messages.Say("state"), state)
	chain, first := messages.Why(s, n)
	for i, link := range chain {
		label, style := "", theme.States[n.State].Style
		if i == 0 {
			label = messages.Say("why")
		}
		if i == len(chain)-1 && first != nil {
			style = theme.Bad | theme.Bold
		}
		d.add(label, text.Styled(style, link))
	}
	if n.Born > 0 {
		d.say(messages.Say("started"), messages.Say("%s, %s ago", messages.Clock(n.Born), messages.Span(s.Now-n.Born)))
	}
	if w := n.Wait; w != nil {
		d.wait(s, w)
	}
	switch {
	case n.Group != nil:
		d.group(n.Group)
	case n.Scope != nil:
		d.scope(s, n)
	default:
		d.coroutine(s, n)
	}
	if n.Dropped > 0 {
		d.say(messages.Say("dropped"), messages.Say("%d that ended long ago", n.Dropped))
	}
	d.say(messages.Say("path"), n.Path)
	if len(n.Stack) > 0 {
		d.say(messages.Say("line"), n.Stack[0].Short())
	} else if n.Start != nil {
		d.say(messages.Say("function"), messages.Say("begins at %s", n.Start.Short()))
	}
	d.history(s, n)
	if first != nil && first.Stack != "" {
		d.lines = append(d.lines, nil)
		d.lines = append(d.lines, panicStack(first.Stack, width)...)
	}
	return d.lines
}

// history gives the last few sentences of the story that are about n.
func (d *sheet) history(s *engine.Snapshot, n *engine.Node) {
	const most = 4
	about := map[int]bool{}
	for i := range s.Events {
		if e := &s.Events[i]; e.Path == n.Path || e.Scope == n.Path {
			about[e.Seq] = true
		}
	}
	story := slices.DeleteFunc(messages.Story(s.Events), func(told messages.Sentence) bool { return !about[told.Seq] })
	label := messages.Say("history")
	for _, told := range story[max(0, len(story)-most):] {
		d.add(label, text.Styled(theme.Quiet, messages.Clock(told.At)+" ").Add(theme.Plain, told.Text))
		label = ""
	}
}

// panicStack leaves out the calls that only caught the panic.
func panicStack(stack string, width int) []text.Line {
	lines := strings.Split(strings.TrimSpace(stack), "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "panic(") || strings.HasPrefix(line, "runtime.Goexit(") {
			lines = lines[i:]
			break
		}
	}
	var out []text.Line
	for _, line := range lines {
		// Addresses say nothing to a reader, and differ after a rewind.
		if file, ok := strings.CutPrefix(line, "\t"); ok {
			file, _, _ = strings.Cut(file, " +0x")
			out = append(out, text.Styled(theme.Quiet, "  "+file).Wrap(width, 4)...)
		} else if strings.HasPrefix(line, "created by ") {
			break
		} else {
			out = append(out, text.Plain(line[:max(0, strings.LastIndexByte(line, '('))]).Wrap(width, 4)...)
		}
	}
	return out
}

func (d *sheet) wait(s *engine.Snapshot, w *engine.Wait) {
	d.say(messages.Say("now"), messages.Wait(w))
	if w.Until == engine.Forever {
		d.say(messages.Say("since"), messages.Say("%s, %s ago", messages.Clock(w.Since), messages.Span(s.Now-w.Since)))
	} else {
		d.say(messages.Say("since"), messages.Say("%s, %s ago; %s left at most", messages.Clock(w.Since), messages.Span(s.Now-w.Since), messages.Span(w.Until-s.Now)))
	}
	if w.Shielded {
		d.say(messages.Say("shield"), messages.Say("no cancel reaches it, up to a time limit"))
	}
	if w.Others {
		d.say(messages.Say("also"), messages.Say("plain goroutines wait with its ctx"))
	}
}

func (d *sheet) coroutine(s *engine.Snapshot, n *engine.Node) {
	if n.Restarts > 0 && n.Failure != nil {
		d.say(messages.Say("restarts"), messages.Say("%d; the last after %s", n.Restarts, n.Failure.Message))
	}
	var uses []string
	for i := range s.Nodes {
		other := &s.Nodes[i]
		for _, use := range n.Uses {
			if use.Channel == other.ID && use.Sends {
				uses = append(uses, messages.Say("sends on %s", other.Name))
			} else if use.Channel == other.ID {
				uses = append(uses, messages.Say("receives from %s", other.Name))
			}
		}
		if other.ID == n.Parent && other.Group == nil && other.Scope != nil && !n.State.Ended() {
			d.say(messages.Say("scope"), messages.Say("%s, under %s: %s", observe.NameOf(s, other), other.Scope.Strategy, messages.Promise(other, other.Scope.Strategy)))
		}
	}
	if at := slices.IndexFunc(s.Nodes, func(other engine.Node) bool { return other.Parent == n.ID }); at >= 0 && n.Children == 1 && s.Nodes[at].Scope != nil {
		d.say(messages.Say("opened"), s.Nodes[at].Name+theme.Dot+messages.Policy(&s.Nodes[at]))
	}
	d.say(messages.Say("channels"), strings.Join(uses, ", "))
	if n.Below != (engine.Count{}) {
		d.below(n.Below)
	}
}

func (d *sheet) below(c engine.Count) {
	d.say(messages.Say("below"), messages.Say("%d alive, %d done, %d cancelled, %d failed", c.Alive, c.Done, c.Cancelled, c.Failed))
}

func (d *sheet) scope(s *engine.Snapshot, n *engine.Node) {
	info := n.Scope
	if n.State == engine.Running {
		d.say(messages.Say("strategy"), messages.Say("%s: %s", info.Strategy, messages.Promise(n, info.Strategy)))
	} else {
		d.say(messages.Say("strategy"), info.Strategy.String())
	}
	if info.Strategy == engine.Restart || n.Restarts > 0 {
		d.say(messages.Say("restarts"), messages.Say("%d in all; %d of %d allowed within %v", n.Restarts, info.Recent, info.Policy.Budget, info.Policy.Window))
	}
	if info.Handler {
		d.say(messages.Say("handler"), messages.Say("is called for each isolated failure"))
	}
	if info.Deadline > s.Now && !n.State.Ended() {
		d.say(messages.Say("deadline"), messages.Say("at %s", messages.Clock(info.Deadline)))
	}
	d.below(n.Below)
}

// poolMode is the [engine.GroupInfo] Mode of a pool, which has no results to show.
const poolMode = "pool"

func awaitedAs(mode string) string {
	switch mode {
	case "all":
		return messages.Say("all: every result or none; one failure cancels the rest")
	case "race":
		return messages.Say("race: the first to finish, even with an error")
	case "any":
		return messages.Say("any: the first success")
	case "each":
		return messages.Say("each: results as they come; a failure cancels nobody")
	case "next":
		return messages.Say("next: one result at a time")
	case poolMode:
		return messages.Say("as a pool: one task that fails or is cancelled stops the rest")
	}
	return messages.Say("not awaited yet")
}

func (d *sheet) group(g *engine.GroupInfo) {
	d.say(messages.Say("awaited"), awaitedAs(g.Mode))
	d.say(messages.Say("winner"), g.Winner)
	if g.Limit > 0 {
		d.say(messages.Say("tasks"), messages.Say("%d running of %d, %d queued, %d in all", g.Running, g.Limit, g.Queued, g.Spawned))
	} else {
		d.say(messages.Say("tasks"), messages.Say("%d running, %d queued, %d in all", g.Running, g.Queued, g.Spawned))
	}
	switch {
	case g.Mode == poolMode:
	case g.Set:
		d.say(messages.Say("results"), messages.Say("%d held; each is forgotten once taken", g.Held))
	default:
		d.say(messages.Say("results"), messages.Say("%d held; a group keeps them all", g.Held))
	}
}

func (d *sheet) fill(c *engine.ChannelInfo) {
	d.add(messages.Say("fill"), gauge(c.Length, c.Capacity, 10, theme.Accent).Space(1).Add(theme.Plain, messages.Say("%d of %d", c.Length, c.Capacity)))
	if c.Capacity == 0 {
		d.say("", messages.Say("no buffer: a send waits for its receiver"))
	}
	if c.Closed {
		d.say(messages.Say("closed"), messages.Say("receivers drain it, then their loops end"))
	}
}

func (d *sheet) channel(c *engine.ChannelInfo) {
	d.fill(c)
	d.say(messages.Say("moved"), messages.Say("%d sent, %d received", c.Sent, c.Received))
	d.side(messages.Say("senders"), c.Senders)
	d.side(messages.Say("receivers"), c.Receivers)
}

func (d *sheet) side(label string, side engine.ChannelSide) {
	switch {
	case side.Waiting > len(side.First):
		d.say(label, messages.Say("%d wait: %s, %s", side.Waiting, strings.Join(side.First, ", "), theme.Ellipsis))
	case side.Waiting > 0:
		d.say(label, messages.Say("waiting: %s", strings.Join(side.First, ", ")))
	case side.Gone:
		d.say(label, messages.Say("all have ended"))
	default:
		d.say(label, messages.Say("none waits"))
	}
}
