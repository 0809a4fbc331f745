package dashboard

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/engine"
	"canopy/ui/internal/source"
)

const (
	framePeriod = time.Second / 31
	livePeriod  = time.Second / 10
	keyPatience = 30 * time.Millisecond // how long a key waits for the one before it to show
)

type tickMsg struct{}

// pressHeld takes keys one at a time, each after the last has had its effect, so
// that "r", "up", "c" typed in one breath mean what they do typed slowly.
func (m *model) pressHeld() (pressed bool) {
	for len(m.held) > 0 {
		unsettled := len(m.jobs) > 0 || m.acting || m.seeking != nil || m.frame.Snapshot == nil
		if unsettled && m.now().Sub(m.heldAt) < keyPatience {
			break
		}
		key := m.held[0]
		m.held, m.heldAt, pressed = m.held[1:], m.now(), true
		m.press(key)
	}
	return pressed
}

// playing reports whether the picture changes by itself.
func (m *model) playing() bool {
	f := &m.frame
	switch {
	case f.Snapshot == nil:
		return m.live != nil && !gone(m.trouble)
	case m.live != nil:
		return !m.frozen && !gone(m.trouble) && (f.Outcome == engine.OutcomeRunning || m.live.Summary != nil && !m.summed)
	}
	return !f.Paused && (f.Outcome == engine.OutcomeRunning || f.SlowMotion || f.Scripted && !f.SceneOver || f.Outcome == engine.OutcomeDeadlock && f.Waiting > 0)
}

func (m *model) period() time.Duration {
	if m.live != nil {
		return livePeriod
	}
	return framePeriod
}

func (m *model) tick() (repaint bool) {
	now := m.now()
	if !now.Before(m.alarm) {
		m.alarm = time.Time{}
	}
	if m.playing() && now.Sub(m.fetched) >= m.period() {
		m.wanted = true
	}
	if m.notice.line != nil && !now.Before(m.notice.until) {
		m.notice, repaint = notice{}, true
	}
	if m.busy && m.player != nil && now.Sub(m.fetched) > source.StallAfter {
		m.stalled, repaint = m.player.Stalled(), true
	}
	return repaint
}

// schedule starts the fetch that is due, and sets a tick for whatever comes next.
// A paused or ended run gets none, and so costs nothing.
func (m *model) schedule() tea.Cmd {
	if m.wanted && !m.busy {
		fetch := m.fetch()
		m.cmds = append(m.cmds, func() tea.Msg { return fetch() })
	}
	now := m.now()
	var next time.Time
	wake := func(at time.Time) {
		if next.IsZero() || at.Before(next) {
			next = at
		}
	}
	if due := m.fetched.Add(m.period()); m.playing() && (!m.busy || due.After(now)) {
		wake(due)
	} else if m.busy {
		wake(now.Add(source.StallAfter / 2))
	}
	if m.notice.line != nil {
		wake(m.notice.until)
	}
	if len(m.held) > 0 {
		wake(m.heldAt.Add(keyPatience))
	}
	if !next.IsZero() && (m.alarm.IsZero() || next.Before(m.alarm)) {
		m.alarm = next
		m.cmds = append(m.cmds, m.after(next.Sub(now)))
	}
	cmds := m.cmds
	m.cmds = nil
	return tea.Batch(cmds...)
}
