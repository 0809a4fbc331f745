package export

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"

	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

func filmOf(screens ...text.Screen) *Film {
	f := &Film{Title: "<b>&", Width: 40, Height: 3, Scheme: theme.DarkScheme}
	for _, screen := range screens {
		f.Add(Frame{Screen: screen, Lasts: time.Second})
	}
	return f
}

func TestAnyTextGivesWellFormedXML(t *testing.T) {
	const words = "</text><a>&\"\uffff\x1b[2J\xff"
	decoder := xml.NewDecoder(bytes.NewReader(SVG(filmOf(text.Screen{text.Plain(words)}, text.Screen{nil, text.Plain(words)}))))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return
		}
		if start, _ := token.(xml.StartElement); err != nil || start.Name.Local == "a" || start.Name.Local == "b" {
			t.Fatal(token, err)
		}
	}
}

func TestWideCharactersKeepTheirCells(t *testing.T) {
	svg := string(SVG(filmOf(text.Screen{text.Plain("서울 is 🙂 big")})))
	for _, want := range []string{`x="0" y="14" textLength="36" lengthAdjust="spacingAndGlyphs">서울<`, `x="45" y="14" textLength="18">is<`, `x="81" y="14">🙂<`, `x="99" y="14" textLength="27">big<`} {
		if !strings.Contains(svg, want) {
			t.Errorf("no %s in\n%s", want, svg)
		}
	}
}

func TestAScreenThatStaysIsOneFrame(t *testing.T) {
	same := text.Screen{text.Plain("same")}
	if frames := filmOf(same, same, same).Frames; len(frames) != 1 || frames[0].Lasts != 3*time.Second {
		t.Errorf("%+v", frames)
	}
}

func TestACastReplaysEveryScreenInATerminal(t *testing.T) {
	random, words := rand.New(rand.NewPCG(1, 2)), []string{"a", "  ", "worker", "서울", "──", "✓"}
	f := filmOf()
	for range 300 {
		screen := make(text.Screen, f.Height)
		for y := range screen {
			for range random.IntN(7) {
				screen[y] = screen[y].Add(theme.Style(random.IntN(2)), words[random.IntN(len(words))])
			}
		}
		f.Add(Frame{Screen: screen, Lasts: time.Second})
	}
	terminal, events := vt.NewEmulator(f.Width, f.Height), bytes.Split(Cast(f), []byte("\n"))[1:]
	for i, frame := range f.Frames {
		var event []any
		if err := json.Unmarshal(events[i], &event); err != nil {
			t.Fatal(err)
		}
		_, _ = terminal.WriteString(event[2].(string))
		for y, line := range strings.Split(terminal.String(), "\n") {
			if want := frame.Screen[y].String(); strings.TrimRight(line, " \r") != strings.TrimRight(want, " ") {
				t.Fatalf("frame %d, line %d: %q, want %q", i, y, line, want)
			}
		}
	}
}
