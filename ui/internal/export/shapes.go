package export

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"canopy/ui/internal/theme"
)

// The measures of a picture, in its own pixels.
const (
	cellWidth, cellHeight = 9, 19
	baseline              = 14
	margin                = 10
)

// A stroke is a line glyph. Lines and gauges are drawn as shapes, because few fonts make them join.
type stroke struct {
	pen                   *theme.Pen
	left, right, up, down bool
}

var strokes = func() map[string]stroke {
	table := map[string]stroke{theme.Light.BottomLeft: {pen: theme.LightPen, right: true, up: true}}
	for _, pen := range []*theme.Pen{theme.LightPen, theme.HeavyPen, theme.DoublePen} {
		for sides := range 16 { // of those that give one glyph, the last has every side
			s := stroke{pen, sides&1 != 0, sides&2 != 0, sides&4 != 0, sides&8 != 0}
			table[pen.Join(s.left, s.right, s.up, s.down)] = s
		}
	}
	return table
}()

// shades holds the class of each glyph that fills its whole cell.
var shades = map[string]string{theme.Gauge[8]: "", theme.GaugeEmpty: " e", theme.Dense: " f"}

func firstRune(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	return s[:size]
}

// isProse is false for symbols, which often come from another font with another width.
func isProse(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return r < utf8.RuneSelf || unicode.In(r, unicode.Letter, unicode.Quotation_Mark)
}

// joins reports whether two neighbouring characters can be drawn as one shape.
func joins(a, b run) bool {
	_, shade := shades[a.text]
	switch pen := strokes[a.text].pen; {
	case a.style != b.style:
		return false
	case pen != nil:
		return pen == strokes[b.text].pen
	case shade:
		return a.text == b.text
	case a.text == " " && b.text == " ":
		return a.style&theme.Reverse != 0
	}
	return a.width == b.width && isProse(a.text) && isProse(b.text)
}

// shapes joins the characters of a line, and leaves out the blanks.
func shapes(characters []run) (runs []run) {
	for start := 0; start < len(characters); {
		r, end := characters[start], start+1
		if r.text == " " && r.style&theme.Reverse == 0 {
			start++
			continue
		}
		var words strings.Builder
		words.WriteString(r.text)
		for ; end < len(characters) && joins(characters[end-1], characters[end]); end++ {
			words.WriteString(characters[end].text)
			r.width += characters[end].width
		}
		r.text = words.String()
		runs, start = append(runs, r), end
	}
	return runs
}

// element draws a shape in line y as SVG.
func (r run) element(y int) string {
	x, top, width := r.x*cellWidth, y*cellHeight, r.width*cellWidth
	ink, paper, behind := fmt.Sprint("c", int(r.style%theme.Bold)), "k", ""
	if r.style&theme.Reverse != 0 {
		behind = rectangle(ink, x, top, width, cellHeight)
		ink, paper = paper, ink
	}
	glyph := firstRune(r.text)
	shade, shaded := shades[glyph]
	switch pen, eighths := strokes[glyph].pen, slices.Index(theme.Gauge, glyph); {
	case pen == theme.DoublePen:
		outline := r.outline(top)
		return behind + path(ink+" d", outline) + path(paper+" i", outline)
	case pen == theme.HeavyPen:
		return behind + path(ink+" h", r.outline(top))
	case pen != nil:
		return behind + path(ink+" l", r.outline(top))
	case shaded:
		return behind + rectangle(ink+shade, x, top+3, width, cellHeight-6)
	case eighths > 0:
		return behind + rectangle(ink, x, top+3, width*eighths/8, cellHeight-6)
	}
	if r.style&theme.Bold != 0 {
		ink += " b"
	}
	return behind + r.lettering(ink, top)
}

