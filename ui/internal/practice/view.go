package practice

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"canopy/engine"
	"canopy/scenarios/practice"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/practice/workbook"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

const (
	listWidth   = 45
	listFrom    = listWidth + 78 // the width from which the list stands beside the exercise
	leastPage   = 3              // rows, with its border
	leastFigure = 8
	roomyFigure = 13
	allHintsAt  = 30 // the height from which the earlier hints stay on screen
)

// Draw returns the screen as Fit has laid it out.
func (s *Screen) Draw() []text.Line { return s.lines }

// Fit lays the screen out, and settles its scrolling.
func (s *Screen) Fit(width, height int) {
	header := s.header(width)
	height--
	var body []text.Line
	switch {
	case s.page == listPage:
		s.list.Fill(s.rows(), height-2)
		body = s.list.Draw(s.listBox(), width)
	case width >= listFrom:
		rows := s.rows()
		for i, e := range s.exercises {
			mark := text.Plain("  ")
			if e == s.current {
				mark, rows[i] = text.Styled(theme.Accent|theme.Bold, theme.Cursor+" "), rows[i].With(theme.Bold)
			}
			rows[i] = mark.Join(rows[i])
		}
		body = s.listBox().Around(rows, listWidth, height)
		for i, line := range s.fitExercise(width-listWidth, height) {
			body[i] = body[i].Join(line)
		}
	default:
		body = s.fitExercise(width, height)
	}
	s.lines = append([]text.Line{header}, body...)
}

func (s *Screen) title(e *exercise) string {
	return messages.Say("%d. %s", slices.Index(s.exercises, e)+1, messages.Text(e.Title))
}

func (s *Screen) header(width int) text.Line {
	left := text.Styled(theme.Good|theme.Bold, " canopy").Add(theme.Quiet, theme.Dot).Add(theme.Bold, s.title(s.current))
	solved, all := s.solved(), len(s.exercises)
	right := text.Plain(" " + messages.Say("%d of %d pass", solved, all) + " ")
	if left.Width()+right.Width()+all < width {
		right = widget.Progress(solved, all, all).Join(right)
	}
	return text.Spread(left, right, width)
}

func (s *Screen) listBox() text.Box {
	return text.Box{Title: text.Styled(theme.Bold, messages.Say("Exercises"))}
}

func (s *Screen) rows() (rows []text.Line) {
	for i, e := range s.exercises {
		mark := text.Styled(theme.Quiet, theme.States[engine.Sleeping].Glyph)
		if !s.unsolved(e) {
			mark = text.Styled(theme.Good, theme.Tick)
		} else if failed := theme.States[engine.Failed]; e.verdict != nil {
			mark = text.Styled(failed.Style, failed.Glyph)
		}
		rows = append(rows, mark.Space(3-len(messages.Number(i+1))).Add(theme.Plain, s.title(e)))
	}
	return rows
}

// fitExercise puts the words above the page. Where they are too many, the first ones give way.
func (s *Screen) fitExercise(width, height int) []text.Line {
	paragraphs := slices.Concat(s.verdictWords(), s.hintWords(height >= allHintsAt))
	if s.notice != "" {
		paragraphs = append(paragraphs, text.Styled(theme.Wait|theme.Bold, s.notice))
	}
	const longest = 4 // rows; a panic's message can have any length
	words := text.Plain(messages.Say("Edit and save: %s", s.book.Path(s.current.Exercise))).Wrap(width-2, 2)
	if s.current.Untouched && s.hint == 0 && s.page != contractPage {
		words = append(words, text.Styled(theme.Quiet, messages.Say("The comment in that file says what the function must do. Press c to read it.")).Wrap(width-2, 2)...)
	}
	for _, paragraph := range paragraphs {
		lines := paragraph.Wrap(width-2, 2)
		words = append(words, lines[:min(len(lines), longest)]...)
	}
	words = text.Indent(words[max(0, len(words)-(height-leastPage)):], 1)
	return append(words, s.fitPage(width, height-len(words))...)
}

func (s *Screen) verdictWords() (words []text.Line) {
	e, failed := s.current, theme.States[engine.Failed]
	say := func(style theme.Style, sentence string) { words = append(words, text.Styled(style, sentence)) }
	switch {
	case e.due && !s.jobs.tested:
		say(theme.Wait, theme.Playing+" "+messages.Say("The test is running. The first time, Go compiles its standard library, which can take a minute."))
	case e.due:
		say(theme.Wait, theme.Playing+" "+messages.Say("The test is running."))
	case s.jobs.trouble != nil && (e.verdict == nil || e.verdict.Sum != e.Sum):
		say(failed.Style|theme.Bold, failed.Glyph+" "+s.jobs.trouble.Error())
	case e.verdict == nil:
	case e.verdict.Outcome == workbook.Passed:
		say(theme.Good|theme.Bold, theme.Tick+" "+e.verdict.Sentence())
		say(theme.Plain, messages.Text(e.Rule))
		if s.solved() == len(s.exercises) {
			say(theme.Accent|theme.Bold, messages.Say("All exercises pass. Now look for these faults in your own code: canopy watch --test ./yourpackage"))
		} else if s.page == workPage {
			say(theme.Accent, messages.Say("Press s to compare with the model solution, or n for the next exercise."))
		}
	default:
		say(failed.Style|theme.Bold, failed.Glyph+" "+e.verdict.Sentence())
	}
	if e.TestChanged {
		say(theme.Wait, testChanged())
	}
	return words
}

