package dashboard

import (
	"slices"

	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/progress"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// fixOnTrial returns the fix that runs, or nil.
func fixOnTrial(s *source.State) *scenarios.Fix {
	if i := fixNumber(s) - 1; i >= 0 {
		return &s.Lesson.Fixes[i]
	}
	return nil
}

// fixNumber counts from 1, and is 0 if no fix runs.
func fixNumber(s *source.State) int {
	if s.Lesson == nil {
		return 0
	}
	return 1 + slices.IndexFunc(s.Lesson.Fixes, func(f scenarios.Fix) bool { return f.Version == s.Version() })
}

// offersFixes reports whether b lets the learner choose, rather than going to the fixed code.
func offersFixes(s *source.State) bool {
	return currentGoal(s) != nil && len(s.Lesson.Fixes) > 0 && !s.InScript() && s.Version() != "fixed"
}

// versionName hides which fix is right until the learner has seen it.
func (g *guide) versionName() string {
	switch run := g.run; {
	case run.Version() == "broken":
		return messages.Say("broken")
	case run.Version() != "fixed", g.chose && !g.concluded:
		return messages.Say("fix %d", fixNumber(&run.State))
	}
	return messages.Say("fixed")
}

func (g *guide) versionHint() string {
	switch run := g.run; {
	case run.Version() == "":
		return ""
	case g.choosesNext():
		return when(run.FixFailed || run.Version() == "broken" && run.Answered && currentGoal(&run.State).Version != "broken", messages.Say("choose a fix"))
	case run.Version() == "broken":
		return when(run.Answered || run.Lesson.Question.Answered == nil || run.InScript(), messages.Say("fixed code"))
	}
	return messages.Say("broken code")
}

// choosesNext also holds for the right fix while it is on trial, so that the key gives nothing away.
func (g *guide) choosesNext() bool {
	return offersFixes(&g.run.State) || g.chose && currentGoal(&g.run.State) != nil
}

func (g *guide) otherVersion() {
	version := g.run.Version()
	if version == "" {
		g.notice.refuse(messages.Say("This lesson has one version only."))
		return
	}
	g.closeQuestion()
	switch {
	case g.choosesNext():
		g.offerFixes()
	case version == "broken":
		g.change(scenarios.VersionSetting, "fixed")
	default:
		g.change(scenarios.VersionSetting, "broken")
	}
}

// offerFixes shows the choices below the broken code.
func (g *guide) offerFixes() {
	var labels []string
	for _, fix := range g.run.Lesson.Fixes {
		labels = append(labels, fix.Label)
	}
	g.closeCard()
	g.asking, g.choosing = true, true
	g.card = &card{title: messages.Say("Choose a fix"), keepEnd: true, style: theme.Accent,
		paragraphs: choices(messages.Say("Which change fixes this code? The one that you choose will run."), labels)}
	g.board.Code().Reset()
	if g.run.Version() == "broken" {
		g.run.send(source.Pause)
	} else {
		g.change(scenarios.VersionSetting, "broken")
	}
}

func (g *guide) fixKeys() widget.Keys {
	fixes := g.run.Lesson.Fixes
	run := func(version string, chose bool) {
		g.chose = chose
		g.closeQuestion()
		g.change(scenarios.VersionSetting, version)
	}
	choose := func(number int) {
		version := fixes[number-1].Version
		g.note(progress.Record{Fix: &progress.Try{Choice: version, Right: version == "fixed"}})
		run(version, true)
	}
	return append(g.choiceKeys(len(fixes), messages.Say("run that fix"), choose),
		widget.Key{Names: "b", Hint: messages.Say("show the right one"), Do: func() { run("fixed", false) }},
		widget.Key{Names: "esc space", Hint: messages.Say("back"), Do: func() {
			g.closeQuestion()
			g.run.send(source.Resume)
		}})
}

func faultCard(fix *scenarios.Fix) *card {
	return &card{title: messages.Say("This fix does not work"), style: theme.Wait, paragraphs: []text.Line{
		text.Styled(theme.Bold, messages.ProgramText(fix.Label)), text.Plain(messages.ProgramText(fix.Because)),
	}}
}
