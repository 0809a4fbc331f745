package dashboard

import (
	"fmt"
	"slices"
	"strconv"

	"canopy/scenarios"
	"canopy/ui/internal/play"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// The menu has two pages: the lessons, and the settings of this one.
type menu struct {
	onSettings      bool
	lesson, setting int
}

func (m *model) openMenu() {
	f := &m.frame
	d := &menu{lesson: max(0, slices.Index(m.lesson.course, f.Lesson)), onSettings: len(m.lesson.course) < 2}
	if !m.lesson.asking && f.Goal < len(f.Lesson.Goals) {
		wanted := f.Lesson.Goals[f.Goal].Setting
		if i := slices.IndexFunc(f.Lesson.AllSettings(), func(s scenarios.Setting) bool { return s.Name == wanted }); i >= 0 {
			d.onSettings, d.setting = true, i
		}
	}
	m.openDialog(d)
}

func (d *menu) hints() []hint {
	if d.onSettings {
		return []hint{{theme.Arrows, "move"}, {theme.Sideways, "change and run again"}, {"tab", "lessons"}, {"esc", "close"}, {"q", "quit"}}
	}
	return []hint{{theme.Arrows, "move"}, {"enter", "open"}, {"tab", "settings"}, {"esc", "close"}, {"q", "quit"}}
}

func (d *menu) press(m *model, key string) {
	cursor, count := &d.lesson, len(m.lesson.course)
	if d.onSettings {
		cursor, count = &d.setting, len(m.frame.Lesson.AllSettings())+1
	}
	switch key {
	case "up", "k":
		*cursor = (*cursor + count - 1) % count
	case "down", "j":
		*cursor = (*cursor + 1) % count
	case "tab", "shift+tab":
		d.onSettings = !d.onSettings
	case "left", "h", "-":
		d.adjust(m, -1)
	case "right", "l", "+", "=":
		d.adjust(m, 1)
	case "enter":
		if !d.onSettings {
			m.resume = false
			m.openLesson(m.lesson.course[d.lesson])
		}
		m.closeDialog()
	case "esc", "m":
		m.closeDialog()
	}
}

// adjust moves the selected setting to its next stop. The last row is the seed.
func (d *menu) adjust(m *model, by int) {
	if !d.onSettings {
		d.onSettings = by > 0
		return
	}
	settings, all := m.frame.Settings, m.frame.Lesson.AllSettings()
	if d.setting >= len(all) {
		if by > 0 || settings.Seed > 0 {
			m.restart(func(p *play.Player) error { p.Reseed(settings.Seed + uint64(by)); return nil })
		}
		return
	}
	setting := all[d.setting]
	if value := setting.Beside(settings.Text(setting.Name), by); value != settings.Text(setting.Name) {
		m.change(setting.Name + "=" + value)
	}
}

func (d *menu) draw(m *model, width, height int) []text.Line {
	tab := func(title string, chosen bool) text.Line {
		if chosen {
			return text.Styled(theme.Accent|theme.Bold|theme.Reverse, "["+title+"]")
		}
		return text.Plain(" " + title + " ")
	}
	box := text.Box{Focused: true, Title: tab("Lessons", !d.onSettings).Space(1).Join(tab("Settings of "+m.frame.Lesson.ID, d.onSettings))}
	rows, cursor := settingRows(m.frame.Lesson, m.frame.Settings), d.setting
	if !d.onSettings {
		rows, cursor = lessonRows(&m.lesson), d.lesson
		if box.Foot = text.Plain(theme.Tick + " finished"); slices.ContainsFunc(m.lesson.course, func(l *scenarios.Lesson) bool { return l.Core }) {
			box.Foot = text.Plain("* the half-hour course  ").Join(box.Foot)
		}
	}
	return box.Around(choices(rows, cursor, height-2), width, height)
}

// choices marks one of some rows, and scrolls to keep it in view.
func choices(rows []text.Line, cursor, height int) []text.Line {
	for i, row := range rows {
		if rows[i] = text.Plain("  ").Join(row); i == cursor {
			rows[i] = text.Styled(theme.Accent|theme.Bold, theme.Cursor+" ").Join(row.With(theme.Bold))
		}
	}
	return rows[max(0, min(cursor-height/2, len(rows)-height)):]
}

func lessonRows(l *lessonState) []text.Line {
	var rows []text.Line
	for i, lesson := range l.course {
		tick, core := " ", " "
		if l.finished[lesson.ID] {
			tick = theme.Tick
		}
		if lesson.Core {
			core = "*"
		}
		rows = append(rows, text.Styled(theme.Good, tick).Add(theme.Quiet, fmt.Sprintf("%3d ", i+1)).
			Add(theme.Accent, fmt.Sprintf("%-15s", lesson.ID+core)).Add(theme.Plain, " "+lesson.Title))
	}
	return rows
}

func settingRows(lesson *scenarios.Lesson, settings scenarios.Settings) []text.Line {
	var rows []text.Line
	row := func(name, value, help string) {
		rows = append(rows, text.Plain(name).Fit(11).Join(text.Styled(theme.Accent, value).Fit(15)).Add(theme.Plain, help))
	}
	for _, s := range lesson.AllSettings() {
		row(s.Name, settings.Text(s.Name), s.Help)
	}
	row("seed", strconv.FormatUint(settings.Seed, 10), "the order of turns, and the lesson's luck")
	return rows
}
