package dashboard

import (
	"slices"
	"strconv"

	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// The menu is a page with two tabs: the lessons, and the settings of this one.
type menu struct {
	guide             *guide
	lessons, settings *widget.List
	onSettings        bool
}

func (g *guide) openMenu() {
	run, setting := g.run, -1
	if goal := currentGoal(&run.State); goal != nil && !g.asking {
		setting = slices.IndexFunc(run.Lesson.AllSettings(), func(s scenarios.Setting) bool { return s.Name == goal.Setting })
	}
	m := &menu{guide: g, onSettings: len(run.Course) < 2 || setting >= 0}
	m.lessons = widget.NewList(m.lessonRows(), max(0, slices.Index(run.Course, run.Lesson)))
	m.settings = widget.NewList(m.settingRows(), max(0, setting))
	g.dialogs.open(m)
}

func (m *menu) keys() widget.Keys {
	turn := func() { m.onSettings = !m.onSettings }
	const on, tab = "right l + =", "tab shift+tab"
	closeKey := widget.Key{Names: "esc m", Hint: messages.Say("close"), Do: m.guide.dialogs.close}
	if m.onSettings {
		closeKey.Names += " enter"
		return append(m.settings.Keys(),
			widget.Key{Names: on, Label: theme.Sideways, Hint: messages.Say("change and run again"), Do: func() { m.adjust(1) }},
			widget.Key{Names: "left h -", Do: func() { m.adjust(-1) }},
			widget.Key{Names: tab, Hint: messages.Say("lessons"), Do: turn}, closeKey)
	}
	return append(m.lessons.Keys(),
		widget.Key{Names: "enter", Hint: messages.Say("open"), Do: m.openLesson},
		widget.Key{Names: tab + " " + on, Hint: messages.Say("settings"), Do: turn}, closeKey)
}

// openLesson opens the score on the row after the lessons.
func (m *menu) openLesson() {
	if g, i := m.guide, m.lessons.Index(); i < len(g.run.Course) {
		g.leaveFor(g.run.Course[i])
	} else {
		g.dialogs.open(g.scorePage())
	}
}

// adjust moves the selected setting to its next value. The last row is the seed.
func (m *menu) adjust(by int) {
	settings, all := m.guide.run.Settings, m.guide.run.Lesson.AllSettings()
	if i := m.settings.Index(); i < len(all) {
		name := all[i].Name
		if value := all[i].Beside(settings.Text(name), by); value != settings.Text(name) {
			m.guide.change(name, value)
		}
	} else if by > 0 || settings.Seed > 0 {
		m.guide.restart(source.Restart{Seed: new(settings.Seed + uint64(by))})
	}
}

func (m *menu) fit(_, height int) {
	m.lessons.Fill(m.lessonRows(), height-2)
	m.settings.Fill(m.settingRows(), height-2)
}

// chosen marks one of several words, with or without colour.
func chosen(word string) text.Line {
	return text.Styled(theme.Accent|theme.Bold|theme.Reverse, "["+word+"]")
}

func (m *menu) draw(width, _ int) []text.Line {
	run := m.guide.run
	lessons, settings := messages.Say("Lessons"), messages.Say("Settings of %s", run.Lesson.ID)
	if m.onSettings {
		return m.settings.Draw(text.Box{Title: text.Plain(" " + lessons + "  ").Join(chosen(settings))}, width)
	}
	legend := messages.Say("%s finished", theme.Tick)
	if len(coreOf(run.Course)) > 0 {
		legend = messages.Say("* core lessons, about half an hour  %s finished", theme.Tick)
	}
	return m.lessons.Draw(text.Box{Title: chosen(lessons).Add(theme.Plain, "  "+settings+" "), Foot: text.Plain(legend)}, width)
}

func (m *menu) lessonRows() (rows []text.Line) {
	for i, lesson := range m.guide.run.Course {
		id := text.Styled(theme.Accent, lesson.ID+when(lesson.Core, "*"))
		rows = append(rows, text.Styled(theme.Good, when(m.guide.book.Of(lesson).Finished, theme.Tick)).Fit(1).
			Add(theme.Quiet, text.PadLeft(messages.Number(i+1), 3)+" ").Join(id).Space(15-id.Width()).Add(theme.Plain, " "+messages.ProgramText(lesson.Title)))
	}
	if len(rows) > 1 {
		rows = append(rows, text.Plain("").Space(5).Add(theme.Bold, messages.Say("Your score, and the rules")))
	}
	return rows
}

func (m *menu) settingRows() (rows []text.Line) {
	row := func(name, value, help string) text.Line {
		return text.Plain(name).Fit(11).Join(text.Styled(theme.Accent, value).Fit(15)).Add(theme.Plain, help)
	}
	run := m.guide.run
	for _, s := range run.Lesson.AllSettings() {
		rows = append(rows, row(s.Name, run.Settings.Text(s.Name), messages.ProgramText(s.Help)))
	}
	return append(rows, row("seed", strconv.FormatUint(run.Settings.Seed, 10), messages.Say("the order of coroutines and other random choices")))
}
