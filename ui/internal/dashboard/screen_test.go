package dashboard

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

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
		"cancelling": {"cancel-tree", 80, 24, Flags{Until: "2s", Do: []string{"2s cancel shop/checkout"}}},
		"failed":     {"fail-together", 120, 35, Flags{Until: "9s", Do: []string{"3s action outage"}}},
		"question":   {"deadlock", 80, 24, Flags{}},
		"ascii":      {"backpressure", 80, 24, Flags{Until: "5s", ASCII: true}},
	} {
		t.Run(name, func(t *testing.T) {
			lesson, _ := scenarios.Find(scenarios.All(), c.lesson)
			plan := c.flags.plan(t, lesson)
			plan.Skip = true
			golden.RequireEqual(t, []byte(text.Painter{ASCII: c.flags.ASCII}.Paint(Still(plan.Open(), c.width, c.height))+"\n"))
		})
	}
}

func (u *user) fitsTheTerminal() {
	u.t.Helper()
	lines := strings.Split(u.screen, "\n")
	if len(lines) > u.height || !u.tooSmall() && len(lines) != u.height {
		u.t.Fatalf("%d lines at %dx%d:\n%s", len(lines), u.width, u.height, u.screen)
	}
	for _, line := range lines {
		width := ansi.StringWidth(line)
		if width > u.width || strings.ContainsAny(line[:min(3, len(line))], "┏┃┗╭│╰") && width != u.width && !u.tooSmall() {
			u.t.Fatalf("%q is %d wide at %dx%d:\n%s", line, width, u.width, u.height, u.screen)
		}
	}
	if hints := strings.Count(lines[len(lines)-1], "  ") + 1; hints > widget.MaxHints {
		u.t.Fatalf("the footer has %d keys: %s", hints, lines[len(lines)-1])
	}
}

func TestAnyKeysAtAnySizeKeepTheScreenWhole(t *testing.T) {
	keys := strings.Fields("up down down left right enter tab tab esc esc space c f s 1 2 + - . , [ u r b m ? / e end pgdown")
	for i, lesson := range scenarios.All() {
		t.Run(lesson.ID, func(t *testing.T) {
			luck := rand.New(rand.NewPCG(1, uint64(i)))
			u := open(t, lesson.ID, Flags{})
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
	if u.sees("needs 50x14").presses("c q"); !u.quit || u.run.Commands > 0 {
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
				if sentence.More = ""; pane.Sentence(sentence).Width() > 76 {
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
