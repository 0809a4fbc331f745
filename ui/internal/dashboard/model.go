// Package dashboard shows a run in the terminal, and takes the user's keys.
package dashboard

import (
	"sync"
	"time"

	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/play"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
)

// The model routes messages and composes the screen.
type model struct {
	player *play.Player // one of these two is set
	live   *source.Live
	now    func() time.Time
	after  func(time.Duration) tea.Cmd

	// The run is driven by one fetch at a time.
	driving sync.Mutex
	jobs    []job
	wanted  bool // a fetch is due
	busy    bool // one is under way
	acting  bool // and it carries jobs
	fetched time.Time
	alarm   time.Time    // of the earliest tick on its way
	held    []tea.KeyMsg // keys that wait to see what the last one did
	heldAt  time.Time
	cmds    []tea.Cmd

	frame     play.Frame
	seeking   *engine.Snapshot // how far a rewind has come
	diagnoses []observe.Diagnosis
	trouble   error
	stalled   string
	frozen    bool
	summed    bool // a live run's summary has been shown

	width, height int
	painter       text.Painter
	screen        string

	tree    treeState
	panes   paneState
	sources *pane.Sources
	lesson  lessonState
	filter  textinput.Model
	notice  notice
	card    *card
	dialog  dialog
	resume  bool // the dialog paused the run
}

func newModel() *model {
	m := &model{now: time.Now, wanted: true, filter: textinput.New()}
	m.after = func(d time.Duration) tea.Cmd { return tea.Tick(d, func(time.Time) tea.Msg { return tickMsg{} }) }
	m.filter.CharLimit = 60
	m.filter.KeyMap.Paste.SetEnabled(false) // the terminal pastes; no clipboard program is run
	return m
}

func newLessonModel(p source.Plan) *model {
	m := newModel()
	m.player = play.New(p.Scenes, p.Scripted)
	m.player.SetSpeed(p.Speed)
	if p.Until != nil {
		m.player.PauseAt(*p.Until)
	}
	// Whoever names commands or a moment has come to see the run, not the question.
	m.lesson = lessonState{course: p.Course, finished: map[string]bool{}, startPaused: p.Paused}
	m.lesson.skipIntro = p.Scripted || p.Until != nil || len(p.Scenes[0].Cues) > 0
	m.player.SetPaused(p.Paused || !m.lesson.skipIntro && p.Scenes[0].Lesson.Intro != "")
	return m
}

func newLiveModel(live source.Live) *model {
	m := newModel()
	m.live, m.sources = &live, &pane.Sources{Embedded: live.Source, OnDisk: live.Foreign}
	return m
}

func (m *model) setPainter(p text.Painter) { m.painter = p }

func (m *model) Init() tea.Cmd { return m.schedule() }

func (m *model) View() string { return m.screen }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	repaint := true
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyMsg:
		if len(m.held) == 0 {
			m.heldAt = m.now()
		}
		m.held = append(m.held, keysOf(msg)...)
	case tickMsg:
		repaint = m.tick()
	case update:
		m.accept(msg)
	case comparison:
		if d, ok := m.dialog.(*comparison); ok && d.id == msg.id {
			d.trials = msg.trials
		}
	}
	if m.pressHeld() || repaint {
		m.screen = m.painter.Paint(m.compose())
	}
	return m, m.schedule()
}
