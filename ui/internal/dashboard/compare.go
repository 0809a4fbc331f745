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
	trials []play.Trial // nil while they run
}

func openComparison(d *dialogs, path, name string) {
	c := &comparison{reader: reader{dialogs: d, title: messages.Say("The same seed and commands, under each strategy of %s", name)}}
	d.open(c)
	ctx, stop := context.WithCancel(context.Background())
	src := d.run.source
	d.stop, d.work = stop, func() tea.Msg {
		trials := src.Compare(ctx, path)
		return dialogResult(func() { c.trials = trials })
	}
}

func (c *comparison) fit(width, height int) {
	if c.trials == nil {
		c.Fill([]text.Line{text.Plain(messages.Say("Running all three…"))}, 0, height-2)
		return
	}
	var lines []text.Line
	if !slices.ContainsFunc(c.trials, func(t play.Trial) bool { return t.FailureCount > 0 }) {
		lines = text.Styled(theme.Wait|theme.Bold, messages.Say("Nothing fails in this run, so all three are alike. Press f on a coroutine, then v.")).Wrap(width-4, 0)
	}
	c.Fill(append(lines, pane.Comparison(c.trials, width-4)...), 0, height-2)
}
