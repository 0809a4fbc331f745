package pane

import (
	"slices"
	"strings"

	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// goStatus is the second column of a context or a goroutine.
func goStatus(n *engine.Node) text.Line {
	look := theme.States[n.State]
	switch {
	case n.Go.Leaked:
		look = theme.Leaked
	case n.Scope != nil && n.State == engine.Running:
		return text.Styled(theme.Accent, messages.GoStatus(n))
	}
	return text.Styled(look.Style, look.Glyph+" "+messages.GoStatus(n))
}

// ProgramLines writes the tree of a plain Go program as indented lines, which are not cut.
func ProgramLines(s *engine.Snapshot) []text.Line {
	const gaugeRoom = 40
	names, widest := make([]text.Line, len(s.Nodes)), 0
	for i := range s.Nodes {
		names[i] = text.Line(nil).Space(2*s.Nodes[i].Depth).Add(theme.Plain, messages.Label(&s.Nodes[i]))
		widest = max(widest, names[i].Width())
	}
	for i := range s.Nodes {
		n, line := &s.Nodes[i], names[i].Fit(widest+2)
		if n.Channel != nil {
			names[i] = line.Join(channelLine(n.Channel, gaugeRoom)).Add(theme.Plain, "  "+n.Go.At.Short())
			continue
		}
		facts := messages.GoFacts(s, n)
		if n.Unlisted > 0 {
			facts = append(facts, messages.Say("%d folded", n.Unlisted))
		}
		names[i] = line.Join(goColumns(n, theme.Plain, facts))
	}
	return names
}

// goFacts is the row of a context or a goroutine, after its name. A live goroutine's ends in its age.
func goFacts(s *engine.Snapshot, n *engine.Node, width int) text.Line {
	style := theme.Plain
	if n.Go.Leaked {
		style = theme.Leaked.Style
	} else if stopping(n.State) {
		style = theme.States[n.State].Style
	}
	line := goColumns(n, style, messages.GoFacts(s, n))
	age := text.Styled(theme.Quiet, messages.Span(max(0, s.Now-n.Go.Born)))
	if n.Kind != engine.KindCoroutine || n.State.Ended() || line.Width()+age.Width() >= width {
		return line.Cut(width)
	}
	return text.Spread(line, age, width)
}

// goColumns sets the facts after the node's status, so that those of all rows line up.
func goColumns(n *engine.Node, style theme.Style, facts []string) text.Line {
	const statusWidth = 12
	status := goStatus(n)
	return status.Fit(max(statusWidth, status.Width()+1)).Add(style, strings.Join(facts, theme.Dot))
}

// programNotes is what the errors pane says below the diagnoses, if nothing has panicked.
func programNotes(s *engine.Snapshot, diagnoses, width int) (lines []text.Line) {
	notes := messages.Unfinished(s)
	switch {
	case s.Outcome == engine.OutcomeFailed, s.Outcome == engine.OutcomeDeadlock && diagnoses == 0:
		notes = append(notes, messages.ProgramEnding(s).Text)
	case diagnoses+len(notes) == 0:
		notes = append(notes, messages.Say("No leak, deadlock or panic has been found."))
	}
	for _, note := range notes {
		lines = append(lines, text.Plain(note).Wrap(width, 2)...)
	}
	return lines
}

// goDetails says all that is known of a node of a plain Go program.
func goDetails(s *engine.Snapshot, n *engine.Node, width int) []text.Line {
	d := sheet{width: width}
	switch {
	case n.Channel != nil:
		d.goChannel(n)
	case n.Scope != nil:
		d.add(messages.Say("state"), goStatus(n))
		d.context(s, n)
	default:
		d.add(messages.Say("state"), goStatus(n))
		d.goroutine(s, n)
	}
	d.say(messages.Say("path"), n.Path)
	label := messages.Say("stack")
	for _, f := range n.Go.Frames {
		style := theme.Quiet
		if slices.Contains(n.Stack, f.Location) {
			style = theme.Plain
		}
		d.add(label, text.Styled(style, engine.BaseName(f.Function)+" "+f.Short()))
		label = ""
	}
	return d.lines
}

func (d *sheet) goChannel(n *engine.Node) {
	c := n.Channel
	d.fill(c)
	d.side(messages.Say("senders"), c.Senders)
	d.side(messages.Say("receivers"), c.Receivers)
	d.say(messages.Say("made at"), n.Go.At.Short())
	if n.Go.Count > 1 {
		d.say(messages.Say("alike"), messages.Say("%d channels; the fullest is shown", n.Go.Count))
	}
}

func (d *sheet) context(s *engine.Snapshot, n *engine.Node) {
	if c := n.Cause; c != nil {
		d.say(messages.Say("when"), messages.Clock(n.Since))
		d.say(messages.Say("who"), messages.Blame(n))
		d.say(messages.Say("where"), n.Go.CancelledAt.Short())
		d.say(messages.Say("why"), c.Detail)
	}
	if n.Scope.Deadline > 0 {
		d.say(messages.Say("deadline"), messages.Say("at %s", messages.Clock(n.Scope.Deadline)))
	}
	if n.Go.Count > 0 && n.Depth > 0 {
		d.say(messages.Say("made"), messages.Say("by %s at %s, %s ago", n.Go.Call, n.Go.At.Short(), messages.Span(max(0, s.Now-n.Go.Born))))
	}
	d.alike(n.Go.Count)
	for _, site := range s.Program.Sites {
		if site.At == n.Go.At {
			counts := append([]string{messages.Say("%d made", site.Made)}, messages.SiteEndings(site)...)
			d.say(messages.Say("this line"), strings.Join(counts, theme.Dot))
		}
	}
	d.say(messages.Say("below"), messages.Count(n.Below.Alive, "%d goroutine", "%d goroutines"))
}

func (d *sheet) goroutine(s *engine.Snapshot, n *engine.Node) {
	if n.Go.Leaked {
		d.add(messages.Say("leak"), text.Styled(theme.Leaked.Style, messages.Say("nothing that can still run can wake it")))
	}
	if n.Failure != nil {
		d.add(messages.Say("why"), text.Styled(theme.Bad|theme.Bold, n.Failure.Message))
	}
	if n.Wait != nil {
		d.wait(s, n.Wait)
	}
	d.say(messages.Say("line"), n.Go.At.Short())
	if at := n.Go.Started.Short(); at != "" {
		d.say(messages.Say("started"), messages.Say("at %s, %s ago", at, messages.Span(max(0, s.Now-n.Go.Born))))
	}
	if n.Go.Guessed {
		d.say(messages.Say("context"), messages.Say("a guess, from the goroutine that started it"))
	}
	d.alike(n.Go.Count)
}

func (d *sheet) alike(count int) {
	if count > 1 {
		d.say(messages.Say("alike"), messages.Say("%d in all; the oldest is shown", count))
	}
}
