package pane

import (
	"slices"

	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A Twin is a lesson's program in plain Go.
type Twin struct{ file codeFile }

// NewTwin reads a Go file. Only its marked declarations are shown, or all of it if it has none.
func NewTwin(source string) Twin {
	return Twin{codeFile{colour([]byte(source)), markedIn([]byte(source))}}
}

// Varies reports whether the broken and the fixed version differ.
func (t Twin) Varies() bool {
	return !slices.Equal(t.file.essence("broken"), t.file.essence("fixed"))
}

// Lines returns one version, with a sign before each line that the other lacks.
func (t Twin) Lines(version string) []text.Line {
	if version == "broken" {
		return t.lines(version, "fixed", theme.Removed)
	}
	return t.lines(version, "broken", theme.Added)
}

// Unsigned is Lines with no hint of the other version.
func (t Twin) Unsigned(version string) []text.Line { return t.lines(version, version, "") }

func (t Twin) lines(version, other, sign string) (lines []text.Line) {
	shown, changed := t.file.essence(version), t.file.changes(version, other)
	if len(shown) == 0 {
		return t.file.lines
	}
	for _, i := range shown {
		if i == gap {
			lines = append(lines, nil)
		} else {
			lines = append(lines, signed(t.file.lines[i], sign, slices.Contains(changed, i)))
		}
	}
	return lines
}

// signed puts one cell before a line of code, with the sign in it if the line has changed.
func signed(code text.Line, sign string, changed bool) text.Line {
	if changed {
		return text.Styled(theme.Accent|theme.Bold|theme.Reverse, sign).Join(code.With(theme.Bold))
	}
	return text.Plain(" ").Join(code)
}
