package dashboard

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

func colourRenderer() *lipgloss.Renderer {
	r := lipgloss.NewRenderer(io.Discard)
	r.SetColorProfile(termenv.ANSI)
	return r
}

func atFullSize(b *testing.B, id string, settings ...string) *user {
	u := open(b, id, Flags{Set: settings})
	u.painter = text.Painter{Palette: theme.NewPalette(colourRenderer())}
	u.resize(200, 50)
	return u
}

// BenchmarkFrame is all that goes into one 200x50 frame: the snapshot, the
// diagnoses, the layout and the painting.
func BenchmarkFrame(b *testing.B) {
	frames := func(b *testing.B, u *user) {
		u.presses("space")
		b.ReportAllocs()
		for b.Loop() {
			u.send(u.run.fetch(u.board.Query(), u.clock)())
		}
	}
	b.Run("demo", func(b *testing.B) { frames(b, atFullSize(b, "import").waits(40*time.Second)) })
	b.Run("45-rows", func(b *testing.B) { frames(b, atFullSize(b, "import", "workers=38").waits(10*time.Second)) })
	b.Run("111110-coroutines", func(b *testing.B) { frames(b, atFullSize(b, "cancel-tree", "depth=5", "fanout=10")) })
	b.Run("stage-demo", func(b *testing.B) { frames(b, atFullSize(b, "import").presses("t").waits(40*time.Second)) })
	b.Run("stage-111110-coroutines", func(b *testing.B) { frames(b, atFullSize(b, "cancel-tree", "depth=5", "fanout=10").presses("t")) })
	b.Run("plain-lipgloss-45-rows", plainLipGloss)
}

// plainLipGloss is the peer: 45 fixed rows of five cells in one bordered pane,
// with its styles made beforehand and no data to fetch.
func plainLipGloss(b *testing.B) {
	r := colourRenderer()
	branch, name := r.NewStyle().Foreground(lipgloss.Color("4")), r.NewStyle().Bold(true).Width(24)
	state, reason := r.NewStyle().Foreground(lipgloss.Color("2")).Width(15), r.NewStyle().Width(140)
	age, box := r.NewStyle().Faint(true), r.NewStyle().Border(lipgloss.RoundedBorder()).Width(198).Height(48)
	for b.Loop() {
		rows := make([]string, 45)
		for i := range rows {
			rows[i] = branch.Render(" │  ├─ ") + name.Render("worker-10") + state.Render("► working") +
				reason.Render("checks 12 Rue Haute, Lyon") + age.Render("0.4s")
		}
		_ = box.Render(strings.Join(rows, "\n"))
	}
}

// BenchmarkKey is from a key to the screen that shows its effect, with 111,110
// live coroutines.
func BenchmarkKey(b *testing.B) {
	u := atFullSize(b, "cancel-tree", "depth=5", "fanout=10")
	for name, keys := range map[string][2]string{"move": {"down", "up"}, "fold": {"left", "right"}, "strategy": {"s", "s"}, "filter": {"/zz", "esc"}} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				u.presses(keys[i%2])
			}
			u.presses("esc")
		})
	}
}
