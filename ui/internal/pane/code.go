package pane

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// Code is a source file, with the lines marked at which coroutines wait.
type Code struct {
	Name  string // "" if there is no source to show
	Focus int    // the index of the line to keep in view

	lines    []text.Line
	waiting  map[int][]*engine.Node // by line index
	selected *engine.Node
}

// CodeFor finds the source for the selected row: where it waits or, if it waits
// nowhere, where its closest kin does. opening, if known, comes before distant kin.
func CodeFor(t Tree, sources *Sources, opening engine.Location) Code {
	row := t.Rows[t.Cursor]
	selected, end := row.Node, subtreeEnd(t.Rows, t.Cursor)
	stem := func(n *engine.Node) string { return strings.TrimRight(n.Name, "0123456789~") }
	kin := []func(i int, n *engine.Node) bool{
		func(i int, _ *engine.Node) bool { return i == t.Cursor },
		func(_ int, n *engine.Node) bool { return n.Wait != nil && n.Wait.OnID == selected.ID },
		func(i int, _ *engine.Node) bool { return t.Cursor < i && i < end },
		func(_ int, n *engine.Node) bool { return n.Parent == selected.Parent && stem(n) == stem(selected) },
		func(int, *engine.Node) bool { return opening.Line == 0 },
	}
	for _, related := range kin {
		for i, other := range t.Rows {
			places := other.Node.Stack
			if start := other.Node.Start; start != nil && opening.Line == 0 {
				places = []engine.Location{*start}
			}
			if len(places) == 0 || !related(i, other.Node) {
				continue
			}
			for _, at := range places {
				if at.Line > 0 && at.Line <= len(sources.file(at.File)) {
					return CodeAt(t, sources, at)
				}
			}
		}
	}
	return CodeAt(t, sources, opening)
}

// CodeAt shows a given place.
func CodeAt(t Tree, sources *Sources, at engine.Location) Code {
	c := Code{lines: sources.file(at.File), Focus: at.Line - 1, waiting: map[int][]*engine.Node{}, selected: t.Rows[t.Cursor].Node}
	if c.lines == nil {
		return Code{}
	}
	c.Name = path.Base(at.File)
	for _, row := range t.Rows {
		i := slices.IndexFunc(row.Node.Stack, func(l engine.Location) bool { return l.File == at.File })
		if i >= 0 && !row.More {
			line := row.Node.Stack[i].Line - 1
			c.waiting[line] = append(c.waiting[line], row.Node)
		}
	}
	return c
}

// Len returns the number of lines in the file.
func (c Code) Len() int { return len(c.lines) }

// Top returns the first line to show. It starts at the top of the function in
// focus if that fits, so the pane keeps still while a coroutine moves within it.
func (c Code) Top(height int) int {
	start := min(max(c.Focus, 0), len(c.lines)-1)
	for start > 0 && !starts(c.lines[start], "func ") && !starts(c.lines[start], "var ") {
		start--
	}
	top := start
	for top > 0 && starts(c.lines[top-1], "//") && (height > 12 || top == start) {
		top--
	}
	if stride := max(1, height/3); c.Focus >= top+height-1 {
		top += (c.Focus - top - height + 1 + stride) / stride * stride
	}
	return max(0, min(top, c.Focus, len(c.lines)-height))
}

// Lines draws the file from a line on.
func (c Code) Lines(top, width, height int) []text.Line {
	digits := len(strconv.Itoa(len(c.lines)))
	var lines []text.Line
	for i := top; i < min(len(c.lines), top+height); i++ {
		number := fmt.Sprintf("%*d", digits, i+1)
		waiting := c.waiting[i]
		if len(waiting) == 0 {
			lines = append(lines, text.Styled(theme.Quiet, " "+number+" ").Join(c.lines[i]).Cut(width))
			continue
		}
		who, code := waiting[0], c.lines[i]
		look := lookOf(who)
		gutter := text.Styled(look.Style, look.Glyph+number)
		if slices.Contains(waiting, c.selected) {
			who, look = c.selected, lookOf(c.selected)
			gutter, code = text.Styled(theme.Accent|theme.Bold|theme.Reverse, theme.Cursor+number), code.With(theme.Bold)
		}
		tag := who.Name
		if len(waiting) > 1 {
			tag += " +" + messages.Number(len(waiting)-1)
		}
		line := gutter.Space(1).Join(code)
		if label := text.Styled(look.Style|theme.Reverse, " "+tag+" "); line.Width()+label.Width() < width {
			line = text.Spread(line, label, width)
		}
		lines = append(lines, line.Cut(width))
	}
	return lines
}

// lookOf shows a root's body, whose node is a scope, as the coroutine that it is.
func lookOf(n *engine.Node) theme.Look {
	if n.Scope != nil && n.State == engine.Running && n.Wait != nil {
		return theme.States[engine.Blocked]
	}
	return theme.States[n.State]
}
