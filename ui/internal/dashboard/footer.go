package dashboard

import (
	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A hint is a key in the footer.
type hint struct{ key, words string }

const maxHints = 7

// hints returns the keys that are worth pressing now, the most useful first.
func (m *model) hints() []hint {
	switch {
	case m.filter.Focused():
		return []hint{{"enter", "keep the filter"}, {"esc", "clear it"}}
	case m.dialog != nil:
		return m.dialog.hints()
	case m.lesson.asking:
		return m.questionHints()
	}
	f := &m.frame
	var hints []hint
	var keys []string
	switch {
	case f.Scripted:
		keys = []string{" ", "esc", ".", "c", "s", "tab"}
	case f.Outcome != engine.OutcomeRunning && f.Outcome != engine.OutcomeDeadlock:
		keys = []string{"n", "esc", "b", "r", "u", ".", "enter", "v", "m", "up", "tab"}
	case f.Paused:
		keys = []string{"n", "esc", " ", ".", "c", "u", "f", "s", "up", "tab"}
	default:
		keys = []string{"n", "esc", "b", "up", "c", "s", "f", " ", "m", "tab", "enter"}
	}
	for i, a := range f.Actions[:min(3, len(f.Actions))] {
		if f.Outcome == engine.OutcomeRunning && !f.Scripted && m.lacks(aControls) == "" {
			hints = append(hints, hint{messages.Number(i + 1), a.Label})
		}
	}
	for _, key := range append(keys, "?", "q") {
		if a := actionFor(key); m.lacks(a.needs) == "" {
			if words := a.offer(m); words != "" {
				hints = append(hints, hint{a.Help().Key, words})
			}
		}
	}
	return hints
}

// footer shows as many hints as fit. The last two always do.
func footer(hints []hint, width int) text.Line {
	draw := func(h hint) text.Line {
		return text.Styled(theme.Accent|theme.Bold, " "+h.key).Add(theme.Plain, " "+h.words+" ")
	}
	split := max(0, len(hints)-2)
	var line, last text.Line
	for _, h := range hints[split:] {
		last = last.Join(draw(h))
	}
	count := len(hints) - split
	for _, h := range hints[:split] {
		if next := draw(h); count < maxHints && line.Width()+next.Width()+last.Width() <= width {
			line, count = line.Join(next), count+1
		}
	}
	return line.Join(last).Cut(width)
}
