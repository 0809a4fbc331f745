package pane

import (
	"slices"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// Sentence draws a sentence after its time.
func Sentence(s messages.Sentence) text.Line {
	look := theme.Tones[s.Tone]
	line := text.Styled(theme.Quiet, messages.Clock(s.At)+" ").Add(look.Style, look.Glyph+" "+s.Text)
	if s.More != "" {
		line = line.Add(theme.Plain, " "+s.More)
	}
	return line
}

// sentenceIndent is the width of the time and glyph before a sentence.
const sentenceIndent = 9

// storyView shows the latest of the story, or all of it while it has the focus.
type storyView struct {
	widget.Scroller
	tree *Tree
}

func (v *storyView) fit(r room) {
	if r.focused {
		lines := wholeStory(v.tree.state.Snapshot, r.width-2)
		v.Fill(lines, max(0, len(lines)-r.height), r.height)
	}
}

func (v *storyView) draw(r room) (text.Box, []text.Line) {
	if r.focused {
		return v.Box(messages.Say("Story")), v.Lines()
	}
	return text.Box{Title: text.Styled(theme.Bold, messages.Say("Story")), Padding: 1}, latest(v.tree.state.Snapshot, r.width-2, r.height)
}

// wholeStory returns all that the snapshot holds, oldest first.
func wholeStory(s *engine.Snapshot, width int) []text.Line {
	var lines []text.Line
	if len(s.Events) > 0 && s.Events[0].Seq > 1 {
		lines = append(lines, text.Styled(theme.Quiet, messages.Count(s.Events[0].Seq-1, "%d earlier event not shown.", "%d earlier events not shown.")))
	}
	for _, sentence := range messages.Story(s.Events) {
		lines = append(lines, Sentence(sentence).Wrap(width, sentenceIndent)...)
	}
	if end := messages.Ending(s); end.Text != "" {
		lines = append(lines, Sentence(end).With(theme.Bold).Wrap(width, sentenceIndent)...)
	}
	if len(lines) == 0 {
		return []text.Line{text.Styled(theme.Quiet, messages.Say("Failures, cancels and your commands will appear here.")).Cut(width)}
	}
	return lines
}

// latest fills a few lines with what matters most: the user's last command and
// its first consequence stay, and the rest goes to the newest sentences.
func latest(s *engine.Snapshot, width, height int) []text.Line {
	story := messages.Story(s.Events)
	wanted := byImportance(s, story, height)

	type entry struct {
		messages.Sentence
		lines []text.Line
	}
	var shown []entry
	room := height
	for i, sentence := range wanted {
		if room == 0 || slices.ContainsFunc(shown, func(e entry) bool { return e.Seq == sentence.Seq }) {
			continue
		}
		lines := Sentence(sentence).Wrap(width, sentenceIndent)
		if len(lines) > room || len(lines) == room && i == 0 && s.LastCommand != nil && len(lines) > 1 {
			sentence.More = ""
			lines = Sentence(sentence).Wrap(width, sentenceIndent)
		}
		if len(lines) > room && i > 1 {
			break
		}
		if len(lines) > room { // a very long error: its row and the errors pane have it whole
			lines = append(lines[:room-1], lines[room-1].Join(lines[room]).Cut(width))
		}
		room -= len(lines)
		shown = append(shown, entry{sentence, lines})
	}
	slices.SortFunc(shown, func(a, b entry) int { return a.Seq - b.Seq })
	var lines []text.Line
	for _, e := range shown {
		lines = append(lines, e.lines...)
	}
	if len(lines) == 0 {
		return wholeStory(s, width)[:1]
	}
	return lines
}

// byImportance returns a few more sentences than there are lines, perhaps with repeats.
func byImportance(s *engine.Snapshot, story []messages.Sentence, lines int) (wanted []messages.Sentence) {
	first := func(match func(messages.Sentence) bool) {
		if i := slices.IndexFunc(story, match); i >= 0 {
			wanted = append(wanted, story[i])
		}
	}
	newest := func(count int, minor bool, after int) {
		for i := len(story) - 1; i >= 0 && count > 0 && story[i].Seq > after; i-- {
			if minor || !story[i].Minor {
				wanted, count = append(wanted, story[i]), count-1
			}
		}
	}
	command, since := s.LastCommand, 0
	if command != nil {
		wanted, since = messages.Story([]engine.Event{*command}), command.Seq
	}
	if fatal := s.Nodes[0].Failure; fatal != nil && observe.FailedGroupOf(s, fatal) == nil {
		first(func(told messages.Sentence) bool { return told.Failure == fatal.ID })
	}
	newest(1, !slices.ContainsFunc(story, func(told messages.Sentence) bool { // the latest, unless it would hide more important news
		return !told.Minor && told.Seq > since && story[len(story)-1].At-told.At < time.Second
	}), since)
	if command != nil && command.Command.Verb != engine.VerbCancel && len(s.Events) > 0 && s.Events[0].Seq <= since {
		first(func(told messages.Sentence) bool { return told.Seq > since && told.Failure != 0 })
	}
	newest(lines-1, false, since)
	newest(lines+3, true, 0)
	return wanted
}
