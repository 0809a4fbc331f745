package dashboard

import (
	"slices"

	"canopy/engine"
	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/progress"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// The guide leads the learner through the course, with cards and a prompt.
type guide struct {
	parts
	book     *progress.Book
	pictured bool // the screen is for a picture, where nobody can press a key
	visit
}

// A visit is the learner's way through the lesson that is open.
type visit struct {
	card      *card
	asking    bool        // the card asks for a choice, below the lesson's code
	choosing  bool        // that choice is of a fix, and not the answer to the question
	answer    int         // counted from 1; 0 if there is none to mark
	marking   []text.Line // the verdict, while the card shows it
	concluded bool        // the takeaway has been shown
	chose     bool        // the fix that runs is the learner's choice
	faultOf   int         // the run whose wrong fix has been explained
}

func (g *guide) keys() widget.Keys {
	var plainHint string
	if g.concluded && g.run.Lesson.Plain != "" {
		plainHint = messages.Say("plain Go")
	}
	return widget.Keys{
		{Names: "m", Help: messages.Say("open the menu: lessons, settings and your score"), Hint: messages.Say("lessons"), Needs: source.Lessons, Do: g.openMenu},
		{Names: "n", Help: messages.Say("next lesson, or a script's next scene"), Hint: g.nextHint(), Needs: source.Lessons, Do: g.next},
		{Names: "b", Help: messages.Say("choose a fix, or switch between the broken and the fixed code"), Hint: g.versionHint(), Needs: source.Lessons, Do: g.otherVersion},
		{Names: "g", Help: messages.Say("show the same program in plain Go"), Hint: plainHint, Needs: source.Lessons, Do: g.openTwin},
	}
}

// follow brings the card in line with a new state.
func (g *guide) follow(previous *source.State) {
	run := g.run
	stopped := run.Outcome != engine.OutcomeRunning
	switch {
	case len(run.Summary) > 0 && len(previous.Summary) == 0:
		g.card = summaryCard(run.Summary)
	case len(run.Summary) == 0 && len(previous.Summary) > 0: // this moment is before the end
		g.card = nil
	case run.Lesson == nil:
	case run.Opened != previous.Opened:
		g.visit = visit{asking: run.Asks}
		if g.asking {
			g.card = g.questionCard()
		}
	case g.asking || g.pictured || run.InScript() || run.SlowMotion && !run.Paused:
	case !g.concluded && currentGoal(&run.State) == nil && (run.Goal > 0 || stopped && run.Lesson.Takeaway != ""):
		g.conclude()
	default:
		g.mark(stopped)
	}
}

// mark judges the learner's answer or fix, once the run has shown how good it was.
func (g *guide) mark(stopped bool) {
	switch run := g.run; {
	case g.answer > 0 && (run.Answered || stopped && run.Lesson.Question.Answered == nil && run.Version() != "fixed"):
		g.marking = g.verdict()
		g.card = &card{title: messages.Say("Your answer"), style: theme.Accent, paragraphs: g.marking}
	case run.FixFailed && g.faultOf != run.Run:
		g.faultOf, g.marking, g.card = run.Run, nil, faultCard(fixOnTrial(&run.State))
	}
}

func (g *guide) closeCard() { g.card, g.marking = nil, nil }

// currentGoal returns nil if the run has no goal left.
func currentGoal(s *source.State) *scenarios.Goal {
	if s.Lesson == nil || s.Goal >= len(s.Lesson.Goals) {
		return nil
	}
	return &s.Lesson.Goals[s.Goal]
}

func (g *guide) note(record progress.Record) {
	if err := g.book.Note(g.run.Lesson, record); err != nil {
		g.notice.refuse(err.Error())
	}
}

// conclude keeps a verdict that the learner may still be reading.
func (g *guide) conclude() {
	lesson := g.run.Lesson
	paragraphs := slices.Concat(g.marking, g.verdict())
	if len(paragraphs) > 0 {
		paragraphs = append(paragraphs, nil)
	}
	paragraphs = append(paragraphs, text.Plain(messages.ProgramText(lesson.Takeaway)))
	if lesson.InGo != "" {
		paragraphs = append(paragraphs, text.Styled(theme.Accent|theme.Bold, messages.ProgramText(lesson.InGo)))
	}
	g.concluded = true
	g.note(progress.Record{Finished: true})
	g.card = &card{title: messages.Say("What to take away"), keepEnd: true, style: theme.Good, paragraphs: paragraphs}
	if len(lesson.Goals) > 0 {
		g.card.title = theme.Tick + " " + messages.Say("Goal reached") + theme.Dot + g.card.title
	}
	if g.leadsToTheCourse() {
		g.card.foot = messages.Say("To learn more, press n or run canopy learn.")
	}
}

// shownCard leaves the card's foot, which names a key, out of a picture.
func (g *guide) shownCard() *card {
	c := *g.card
	c.foot = when(!g.pictured, c.foot)
	return &c
}

// change restarts the run with another value of a setting.
func (g *guide) change(setting, value string) {
	g.board.Tree.ForgetFolds()
	g.restart(source.Restart{Set: []string{setting + "=" + value}})
}

// restart leaves the new run paused if the question or a dialog covers it.
func (g *guide) restart(c source.Restart) {
	covered := g.dialogs.current != nil
	if !g.asking {
		g.closeCard()
		g.dialogs.resume = covered
	}
	c.Paused = g.asking || covered
	g.run.send(c)
}
