package dashboard

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/play"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

const noticeTime = 4 * time.Second

// A notice is the answer to a key, shown for a while.
type notice struct {
	line  text.Line
	until time.Time
}

func banner(style theme.Style, sentence string) text.Line {
	return text.Styled(style|theme.Reverse|theme.Bold, " "+sentence+" ")
}

func (m *model) post(line text.Line) { m.notice = notice{line, m.now().Add(noticeTime)} }

func (m *model) say(sentence string) { m.post(banner(theme.Accent, sentence)) }

// refuse says why a key cannot act.
func (m *model) refuse(why string) {
	why = strings.TrimPrefix(why, engine.ErrTooLate.Error()+": ")
	if last, _ := utf8.DecodeLastRuneInString(why); !unicode.Is(unicode.Sentence_Terminal, last) {
		why += "."
	}
	m.post(banner(theme.Wait, why))
}

func (m *model) hear(news play.News) {
	if news.Notice != "" {
		m.say(news.Notice)
	}
	if news.Undone != nil {
		_, what := m.keyFor(*news.Undone)
		m.say("Undone: " + what + ". Space goes on.")
	}
	if news.Select != "" {
		m.selectPath(news.Select)
	}
	switch l := news.Landed; {
	case l == nil:
	case l.Err != nil:
		m.refuse(l.Cue.String() + ": " + l.Err.Error())
	default:
		// The audience sees which key was pressed, and on what.
		key, what := m.keyFor(l.Cue.Command)
		m.post(text.Styled(theme.Accent|theme.Bold, " ["+key+"] ").Join(banner(theme.Accent, what)))
	}
}

// keyFor returns the key that gives a command, and the command in a few words.
func (m *model) keyFor(c engine.Command) (key, what string) {
	name := engine.BaseName(c.Path)
	switch c.Verb {
	case engine.VerbCancel:
		return "c", "cancel " + name
	case engine.VerbFail:
		return "f", "fail " + name
	case engine.VerbStrategy:
		return "s", "switch " + name + " to " + c.Strategy.String()
	}
	for i, a := range m.frame.Actions {
		if a.Name == c.Path {
			return messages.Number(i + 1), a.Label
		}
	}
	return "1", c.Path
}

// headline is the one thing that most needs saying now. It is laid over the
// bottom border, where it costs no row.
func (m *model) headline(width int) text.Line {
	f := &m.frame
	switch {
	case m.filter.Focused():
		value := []rune(m.filter.Value())
		at := min(m.filter.Position(), len(value))
		return text.Styled(theme.Accent|theme.Bold, " /"+string(value[:at])).Add(theme.Accent, "_").Add(theme.Accent|theme.Bold, string(value[at:])+" ")
	case m.stalled != "":
		return banner(theme.Bad, engine.BaseName(m.stalled)+" blocks outside the engine, which stalls a simulation.")
	case m.notice.line != nil:
		return m.notice.line
	case gone(m.trouble) && f.Outcome == engine.OutcomeRunning:
		return banner(theme.Wait, capital(m.trouble.Error())+". This is its last known state.")
	case m.trouble != nil && !gone(m.trouble):
		return banner(theme.Wait, capital(m.trouble.Error())+".")
	case m.frozen:
		return banner(theme.Wait, "The display is frozen. The program runs on.")
	case f.Change.Visible() && f.Outcome == engine.OutcomeRunning:
		return text.Styled(theme.Accent|theme.Bold, " "+theme.Changed+" "+messages.Difference(f.Change)+" ")
	case f.Upcoming != nil:
		_, what := m.keyFor(f.Upcoming.Command)
		return text.Styled(theme.Accent|theme.Bold, " Coming up: "+what+" ")
	case f.SlowMotion && !f.Paused:
		return text.Styled(theme.Stop|theme.Bold, " Slow motion: these are the real steps of one instant. ")
	case f.Outcome != engine.OutcomeRunning && (f.Outcome != engine.OutcomeDeadlock || len(m.diagnoses) == 0):
		return pane.Ending(f.Snapshot, width)
	case len(m.diagnoses) > 0:
		return banner(theme.Wait, theme.Tones[observe.Warning].Glyph+" "+messages.Diagnosis(m.diagnoses[0]))
	}
	return nil
}

func capital(sentence string) string {
	first, size := utf8.DecodeRuneInString(sentence)
	return string(unicode.ToUpper(first)) + sentence[size:]
}
