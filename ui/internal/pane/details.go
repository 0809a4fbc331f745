package pane

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A sheet is labelled facts, wrapped to a width.
type sheet struct {
	width int
	lines []text.Line
}

const labelWidth = 10

func (s *sheet) add(label string, value text.Line) {
	if len(value) > 0 {
		s.lines = append(s.lines, text.Styled(theme.Bold, label).Fit(labelWidth).Join(value).Wrap(s.width, labelWidth)...)
	}
}

func (s *sheet) say(label, format string, args ...any) {
	s.add(label, text.Plain(fmt.Sprintf(format, args...)))
}

// Details says all that is known of a node, the most telling first.
func Details(s *engine.Snapshot, n *engine.Node, width int) []text.Line {
	d := sheet{width: width}
	if n.Channel != nil {
		d.channel(n.Channel)
		d.say("path", "%s", n.Path)
		return d.lines
	}
	state := badge(n.State)
	if n.State >= engine.Restarting && (n.Since > 0 || s.Simulated) {
		state = state.Add(theme.Plain, " at "+messages.Clock(n.Since))
	}
	d.add("state", state)
	chain, first := messages.Why(s, n)
	for i, link := range chain {
		label, style := "", theme.States[n.State].Style
		if i == 0 {
			label = "why"
		}
		if i == len(chain)-1 && first != nil {
			style = theme.Bad | theme.Bold
		}
		d.add(label, text.Styled(style, link))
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
		d.say("dropped", "%s that ended long ago", messages.Number(n.Dropped))
	}
	d.say("path", "%s", n.Path)
	if len(n.Stack) > 0 {
		d.say("line", "%s:%d", path.Base(n.Stack[0].File), n.Stack[0].Line)
	} else if n.Start != nil {
		d.say("function", "begins at %s:%d", path.Base(n.Start.File), n.Start.Line)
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
	label := "history"
	for _, told := range story[max(0, len(story)-most):] {
		d.add(label, text.Styled(theme.Quiet, messages.Clock(told.At)+" ").Add(theme.Plain, told.Text))
		label = ""
	}
}

// panicStack leaves out the frames that only caught the panic.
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
	d.say("now", "%s", messages.Wait(w))
	since := messages.Clock(w.Since) + ", " + messages.Span(s.Now-w.Since) + " ago"
	if w.Until != engine.Forever {
		since += "; " + messages.Span(w.Until-s.Now) + " left at most"
	}
	d.say("since", "%s", since)
	if w.Shielded {
		d.say("shield", "no cancel reaches it, up to a time limit")
	}
	if w.Others {
		d.say("also", "plain goroutines wait with its ctx")
	}
}

func (d *sheet) coroutine(s *engine.Snapshot, n *engine.Node) {
	if n.Restarts > 0 && n.Failure != nil {
		d.say("restarts", "%d; the last after %s", n.Restarts, n.Failure.Message)
	}
	var uses []string
	for i := range s.Nodes {
		other := &s.Nodes[i]
		for _, use := range n.Uses {
			if use.Channel == other.ID && use.Sends {
				uses = append(uses, "sends on "+other.Name)
			} else if use.Channel == other.ID {
				uses = append(uses, "receives from "+other.Name)
			}
		}
		if other.ID == n.Parent && other.Group == nil && other.Scope != nil && !n.State.Ended() {
			d.say("scope", "%s, under %s: %s", other.Name, other.Scope.Strategy, messages.Promise(other, other.Scope.Strategy))
		}
	}
	d.add("channels", text.Plain(strings.Join(uses, ", ")))
	if n.Below != (engine.Count{}) {
		d.below(n.Below)
	}
}

func (d *sheet) below(c engine.Count) {
	d.say("below", "%s alive, %s done, %s cancelled, %s failed",
		messages.Number(c.Alive), messages.Number(c.Done), messages.Number(c.Cancelled), messages.Number(c.Failed))
}

func (d *sheet) scope(s *engine.Snapshot, n *engine.Node) {
	info := n.Scope
	if n.State == engine.Running {
		d.say("strategy", "%s: %s", info.Strategy, messages.Promise(n, info.Strategy))
	} else {
		d.say("strategy", "%s", info.Strategy)
	}
	if info.Strategy == engine.Restart || n.Restarts > 0 {
		d.say("restarts", "%d in all; %d of %d allowed within %v", n.Restarts, info.Recent, info.Policy.Budget, info.Policy.Window)
	}
	if info.Handler {
		d.say("handler", "is called for each isolated failure")
	}
	if info.Deadline > s.Now && !n.State.Ended() {
		d.say("deadline", "at %s", messages.Clock(info.Deadline))
	}
	d.below(n.Below)
}

// poolMode is the [engine.GroupInfo] Mode of a pool, which has no results to show.
const poolMode = "pool"

// modeMeanings explains each Mode.
var modeMeanings = map[string]string{
	"":       "not awaited yet",
	"all":    "all: every result or none; one failure cancels the rest",
	"race":   "race: the first to finish, even with an error",
	"any":    "any: the first success",
	"each":   "each: results as they come; a failure cancels nobody",
	poolMode: "as a pool: one task that fails or is cancelled stops the rest",
	"next":   "next: one result at a time",
}

func (d *sheet) group(g *engine.GroupInfo) {
	d.say("awaited", "%s", modeMeanings[g.Mode])
	d.add("winner", text.Plain(g.Winner))
	slots := messages.Number(g.Running) + " running"
	if g.Limit > 0 {
		slots += " of " + messages.Number(g.Limit)
	}
	d.say("tasks", "%s, %s queued, %s in all", slots, messages.Number(g.Queued), messages.Number(g.Spawned))
	if g.Mode == poolMode {
		return
	}
	if g.Set {
		d.say("results", "%s held; each is forgotten once taken", messages.Number(g.Held))
	} else {
		d.say("results", "%s held; a group keeps them all", messages.Number(g.Held))
	}
}

func (d *sheet) channel(c *engine.ChannelInfo) {
	d.add("fill", gauge(c.Length, c.Capacity, 10, theme.Accent).Add(theme.Plain, " "+messages.Number(c.Length)+" of "+messages.Number(c.Capacity)))
	if c.Capacity == 0 {
		d.say("", "no buffer: a send waits for its receiver")
	}
	if c.Closed {
		d.say("closed", "receivers drain it, then their loops end")
	}
	d.say("moved", "%s sent, %s received", messages.Number(c.Sent), messages.Number(c.Received))
	d.side("senders", c.Senders)
	d.side("receivers", c.Receivers)
}

func (d *sheet) side(label string, side engine.ChannelSide) {
	switch {
	case side.Waiting > len(side.First):
		d.say(label, "%s wait: %s, %s", messages.Number(side.Waiting), strings.Join(side.First, ", "), theme.Ellipsis)
	case side.Waiting > 0:
		d.say(label, "waiting: %s", strings.Join(side.First, ", "))
	case side.Gone:
		d.say(label, "all have ended")
	default:
		d.say(label, "none waits")
	}
}
