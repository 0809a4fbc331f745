package plain

import (
	"fmt"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"canopy/scenarios/tree"
)

// A writer writes the functions of one tree. A user's text reaches the code only as
// one of names, or through %q.
type writer struct {
	root     *tree.Node
	names    map[*tree.Node]string // of the functions and channels
	channels map[string]*tree.Node
	senders  map[string]int // of each channel

	tracks   bool                // the calls report to a replay
	failable map[*tree.Node]bool // the replay makes these fail

	text   strings.Builder
	count  int // of the lines in text
	indent int
	lines  map[place]int
}

func newWriter(root *tree.Node) *writer {
	w := &writer{
		root: root, names: map[*tree.Node]string{}, channels: map[string]*tree.Node{}, senders: map[string]int{},
		failable: map[*tree.Node]bool{}, lines: map[place]int{},
	}
	taken := map[string]bool{}
	for n := range root.Walk() {
		stem := identifier(n.Name)
		name := stem
		for i := 2; taken[name]; i++ {
			name = stem + strconv.Itoa(i)
		}
		taken[name], w.names[n] = true, name
		for _, child := range n.Children {
			if child.Channel {
				w.channels[child.Name], w.senders[child.Name] = child, n.Senders(child.Name)
			}
		}
	}
	return w
}

// ownWords are the names that the generated functions use, besides packages and helpers,
// and those of Go's own that they or the helpers need.
var ownWords = strings.Fields(`main init ctx gctx cancel g wg i ok err late restarts script sceneEnd
	append bool close error false int len make max min new nil string true`)

// identifier makes fraudCheck of fraud-check, and avoids the names that mean something else.
func identifier(name string) string {
	var id []rune
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := []rune(word)
		if len(id) > 0 {
			letters[0] = unicode.ToUpper(letters[0])
		}
		id = append(id, letters...)
	}
	text := string(id)
	switch {
	case text == "" || unicode.IsDigit(id[0]):
		return "node" + text
	case token.IsKeyword(text), slices.Contains(ownWords, text), provided(text),
		strings.HasSuffix(text, sendersSuffix):
		return text + "Node"
	}
	return text
}

// line writes one line, indented by the braces that are open.
func (w *writer) line(format string, args ...any) {
	if strings.HasPrefix(format, "}") {
		w.indent--
	}
	tabs := w.indent
	if strings.HasPrefix(format, "case ") {
		tabs--
	}
	if format != "" {
		w.text.WriteString(strings.Repeat("\t", tabs))
	}
	fmt.Fprintf(&w.text, format+"\n", args...)
	w.count++
	if strings.HasSuffix(format, "{") {
		w.indent++
	}
}

// mark says that the next line is where n is at that stage.
func (w *writer) mark(n *tree.Node, at stage) { w.lines[place{n, at}] = w.count + 1 }

// duration spells d as a Go programmer would. As one of several arguments, gofmt wants it tight.
func duration(d time.Duration, tight bool) string {
	units := []struct {
		name string
		size time.Duration
	}{
		{"Hour", time.Hour}, {"Minute", time.Minute}, {"Second", time.Second},
		{"Millisecond", time.Millisecond}, {"Microsecond", time.Microsecond}, {"Nanosecond", 1},
	}
	times := " * "
	if tight {
		times = "*"
	}
	for _, unit := range units {
		if d == unit.size {
			return "time." + unit.name
		}
		if d > 0 && d%unit.size == 0 {
			return fmt.Sprintf("%d%stime.%s", d/unit.size, times, unit.name)
		}
	}
	return "0"
}
