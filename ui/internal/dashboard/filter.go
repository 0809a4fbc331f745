package dashboard

import tea "github.com/charmbracelet/bubbletea"

func (m *model) openFilter() {
	m.closeQuestion()
	m.filter.Focus()
	m.panes.focus = treePane
}

func (m *model) typeFilter(msg tea.KeyMsg) {
	switch msg.Type {
	case tea.KeyEsc:
		m.filter.Reset()
		m.filter.Blur()
	case tea.KeyEnter:
		m.filter.Blur()
	case tea.KeyUp, tea.KeyDown:
		m.arrow(msg.String())
	default:
		m.filter, _ = m.filter.Update(msg) // its command only blinks a cursor that is not drawn
	}
	m.awaitRows()
}
