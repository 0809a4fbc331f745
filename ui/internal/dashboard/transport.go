package dashboard

import (
	"fmt"

	"canopy/engine"
	"canopy/ui/internal/play"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

const scriptOver = "This is the end of the script. PageUp goes back."

func (m *model) space() {
	switch f := &m.frame; {
	case m.offerSpace() == "" && f.Scripted:
		m.say(scriptOver)
	case m.offerSpace() == "" && m.live != nil:
		m.refuse("The run has ended")
	case m.offerSpace() == "":
		m.refuse("The run has stopped: r runs it again, and , steps back")
	case m.live != nil:
		m.frozen, m.wanted = !m.frozen, m.frozen
	case f.Scripted && (f.Paused || f.SceneOver && f.Scene+1 < f.Scenes):
		m.withPlayer((*play.Player).GoOn)
	default:
		paused := !f.Paused
		m.withPlayer(func(p *play.Player) { p.SetPaused(paused) })
	}
}

func (m *model) offerSpace() string {
	switch f := &m.frame; {
	case f.SceneOver && f.Scene+1 < f.Scenes:
		return "next scene"
	case f.Outcome != engine.OutcomeRunning && (!f.Scripted || f.SceneOver) && f.Waiting == 0, gone(m.trouble):
		return ""
	case f.Paused || m.frozen:
		return "go on"
	case m.live != nil:
		return "freeze"
	}
	return "pause"
}

func (m *model) page(key string) {
	switch {
	case m.frame.OffScript:
		m.withPlayer((*play.Player).GoOn)
	case !m.frame.Scripted && key == "pgup":
		m.move(-m.height / 2)
	case !m.frame.Scripted:
		m.move(m.height / 2)
	case key == "pgup":
		m.withPlayer((*play.Player).GoBack)
	case m.frame.SceneOver && m.frame.Scene+1 == m.frame.Scenes:
		m.say(scriptOver)
	default:
		m.withPlayer((*play.Player).GoOn)
	}
}

func (m *model) changeSpeed(key string) {
	speed := m.frame.Speed.Faster()
	if key == "-" {
		speed = m.frame.Speed.Slower()
	}
	if speed == m.frame.Speed {
		m.refuse("The speed is " + speed.String() + ", and goes no further")
		return
	}
	m.withPlayer(func(p *play.Player) { p.SetSpeed(speed) })
}

func (m *model) runAgain() {
	m.closeQuestion()
	m.restart(func(p *play.Player) error { return p.Restart() })
}

func (m *model) offerUndo() string {
	if m.frame.Commands == 0 {
		return ""
	}
	return "undo"
}

// pace is the header's word on the clock.
func (m *model) pace() text.Line {
	f := &m.frame
	var line text.Line
	if f.InPast {
		line = text.Styled(theme.Accent, "replay ")
	}
	switch {
	case m.seeking != nil:
		return text.Styled(theme.Wait|theme.Bold, fmt.Sprintf("seeking #%d", m.seeking.Step))
	case f.Outcome == engine.OutcomeDeadlock:
		return text.Styled(theme.Bad|theme.Bold, theme.Stopped+" deadlock")
	case f.Outcome != engine.OutcomeRunning || gone(m.trouble):
		return text.Styled(theme.Bold, theme.Stopped+" ended")
	case m.trouble != nil:
		return text.Styled(theme.Wait|theme.Bold, theme.Paused+" no answer")
	case m.frozen:
		return text.Styled(theme.Wait|theme.Bold, theme.Paused+" frozen")
	case m.live != nil:
		return text.Styled(theme.Good, theme.Playing+" live")
	case f.Paused && f.Speed != 1:
		return line.Add(theme.Wait|theme.Bold, fmt.Sprintf("%s paused #%d %v", theme.Paused, f.Step, f.Speed))
	case f.Paused:
		return line.Add(theme.Wait|theme.Bold, fmt.Sprintf("%s paused #%d", theme.Paused, f.Step))
	case f.SlowMotion:
		return line.Add(theme.Stop|theme.Bold, theme.Playing+" slow")
	}
	return line.Add(theme.Good, theme.Playing+" "+f.Speed.String())
}

// inScript reports whether a script is playing, or has been left for the moment.
func (m *model) inScript() bool { return m.frame.Scripted || m.frame.OffScript }
