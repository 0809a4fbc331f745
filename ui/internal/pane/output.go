package pane

import (
	"slices"

	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// outputView shows the end of what a watched program has written.
type outputView struct {
	widget.Scroller
	tree *Tree
}

func (v *outputView) fit(r room) {
	var lines []text.Line
	for _, line := range slices.Backward(v.tree.state.Output) {
		if len(lines) >= v.Above()+r.height {
			break
		}
		lines = append(text.Plain(line).Wrap(r.width-2, 0), lines...)
	}
	if len(lines) == 0 {
		lines = append(lines, text.Styled(theme.Quiet, messages.Say("The program has written nothing.")).Cut(r.width-2))
	}
	v.Fill(lines, max(0, len(lines)-r.height), r.height)
}

func (v *outputView) draw(room) (text.Box, []text.Line) {
	return v.Box(messages.Say("Output")), v.Lines()
}

func (b *Board) tabHelp() string {
	if b.Tree.state != nil && b.hasOutput() {
		return messages.Say("next pane: the program's output, code, details, errors, timeline, story")
	}
	return messages.Say("next pane: code, details, errors, timeline, story")
}

// hasOutput reports whether the run is a process with output of its own.
func (b *Board) hasOutput() bool { return b.Tree.state.Program != nil }

// placeOutput gives a program's output the place of an errors pane that has
// nothing to say. Failing that it shares a spare place, or takes it once the program has ended.
func (b *Board) placeOutput(l layout) {
	s := b.Tree.state
	if !b.hasOutput() || l.has(outputPane) {
		return
	}
	free := func(id paneID) *slot {
		return l.find(func(s *slot) bool { return s.pane == id && id != b.needs.asked })
	}
	place := free(storyPane)
	if len(s.Diagnoses)+s.FailureCount == 0 && free(errorsPane) != nil {
		place = free(errorsPane)
	}
	if place == nil && len(s.Output) > 0 && b.needs.asked == treePane {
		spare := l.find(func(s *slot) bool { return s.spare })
		ended := s.Outcome != engine.OutcomeRunning
		shared := spare != nil && (!ended || len(s.Diagnoses) > 0) && l.share(spare, outputPane)
		if ended && !shared {
			place = spare
		}
	}
	if place != nil {
		place.pane = outputPane
	}
}

const leastOutput = 3 // rows, with its borders

// share gives the lower part of a slot to another pane, if there is room for both.
func (l layout) share(upper *slot, lower paneID) bool {
	if upper.height < leastCode+leastOutput {
		return false
	}
	for _, band := range l.bands {
		for i, c := range band {
			if upper == &c.slots[len(c.slots)-1] {
				height := min(upper.height/2, upper.height-leastCode)
				upper.height -= height
				band[i].slots = append(c.slots, slot{pane: lower, height: height})
				return true
			}
		}
	}
	return false
}
