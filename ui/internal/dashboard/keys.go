package dashboard

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"canopy/ui/internal/play"
	"canopy/ui/internal/theme"
)

// An action is what some keys do. Dispatch, the footer, the help and
// docs/keys.md all read the one list of them.
type action struct {
	key.Binding
	needs need
	do    func(m *model, key string)

	// offer gives its words in the footer, or "" if it would do nothing now.
	offer func(*model) string
}

// A need is what a run must be for an action to work.
type need uint8

const (
	anyRun    need = iota
	aLesson        // simulated
	timeTrip       // simulated, and not on its way somewhere already
	aControls      // not read-only
)

type section struct {
	title   string
	actions []action
}

func bind(shown, help string, keys ...string) key.Binding {
	return key.NewBinding(key.WithKeys(keys...), key.WithHelp(shown, help))
}

func always(words string) func(*model) string { return func(*model) string { return words } }

func simply(do func(*model)) func(*model, string) { return func(m *model, _ string) { do(m) } }

func onPlayer(do func(*play.Player)) func(*model, string) {
	return func(m *model, _ string) { m.withPlayer(do) }
}

// either runs the first function for the first key, and the second for any other.
func either(first string, a, b func(*model, string)) func(*model, string) {
	return func(m *model, key string) {
		if key == first {
			a(m, key)
		} else {
			b(m, key)
		}
	}
}

func sections() []section {
	return []section{{"Look", []action{
		{bind(theme.Arrows, "move, or scroll the focused pane (also k j, home, end)", "up", "k", "down", "j", "home", "end"), anyRun, (*model).arrow, (*model).offerMove},
		{bind(theme.Sideways, "fold and unfold (also h l)", "left", "h", "right", "l"), anyRun, (*model).sideways, nil},
		{bind("enter", "show or hide details; open a counted row", "enter"), anyRun, simply((*model).enter), always("details")},
		{bind("tab", "next pane: code, details, errors, timeline, story", "tab", "shift+tab"), anyRun, (*model).nextPane, always("panes")},
		{bind("/", "filter the tree by name or state", "/"), anyRun, simply((*model).openFilter), nil},
	}}, {"Act", []action{
		{bind("c", "cancel the selected node and all below it", "c"), aControls, simply((*model).cancel), (*model).offerCancel},
		{bind("f", "make the selected coroutine fail", "f"), aControls, simply((*model).fail), (*model).offerFail},
		{bind("s", "next strategy for its scope: fail-together, isolate, restart", "s"), aControls, simply((*model).switchStrategy), (*model).offerStrategy},
		{bind("1-3", "answer the question; the lesson's own actions", "1", "2", "3"), aControls, (*model).lessonAction, nil},
	}}, {"Time", []action{
		{bind("space", "pause and go on; on a live run, freeze the display", " "), anyRun, simply((*model).space), (*model).offerSpace},
		{bind("+ -", "faster and slower, from 1/16x to unpaced (also =)", "-", "+", "="), aLesson, (*model).changeSpeed, always("speed")},
		{bind(". ,", "step on and step back, one visible change at a time", ".", ","), timeTrip, either(".", onPlayer((*play.Player).StepOn), onPlayer((*play.Player).StepBack)), always("step")},
		{bind("] [", "jump to the next or previous failure or cancellation", "]", "["), timeTrip, either("]", onPlayer((*play.Player).JumpOn), onPlayer((*play.Player).JumpBack)), always("jump")},
		{bind("u", "undo the last command, and pause just before it", "u"), timeTrip, onPlayer((*play.Player).Undo), (*model).offerUndo},
		{bind("r", "run again with the same seed and settings", "r"), aLesson, simply((*model).runAgain), always("run again")},
		{bind("pgdn pgup", "in a script, on and back a cue; otherwise a page", "pgdown", "pgup"), anyRun, (*model).page, nil},
		{bind("v", "compare the three strategies for the selected scope", "v"), timeTrip, simply((*model).compare), always("compare")},
		{bind("w", "save the run as a script", "w"), timeTrip, simply((*model).save), nil},
	}}, {"Learn", []action{
		{bind("m", "lessons and settings", "m"), aLesson, simply((*model).openMenu), always("lessons")},
		{bind("n", "next lesson, or a script's next scene", "n"), aLesson, simply((*model).nextLesson), (*model).offerNext},
		{bind("b", "flip between the broken and the fixed code", "b"), aLesson, simply((*model).flipVersion), (*model).offerVersion},
		{bind("?", "a hint for the goal, and this help", "?"), anyRun, simply((*model).openHelp), always("help")},
		{bind("esc", "close what is open; it never quits", "esc"), anyRun, simply((*model).escape), (*model).offerEscape},
		{bind("q", "cancel the run and quit (also ctrl+c)", "q"), anyRun, simply((*model).quit), always("quit")},
	}}}
}

// actions is filled in by init, as the help action refers to the list itself.
var actions []action

func init() {
	for _, s := range sections() {
		actions = append(actions, s.actions...)
	}
}

func actionFor(key string) *action {
	if i := slices.IndexFunc(actions, func(a action) bool { return slices.Contains(a.Keys(), key) }); i >= 0 {
		return &actions[i]
	}
	return nil
}

// lacks says why the run does not meet a need, or returns "".
func (m *model) lacks(n need) string {
	switch {
	case n == aControls && m.live != nil && m.live.ReadOnly:
		return "This program is read-only: it has not allowed control"
	case n == aControls && gone(m.trouble):
		return "The program has ended"
	case n == aLesson && m.live != nil:
		return "This is a live run. That key is for lessons, which are simulated"
	case n == timeTrip && m.live != nil:
		return "A live run cannot step or rewind: only a simulation can"
	case (n == timeTrip || n == aControls) && (m.seeking != nil || m.frame.Seeking):
		return "Still on the way there. One moment"
	}
	return ""
}

func (m *model) press(msg tea.KeyMsg) {
	name := keyName(msg)
	switch {
	case name == "ctrl+c", name == "q" && (!m.filter.Focused() || m.tooSmall()):
		m.quit()
	case name == "ctrl+z":
		m.cmds = append(m.cmds, tea.Suspend)
	case m.frame.Snapshot == nil || m.tooSmall():
	case m.filter.Focused():
		m.typeFilter(msg)
	case m.dialog != nil && m.inScript() && (name == "pgdown" || name == "pgup"): // a clicker has no esc
		m.closeDialog()
	case m.dialog != nil:
		m.dialog.press(m, name)
	case m.lesson.asking && m.answer(name):
	default:
		a := actionFor(name)
		if a == nil {
			return
		}
		m.notice = notice{}
		if why := m.lacks(a.needs); why != "" {
			m.refuse(why)
			return
		}
		a.do(m, name)
	}
}

func (m *model) quit() {
	m.held = nil
	m.cmds = append(m.cmds, tea.Quit)
}