func (s *Screen) hintWords(withEarlier bool) (words []text.Line) {
	e := s.current
	for i, hint := range e.Hints[:s.hint] {
		if s.unsolved(e) && (withEarlier || i+1 == s.hint) {
			words = append(words, text.Styled(theme.Accent, messages.Say("Hint %d of %d: %s", i+1, len(e.Hints), messages.Text(hint))))
		}
	}
	return words
}

func (s *Screen) fitPage(width, height int) []text.Line {
	e := s.current
	switch {
	case s.page == outputPage, s.page == workPage && e.verdict != nil && e.verdict.Outcome == workbook.NotCompiled && len(e.verdict.Places) == 0:
		return s.fitOutput(width, height)
	case s.page == contractPage:
		return s.fitContract(width, height)
	case s.page == solutionPage:
		return s.fitCode(messages.Say("Model solution"), e.Solution(), changedLines(e.Exercise), theme.Look{Glyph: theme.Added, Style: theme.Good}, width, height)
	case e.figure != nil && height >= leastFigure:
		return e.fitFigure(width, height)
	}
	v := cmp.Or(e.verdict, &workbook.Verdict{Work: e.Work}) // the code as it was tested, so that the marks stay on their lines
	if len(v.Files) == 0 {
		return s.fitText(messages.Say("Code"), []string{messages.Say("Press r to write the exercise again, as it was handed out.")}, width, height)
	}
	name, faults := v.Opening().File, []int(nil)
	for _, at := range v.Places {
		if at.File == name {
			faults = append(faults, at.Line)
		}
	}
	above := s.inPlaceOfTree(width)
	if height-len(above) < leastPage {
		above = nil
	}
	return append(above, s.fitCode(messages.Say("Code")+theme.Dot+name, v.Files[name], faults, theme.States[engine.Failed], width, height-len(above))...)
}

// fitFigure puts the legend above the tree, if there is room for both.
func (e *exercise) fitFigure(width, height int) []text.Line {
	var above []text.Line
	if lines := wrapAll(theme.Quiet, []string{e.legend}, width-4); e.legend != "" && height-len(lines) >= roomyFigure {
		above = text.Indent(lines, 3)
	}
	e.figure.Fit(width, height-len(above))
	return append(above, e.figure.Draw()...)
}

// inPlaceOfTree says what the tree waits for or why there is none, or lists the compiler's other errors.
func (s *Screen) inPlaceOfTree(width int) []text.Line {
	const most = 4
	var sentences []string
	switch e := s.current; {
	case e.due || e.verdict == nil:
	case e.verdict.Outcome == workbook.NotCompiled:
		sentences = e.verdict.Output[min(1, len(e.verdict.Output)):]
	case e.noTree != nil:
		sentences = []string{whyNoTree(e.noTree)}
	case e.wantsTree() && !s.jobs.built:
		sentences = []string{messages.Say("canopy runs the test again, to draw your goroutines here. The first time, Go compiles its standard library for that, which can take a minute. You can start to edit.")}
	case e.wantsTree():
		sentences = []string{messages.Say("canopy runs the test again, to draw your goroutines here.")}
	}
	lines := wrapAll(theme.Quiet, sentences, width-4)
	return text.Indent(lines[:min(len(lines), most)], 3)
}

func wrapAll(style theme.Style, sentences []string, width int) (lines []text.Line) {
	for _, sentence := range sentences {
		lines = append(lines, text.Styled(style, sentence).Wrap(width, 0)...)
	}
	return lines
}

// fitCode has the marked lines in the middle, or else opens at the comment that holds the contract.
func (s *Screen) fitCode(title string, code []byte, marked []int, look theme.Look, width, height int) []text.Line {
	rows, home := height-2, 0
	if len(marked) > 0 {
		first, last := slices.Min(marked), slices.Max(marked)
		home = max(0, first-1-max(0, rows-(last-first+1))/2)
	} else if before, _, found := bytes.Cut(code, []byte("// Contract:")); found {
		home = bytes.Count(before[:bytes.LastIndex(before, []byte("\n\n"))+1], []byte("\n")) + 1
	}
	s.scroller.Fill(pane.Listing(code, marked, look, width-2), home, rows)
	box := s.scroller.Box(title)
	box.Padding = 0
	return box.Around(s.scroller.Lines(), width, height)
}

// changedLines returns the numbers of the model solution's lines that are new, but for its imports.
func changedLines(e practice.Exercise) (numbers []int) {
	solution := strings.Split(string(e.Solution()), "\n")
	body := slices.IndexFunc(solution, func(line string) bool { return strings.HasPrefix(line, "func ") })
	for _, d := range lcs.DiffLines(strings.Split(string(e.HandedOut()), "\n"), solution) {
		for i := max(body, d.ReplStart); i < d.ReplEnd; i++ {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

func (s *Screen) fitOutput(width, height int) []text.Line {
	var output []string
	if v := s.current.verdict; v != nil {
		output = v.Output
	}
	return s.fitText(messages.Say("Output"), output, width, height)
}

// fitContract shows the file's comments, which stay English there, in the learner's language.
func (s *Screen) fitContract(width, height int) []text.Line {
	var lines []string
	for _, paragraph := range s.current.Contract() {
		lines = append(lines, "", messages.Text(paragraph))
	}
	return s.fitText(messages.Say("The comments in %s", s.current.File), lines[1:], width, height)
}

func (s *Screen) fitText(title string, lines []string, width, height int) []text.Line {
	s.scroller.Fill(wrapAll(theme.Plain, lines, width-4), 0, height-2)
	return s.scroller.Box(title).Around(s.scroller.Lines(), width, height)
}
