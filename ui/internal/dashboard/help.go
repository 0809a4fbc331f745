package dashboard

import (
	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// help is the page that explains the goal, the keys and the tree.
type help struct {
	reader
	sections []section
}

func (h *help) fit(width, height int) {
	var lines []text.Line
	heading := func(title string) { lines = append(lines, nil, text.Styled(theme.Bold, title)) }
	entry := func(style theme.Style, term, meaning string) {
		lines = append(lines, widget.HelpEntry(style, term, meaning, width-4)...)
	}
	run := h.dialogs.run
	if goal := currentGoal(&run.State); goal != nil && !run.InScript() {
		heading(messages.Say("Your goal"))
		step, prompt := nextStep(&run.State, goal), messages.ProgramText(goal.Prompt)
		entry(theme.Wait|theme.Bold, messages.Say("try"), step)
		if step != prompt && goal.Then == "" {
			entry(theme.Wait|theme.Bold, messages.Say("then"), prompt)
		}
		entry(theme.Wait|theme.Bold, messages.Say("hint"), messages.ProgramText(goal.Hint))
	}
	for _, s := range h.sections {
		start := len(lines)
		heading(s.title)
		headed := len(lines)
		for _, key := range s.keys {
			if key.Help != "" && run.can(key.Needs&^source.Control) {
				entry(theme.Accent|theme.Bold, key.Shown(), key.Help)
			}
		}
		if len(lines) == headed { // the run can use none of its keys
			lines = lines[:start]
		}
	}
	heading(messages.Say("The tree"))
	if run.Program != nil {
		goLegend(entry)
	} else {
		legend(entry)
	}
	h.Fill(lines[1:], 0, height-2)
}

func legend(entry func(style theme.Style, term, meaning string)) {
	entry(theme.Plain, messages.Say("coroutine"), messages.Say("a goroutine with a name and a place in the tree"))
	entry(theme.Bold, messages.Say("scope"), messages.Say("holds coroutines: waits for them, and cancels them together"))
	entry(theme.Plain, messages.Say("channel"), messages.Say("a queue between coroutines, drawn as a gauge"))
	for state, meaning := range [...]string{
		engine.Running:    messages.Say("computes, or is ready to run"),
		engine.Working:    messages.Say("waits for a request that it has made"),
		engine.Blocked:    messages.Say("waits for other coroutines"),
		engine.Sleeping:   messages.Say("waits for some time to pass"),
		engine.Restarting: messages.Say("has failed, and will run again"),
		engine.Cancelling: messages.Say("has been asked to stop, and has not yet"),
		engine.Done:       messages.Say("returned without an error"),
		engine.Cancelled:  messages.Say("stopped because it was asked to"),
		engine.Failed:     messages.Say("returned an error of its own, or passed one up"),
	} {
		entry(theme.States[state].Style, theme.States[state].Glyph+" "+messages.State(engine.State(state)), meaning)
	}
	entry(theme.Bad, theme.Up, messages.Say("a failure came up through here"))
	entry(theme.Stop, theme.Down, messages.Say("a cancellation went down through here"))
}
