package dashboard

import (
	"canopy/scenarios"
	"canopy/ui/internal/play"
)

// change restarts the run with another setting.
func (m *model) change(assignment string) {
	m.tree.folds, m.tree.refolded = nil, true
	m.restart(func(p *play.Player) error { return p.Restart(assignment) })
}

// restart leaves the new run paused if it is covered.
func (m *model) restart(how func(*play.Player) error) {
	paused := m.lesson.asking || m.dialog != nil
	if !m.lesson.asking {
		m.card, m.resume = nil, m.dialog != nil
	}
	player := m.player
	m.queue(func() error {
		err := how(player)
		if err == nil {
			player.SetPaused(paused)
		}
		return err
	})
}

func (m *model) otherVersion() string {
	switch {
	case m.frame.Lesson.Broken == nil:
		return ""
	case m.frame.Settings.Text(scenarios.VersionSetting) == "broken":
		return "fixed"
	}
	return "broken"
}

func (m *model) flipVersion() {
	if other := m.otherVersion(); other != "" {
		m.closeQuestion()
		m.change(scenarios.VersionSetting + "=" + other)
	} else {
		m.refuse("This lesson has one version only")
	}
}

func (m *model) offerVersion() string {
	if other := m.otherVersion(); other != "" {
		return other + " code"
	}
	return ""
}
