package dashboard

import (
	"slices"

	"canopy/engine"
	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// The guide leads the learner through the course, with cards and a prompt.
type guide struct {
	parts
	card     *card
	finished map[string]bool // the lessons, by ID, since launch

	asking    bool // the card is the lesson's question
	answer    int  // counted from 1; 0 if there is none to mark
	concluded bool // the takeaway has been shown
	pictured  bool // the screen is for a picture, where nobody can press a key
}

func (g *guide) keys() widget.Keys {
	var nextHint string
	if next := g.following(); next != nil && g.concluded {
		nextHint = messages.Say("next: %s", next.ID)
	}
	versionHint := map[string]string{"broken": messages.Say("fixed code"), "fixed": messages.Say("broken code")}[g.run.Version()]
	return widget.Keys{
		{Names: "m", Help: messages.Say("lessons and settings"), Hint: messages.Say("lessons"), Needs: source.Lessons, Do: g.openMenu},
		{Names: "n", Help: messages.Say("next lesson, or a script's next scene"), Hint: nextHint, Needs: source.Lessons, Do: g.next},
		{Names: "b", Help: messages.Say("flip between the broken and the fixed code"), Hint: versionHint, Needs: source.Lessons, Do: g.flipVersion},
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
		*g = guide{parts: g.parts, finished: g.finished, asking: run.Asks, pictured: g.pictured}
		if g.asking {
			g.card = questionCard(run.Lesson)
		}
	case g.asking || g.pictured || run.InScript() || run.SlowMotion && !run.Paused:
	case !g.concluded && currentGoal(&run.State) == nil && (run.Goal > 0 || stopped && run.Lesson.Takeaway != ""):
		g.conclude()
	case g.answer > 0 && stopped && run.Version() != "fixed": // the question is about the broken code
		g.card = &card{title: messages.Say("Your answer"), style: theme.Accent, paragraphs: g.verdict()}
	}
}

// currentGoal returns nil if the run has no goal left.
func currentGoal(s *source.State) *scenarios.Goal {
	if s.Lesson == nil || s.Goal >= len(s.Lesson.Goals) {
		return nil
	}
	return &s.Lesson.Goals[s.Goal]
}

func isCore(lesson *scenarios.Lesson) bool { return lesson.Core }

func (g *guide) conclude() {
	lesson, course := g.run.Lesson, g.run.Course
	g.concluded, g.finished[lesson.ID] = true, true
	g.card = &card{title: messages.Say("What to take away"), style: theme.Good, paragraphs: append(g.verdict(), text.Plain(messages.Text(lesson.Takeaway)))}
	if len(lesson.Goals) > 0 {
		g.card.title = theme.Tick + " " + messages.Say("Goal reached") + theme.Dot + g.card.title
	}
	rest := course[slices.Index(course, lesson)+1:]
	if core := slices.IndexFunc(rest, isCore); lesson.Core && core > 0 {
		g.card.foot = messages.Say("the half-hour course goes on with %s: press m", rest[core].ID)
	}
}

// shownCard leaves the card's foot, which names a key, out of a picture.
func (g *guide) shownCard() *card {
	c := *g.card
	c.foot = when(!g.pictured, c.foot)
	return &c
}

// prompt is what stands under the header: the goal, a script's caption, or what runs.
func (g *guide) prompt(width int) []text.Line {
	const captionLines = 3
	var line text.Line
	switch run, goal := g.run, currentGoal(&g.run.State); {
	case run.Lesson == nil && g.pictured: // a live run's sentence names keys
		return nil
	case run.Lesson == nil:
		line = text.Plain(run.About)
	case run.OffScript && !g.pictured:
		line = text.Styled(theme.Wait|theme.Bold, messages.Say("Off the script.")+" ").Add(theme.Bold, messages.Say("PageDown returns to it."))
	case run.Scripted && run.Caption != "":
		lines := text.Styled(theme.Bold, messages.Text(run.Caption)).Wrap(width-1, 0)
		return lines[:min(len(lines), captionLines)]
	case run.Scripted || g.asking || g.pictured || len(run.Lesson.Goals) == 0:
		line = text.Styled(theme.Bold, messages.Text(run.Lesson.Title))
	case goal == nil && g.card != nil: // the card says it, and needs the row
		return nil
	case goal == nil:
		line = text.Styled(theme.Good|theme.Bold, theme.Tick+" "+messages.Say("Goal reached.")+" ").Add(theme.Plain, messages.Say("Play on as you like."))
	default:
		label := messages.Say("Try:")
		if goals := len(run.Lesson.Goals); goals > 1 {
			label = messages.Say("Try %d/%d:", run.Goal+1, goals)
		}
		line = text.Styled(theme.Wait|theme.Bold, label+" ")
		return line.Add(theme.Bold, messages.Texts(goal.PromptFor(run.Outcome, run.Settings))).Wrap(width, line.Width())
	}
	return []text.Line{line.Cut(width)}
}

func (g *guide) open(lesson *scenarios.Lesson) {
	g.board.Tree.ClearFilter()
	g.board.Tree.ForgetFolds()
	g.run.send(source.Open{Lesson: lesson, Seed: g.run.Settings.Seed})
}

// following returns the lesson after this one, or nil if the course has no other.
// The sandbox is no step of the course.
func (g *guide) following() *scenarios.Lesson {
	course := slices.DeleteFunc(slices.Clone(g.run.Course), func(l *scenarios.Lesson) bool { return l.Tree != nil })
	if len(course) < 2 {
		return nil
	}
	return course[(slices.Index(course, g.run.Lesson)+1)%len(course)]
}

func (g *guide) next() {
	switch next := g.following(); {
	case g.run.InScript(): // a stray key must not end a talk
		g.run.send(source.NextScene)
	case next != nil:
		g.open(next)
	default:
		g.notice.refuse(messages.Say("This program has one lesson only."))
	}
}

func (g *guide) flipVersion() {
	if g.run.Version() == "" {
		g.notice.refuse(messages.Say("This lesson has one version only."))
		return
	}
	g.closeQuestion()
	g.change(scenarios.VersionSetting, map[string]string{"broken": "fixed", "fixed": "broken"}[g.run.Version()])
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
		g.card, g.dialogs.resume = nil, covered
	}
	c.Paused = g.asking || covered
	g.run.send(c)
}
