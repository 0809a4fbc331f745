package tree

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"canopy/engine"
)

const (
	rootWord    = "tree"
	channelWord = "channel"
)

// A LineError says what is wrong with a line of a tree's text.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

func (e *LineError) Unwrap() error { return e.Err }

// Parse reads a text that holds one tree and nothing else. Its error is a [*LineError].
func Parse(text string) (*Node, error) {
	var r Reader
	number := 0
	for line := range strings.Lines(text) {
		number++
		if err := r.Read(number, line); err != nil {
			return nil, &LineError{number, err}
		}
	}
	return r.Finish()
}

// A Reader builds a tree from the lines of a longer text. The zero Reader is ready.
type Reader struct {
	open  []openLine // from the root down to the latest line
	lines map[*Node]int
}

type openLine struct {
	node   *Node
	indent string
}

// Holds reports whether line is indented below the root's line.
func (r *Reader) Holds(line string) bool {
	return len(r.open) > 0 && deeper(indentOf(line), r.open[0].indent)
}

// deeper lets a tab count for more than any spaces, so that a line which mixes
// them up is still taken for a node, and refused as one.
func deeper(indent, than string) bool {
	return len(indent) > len(than) || strings.Count(indent, "\t") > strings.Count(than, "\t")
}

// indentOf makes a plain space of any other kind, except for a tab.
func indentOf(line string) string {
	var indent strings.Builder
	for _, r := range line {
		switch {
		case r == '\t':
			indent.WriteRune(r)
		case r == '\u3000': // as wide as two
			indent.WriteString("  ")
		case unicode.IsSpace(r):
			indent.WriteByte(' ')
		default:
			return indent.String()
		}
	}
	return ""
}

// Read takes the root's line first, and then each line below it with its indent.
func (r *Reader) Read(number int, line string) error {
	word, rest := cutWord(line)
	if word == "" || word[0] == '#' {
		return nil
	}
	n, isRoot := &Node{Name: word}, r.open == nil
	switch {
	case len(r.lines) == MaxLines:
		return fmt.Errorf("a tree may have %d lines at most; times=N makes copies of one", MaxLines)
	case isRoot && !strings.EqualFold(word, rootWord):
		return errors.New(`a tree starts with a line such as "tree request"`)
	case isRoot, strings.EqualFold(word, channelWord):
		n.Channel = !isRoot
		n.Name, rest = cutWord(rest)
		if n.Name == "" || strings.Contains(n.Name, "=") {
			return fmt.Errorf("%s needs a name after it", strings.ToLower(word))
		}
	}
	if err := checkName(n.Name); err != nil {
		return err
	}
	if err := n.readProperties(rest); err != nil {
		return err
	}
	if isRoot {
		r.lines = map[*Node]int{}
	} else if err := r.attach(n, indentOf(line)); err != nil {
		return err
	}
	r.open, r.lines[n] = append(r.open, openLine{n, indentOf(line)}), number
	return nil
}

// attach puts n below the line that its indent names, and closes those after that one.
func (r *Reader) attach(n *Node, indent string) error {
	depth := slices.IndexFunc(r.open, func(l openLine) bool { return l.indent == indent })
	if depth < 0 && strings.HasPrefix(indent, r.open[len(r.open)-1].indent) {
		depth = len(r.open)
	}
	switch {
	case depth <= 0:
		return fmt.Errorf("%s does not line up with a node above it; indent siblings alike, and do not mix tabs with spaces", n.Name)
	case depth > maxDepth:
		return errTooDeep
	}
	r.open = r.open[:depth]
	above := r.open[depth-1].node
	if above.Channel {
		return fmt.Errorf("nothing may stand below the channel %s; use sends=%[1]s or receives=%[1]s on a leaf", above.Name)
	}
	above.Children = append(above.Children, n)
	return nil
}

// Finish checks the tree as a whole, and returns it. Its error is a [*LineError].
func (r *Reader) Finish() (*Node, error) {
	if r.open == nil {
		return nil, &LineError{1, errors.New("the text holds no tree")}
	}
	root := r.open[0].node
	if at, err := root.settle(); err != nil {
		return nil, &LineError{r.lines[at], err}
	}
	return root, nil
}

