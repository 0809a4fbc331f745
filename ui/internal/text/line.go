// Package text lays styled text out by terminal cells. All text enters a line through
// newSpan, which makes it harmless, so nothing that a program or a file says can
// reach the terminal as a command.
package text

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"canopy/ui/internal/theme"
)

// A Line is a row of styled cells. It is a value: no method changes its receiver.
type Line []span

// A span is neighbouring cells with one style and owner.
type span struct {
	text  string
	width int
	owner *Owner
	style theme.Style

	simple   bool // each rune takes one cell
	doubtful bool // terminals disagree on its width, as for emoji and combining marks
}

// Styled returns s as a line in one style.
func Styled(style theme.Style, s string) Line { return Line(nil).Add(style, s) }

// Plain returns s as a line in the default style.
func Plain(s string) Line { return Styled(theme.Plain, s) }

// maxSpan bounds the work that one endless error message can make for each frame.
const maxSpan = 4096

// Add returns the line followed by s in a style.
func (l Line) Add(style theme.Style, s string) Line {
	if s == "" {
		return l
	}
	if len(s) > maxSpan {
		s = strings.ToValidUTF8(s[:maxSpan], "") + theme.Ellipsis
	}
	return l.Join(Line{newSpan(style, s)})
}

// Join returns the line followed by others.
func (l Line) Join(others ...Line) Line {
	count := len(l)
	for _, other := range others {
		count += len(other)
	}
	joined := append(make(Line, 0, count), l...)
	for _, other := range others {
		joined = append(joined, other...)
	}
	return joined
}

func newSpan(style theme.Style, s string) span {
	cells, simple, doubtful := 0, true, false
	for _, r := range s {
		cells++
		if r >= ' ' && r < 0x7f || narrow(r) {
			continue
		}
		simple = false
		doubtful = doubtful || !unicode.In(r, unicode.Latin, unicode.Han, unicode.Cyrillic, unicode.Greek) && (r < '가' || r > '힣')
	}
	if simple {
		return span{text: s, width: cells, style: style, simple: true}
	}
	s = Harmless(s)
	cells = 0
	for _, width := range clusters(s) {
		cells += width
	}
	return span{text: s, width: cells, style: style, doubtful: doubtful}
}

// clusters yields each character as people see it, and the most cells that any
// terminal gives it: some take it as a whole, and some add up its parts.
func clusters(s string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for s != "" {
			cluster, whole := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
			s = s[len(cluster):]
			parts := 0
			if utf8.RuneCountInString(cluster) > 1 {
				for _, r := range cluster {
					if !unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
						parts += max(1, ansi.StringWidth(string(r)))
					}
				}
			}
			if !yield(cluster, max(whole, parts)) {
				return
			}
		}
	}
}

// narrow reports whether r is a glyph that is known to take one cell.
func narrow(r rune) bool {
	if r >= '─' && r <= '▟' || r > 0xad && r < 0x250 {
		return true
	}
	_, ours := theme.ASCII[r]
	return ours
}

// Harmless replaces whatever a terminal would obey: white space by a space, and
// escape codes, other controls, marks that reorder text and broken bytes by U+FFFD.
func Harmless(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return utf8.RuneError
		}
		return r
	}, s)
}

// Width returns the cells that the line takes.
func (l Line) Width() int {
	width := 0
	for i := range l {
		width += l[i].width
	}
	return width
}

// Simple reports whether each rune of the line takes one cell.
func (l Line) Simple() bool { return !slices.ContainsFunc(l, func(s span) bool { return !s.simple }) }

func (l Line) String() string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.text)
	}
	return b.String()
}

// Space returns the line followed by n blank cells.
func (l Line) Space(n int) Line { return l.Repeat(theme.Plain, " ", n) }

// Repeat returns the line followed by one of the theme's glyphs n times.
func (l Line) Repeat(style theme.Style, glyph string, n int) Line {
	if n <= 0 {
		return l
	}
	return l.Join(Line{{text: strings.Repeat(glyph, n), width: n, style: style, simple: true}})
}

// slice returns the cells from one column up to another. Half of a wide
// character becomes a space.
func (l Line) slice(from, to int) Line {
	var cut Line
	at := 0
	for _, s := range l {
		left, right := max(from-at, 0), min(to-at, s.width)
		at += s.width
		switch {
		case left >= right:
		case left == 0 && right == s.width:
			cut = append(cut, s)
		default:
			cut = append(cut, s.slice(left, right))
		}
	}
	return cut
}

func (s span) slice(from, to int) span {
	if s.simple {
		s.text, s.width = s.text[offset(s.text, from):offset(s.text, to)], to-from
		return s
	}
	var kept strings.Builder
	at := 0
	for cluster, width := range clusters(s.text) {
		if from <= at && at+width <= to {
			kept.WriteString(cluster)
		} else {
			kept.WriteString(strings.Repeat(" ", max(0, min(at+width, to)-max(at, from))))
		}
		at += width
		if at >= to {
			break
		}
	}
	s.text, s.width = kept.String(), to-from
	return s
}

// offset returns where rune n of s starts.
func offset(s string, n int) int {
	for i := range s {
		if n == 0 {
			return i
		}
		n--
	}
	return len(s)
}

// TrimLeft drops the spaces at the start of the line.
func (l Line) TrimLeft() Line {
	s := l.String()
	return l.slice(len(s)-len(strings.TrimLeft(s, " ")), l.Width())
}

// Cut shortens the line to at most width, and shows that it did.
func (l Line) Cut(width int) Line {
	if l.Width() <= width {
		return l
	}
	if width <= 0 {
		return nil
	}
	cut, style := l.slice(0, width-1), l[0].style
	if len(cut) > 0 {
		style = cut[len(cut)-1].style
	}
	return cut.Add(style, theme.Ellipsis)
}

// Fit cuts or pads the line to exactly width.
func (l Line) Fit(width int) Line {
	l = l.Cut(width)
	return l.Space(width - l.Width())
}

// PadLeft puts spaces before s, so that it takes at least width cells.
func PadLeft(s string, width int) string {
	return strings.Repeat(" ", max(0, width-Plain(s).Width())) + s
}

// Spread puts left and right at the two ends of width. Left gives way.
func Spread(left, right Line, width int) Line {
	right = right.Cut(width)
	return left.Cut(width - right.Width() - 1).Fit(width - right.Width()).Join(right)
}

// Overlay writes over the line from a column on.
func (l Line) Overlay(at int, over Line) Line {
	return l.slice(0, at).Join(over, l.slice(at+over.Width(), l.Width()))
}

// With returns the line with bold or reverse added throughout.
func (l Line) With(extra theme.Style) Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].style |= extra
	}
	return l
}

// Wrap breaks the line at spaces to fit width, and indents all but the first part.
func (l Line) Wrap(width, indent int) []Line {
	if l.Width() <= width || width-indent < 8 {
		return []Line{l.Cut(width)}
	}
	var lines []Line
	var current Line
	used := 0
	place := func(piece span) {
		need := piece.width
		if strings.HasSuffix(piece.text, " ") {
			need--
		}
		if used+need > width {
			lines = append(lines, current.slice(0, width))
			current, used = Line(nil).Space(indent), indent
		}
		current, used = append(current, piece), used+piece.width
	}
	for _, s := range l {
		for word := range strings.SplitAfterSeq(s.text, " ") {
			if piece := newSpan(s.style, word); piece.width <= width-indent {
				place(piece)
				continue
			}
			for cluster := range clusters(word) { // no line can hold it
				place(newSpan(s.style, cluster))
			}
		}
	}
	return append(lines, current.slice(0, width))
}
