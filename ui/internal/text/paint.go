package text

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/norm"

	"canopy/ui/internal/theme"
)

// A Painter turns a screen into what is written out.
type Painter struct {
	Palette *theme.Palette // nil for bare text, with no escape code at all
	ASCII   bool
}

// Paint returns the lines, with newlines between them.
func (p Painter) Paint(lines Screen) string {
	var b strings.Builder
	b.Grow(len(lines) * 512)
	for i, line := range lines {
		if i > 0 {
			b.WriteByte('\n')
		}
		if p.Palette == nil {
			b.WriteString(strings.TrimRight(p.Text(line.String()), " "))
		} else {
			p.paintLine(&b, line)
		}
	}
	return b.String()
}

func (p Painter) paintLine(b *strings.Builder, line Line) {
	style, column := theme.Plain, 0
	for _, s := range line {
		if s.style != style {
			b.WriteString(p.Palette[style].Off)
			b.WriteString(p.Palette[s.style].On)
			style = s.style
		}
		column += s.width
		if s.doubtful && !p.ASCII && s.width > 0 {
			// Clear its cells and place the cursor after them, so that the borders
			// stay straight whatever width this terminal gives the text.
			// The spaces make up the width that Bubble Tea measures.
			if short := s.width - ansi.StringWidth(s.text); short > 0 {
				b.WriteString(strings.Repeat(" ", short) + ansi.CursorHorizontalAbsolute(column-s.width+1))
			}
			b.WriteString(ansi.EraseCharacter(s.width) + s.text + ansi.CursorHorizontalAbsolute(column+1))
		} else {
			b.WriteString(p.Text(s.text))
		}
	}
	b.WriteString(p.Palette[style].Off)
}

// Text returns s as it is, or in ASCII at the same width.
func (p Painter) Text(s string) string {
	if !p.ASCII || !strings.ContainsFunc(s, func(r rune) bool { return r > 0x7f }) {
		return s
	}
	var b strings.Builder
	for cluster, width := range clusters(s) {
		first := []rune(cluster)[0]
		stand, ok := theme.ASCII[first]
		if !ok {
			stand = norm.NFD.String(cluster)[0] // a letter without its accent
		}
		if width == 1 && stand < 0x7f {
			b.WriteByte(stand)
		} else {
			b.WriteString(strings.Repeat("?", width))
		}
	}
	return b.String()
}
