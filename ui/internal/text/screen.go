package text

import (
	"slices"
	"strings"

	"canopy/ui/internal/theme"
)

// A Screen is a finished frame. Every form of output starts from one.
type Screen []Line

// An Owner is what a cell belongs to: a node, a key hint, or neither.
type Owner struct {
	Node uint64 // its ID
	More bool   // the cell is in the counted row for Node's children
	Key  string // the name of the key that a hint offers
}

// A Cell is one place on a screen. Both cells of a wide character give all of it.
type Cell struct {
	Text  string
	Style theme.Style
	Owner Owner
}

// At returns the cell in column x of line y, or the zero Cell if nothing is there.
func (s Screen) At(x, y int) Cell {
	if x < 0 || y < 0 || y >= len(s) {
		return Cell{}
	}
	for cell, width := range s[y].Cells() {
		x -= width
		if x < 0 {
			return cell
		}
	}
	return Cell{}
}

// For returns the line with all its cells given to an owner.
func (l Line) For(owner Owner) Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].owner = &owner
	}
	return l
}

// Markup returns lines in the form that Bubbles and Lip Gloss take. It has no owners.
func Markup(lines ...Line) string {
	var b strings.Builder
	for _, line := range lines {
		for _, s := range line {
			b.WriteString(theme.Markup[s.style].On + s.text + theme.Markup[s.style].Off)
		}
		b.WriteByte('\n')
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// Parse turns what Bubbles or Lip Gloss drew with the theme's styles back into
// cells. It drops the padding at the end of each line.
func Parse(markup string) []Line {
	var lines []Line
	style := theme.Plain
	for row := range strings.SplitSeq(markup, "\n") {
		var line Line
		for i, piece := range strings.Split(strings.TrimRight(row, " "), "\x1b[") {
			if i > 0 {
				var codes string
				codes, piece, _ = strings.Cut(piece, "m")
				for code := range strings.SplitSeq(codes, ";") {
					style = style.After(code)
				}
			}
			if piece != "" {
				line = append(line, newSpan(style, piece))
			}
		}
		lines = append(lines, line)
	}
	return lines
}
