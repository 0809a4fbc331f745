package dashboard

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/play"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A comparison is the page that sets the three strategies side by side.
type comparison struct {
	reader
	trials  []play.Trial // nil while they run
	keyless bool         // it is for an audience, who cannot press a key
}

func openComparison(d *dialogs, path, name string) {
	c, fill := newComparison(d, path, name)
	d.open(c)
	d.task = fill
}

// newComparison also returns the task that fills the page.
func newComparison(d *dialogs, path, name string) (*comparison, task) {
	c := &comparison{reader: reader{dialogs: d, title: messages.Say("The same seed and commands, under each strategy of %s", name)}}
	ctx, stop := context.WithCancel(context.Background())
	src := d.run.source
	return c, task{stop: stop, work: func() tea.Msg {
		trials := src.Compare(ctx, path)
		return dialogResult(func() { c.trials = trials })
	}}
}

func (c *comparison) fit(width, height int) {
	if c.trials == nil {
		c.Fill([]text.Line{text.Plain(messages.Say("Running all three…"))}, 0, height-2)
		return
	}
	var lines []text.Line
	if !slices.ContainsFunc(c.trials, func(t play.Trial) bool { return t.FailureCount > 0 }) {
		why := messages.Say("Nothing fails in this run, so all three are alike. Press f on a coroutine, then v.")
		if c.keyless {
			why = messages.Say("Nothing fails in this run, so all three are alike.")
		}
		lines = text.Styled(theme.Wait|theme.Bold, why).Wrap(width-4, 0)
	}
	c.Fill(append(lines, pane.Comparison(c.trials, width-4)...), 0, height-2)
}
