package dashboard

import (
	"strconv"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

func (g *guide) title() string {
	if g.run.Version() != "" {
		return messages.Say("%s (%s)", g.run.Title, g.versionName())
	}
	return g.run.Title
}

// pauseCount says in the header how far a talk has come.
func pauseCount(run *feed) text.Line {
	if run.Pauses == 0 {
		return nil
	}
	return text.Styled(theme.Accent, " "+messages.Say("%d/%d", run.Pause, run.Pauses)).Space(1)
}

// pace says in the header how the clock runs.
func pace(run *feed, pictured bool) text.Line {
	const held = theme.Wait | theme.Bold
	var line text.Line
	if run.InPast {
		line = text.Styled(theme.Accent, messages.Say("replay")+" ")
	}
	switch step := strconv.Itoa(run.Step); {
	case run.seeking != nil:
		return text.Styled(held, messages.Say("seeking #%s", strconv.Itoa(run.seeking.Step)))
	case run.frozen:
		return text.Styled(held, theme.Paused+" "+messages.Say("frozen"))
	case run.lookingBack():
		return text.Styled(held, theme.Paused+" "+messages.Say("past"))
	case run.Outcome == engine.OutcomeDeadlock:
		return text.Styled(theme.Bad|theme.Bold, theme.Stopped+" "+messages.Say("deadlock"))
	case run.Outcome != engine.OutcomeRunning || run.gone():
		return text.Styled(theme.Bold, theme.Stopped+" "+messages.Say("ended"))
	case run.Past != nil:
		return text.Styled(theme.Accent, messages.Say("recorded"))
	case run.trouble != nil:
		return text.Styled(held, theme.Paused+" "+messages.Say("no answer"))
	case !run.can(source.Pace):
		return text.Styled(theme.Good, theme.Playing+" "+messages.Say("live"))
	case run.Paused && pictured: // a picture always stands still
		return nil
	case run.Paused:
		return line.Add(held, theme.Paused+" "+messages.Say("paused #%s", step)+when(run.Speed != 1, " "+run.Speed.String()))
	case run.SlowMotion:
		return line.Add(theme.Stop|theme.Bold, theme.Playing+" "+messages.Say("slow"))
	}
	return line.Add(theme.Good, theme.Playing+" "+run.Speed.String())
}

// headline is the one thing that most needs saying now. It is laid over a bottom
// border, where it costs no row.
func (p *parts) headline(width int) text.Line {
	switch run := p.run; {
	case p.board.Tree.Typing():
		return p.board.Tree.FilterLine()
	case run.stalled != "":
		return banner(theme.Bad, stalledSentence(engine.BaseName(run.stalled)))
	case p.notice.line != nil:
		return p.notice.line
	case run.frozen:
		return banner(theme.Wait, messages.Say("The screen is frozen. The program is still running."))
	case run.Past != nil: // the next cases are about the present
	case run.gone() && run.Outcome == engine.OutcomeRunning:
		return banner(theme.Wait, messages.Trouble(run.trouble)+" "+messages.Say("This is its last known state."))
	case run.trouble != nil && !run.gone():
		return banner(theme.Wait, messages.Trouble(run.trouble))
	}
	return runHeadline(&p.run.State, width)
}

func stalledSentence(who string) string {
	return messages.Say("%s blocks outside the engine, which stalls a simulation.", who)
}

func runHeadline(s *source.State, width int) text.Line {
	switch {
	case s.Interrupted && s.Moving && s.Past == nil:
		return banner(theme.Stop, messages.Say("Interrupted. Waiting for the program to end; q kills it."))
	case s.Change.Visible() && s.Outcome == engine.OutcomeRunning:
		return text.Styled(theme.Accent|theme.Bold, " "+theme.Changed+" "+messages.Difference(s.Change)+" ")
	case s.Upcoming != nil:
		_, what := describe(s.Upcoming.Command, s.Snapshot)
		return text.Styled(theme.Accent|theme.Bold, " "+messages.Say("Coming up: %s", what)+" ")
	case s.SlowMotion && !s.Paused:
		return text.Styled(theme.Stop|theme.Bold, " "+messages.Say("Slow motion: these are the real steps of one instant.")+" ")
	case s.Outcome != engine.OutcomeRunning && (s.Outcome != engine.OutcomeDeadlock || len(s.Diagnoses) == 0):
		return pane.Ending(s.Snapshot, width)
	case len(s.Diagnoses) > 0:
		return banner(theme.Wait, theme.Tones[observe.Warning].Glyph+" "+messages.Diagnosis(s.Diagnoses[0]))
	}
	return nil
}
