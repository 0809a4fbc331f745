package dashboard

import (
	"cmp"

	"canopy/engine"
	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// prompt is what stands under the header: the goal, a script's caption, or what runs.
func (g *guide) prompt(width int) []text.Line {
	const captionLines = 3
	var line text.Line
	switch run, goal := g.run, currentGoal(&g.run.State); {
	case g.asking: // the title would give the answer away
		return nil
	case run.Lesson == nil && g.pictured: // a live run's sentence names keys
		return nil
	case run.Lesson == nil:
		line = text.Plain(run.About)
	case run.OffScript && !g.pictured:
		line = text.Styled(theme.Wait|theme.Bold, messages.Say("You have left the script.")+" ").Add(theme.Bold, messages.Say("PageDown returns to it."))
	case run.Scripted && run.Caption != "":
		lines := text.Styled(theme.Bold, messages.Caption(run.Caption)).Wrap(width-1, 0)
		return lines[:min(len(lines), captionLines)]
	case run.Scripted || g.pictured || len(run.Lesson.Goals) == 0:
		line = text.Styled(theme.Bold, messages.ProgramText(run.Lesson.Title))
	case goal == nil && g.card != nil: // the card says it, and needs the row
		return nil
	case goal == nil:
		line = text.Styled(theme.Good|theme.Bold, theme.Tick+" "+messages.Say("Goal reached.")+" ").Add(theme.Plain, messages.Say("You can keep trying things here."))
	default:
		return goalPrompt(&run.State, goal, width)
	}
	return []text.Line{line.Cut(width)}
}

func goalPrompt(run *source.State, goal *scenarios.Goal, width int) []text.Line {
	label := messages.Say("Try:")
	if goals := len(run.Lesson.Goals); goals > 1 {
		label = messages.Say("Try %d/%d:", run.Goal+1, goals)
	}
	line := text.Styled(theme.Wait|theme.Bold, label+" ")
	return line.Add(theme.Bold, nextStep(run, goal)).Wrap(width, line.Width())
}

// nextStep asks for the one thing that brings the learner closer to the goal.
func nextStep(run *source.State, goal *scenarios.Goal) string {
	running := run.Outcome == engine.OutcomeRunning
	wrongVersion := goal.Version != "" && goal.Version != run.Version() && (goal.Version != "fixed" || fixOnTrial(run) == nil)
	unanswered := run.Lesson.Question.Answered != nil && !run.Answered && run.Version() == "broken"
	switch {
	case run.FixFailed:
		return messages.Say("Press b to choose another fix.")
	case wrongVersion && unanswered && running, !wrongVersion && !run.GoalReady && running:
		return watchStep(run)
	case wrongVersion:
		return versionStep(run, goal)
	case !running && run.Outcome != engine.OutcomeDeadlock && !goal.Anew && goal.Setting == "":
		return messages.Say("For the next step, press r to run it again.")
	}
	return messages.ProgramText(cmp.Or(goal.Then, goal.Prompt))
}

func watchStep(run *source.State) string {
	if run.Paused {
		return messages.Say("Press space to continue the run.")
	}
	return messages.Say("Watch the run.")
}

func versionStep(run *source.State, goal *scenarios.Goal) string {
	switch {
	case goal.Then != "":
		return messages.ProgramText(goal.Prompt)
	case goal.Version == "broken":
		return messages.Say("Press b to run the broken code.")
	case offersFixes(run):
		return messages.Say("Press b to choose a fix.")
	}
	return messages.Say("Press b to run the fixed code.")
}
