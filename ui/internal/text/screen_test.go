package text

import (
	"slices"
	"strings"
	"testing"

	"canopy/ui/internal/theme"
)

func TestLinesMadeFromOneLineShareNothing(t *testing.T) {
	stem := slices.Grow(Plain("a"), 8)
	made := []Line{stem.Add(theme.Bad, "b"), stem.Join(Plain("c")), stem.Space(1), stem.Repeat(theme.Plain, "-", 2), stem.Fit(3), stem.Add(theme.Bad, "z")}
	for i, want := range []string{"ab", "ac", "a ", "a--", "a  ", "az"} {
		if got := made[i].String(); got != want {
			t.Errorf("line %d is %q, want %q", i, got, want)
		}
	}
}

func TestCellsKeepTheirOwnersThroughLayout(t *testing.T) {
	node := Owner{Node: 7}
	screen := Screen(Box{Padding: 1}.Around([]Line{Styled(theme.Bad, "a서울b").For(node).Add(theme.Plain, "!")}, 12, 3))
	screen[1] = screen[1].Overlay(2, Plain("x"))
	for x, want := range map[int]Cell{
		-1: {}, 0: {"│", theme.Border, Owner{}}, 2: {Text: "x"}, 3: {"서", theme.Bad, node}, 4: {"서", theme.Bad, node},
		7: {"b", theme.Bad, node}, 8: {Text: "!"}, 11: {"│", theme.Border, Owner{}}, 12: {},
	} {
		if got := screen.At(x, 1); got != want {
			t.Errorf("column %d is %+v, want %+v", x, got, want)
		}
	}
	if got := screen.At(0, 3); got != (Cell{}) {
		t.Errorf("below the screen is %+v", got)
	}
}

func TestEveryStyleComesBackFromLipGloss(t *testing.T) {
	for style := range theme.Style(len(theme.Markup)) {
		for _, markup := range []string{style.Gloss().Render("x") + "y", Markup(Styled(style, "x").Add(theme.Plain, "y"))} {
			if screen := Screen(Parse(markup)); screen.At(0, 0) != (Cell{Text: "x", Style: style}) || screen.At(1, 0) != (Cell{Text: "y"}) {
				t.Errorf("%q came back as %+v", markup, screen)
			}
		}
	}
}

func TestParsedTextIsHarmlessToo(t *testing.T) {
	for _, sample := range samples {
		for _, line := range Parse(sample) {
			if got := line.String(); got != Harmless(got) {
				t.Errorf("%q came back as %q", sample, got)
			}
		}
		if got, want := Parse(Markup(Plain(sample))), strings.TrimRight(Harmless(sample), " "); len(got) != 1 || got[0].String() != want {
			t.Errorf("%q came back as %q", sample, got)
		}
	}
}
