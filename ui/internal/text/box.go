package text

import (
	"cmp"
	"sync"

	"canopy/ui/internal/theme"
)

// A Box is a border with words in it.
type Box struct {
	Title, Corner Line // in the top border, left and right
	Foot          Line // in the bottom border, right
	Focused       bool
	Style         theme.Style // of the border, if not the usual
	Padding       int         // blank cells inside the left and the right border
}

// A border is all that decides how an empty box looks.
type border struct {
	width, padding int
	heavy          bool
	style          theme.Style
}

// drawnBorders remembers what border.draw gave, which saves a fifth of a frame's time.
var drawnBorders sync.Map

// draw has Lip Gloss draw the box around one empty row.
func (b border) draw() []Line {
	if lines, ok := drawnBorders.Load(b); ok {
		return lines.([]Line)
	}
	shape := theme.Round
	if b.heavy {
		shape = theme.Heavy
	}
	lines := Parse(theme.Plain.Gloss().Border(shape).BorderForeground(b.style.Colour()).Padding(0, b.padding).Width(b.width - 2).Render(""))
	drawnBorders.Store(b, lines)
	return lines
}

// Around draws the box at exactly width by height, with body cut or padded to fit.
// The body does not pass through Lip Gloss, so its cells keep their owners.
func (b Box) Around(body []Line, width, height int) []Line {
	style := theme.Border
	if b.Focused {
		style = theme.Accent
	}
	empty, edge := border{width, b.Padding, b.Focused, cmp.Or(b.Style, style)}.draw(), 1+b.Padding
	label := func(rule, first, second Line) Line {
		first, second = inset(first, width-3), inset(second, width-2)
		if first.Width()+second.Width() < width-2 {
			rule = rule.Overlay(width-1-second.Width(), second)
		}
		return rule.Overlay(1, first)
	}
	inner := width - 2*edge
	left, right := empty[1].slice(0, edge), empty[1].slice(width-edge, width)
	out := append(make([]Line, 0, height), label(empty[0], b.Title, b.Corner))
	for _, row := range body[:min(len(body), max(0, height-2))] {
		row = row.Cut(inner)
		out = append(out, left.Join(row, Line(nil).Space(inner-row.Width()), right))
	}
	for len(out) < height-1 {
		out = append(out, empty[1])
	}
	return append(out, label(empty[2], nil, b.Foot))
}

func inset(l Line, width int) Line {
	if len(l) == 0 {
		return nil
	}
	return Plain(" ").Join(l.Cut(width - 2)).Space(1)
}

// Indent moves lines right by n cells.
func Indent(lines []Line, n int) []Line {
	moved := make([]Line, len(lines))
	for i, line := range lines {
		moved[i] = Line(nil).Space(n).Join(line)
	}
	return moved
}

// Announcement returns the lines that [Announce] makes of a message.
func Announcement(width int, message Line) []Line {
	parts := message.Wrap(width-4, 1)
	return parts[:min(len(parts), 3)]
}

// Announce writes a message into the last of some lines of a width. One that is
// too long for that takes the lines above it too.
func Announce(lines []Line, width int, message Line) {
	parts := Announcement(width, message)
	parts = parts[:min(len(parts), len(lines))]
	for i, part := range parts {
		if len(parts) > 1 {
			part = part.Fit(width - 4).With(theme.Bold)
		}
		at := len(lines) - len(parts) + i
		lines[at] = lines[at].Overlay(2, part)
	}
}
