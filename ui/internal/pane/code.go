package pane

import (
	"path"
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
	lessonCode
	tree    *Tree
	files   sourceFiles
	name    string   // of the file on screen, after a separator
	excerpt *excerpt // shown in place of the selection's code, if not nil
	bare    bool     // it uses the rows of its border too, so that a question's code is whole
}

// findOpening looks at the version of the lesson that runs now.
func (v *codeView) findOpening(s *source.State) {
	before := v.opening
	v.take(s, &v.files)
	if v.opening != before {
		v.Reset()
	}
}

// choose decides which lines of which file to list, and the first one in view.
func (v *codeView) choose(r room) (name string, shown []int, home int) {
	if e := v.excerpt; e != nil {
		shown = v.files.file(e.file).whole("")
		return e.file, shown, e.home(shown, r.height)
	}
	t, at := v.tree, v.opening
	pinned := len(v.essence) > 0 && (t.lost || t.rows[t.cursor].Node.Path == t.state.Lesson.Select)
	if !r.question && !pinned {
		at = v.placeOfSelection()
	}
	if len(v.essence) > 0 && at == v.opening {
		shown, home = v.listing(v.files.file(at.File), r)
		return at.File, shown, home
	}
	file := v.files.file(at.File)
	shown = file.whole(v.version)
	if !slices.Contains(shown, at.Line-1) { // one version calls the code of another
		shown = file.whole("")
	}
	return at.File, shown, homeLine(file.lines, shown, at.Line-1, r.height)
}

func (v *codeView) fit(r room) {
	v.bare = r.question && len(v.essence) > r.height
	if v.bare {
		r.width, r.height = r.width+2, r.height+2
	}
	name, shown, home := v.choose(r)
	file := v.files.file(name).lines
	if file == nil {
		v.name = ""
		v.Fill(text.Indent(text.Plain(messages.Say("There is no source to show: nothing here runs, or its file was not found.")).Wrap(r.width-2, 0), 1), 0, r.height)
		return
	}
	waiting := v.waitingIn(name, shown, r)
	lines := make([]text.Line, len(shown))
	top, digits := v.Top(home, len(shown), r.height), len(strconv.Itoa(len(file)))
	for n := top; n < min(len(shown), top+r.height); n++ { // the rest stay empty, as a file may be long
		if i := shown[n]; i != gap {
			code := signed(file[i], v.sign, v.sign != "" && name == v.opening.File && slices.Contains(v.changed, i))
			lines[n] = v.excerpt.highlight(i, file[i], v.line(text.PadLeft(strconv.Itoa(i+1), digits), code, waiting[i], r.width)).Cut(r.width)
		}
	}
	v.name = theme.Dot + path.Base(name)
	v.Fill(lines, home, r.height)
}

// waitingIn returns who waits at each line index: at the innermost of their lines that is shown.
func (v *codeView) waitingIn(file string, shown []int, r room) map[int][]*engine.Node {
	waiting := map[int][]*engine.Node{}
	if r.question {
		return waiting
	}
	listed := func(l engine.Location) bool {
		return l.File == file && (len(v.essence) == 0 || slices.Contains(shown, l.Line-1))
	}
	for _, row := range v.tree.rows {
		if i := slices.IndexFunc(row.Node.Stack, listed); i >= 0 && !row.More {
			line := row.Node.Stack[i].Line - 1
			waiting[line] = append(waiting[line], row.Node)
		}
	}
	return waiting
}

func (v *codeView) draw(room) (text.Box, []text.Line) {
	return text.Box{Title: text.Styled(theme.Bold, messages.Say("Code")+v.name)}, v.Lines()
}

// selectedLine returns the one line at which the selected node waits, after its place, or nil.
func (v *codeView) selectedLine() text.Line {
	for _, at := range v.tree.rows[v.tree.cursor].Node.Stack {
		if file := v.files.file(at.File).lines; at.Line > 0 && at.Line <= len(file) {
			return text.Styled(theme.Quiet, at.Short()+"  ").Join(file[at.Line-1].TrimLeft())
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
	if g := selected.Go; g != nil && len(selected.Stack) == 0 && g.At.Line > 0 && g.At.Line <= len(v.files.file(g.At.File).lines) {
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
				if at.Line > 0 && at.Line <= len(v.files.file(at.File).lines) {
					return at
				}
			}
		}
	}
	return opening
}

// homeLine returns the first of the shown lines to have in view. It is the top of the function
// around the line at focus if that fits, so the pane keeps still while a coroutine moves within it.
func homeLine(file []text.Line, shown []int, focus, height int) int {
	focus, _ = slices.BinarySearch(shown, focus)
	start := min(focus, len(shown)-1)
	for start > 0 && !starts(file[shown[start]], "func ") && !starts(file[shown[start]], "var ") {
		start--
	}
	top := start
	for top > 0 && starts(file[shown[top-1]], "//") && (height > 12 || top == start) {
		top--
	}
	if stride := max(1, height/3); focus >= top+height-1 {
		top += (focus - top - height + 1 + stride) / stride * stride
	}
	return max(0, min(top, focus, len(shown)-height))
}

// line draws one line of code, and names who waits there.
func (v *codeView) line(number string, code text.Line, waiting []*engine.Node, width int) text.Line {
	if len(waiting) == 0 {
		return text.Styled(theme.Quiet, " "+number).Join(code)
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
	line := gutter.Join(code)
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
