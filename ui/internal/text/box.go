package text

import "canopy/ui/internal/theme"

// A Box is a border with words in it.
type Box struct {
	Title, Corner Line // in the top border, left and right
	Foot          Line // in the bottom border, right
	Focused       bool
	Style         theme.Style // of the border, if not the usual
}

// Around draws the box at exactly width by height, with body cut or padded to fit.
func (b Box) Around(body []Line, width, height int) []Line {
	lines, style := theme.Light, theme.Frame
	if b.Focused {
		lines, style = theme.Heavy, theme.Accent
	}
	if b.Style != theme.Plain {
		style = b.Style
	}
	inner := width - 2
	rule := func(left string, first, second Line, right string) Line {
		first = inset(first, inner-1)
		if second = inset(second, inner); first.Width()+second.Width() >= inner {
			second = nil
		}
		return Styled(style, left).Join(first).Repeat(style, lines.Across, inner-first.Width()-second.Width()).Join(second).Add(style, right)
	}
	out := make([]Line, 0, height)
	out = append(out, rule(lines.TopLeft, b.Title, b.Corner, lines.TopRight))
	side := Styled(style, lines.Down)
	for i := range height - 2 {
		var row Line
		if i < len(body) {
			row = body[i].Cut(inner)
		}
		out = append(out, make(Line, 0, len(row)+3).Join(side, row).Space(inner-row.Width()).Join(side))
	}
	return append(out, rule(lines.BottomLeft, nil, b.Foot, lines.BottomRight))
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
		moved[i] = make(Line, 0, len(line)+1).Space(n).Join(line)
	}
	return moved
}

// Beside sets blocks next to each other. Each is of one width throughout, and
// as tall as the first.
func Beside(blocks ...[]Line) []Line {
	lines := make([]Line, len(blocks[0]))
	for i := range lines {
		count := 0
		for _, block := range blocks {
			count += len(block[i])
		}
		lines[i] = make(Line, 0, count)
		for _, block := range blocks {
			lines[i] = append(lines[i], block[i]...)
		}
	}
	return lines
}