// lettering stretches the text to its cells, so that any font keeps the columns.
func (r run) lettering(class string, top int) string {
	words := strings.Trim(r.text, " ")
	x := (r.x + strings.Index(r.text, words)) * cellWidth
	width := (r.width - (len(r.text) - len(words))) * cellWidth
	switch {
	case words == "":
		return ""
	case isProse(words) && width == 2*cellWidth*utf8.RuneCountInString(words): // gaps between wide letters would look like spaces
		return fmt.Sprintf(`<text class="%s" x="%d" y="%d" textLength="%d" lengthAdjust="spacingAndGlyphs">%s</text>`, class, x, top+baseline, width, escape(words))
	case utf8.RuneCountInString(words) == 1 || !isProse(words):
		return fmt.Sprintf(`<text class="%s m" x="%g" y="%d">%s</text>`, class, float64(x)+float64(width)/2, top+baseline, escape(words))
	}
	return fmt.Sprintf(`<text class="%s" x="%d" y="%d" textLength="%d">%s</text>`, class, x, top+baseline, width, escape(words))
}

// outline returns the path of a run of line glyphs.
func (r run) outline(top int) string {
	const half, middle = cellWidth / 2.0, cellHeight / 2.0
	var d strings.Builder
	glyphs, y := strings.Split(r.text, ""), float64(top)+middle
	for i := 0; i < len(glyphs); i++ {
		s, x := strokes[glyphs[i]], float64((r.x+i)*cellWidth)+half
		if s.left != s.right && s.up != s.down {
			dx, dy := half*sign(s.right), sign(s.down)
			if s.pen == theme.LightPen {
				fmt.Fprintf(&d, "M%g %gq%g 0 %[3]g %gv%g", x+dx, y, -dx, half*dy, (middle-half)*dy)
			} else {
				fmt.Fprintf(&d, "M%g %gh%gv%g", x+dx, y, -dx, middle*dy)
			}
			continue
		}
		length := 1
		for ; glyphs[i] == s.pen.Across && i+1 < len(glyphs) && glyphs[i+1] == glyphs[i]; i++ {
			length++
		}
		if from, to := reach(s.left, half), reach(s.right, float64(length)*cellWidth-half); from+to > 0 {
			fmt.Fprintf(&d, "M%g %gh%g", x-from, y, from+to)
		}
		if from, to := reach(s.up, middle), reach(s.down, middle); from+to > 0 {
			fmt.Fprintf(&d, "M%g %gv%g", x, y-from, from+to)
		}
	}
	return d.String()
}

func sign(positive bool) float64 { return reach(positive, 2) - 1 }

func reach(goes bool, length float64) float64 {
	if goes {
		return length
	}
	return 0
}

func rectangle(class string, x, y, width, height int) string {
	return path(class, fmt.Sprintf("M%d %dh%dv%dh-%[3]dz", x, y, width, height))
}

func path(class, d string) string { return `<path class="` + class + `" d="` + d + `"/>` }

// escape also replaces the characters that XML forbids.
func escape(s string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(s)) // a Builder cannot fail
	return b.String()
}

// canvas opens an svg element, with the styles that shapes name.
func (f *Film) canvas() string {
	var b strings.Builder
	width, height := f.Width*cellWidth+2*margin, f.Height*cellHeight+2*margin
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="-%d -%[3]d %[1]d %[2]d">`, width, height, margin)
	b.WriteString(`<style>text{font:15px ui-monospace,"DejaVu Sans Mono",Menlo,Consolas,monospace;white-space:pre}text,path{fill:currentColor}` +
		`path{shape-rendering:crispEdges}.b{font-weight:700}.m{text-anchor:middle}.e{opacity:.25}.f{opacity:.7}` +
		`.l,.h,.d,.i{fill:none;stroke:currentColor;shape-rendering:auto}.h{stroke-width:3}.d{stroke-width:5}.i{stroke-width:2}`)
	for style := range theme.Bold {
		fmt.Fprintf(&b, ".c%d{color:%s}", style, f.Scheme.Inks[style])
	}
	fmt.Fprintf(&b, `.k{color:%s}</style><rect x="-%d" y="-%[2]d" width="%d" height="%d" rx="6" fill="%[1]s"/>`, f.Scheme.Paper, margin, width, height)
	return b.String()
}
