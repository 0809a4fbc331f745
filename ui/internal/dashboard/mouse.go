package dashboard

import (
	"image"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/ui/internal/source"
)

// mouse is the state of a drag along the timeline, or along the slider of the past.
type mouse struct {
	on     bool
	axis   func(x int) time.Duration // set while the button is down
	wanted *source.GoTo              // the latest place of the drag, if it has not been sent
}

// seek sends one place at a time, since each runs the lesson again.
func (m *mouse) seek(run *feed) {
	if m.wanted != nil && run.settled() {
		run.send(*m.wanted)
		m.wanted = nil
	}
}

// keptThrough turns the mouse on again after a command that releases the terminal.
func (m *mouse) keptThrough(cmd tea.Cmd) tea.Cmd {
	if !m.on {
		return cmd
	}
	return tea.Sequence(cmd, tea.EnableMouseCellMotion)
}

// handleMouse reports whether the message may change the screen.
func (m *model) handleMouse(msg tea.MouseMsg) (changed bool) {
	if m.run.Snapshot == nil || m.tooSmall() {
		return false
	}
	switch at := image.Pt(msg.X, msg.Y); {
	case msg.Action == tea.MouseActionRelease:
		m.mouse.axis = nil
		return false
	case msg.Button == tea.MouseButtonWheelUp:
		m.wheel(at, -1, "up")
	case msg.Button == tea.MouseButtonWheelDown:
		m.wheel(at, 1, "down")
	case msg.Button != tea.MouseButtonLeft:
		return false
	case msg.Action == tea.MouseActionPress:
		m.click(at)
	}
	if m.mouse.axis != nil && msg.Button == tea.MouseButtonLeft && m.run.can(source.LookBack) {
		m.mouse.wanted = new(source.GoTo(m.mouse.axis(msg.X)))
	}
	return true
}

// onBoard turns a place on the screen into one on the board, if no dialog is in the way.
func (m *model) onBoard(at image.Point) (image.Point, bool) {
	prompt, height, _ := m.aroundPanes()
	return at.Sub(image.Pt(0, m.headerRows()+len(prompt))), m.dialogs.current == nil && m.speaker.slide == nil && height >= leastPanes
}

func (m *model) click(at image.Point) {
	m.mouse.axis = nil
	owner := m.draw().At(at.X, at.Y).Owner
	if place, ok := m.onBoard(at); owner.Key != "" {
		m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(owner.Key)}) // it reads as the key's name
	} else if ok && at.Y == pastRow && m.run.lookingBack() {
		bar := pastBar{m.run, m.width}
		if left, _ := bar.slider(); at.X >= left {
			m.mouse.axis = bar.axis()
		}
	} else if ok {
		if lanes := m.board.Click(place, owner); lanes != nil {
			m.mouse.axis = lanes.At
		}
	}
}

// wheel scrolls what is under it. In a dialog it is an arrow key.
func (m *model) wheel(at image.Point, notches int, arrow string) {
	if place, ok := m.onBoard(at); ok {
		m.board.Wheel(place, notches)
	} else if key := m.ownKeys().Find(arrow); key != nil {
		key.Do()
	}
}
