package dashboard

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"

	"canopy/engine"
	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/text"
	"canopy/ui/internal/widget"
)

func TestGoldenScreens(t *testing.T) {
	for name, c := range map[string]struct {
		lesson        string
		width, height int
		flags         Flags
	}{
		"cancelling":       {"cancel-tree", 80, 24, Flags{Until: "2s", Do: []string{"2s cancel shop/checkout"}}},
		"failed":           {"fail-together", 120, 35, Flags{Until: "9s", Do: []string{"3s action outage"}}},
		"stage-cancelling": {"cancel-tree", 80, 24, Flags{Until: "2s", Do: []string{"2s cancel shop/checkout"}, DefaultView: true}},
		"stage-failed":     {"cancel-tree", 120, 35, Flags{Until: "3s", Do: []string{"2s fail shop/checkout/parts/payment/parts/card"}, DefaultView: true}},
		"stage-ascii":      {"backpressure", 80, 24, Flags{Until: "5s", ASCII: true, DefaultView: true}},
		"stage-smallest":   {"cancel-tree", 50, 14, Flags{Until: "2s", Do: []string{"1s cancel shop/search"}, DefaultView: true}},
		"question":         {"deadlock", 80, 24, Flags{}},
		"ascii":            {"backpressure", 80, 24, Flags{Until: "5s", ASCII: true}},
	} {
		t.Run(name, func(t *testing.T) {
			lesson, _ := scenarios.Find(scenarios.All(), c.lesson)
			plan := c.flags.plan(t, lesson)
			plan.Skip = true
			view := pane.ListView
			if c.flags.DefaultView {
				view = pane.DefaultView
			}
			golden.RequireEqual(t, []byte(text.Painter{ASCII: c.flags.ASCII}.Paint(Still(plan.Open(), Options{View: view}, c.width, c.height))+"\n"))
		})
	}
}

func (u *user) fitsTheTerminal() {
	u.t.Helper()
	lines := strings.Split(u.screen, "\n")
	if len(lines) > u.height || !u.tooSmall() && len(lines) != u.height {
		u.t.Fatalf("%d lines at %dx%d:\n%s", len(lines), u.width, u.height, u.screen)
	}
	for i, cells := range u.draw() {
		line, padded := lines[i], cells.String() // the stage has no right border, and ends in spaces
		width := ansi.StringWidth(padded)
		if width > u.width || strings.ContainsAny(line[:min(3, len(line))], "┏┃┗╭│╰") && width != u.width && !u.tooSmall() {
			u.t.Fatalf("%q is %d wide at %dx%d:\n%s", line, width, u.width, u.height, u.screen)
		}
	}
	if hints := strings.Count(lines[len(lines)-1], "  ") + 1; hints > widget.MaxHints {
		u.t.Fatalf("the footer has %d keys: %s", hints, lines[len(lines)-1])
	}
}

func TestAnyKeysAtAnySizeKeepTheScreenWhole(t *testing.T) {
	keys := strings.Fields("up down down left right enter tab tab esc esc space c f s 1 2 + - . , [ u r b m ? / e end pgdown t z")
	for i, lesson := range scenarios.All() {
		t.Run(lesson.ID, func(t *testing.T) {
			luck := rand.New(rand.NewPCG(1, uint64(i)))
			u := open(t, lesson.ID, Flags{DefaultView: true})
			for range 150 {
				switch luck.IntN(10) {
				case 0:
					u.resize(1+luck.IntN(60), 1+luck.IntN(18))
					u.fitsTheTerminal()
					fallthrough
				case 1, 2:
					u.resize(MinWidth+luck.IntN(170), MinHeight+luck.IntN(50))
				case 3:
					u.waits(200 * time.Millisecond)
				default:
					u.presses(keys[luck.IntN(len(keys))])
				}
				u.fitsTheTerminal()
			}
		})
	}
}

func TestTooSmallATerminalSaysWhatItNeedsAndQuits(t *testing.T) {
	u := open(t, "import", Flags{})
	u.presses("/").resize(30, 8)
	u.sees("needs 50x14").presses("c q")
	if !u.quit || u.run.Commands > 0 {
		t.Errorf("quit %v after %d commands", u.quit, u.run.Commands)
	}
}

// Whatever a learner does to a lesson, the fact in each sentence fits one line.
func TestStoryLinesFit(t *testing.T) {
	for _, lesson := range scenarios.All() {
		for _, verb := range []engine.Verb{engine.VerbCancel, engine.VerbFail} {
			settings, _ := lesson.Configure(1)
			sim := lesson.Start(settings)
			_ = sim.Run(engine.Moment{At: 2 * time.Second})
			_ = sim.Do(engine.Command{Verb: verb, Path: lesson.Select})
			_ = sim.Run(engine.Moment{At: 30 * time.Second})
			s := sim.Snapshot(engine.Query{})
			sim.Close()
			for _, sentence := range append(messages.Story(s.Events), messages.Ending(s)) {
				sentence.More = ""
				if pane.Sentence(sentence).Width() > 76 {
					t.Errorf("%s: %q", lesson.ID, pane.Sentence(sentence))
				}
			}
		}
	}
}

