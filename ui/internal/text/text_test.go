package text

import (
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"canopy/ui/internal/theme"
)

var samples = []string{
	"plain words to wrap and to cut", "세종대로 110, 서울", "北京市 长安街", "नई दिल्ली मार्ग", "👩‍👩‍👧 🇰🇷 ❤️ ok",
	"a\x1b[2J\x1b]0;x\ab", "tab\there\r\nnext", "\xff\xfe\u009b31m", "\u202eevil", "e\u0301e\u0301", "", strings.Repeat("길", 40),
}

func FuzzTextKeepsToItsCellsAndStaysHarmless(f *testing.F) {
	for _, sample := range samples {
		for width := range 14 {
			f.Add(sample, uint8(width))
		}
	}
	f.Fuzz(func(t *testing.T, s string, cells uint8) {
		width := int(cells)
		line := Plain(s).Add(theme.Bad, " "+s)
		if got := line.Fit(width).Width(); got != width {
			t.Errorf("Fit(%d) is %d wide", width, got)
		}
		if got := line.Fit(width+6).Overlay(3, Plain("x")).Width(); got != width+6 {
			t.Errorf("an overlay made %d cells into %d", width+6, got)
		}
		for _, part := range line.Wrap(width, 2) {
			if part.Width() > width {
				t.Errorf("Wrap(%d) gave %q", width, part)
			}
		}
		if strings.ContainsFunc(line.String(), func(r rune) bool { return unicode.IsControl(r) || r == '\u202e' }) {
			t.Errorf("a control is left in %q", line)
		}
		ascii := Painter{ASCII: true}.Text(Plain(s).String())
		if strings.ContainsFunc(ascii, func(r rune) bool { return r > '~' }) || len(ascii) != Plain(s).Width() {
			t.Errorf("%q in ASCII is %q", s, ascii)
		}
	})
}

func TestWrappingLosesNoWord(t *testing.T) {
	for _, sample := range samples {
		for width := 10; width < 30; width++ {
			var joined string
			for _, part := range Plain(sample).Wrap(width, 2) {
				joined += part.String()
			}
			squeeze := func(s string) string { return strings.ReplaceAll(s, " ", "") }
			if squeeze(joined) != squeeze(Harmless(sample)) {
				t.Errorf("at %d, %q became %q", width, sample, joined)
			}
		}
	}
}

func TestEveryGlyphTakesOneCell(t *testing.T) {
	for glyph := range theme.ASCII {
		if width := ansi.StringWidth(string(glyph)); width != 1 {
			t.Errorf("%c takes %d cells", glyph, width)
		}
	}
	shapes := map[string]bool{}
	for _, look := range theme.States {
		shapes[Painter{ASCII: true}.Text(look.Glyph)] = true
	}
	if len(shapes) != len(theme.States) || shapes["?"] {
		t.Errorf("in ASCII the states are %v", shapes)
	}
}

func TestTheCursorIsPlacedAfterTextOfDoubtfulWidth(t *testing.T) {
	painted := Painter{Palette: &theme.Palette{}}.Paint([]Line{Plain("ab").Add(theme.Plain, "❤️").Add(theme.Plain, "|")})
	if want := "ab\x1b[2X❤️\x1b[5G|"; painted != want {
		t.Errorf("got %q, want %q", painted, want)
	}
}

func TestDoubtfulTextGetsRoomForItsWidestDrawing(t *testing.T) {
	for s, cells := range map[string]int{"डिस्क": 4, "👍🏽": 4, "e\u0301": 1, "서울": 4} {
		line := Plain(s)
		if painted := (Painter{Palette: &theme.Palette{}}).Paint([]Line{line}); line.Width() != cells || ansi.StringWidth(painted) != cells {
			t.Errorf("%s gets %d cells and is painted as %q, want %d", s, line.Width(), painted, cells)
		}
	}
}
