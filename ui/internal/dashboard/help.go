package dashboard

import (
	"slices"

	"canopy/engine"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

type help struct{ reader }

func (m *model) openHelp() { m.openDialog(&help{}) }

func (h *help) draw(m *model, width, height int) []text.Line {
	var lines []text.Line
	heading := func(title string) {
		if len(lines) > 0 {
			lines = append(lines, nil)
		}
		lines = append(lines, text.Styled(theme.Bold, title))
	}
	entry := func(style theme.Style, term, meaning string) {
		const column = 15
		lines = append(lines, text.Styled(style, " "+term).Fit(column).Add(theme.Plain, meaning).Wrap(width-4, column)...)
	}
	if f := &m.frame; m.player != nil && !m.inScript() && f.Goal < len(f.Lesson.Goals) {
		heading("Your goal")
		entry(theme.Wait|theme.Bold, "try", f.Lesson.Goals[f.Goal].Prompt)
		entry(theme.Wait|theme.Bold, "hint", f.Lesson.Goals[f.Goal].Hint)
	}
	for _, s := range sections() {
		usable := slices.DeleteFunc(s.actions, func(a action) bool { return m.live != nil && (a.needs == aLesson || a.needs == timeTrip) })
		heading(s.title)
		for _, a := range usable {
			entry(theme.Accent|theme.Bold, a.Help().Key, a.Help().Desc)
		}
	}
	heading("The tree")
	entry(theme.Plain, "coroutine", "a function that runs alongside others, with a name")
	entry(theme.Bold, "scope", "holds coroutines: waits for them, and cancels them together")
	entry(theme.Plain, "channel", "a queue between coroutines, drawn as a gauge")
	for state, meaning := range stateMeanings {
		look := theme.States[state]
		entry(look.Style, look.Glyph+" "+engine.State(state).String(), meaning)
	}
	entry(theme.Bad, theme.Up, "a failure came up through here")
	entry(theme.Stop, theme.Down, "a cancellation went down through here")
	return h.box("Help", lines, width, height)
}

var stateMeanings = [...]string{
	engine.Running:    "computes, or is ready for its turn",
	engine.Working:    "waits on a request of its own",
	engine.Blocked:    "waits on other coroutines",
	engine.Sleeping:   "waits on the clock",
	engine.Restarting: "has failed, and will run again",
	engine.Cancelling: "has been asked to stop, and has not yet",
	engine.Done:       "returned without an error",
	engine.Cancelled:  "stopped because it was asked to",
	engine.Failed:     "returned an error of its own, or passed one up",
}
