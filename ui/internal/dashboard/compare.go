package dashboard

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/engine"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/play"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A comparison is the dialog of the v key, and the message that fills it in.
type comparison struct {
	reader
	id     *int
	scope  string
	trials []play.Trial
	stop   context.CancelFunc
}

func (m *model) compare() {
	scope := m.strategyScope()
	if scope == nil {
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	c := &comparison{id: new(int), scope: scope.Path, stop: stop}
	m.openDialog(c)
	player, driving, result := m.player, &m.driving, *c
	m.cmds = append(m.cmds, func() tea.Msg {
		driving.Lock()
		run := player.Comparison(result.scope)
		driving.Unlock()
		result.trials = run(ctx)
		return result
	})
}

func (c *comparison) draw(_ *model, width, height int) []text.Line {
	title := "The same seed and commands, under each strategy of " + engine.BaseName(c.scope)
	if c.trials == nil {
		return c.box(title, []text.Line{text.Plain("Running all three" + theme.Ellipsis)}, width, height)
	}
	lines := pane.Comparison(c.trials, width-4)
	if !slices.ContainsFunc(c.trials, func(t play.Trial) bool { return t.FailureCount > 0 }) {
		note := text.Styled(theme.Wait|theme.Bold, "Nothing fails in this run, so all three are alike. Press f on a coroutine, then v.")
		lines = append(note.Wrap(width-4, 0), lines...)
	}
	return c.box(title, lines, width, height)
}
