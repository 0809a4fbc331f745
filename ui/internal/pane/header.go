package pane

import (
	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// Header is the top line: what runs, how far it has come, and its clock.
func Header(s *engine.Snapshot, title string, pace text.Line, width int) text.Line {
	left := text.Styled(theme.Good|theme.Bold, " canopy").Add(theme.Quiet, theme.Dot).Add(theme.Bold, title).Cut(width / 2)
	right := pace.Add(theme.Bold, "  "+messages.Clock(s.Now)+" ")
	room := width - left.Width() - right.Width() - 3
	if bars := counterBars(s.Counters, room); bars != nil {
		return text.Spread(left.Space(2).Join(bars), right, width)
	}
	work := observe.WorkOf(s)

	var facts []string
	if work.Total > 0 {
		total := messages.Number(work.Total)
		facts = append(facts, messages.Say("%s/%s %s", text.PadLeft(messages.Number(work.Done), text.Plain(total).Width()), total, messages.ProgramText(work.Unit)))
	}
	if work.Left > 0 {
		facts = append(facts, messages.Say("%s/s", text.PadLeft(messages.Number(work.Rate), 2)), messages.Say("%s left", messages.Span(work.Left)))
	}
	for _, c := range s.Counters {
		if c.Name != work.Unit && (c.Role == engine.CountsAnything || c.Role == engine.CountsLost) {
			facts = append(facts, messages.Say("%s %d", messages.ProgramText(c.Name), c.Value))
		}
	}
	var middle text.Line
	if bar := width / 8; work.Total > 0 && room > bar+text.Plain(facts[0]).Width() {
		middle = widget.Progress(work.Done, work.Total, bar).Space(1)
	}
	for i, fact := range facts {
		next := text.Plain(fact)
		if i > 0 {
			next = text.Styled(theme.Quiet, theme.Dot).Join(next)
		}
		if middle.Width()+next.Width() > room {
			break
		}
		middle = middle.Join(next)
	}
	return text.Spread(left.Space(2).Join(middle), right, width)
}

// Ending is the outcome of a run that has stopped, or nothing.
func Ending(s *engine.Snapshot, width int) text.Line {
	end := messages.Ending(s)
	if end.Text == "" {
		return nil
	}
	look := theme.Tones[end.Tone]
	style := look.Style | theme.Bold | theme.Reverse
	var lost text.Line
	if end.More != "" {
		lost = text.Styled(style, end.More+" ")
	}
	return text.Styled(style, " "+look.Glyph+" "+end.Text+" ").Cut(width - lost.Width()).Join(lost)
}
