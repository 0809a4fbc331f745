package dashboard

import (
	"time"

	"canopy/ui/internal/messages"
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

func (n *notice) post(line text.Line) { *n = notice{line: line} }

func (n *notice) say(sentence string) { n.post(banner(theme.Accent, sentence)) }

// refuse says why a key cannot act.
func (n *notice) refuse(why string) { n.post(banner(theme.Wait, why)) }

// age starts a new notice's time, and reports whether it has removed an old one.
func (n *notice) age(now time.Time) (removed bool) {
	switch {
	case n.line == nil:
	case n.until.IsZero():
		n.until = now.Add(noticeTime)
	case !now.Before(n.until):
		*n = notice{}
		return true
	}
	return false
}

// showNews shows what a run has done by itself since the last fetch.
func (p *parts) showNews(news play.News, showKeys bool) {
	if news.Notice != "" {
		p.notice.say(news.Notice)
	}
	if news.Undone != nil {
		_, what := describe(*news.Undone, p.run.Snapshot)
		p.notice.say(messages.Say("Undone: %s. Press space to continue.", what))
	}
	if news.Select != "" {
		p.board.Tree.Select(news.Select)
		p.board.Tree.MarkSelection()
		p.run.wanted = true
	}
	switch l := news.Landed; {
	case l == nil:
	case l.Err != nil:
		p.notice.refuse(messages.Say("%s: %s", l.Cue.String(), messages.Refusal(l.Err)))
	default:
		// The audience sees which key was pressed, and on what.
		key, what := describe(l.Cue.Command, p.run.Snapshot)
		p.notice.post(text.Styled(theme.Accent|theme.Bold, when(showKeys, " ["+key+"] ")).Join(banner(theme.Accent, what)))
	}
}