func TestTheTimelineHoldsAnyLengthOfTime(t *testing.T) {
	u := open(t, "deadlock", Flags{Speed: "max", Do: []string{"2000000h cancel order"}})
	u.resize(140, 40)
	u.waitsFor("Cancelled by you").sees("Timeline").fitsTheTerminal()
}

func TestACellKnowsItsNodeOrKey(t *testing.T) {
	u := open(t, "import", Flags{}).waits(time.Second)
	u.resize(160, 45)
	screen := u.draw()
	ownerOf := func(words string) text.Owner {
		for y, line := range screen {
			if before, _, found := strings.Cut(line.String(), words); found {
				return screen.At(text.Plain(before).Width(), y).Owner
			}
		}
		t.Fatalf("the screen lacks %q:\n%s", words, u.screen)
		return text.Owner{}
	}
	for i, n := range u.run.Nodes {
		y := 4 + i                               // below the header, the first sentence, the prompt and the border
		for _, x := range []int{1, 20, 78, 82} { // the last is in the timeline
			if got := screen.At(x, y).Owner; got != (text.Owner{Node: n.ID}) {
				t.Errorf("column %d of %s belongs to %+v", x, n.Name, got)
			}
		}
	}
	for words, want := range map[string]text.Owner{"cancel worker-3  ": {Key: "c"}, "pause ": {Key: "space"}, "quit": {Key: "q"}, "Scope tree": {}, "canopy": {}} {
		if got := ownerOf(words); got != want {
			t.Errorf("%q belongs to %+v, want %+v", words, got, want)
		}
	}
}

// dump writes out all that a value holds, but for the run's own data.
func dump(out *strings.Builder, v reflect.Value, seen map[uintptr]bool) {
	switch v.Kind() {
	case reflect.Pointer:
		path := v.Type().Elem().PkgPath()
		if !v.IsNil() && !seen[v.Pointer()] && strings.HasPrefix(path, "canopy/ui") && path != "canopy/ui/internal/play" {
			seen[v.Pointer()] = true
			dump(out, v.Elem(), seen)
		}
	case reflect.Interface:
		dump(out, v.Elem(), seen)
	case reflect.Struct:
		for i := range v.NumField() {
			dump(out, v.Field(i), seen)
		}
	default:
		fmt.Fprintln(out, v)
	}
}

func TestDrawingChangesNothingAndReadsNoClock(t *testing.T) {
	for _, keys := range []string{"", "tab end", "tab tab tab end", "/w", "? end", "m", "v", "end"} {
		u := open(t, "import", Flags{Set: []string{"rows=50", "workers=40"}}).waits(time.Second).presses(keys)
		u.update(tea.WindowSizeMsg{Width: 120, Height: 20}) // and nothing is drawn yet
		u.now = nil
		var before, after strings.Builder
		dump(&before, reflect.ValueOf(u.model), map[uintptr]bool{})
		first := u.painter.Paint(u.draw())
		dump(&after, reflect.ValueOf(u.model), map[uintptr]bool{})
		if before.String() != after.String() || first != u.painter.Paint(u.draw()) {
			t.Errorf("after %q, drawing changed the dashboard", keys)
		}
	}
}

func TestWordsAreTranslatedWhenShownAndMeasuredInCells(t *testing.T) {
	lesson, _ := scenarios.Find(scenarios.All(), "orphans")
	messages.Use(messages.Catalogue{
		"Scope tree": "스코프 트리", "quit": "종료", "move on the stage; fold and unfold in the list (also h l)": "접기와 펴기", "Try:": "해 보세요:", "Try %d/%d:": "해 보세요:",
		lesson.Title: "고아 작업", lesson.Question.Answers[0]: "첫째 답",
	})
	defer messages.Use(nil)
	u := openLesson(t, lesson, Flags{})
	u.sees("1 첫째 답", "q 종료").fitsTheTerminal()
	u.presses("m").sees("orphans* 고아 작업").fitsTheTerminal()
	u.presses("esc space").sees("스코프 트리", "해 보세요:").presses("?").sees("접기와 펴기").fitsTheTerminal()
}

func TestTheChooserPagesThroughManyPrograms(t *testing.T) {
	c := newChooser("Which?", strings.Fields("one two three four five"))
	c.update(tea.WindowSizeMsg{Width: 40, Height: 6})
	c.update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("jjj")})
	if screen := (text.Painter{}).Paint(c.draw()); !strings.Contains(screen, "» four") || !strings.Contains(screen, "page 2/2") || strings.Contains(screen, "one") {
		t.Errorf("the screen is:\n%s", screen)
	}
	quit, _ := c.update(tea.KeyMsg{Type: tea.KeyEnter})
	if quit == nil || c.chosen != 3 {
		t.Errorf("chose %d", c.chosen)
	}
}
