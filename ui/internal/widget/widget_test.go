package widget

import (
	"strconv"
	"testing"

	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

func expect(t *testing.T, want string, lines ...text.Line) {
	t.Helper()
	if got := (text.Painter{}).Paint(lines); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAScrollerKeepsItsDistanceFromHome(t *testing.T) {
	var lines []text.Line
	for i := range 10 {
		lines = append(lines, text.Plain(strconv.Itoa(i)))
	}
	var s Scroller
	s.Scroll(1)
	s.Fill(lines, 2, 2)
	expect(t, "3\n4", s.Lines()...)
	s.Fill(lines, 5, 2)
	expect(t, "6\n7\nmore ▼", append(s.Lines(), s.Box("").Foot)...)
	s.Scroll(100)
	s.Fill(lines, 5, 2)
	expect(t, "8\n9\n", append(s.Lines(), s.Box("").Foot)...)
	s.Scroll(-1) // from the end, not from 100
	s.Fill(lines, 5, 2)
	expect(t, "7\n8", s.Lines()...)
}

func TestTheFooterKeepsItsLastTwoHints(t *testing.T) {
	keys := Keys{{Names: "a", Hint: "a long one"}, {Names: "b"}, {Names: "c C", Hint: "\x1b[1m"}, {Names: "?", Hint: "help"}, {Names: "q", Hint: "quit"}}
	expect(t, " a a long one  c \uFFFD[1m  ? help  q quit", keys.Footer(80))
	expect(t, " c \uFFFD[1m  ? help  q quit", keys.Footer(25))
}

func TestHelpWrapsBesideItsKey(t *testing.T) {
	expect(t, " 키            one two\n               three", HelpEntry(theme.Plain, "키", "one two three", 24)...)
}

func TestProgressIsNeitherEmptyNorFullTooSoon(t *testing.T) {
	for done, want := range map[int]string{0: "░░░░░░░░░░", 1: "▏░░░░░░░░░", 55: "█████▌░░░░", 99: "█████████▉", 100: "██████████"} {
		expect(t, want, Progress(done, 100, 10))
	}
	if bar := (text.Screen{Progress(1, 2, 2)}); bar.At(0, 0).Style != theme.Good || bar.At(1, 0).Style != theme.Border {
		t.Errorf("the bar is %+v", bar)
	}
}

func TestTheInputsCursorShowsWithoutColour(t *testing.T) {
	input := NewInput("/")
	input.Focus()
	input.SetValue("서울")
	input.SetCursor(1)
	expect(t, "/서_울", text.Parse(input.View())...)
}
