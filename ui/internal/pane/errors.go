package pane

import (
	"math"
	"slices"
	"strings"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

type errorsView struct {
	widget.Scroller
	tree *Tree
}

func (v *errorsView) fit(r room) {
	s := v.tree.state
	v.Fill(errorLines(s.Snapshot, s.Diagnoses, r.width-2, v.Top(0, math.MaxInt32, r.height)+r.height), 0, r.height)
}

func (v *errorsView) draw(room) (text.Box, []text.Line) {
	title := messages.Say("Errors")
	if count := v.tree.state.FailureCount; count > 0 {
		title += theme.Dot + messages.Number(count)
	}
	return v.Box(title), v.Lines()
}

// errorLines lists diagnoses, then each failure where it began, newest first, with
// what it set off indented below. It stops soon after limit lines.
func errorLines(s *engine.Snapshot, diagnoses []observe.Diagnosis, width, limit int) []text.Line {
	var lines []text.Line
	warning := theme.Tones[observe.Warning]
	for _, d := range diagnoses {
		lines = append(lines, text.Styled(warning.Style|theme.Bold, warning.Glyph+" "+messages.Diagnosis(d)).Wrap(width, 2)...)
	}
	if s.FailureCount == 0 && s.Program != nil {
		return append(lines, programNotes(s, len(diagnoses), width)...)
	}
	if s.FailureCount == 0 {
		return append(lines, text.Plain(messages.Say("No failure so far. A cancellation is not an error.")).Wrap(width, 0)...)
	}
	failed := theme.Tones[observe.Failure]
	for i, f := range slices.Backward(s.Failures) {
		if len(lines) > limit {
			break
		}
		if earlier := s.FailureCount - len(s.Failures); i == 0 && earlier > 0 {
			lines = append(lines, text.Styled(theme.Quiet, messages.Say("%d more are not shown. The first was:", earlier)))
		}
		cause := text.Styled(theme.Quiet, messages.Clock(f.At)+" ").Add(failed.Style|theme.Bold, failed.Glyph+" "+engine.BaseName(f.Path)+" ").Add(failed.Style, f.Message)
		lines = append(lines, cause.Wrap(width, sentenceIndent)...)
		if effects := messages.Consequences(s, f.ID); len(effects) > 0 {
			effect := text.Line(nil).Space(sentenceIndent).Add(theme.Quiet, theme.Follows+" ").Add(theme.Plain, strings.Join(effects, ", "))
			lines = append(lines, effect.Wrap(width, sentenceIndent+2)...)
		}
	}
	return lines
}
