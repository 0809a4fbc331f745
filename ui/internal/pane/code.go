package pane

import (
	"path"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

// codeView shows a source file, with the lines marked at which coroutines wait.
type codeView struct {
	widget.Scroller
	tree    *Tree
	files   sourceFiles
	opening engine.Location // the function that a lesson is about
	name    string          // of the file on screen, after a separator
	excerpt *excerpt        // shown in place of the selection's code, if not nil
}

// findOpening looks at the version of the lesson that runs now.
func (v *codeView) findOpening(s *source.State) {
	if s.Lesson.Tree != nil { // each of its nodes has a place
		v.opening = engine.Location{}
		return
	}
	pc := reflect.ValueOf(s.Lesson.Body(s.Settings)).Pointer()
	file, line := runtime.FuncForPC(pc).FileLine(pc)
	mark := "Fixed"
	if s.Version() == "broken" {
		mark = "Broken"
	}
	if opening := v.files.opening(engine.Location{File: file, Line: line}, mark); opening != v.opening {
		v.opening = opening
		v.Reset()
	}
}

func (v *codeView) fit(r room) {
	at := v.opening
	if v.excerpt != nil {
		at = engine.Location{File: v.excerpt.file}
	} else if !r.question {
		at = v.placeOfSelection()
	}
	file := v.files.file(at.File)
	if file == nil {
		v.name = ""
		v.Fill(text.Indent(text.Plain(messages.Say("There is no source to show: nothing here runs, or its file is not at hand.")).Wrap(r.width-2, 0), 1), 0, r.height)
		return
	}
	waiting := map[int][]*engine.Node{} // by line number
	for _, row := range v.tree.rows {
		if i := slices.IndexFunc(row.Node.Stack, func(l engine.Location) bool { return l.File == at.File }); i >= 0 && !row.More {
			line := row.Node.Stack[i].Line
			waiting[line] = append(waiting[line], row.Node)
		}
	}
	home, lines := homeLine(file, at.Line-1, r.height), make([]text.Line, len(file))
	if v.excerpt != nil {
		home = v.excerpt.home(len(file), r.height)
	}
	top, digits := v.Top(home, len(file), r.height), len(strconv.Itoa(len(file)))
	for i := top; i < min(len(file), top+r.height); i++ { // the rest stay empty, as a file may be long
		lines[i] = v.excerpt.dress(i, file[i], v.line(text.PadLeft(strconv.Itoa(i+1), digits), file[i], waiting[i+1], r.width)).Cut(r.width)
	}
	v.name = theme.Dot + path.Base(at.File)
	v.Fill(lines, home, r.height)
}

func (v *codeView) draw(room) (text.Box, []text.Line) {
	return text.Box{Title: text.Styled(theme.Bold, messages.Say("Code")+v.name)}, v.Lines()
}

// selectedLine returns the one line at which the selected node waits, after its place, or nil.
func (v *codeView) selectedLine() text.Line {
	for _, at := range v.tree.rows[v.tree.cursor].Node.Stack {
		if file := v.files.file(at.File); at.Line > 0 && at.Line <= len(file) {
			return text.Styled(theme.Quiet, place(at)+"  ").Join(file[at.Line-1].TrimLeft())
		}
	}
	return nil
}

// placeOfSelection returns where the selected node waits or, if it waits nowhere,
// where its closest relative does. The opening, if known, comes before distant ones.
func (v *codeView) placeOfSelection() engine.Location {
	t, opening := v.tree, v.opening
	row := t.rows[t.cursor]
	selected, end := row.Node, subtreeEnd(t.rows, t.cursor)
	if g := selected.Go; g != nil && len(selected.Stack) == 0 && g.At.Line > 0 && g.At.Line <= len(v.files.file(g.At.File)) {
		return g.At
	}
	stem := func(n *engine.Node) string { return strings.TrimRight(n.Name, "0123456789~") }
	relations := []func(i int, n *engine.Node) bool{
		func(i int, _ *engine.Node) bool { return i == t.cursor },
		func(_ int, n *engine.Node) bool { return n.Wait != nil && n.Wait.OnID == selected.ID },
		func(i int, _ *engine.Node) bool { return t.cursor < i && i < end },
		func(_ int, n *engine.Node) bool { return n.Parent == selected.Parent && stem(n) == stem(selected) },
		func(int, *engine.Node) bool { return opening.Line == 0 },
	}
	for _, related := range relations {
		for i, other := range t.rows {
			places := other.Node.Stack
			if start := other.Node.Start; start != nil && opening.Line == 0 {
				places = []engine.Location{*start}
			}
			if len(places) == 0 || !related(i, other.Node) {
				continue
			}
			for _, at := range places {
				if at.Line > 0 && at.Line <= len(v.files.file(at.File)) {
					return at
				}
			}
		}
	}
	return opening
}

// homeLine returns the first line to show. It is the top of the function around
// focus if that fits, so the pane keeps still while a coroutine moves within it.
func homeLine(file []text.Line, focus, height int) int {
	start := min(max(focus, 0), len(file)-1)
	for start > 0 && !starts(file[start], "func ") && !starts(file[start], "var ") {
		start--
	}
	top := start
	for top > 0 && starts(file[top-1], "//") && (height > 12 || top == start) {
		top--
	}
	if stride := max(1, height/3); focus >= top+height-1 {
		top += (focus - top - height + 1 + stride) / stride * stride
	}
	return max(0, min(top, focus, len(file)-height))
}

// line draws one line of code, and names who waits there.
func (v *codeView) line(number string, code text.Line, waiting []*engine.Node, width int) text.Line {
	if len(waiting) == 0 {
		return text.Styled(theme.Quiet, " "+number+" ").Join(code)
	}
	who := waiting[0]
	gutter := text.Styled(lookOf(who).Style, lookOf(who).Glyph+number)
	if selected := v.tree.rows[v.tree.cursor].Node; slices.Contains(waiting, selected) {
		who, gutter, code = selected, text.Styled(theme.Accent|theme.Bold|theme.Reverse, theme.Cursor+number), code.With(theme.Bold)
	}
	tag := who.Name
	if len(waiting) > 1 {
		tag += " +" + messages.Number(len(waiting)-1)
	}
	line := gutter.Space(1).Join(code)
	if label := text.Styled(lookOf(who).Style|theme.Reverse, " "+tag+" "); line.Width()+label.Width() < width {
		return text.Spread(line, label, width)
	}
	return line
}

// lookOf shows a root's body, whose node is a scope, as the coroutine that it is.
func lookOf(n *engine.Node) theme.Look {
	if n.Scope != nil && n.State == engine.Running && n.Wait != nil {
		return theme.States[engine.Blocked]
	}
	return theme.States[n.State]
}
