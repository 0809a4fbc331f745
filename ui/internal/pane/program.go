package pane

import (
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
		status := goStatus(n)
		names[i] = line.Join(status.Fit(max(statusWidth, status.Width()+1))).Add(theme.Plain, strings.Join(facts, theme.Dot))
	}
	return names
}
