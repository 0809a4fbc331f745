package dashboard

import (
	"slices"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// A twinPage shows a lesson's program in plain Go: both versions side by side, or one at a time.
type twinPage struct {
	reader
	guide         *guide
	broken, fixed []text.Line // broken is nil if there is one version only
	onFixed       bool
	both          bool
	below         string // a sentence for the room below the code
}

func (g *guide) openTwin() {
	lesson := g.run.Lesson
	switch {
	case lesson.Tree != nil:
		g.notice.refuse(messages.Say("The code pane already shows this tree in plain Go. Press tab to go there."))
		return
	case lesson.Plain == "":
		g.notice.refuse(messages.Say("This lesson has no version in plain Go."))
		return
	}
	twin := pane.NewTwin(lesson.Plain)
	p := &twinPage{reader: reader{dialogs: g.dialogs}, guide: g, fixed: twin.Lines("fixed"), onFixed: g.run.Version() == "fixed"}
	if currentGoal(&g.run.State) == nil || g.run.InScript() { // sooner, it would give the answer away
		p.below = messages.ProgramText(lesson.InGo)
	}
	switch {
	case offersFixes(&g.run.State):
		p.fixed, p.below = twin.Unsigned("broken"), messages.Say("The fixed code appears here when you have found the fix.")
	case twin.Varies():
		p.broken = twin.Lines("broken")
	}
	g.dialogs.open(p)
}

func (p *twinPage) keys() widget.Keys {
	other := messages.Say("fixed code")
	if p.onFixed {
		other = messages.Say("broken code")
	}
	return slices.Concat(widget.Keys{
		{Names: "b left right", Hint: when(p.broken != nil && !p.both, other), Do: func() { p.onFixed = !p.onFixed }},
		{Names: "g", Do: p.dialogs.close},
		{Names: "n", Hint: p.guide.nextHint(), Do: func() {
			p.dialogs.close()
			p.guide.next()
		}},
	}, p.reader.keys())
}

func (p *twinPage) fit(width, height int) {
	width -= 4
	half := max(widest(p.broken)+2, min(width/2, width-widest(p.fixed)))
	p.both = p.broken != nil && half+widest(p.fixed) <= width
	var lines []text.Line
	switch {
	case p.both:
		p.title, lines = messages.Say("In plain Go"), p.sideBySide(half)
	case p.broken == nil:
		p.title, lines = messages.Say("In plain Go"), slices.Clone(p.fixed)
	case p.onFixed:
		p.title, lines = messages.Say("In plain Go: the fixed code"), slices.Clone(p.fixed)
	default:
		p.title, lines = messages.Say("In plain Go: the broken code"), slices.Clone(p.broken)
	}
	for i := range lines {
		lines[i] = lines[i].Cut(width)
	}
	if sentence := text.Styled(theme.Accent, p.below).Wrap(width, 0); len(lines)+len(sentence) < height-2 {
		lines = slices.Concat(lines, []text.Line{nil}, sentence)
	}
	p.Fill(lines, 0, height-2)
}

func (p *twinPage) sideBySide(half int) []text.Line {
	left := slices.Concat([]text.Line{text.Styled(theme.Bad|theme.Bold, " "+messages.Say("broken")), nil}, p.broken)
	right := slices.Concat([]text.Line{text.Styled(theme.Good|theme.Bold, " "+messages.Say("fixed")), nil}, p.fixed)
	lines := make([]text.Line, max(len(left), len(right)))
	copy(lines, left)
	for i, line := range right {
		lines[i] = lines[i].Fit(half).Join(line)
	}
	return lines
}

func widest(lines []text.Line) (width int) {
	for _, line := range lines {
		width = max(width, line.Width())
	}
	return width
}
