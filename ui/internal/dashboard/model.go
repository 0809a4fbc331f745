// Package dashboard shows a [source.Source] in the terminal, and takes the user's keys.
package dashboard

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/progress"
	"canopy/ui/internal/source"
)

// parts are what keys act on.
type parts struct {
	run     *feed
	board   *pane.Board
	notice  *notice
	dialogs *dialogs
}

// Refuse, Reload and Reloading make parts the panes' host.
func (p *parts) Refuse(why string) { p.notice.refuse(why) }
func (p *parts) Reload()           { p.run.send() }
func (p *parts) Reloading() bool   { return p.run.queued }

// The model routes messages to its parts, and composes the screen from them.
type model struct {
	parts
	guide   guide
	held    heldKeys
	mouse   mouse
	cmds    []tea.Cmd // for Bubble Tea, from the keys of this update
	speaker speaker
	saving  saving // of the past, while that is under way

	now   func() time.Time
	after func(time.Duration) tea.Cmd // sends a tickMsg
	alarm time.Time                   // of the earliest tick on its way

	options Options
	window
}

type tickMsg struct{}

func newModel(src source.Source) *model {
	m := &model{now: time.Now}
	m.after = func(d time.Duration) tea.Cmd { return tea.Tick(d, func(time.Time) tea.Msg { return tickMsg{} }) }
	m.run, m.notice = &feed{source: src, wanted: true}, &notice{}
	m.board, m.dialogs = pane.NewBoard(&m.parts, m.run.can(source.History)), &dialogs{run: m.run}
	m.guide = guide{parts: m.parts, book: &progress.Book{}}
	m.speaker = speaker{parts: m.parts}
	return m
}

func (m *model) close() {
	m.dialogs.close()
	m.speaker.closeSlide()
	m.run.source.Close()
	m.finishSaving()
}

func (m *model) update(msg tea.Msg) (cmd tea.Cmd, changed bool) {
	now, changed := m.now(), true
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyMsg:
		m.held.add(msg, now)
	case tea.MouseMsg:
		changed = m.handleMouse(msg)
	case tickMsg:
		changed = m.run.tick(now)
	case source.Reply:
		m.accept(msg)
	case dialogResult:
		msg()
	}
	for m.held.ready(m.run, now) {
		m.press(m.held.next(now))
		changed = true
	}
	m.mouse.seek(m.run)
	changed = m.notice.age(now) || changed
	if changed {
		m.fit()
	}
	return m.schedule(now), changed
}

// accept hands what a fetch has brought to the parts.
func (m *model) accept(r source.Reply) {
	previous := m.run.State
	current, shown := m.run.accept(&r)
	if shown {
		m.board.Take(r.State)
		m.guide.follow(&previous)
		m.speaker.follow()
	}
	if current {
		m.showNews(r.News, !m.guide.pictured)
	}
	if r.Recording != nil {
		m.savePast(r.Recording)
	}
	if r.Refusal != nil {
		m.notice.refuse(messages.Refusal(r.Refusal))
	}
}

// schedule starts the fetch that is due, and sets a tick for whatever comes next.
// A paused or ended run gets none, and so costs nothing.
func (m *model) schedule(now time.Time) tea.Cmd {
	cmds := append(m.cmds, m.dialogs.task.start(), m.speaker.task.start())
	m.cmds = nil
	if m.run.wanted && !m.run.busy {
		fetch := m.run.fetch(m.board.Query(), now)
		cmds = append(cmds, func() tea.Msg { return fetch() })
	}
	if !now.Before(m.alarm) {
		m.alarm = time.Time{}
	}
	set := m.alarm
	for _, at := range []time.Time{m.run.due(now), m.notice.until, m.held.due(m.run)} {
		if !at.IsZero() && (m.alarm.IsZero() || at.Before(m.alarm)) {
			m.alarm = at
		}
	}
	if !m.alarm.Equal(set) {
		cmds = append(cmds, m.after(m.alarm.Sub(now)))
	}
	return tea.Batch(cmds...)
}