func (n *Node) readProperties(text string) error {
	on := leaf | parent // which of the two is known only when the lines below have been read
	if n.Channel {
		on = channel
	}
	var given []string
	for text != "" && text[0] != '#' {
		key, value, rest, err := cutProperty(text)
		if err != nil {
			return err
		}
		p, err := propertyNamed(key, on)
		switch {
		case err != nil && value == "" && n.Fails != "" && given[len(given)-1] == "fails":
			return engine.Refusef("unknown property %q: a text of several words needs quotes, as in fails=\"card declined\"", excerpt(key))
		case err != nil:
			return err
		case slices.Contains(given, key):
			return engine.Refusef("%s is given twice", key)
		case value == "" && key == "fails":
			value = defaultError
		case value == "":
			return engine.Refusef("%s needs a value, as in %[1]s=%s", key, p.example)
		}
		if err := p.set(n, value); err != nil {
			return err
		}
		given, text = append(given, key), rest
	}
	if slices.Contains(given, "strategy") && n.Group() != "" { // the Node cannot tell a given fail-together from none
		return errStrategyOfGroup
	}
	return nil
}

// cutProperty takes KEY, KEY=VALUE or KEY="SOME WORDS" from the front of text.
func cutProperty(text string) (key, value, rest string, err error) {
	end := strings.IndexFunc(text+"=", func(r rune) bool { return r == '=' || unicode.IsSpace(r) })
	key = strings.ToLower(text[:end])
	rest, hasValue := strings.CutPrefix(strings.TrimSpace(text[end:]), "=")
	rest = strings.TrimSpace(rest)
	first, _ := utf8.DecodeRuneInString(rest)
	switch {
	case hasValue && isQuote(first):
		value, rest, err = cutQuoted(rest)
	case hasValue:
		value, rest = cutWord(rest)
	}
	return key, value, rest, err
}

// Slides and word processors put curly quotes in, and not always in pairs.
const doubleQuotes, singleQuotes = `"“”„«»`, `'‘’‚`

func isQuote(r rune) bool { return strings.ContainsRune(doubleQuotes+singleQuotes, r) }

// cutQuoted reads up to a quote of the opening kind that ends a word. A backslash
// before a quote or another backslash makes that an ordinary character.
func cutQuoted(text string) (value, rest string, err error) {
	chars := []rune(text)
	closers := singleQuotes
	if strings.ContainsRune(doubleQuotes, chars[0]) {
		closers = doubleQuotes
	}
	if chars[0] == '"' && strings.Contains(text[1:], `"`) {
		closers = `"`
	}
	var inner []rune
	for i := 1; i < len(chars); i++ {
		last := i+1 == len(chars)
		switch {
		case chars[i] == '\\' && !last && (chars[i+1] == '\\' || isQuote(chars[i+1])):
			i++
		case strings.ContainsRune(closers, chars[i]) && (last || unicode.IsSpace(chars[i+1])):
			return plainSpaces(string(inner)), strings.TrimSpace(string(chars[i+1:])), nil
		}
		inner = append(inner, chars[i])
	}
	return "", "", engine.Refusef("the quote before %q is not closed", excerpt(string(inner)))
}

func plainSpaces(text string) string { return strings.Join(strings.Fields(text), " ") }

func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	end := strings.IndexFunc(text+" ", unicode.IsSpace)
	return text[:end], strings.TrimSpace(text[end:])
}

// String returns the text of the tree whose root is n, which [Parse] reads back.
func (n *Node) String() string {
	var text strings.Builder
	text.WriteString(rootWord + " ")
	n.write(&text, "  ")
	return text.String()
}

func (n *Node) write(text *strings.Builder, indent string) {
	text.WriteString(n.Line() + "\n")
	for _, child := range n.Children {
		text.WriteString(indent)
		child.write(text, indent+"  ")
	}
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// Line returns n's name and properties as they are written.
func (n *Node) Line() string {
	words := []string{n.Name}
	if n.Channel {
		words = []string{channelWord, n.Name}
	}
	for _, p := range properties {
		switch value := p.get(n); {
		case value == "" || p.on&n.role() == 0:
		case p.key == "fails" && value == defaultError:
			words = append(words, p.key)
		case p.key == "fails":
			words = append(words, `fails="`+escaper.Replace(value)+`"`)
		default:
			words = append(words, p.key+"="+value)
		}
	}
	return strings.Join(words, " ")
}
