package dashboard

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
	"canopy/ui/internal/widget"
)

// onTheRun are the abilities whose keys act on the run as it stands. They have to
// wait for the end of a rewind, and they put a lesson's question away.
const onTheRun = source.Control | source.Rewind | source.LookBack | source.Compare

// A section is a group of keys in the help and in docs/keys.md.
type section struct {
	title string
	keys  widget.Keys
}

// sections holds the keys that work while no dialog is open.
func (m *model) sections() []section {
	escapeHint, escape := m.board.Escape()
	if escapeHint == "" && m.run.lookingBack() {
		escape = m.run.sends(source.Resume)
	}
	if m.guide.card != nil {
		escapeHint, escape = messages.Say("close"), m.guide.closeCard
	}
	return []section{
		{messages.Say("Look"), append(m.board.Keys(), m.pictureKey())},
		{messages.Say("Act"), commands{m.parts}.keys()},
		{messages.Say("Build"), editing{m.parts}.keys()},
		{messages.Say("Time"), transport{m.parts, &m.guide, m.height / 2}.keys()},
		{messages.Say("Learn"), append(m.guide.keys(),
			widget.Key{Names: "?", Help: messages.Say("show this help, and a hint for the goal"), Hint: messages.Say("help"), Do: m.openHelp},
			widget.Key{Names: "esc", Help: messages.Say("close what is open; it never quits"), Hint: escapeHint, Do: escape},
			m.quitKey())},
	}
}

func (m *model) mainKeys() widget.Keys {
	var all []widget.Keys
	for _, s := range m.sections() {
		all = append(all, s.keys)
	}
	return slices.Concat(all...)
}

func (m *model) openHelp() {
	m.dialogs.open(&help{reader{dialogs: m.dialogs, title: messages.Say("Help")}, m.sections()})
}

func quitKey(quit func()) widget.Key {
	return widget.Key{Names: "q ctrl+c", Help: messages.Say("cancel the run and quit (also ctrl+c)"), Hint: messages.Say("quit"), Do: quit}
}

func (m *model) quit() {
	m.held.keys = nil
	m.cmds = append(m.cmds, tea.Quit)
}

// ownKeys returns the keys of whatever stands in front of the panes, or nil.
func (m *model) ownKeys() widget.Keys {
	switch {
	case m.board.Tree.Typing():
		return m.board.FilterKeys()
	case m.dialogs.current != nil:
		return m.dialogs.keys()
	case m.guide.asking:
		return m.guide.questionKeys()
	case m.speaker.slide != nil:
		return m.speaker.keys()
	}
	return nil
}

// typist returns what takes the keys that are text now, or nil.
func (m *model) typist() func(tea.KeyMsg) {
	if p, ok := m.dialogs.current.(*prompt); ok {
		return p.typeKey
	}
	if m.board.Tree.Typing() {
		return m.board.Tree.Type
	}
	return nil
}

// press routes a key: to the filter, a dialog or the question, and then to the main keys.
func (m *model) press(msg tea.KeyMsg) {
	name := keyName(msg)
	typist := m.typist()
	typing := typist != nil && !m.tooSmall()
	if quit := (widget.Keys{m.quitKey()}).Find(name); quit != nil && (!typing || msg.Type != tea.KeyRunes) {
		quit.Do()
		return
	}
	if msg.Type == tea.KeyCtrlZ {
		m.cmds = append(m.cmds, m.mouse.keptThrough(suspend()))
		return
	}
	if m.run.Snapshot == nil || m.tooSmall() {
		return
	}
	_, comparing := m.dialogs.current.(*comparison)
	switch own := m.ownKeys().Find(name); {
	case own != nil:
		own.Do()
	case typing:
		typist(msg)
	case m.dialogs.current == nil, comparing && name == pictureKeyName:
		m.pressMain(m.mainKeys().Find(name))
	}
}

func (m *model) pressMain(key *widget.Key) {
	if key == nil {
		return
	}
	if key.NeedsPanes || key.Needs&onTheRun != 0 {
		m.guide.closeQuestion()
		m.speaker.closeSlide()
	}
	*m.notice = notice{}
	if why := m.run.lacks(key.Needs); why != "" {
		m.notice.refuse(why)
		return
	}
	key.Do()
}

// offered returns the keys that are worth pressing now, the most useful first.
func (m *model) offered() widget.Keys {
	keys, names := m.ownKeys(), ""
	switch run := m.run; {
	case m.typist() != nil:
	case m.dialogs.current != nil:
		names = "q"
	case m.guide.asking:
		names = "m ? q"
	case m.speaker.slide != nil:
		names = "space ? q"
	case run.lookingBack():
		names = "space esc . w up t tab enter ? q"
	case run.Scripted:
		names = "space esc . c s t tab ? q"
	case (editing{m.parts}).root() != nil:
		names = editing{m.parts}.offered()
	case run.ended():
		names = "n g esc b r u e . enter v m up t tab ? q"
	case run.gone():
		names = "esc . w up enter t tab ? q"
	case run.Paused:
		names = "n g esc space . c u e f s up t tab ? q"
	default:
		names = "n g esc b up c e s t space f m tab enter ? q"
		if !run.can(source.Rewind) {
			names = "esc up c , s t space f tab enter ? q"
		}
	}
	if keys == nil {
		keys = commands{m.parts}.offeredActions()
	}
	main := m.mainKeys()
	for name := range strings.FieldsSeq(names) {
		keys = append(keys, *main.Find(name))
	}
	return slices.DeleteFunc(keys, func(k widget.Key) bool { return m.run.lacks(k.Needs) != "" })
}

// when returns a hint if its key would do something.
func when(works bool, hint string) string {
	if works {
		return hint
	}
	return ""
}
