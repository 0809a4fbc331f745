package dashboard

// A paneID names a pane. They are in the order of the tab key.
type paneID uint8

const (
	treePane paneID = iota
	codePane
	detailsPane
	errorsPane
	timelinePane
	storyPane
	paneCount
)

type paneState struct {
	focus  paneID
	asked  paneID         // on screen at the user's request, if not the tree
	scroll [paneCount]int // from where each would stand by itself
}

func (m *model) nextPane(key string) {
	m.closeQuestion()
	step := paneID(1)
	if key == "shift+tab" {
		step = paneCount - 1
	}
	p := &m.panes
	if p.focus = (p.focus + step) % paneCount; p.focus == timelinePane && !m.hasTimeline() {
		p.focus = (p.focus + step) % paneCount
	}
	p.asked = p.focus
}

func (m *model) enter() {
	if row := m.tree.Rows[m.tree.Cursor]; row.More && m.unfold() {
		return
	}
	if p := &m.panes; p.asked == detailsPane {
		p.focus, p.asked = treePane, treePane
	} else {
		p.focus, p.asked = treePane, detailsPane
	}
}

func (m *model) arrow(key string) {
	const far = 1 << 20
	rows := map[string]int{"up": -1, "k": -1, "down": 1, "j": 1, "home": -far, "end": far}[key]
	if m.lesson.asking {
		m.panes.scroll[codePane] += rows
		return
	}
	m.move(rows)
}

func (m *model) offerMove() string {
	if focus := m.panes.focus; focus != treePane && focus != timelinePane {
		return "scroll"
	}
	return "move"
}

func (m *model) sideways(key string) {
	if key == "left" || key == "h" {
		m.left()
	} else {
		m.right()
	}
}

func (m *model) escape() {
	switch {
	case m.card != nil:
		m.card = nil
	case m.filter.Value() != "":
		m.filter.Reset()
		m.refetch()
	default:
		m.panes = paneState{}
	}
}

func (m *model) offerEscape() string {
	switch {
	case m.card != nil:
		return "close"
	case m.filter.Value() != "":
		return "clear filter"
	case m.panes.asked != treePane:
		return "back"
	}
	return ""
}
