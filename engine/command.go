package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Verb is what a command does.
type Verb uint8

// The verbs.
const (
	VerbCancel   Verb = iota // cancels a scope, group or coroutine
	VerbFail                 // makes a coroutine end with [ErrInjected]
	VerbStrategy             // switches a scope's strategy
	VerbAction               // calls what [Action] registered
)

var verbNames = []string{"cancel", "fail", "strategy", "action"}

func (v Verb) String() string { return nameOf(verbNames, v) }

// A Command acts on a tree from outside.
type Command struct {
	Verb     Verb
	Path     string   // for VerbAction, the action's name
	Strategy Strategy `json:",omitempty"`

	// Node, if set, is the ID that the node at Path must have. A name can be
	// used again once the first node with it has been dropped; an ID cannot.
	Node uint64 `json:",omitempty"`
}

// String gives the form that [ParseCommand] reads.
func (c Command) String() string {
	path := c.Path
	if path != strings.TrimSpace(path) || startsWithQuote(path) || strings.ContainsFunc(path, unicode.IsControl) {
		path = strconv.Quote(path)
	}
	if c.Verb == VerbStrategy {
		path += " " + c.Strategy.String()
	}
	return c.Verb.String() + " " + path
}

// ParseCommand reads "cancel PATH", "fail PATH", "strategy PATH NAME" or
// "action NAME". A path may hold spaces, and may be a Go string in straight or
// curly quotes. The other words may have capitals.
func ParseCommand(text string) (Command, error) {
	verb, rest := cutWord(text)
	var c Command
	switch keyword(verb) {
	case "cancel":
	case "fail":
		c.Verb = VerbFail
	case "action":
		c.Verb = VerbAction
	case "strategy":
		c.Verb = VerbStrategy
		i := strings.LastIndexFunc(rest, unicode.IsSpace)
		if i < 0 {
			return c, errors.New("strategy needs a path and one of fail-together, isolate or restart")
		}
		var err error
		if c.Strategy, err = ParseStrategy(strings.TrimSpace(rest[i:])); err != nil {
			return c, err
		}
		rest = strings.TrimSpace(rest[:i])
	default:
		return c, fmt.Errorf("unknown command %q: use cancel PATH, fail PATH, strategy PATH NAME or action NAME", verb)
	}
	if rest == "" {
		return c, fmt.Errorf("%s needs something to act on", verb)
	}
	c.Path = rest
	if startsWithQuote(rest) {
		inner, closed := cutQuotes(rest)
		path, err := strconv.Unquote(`"` + inner + `"`)
		if !closed || err != nil {
			return c, fmt.Errorf("the quotes around %s do not match", rest)
		}
		c.Path = path
	}
	return c, nil
}

// startsWithQuote accepts the curly quotes that slides and word processors put in.
func startsWithQuote(text string) bool { return strings.IndexAny(text, `"“”„‘’`) == 0 }

// cutQuotes trims spaces, and then a pair of quotes if there is one.
func cutQuotes(text string) (inner string, found bool) {
	text = strings.TrimSpace(text)
	_, opening := utf8.DecodeRuneInString(text)
	_, closing := utf8.DecodeLastRuneInString(text[opening:])
	if !startsWithQuote(text) || !startsWithQuote(text[len(text)-closing:]) {
		return text, false
	}
	return text[opening : len(text)-closing], true
}

// keyword returns a word in the form in which it is looked up.
func keyword(word string) string {
	word, _ = cutQuotes(word)
	return strings.ToLower(word)
}

func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

// ErrTooLate matches the refusal of a command whose target has ended or is
// already stopping. Any other refusal means that the command is wrong.
var ErrTooLate = errors.New("too late")

// A Refusal says why a command or an edit cannot be carried out. It keeps its format,
// so that a viewer can say it in another language.
type Refusal struct {
	Template
	Text    string
	TooLate bool // it matches [ErrTooLate]
}

// Refusef is fmt.Errorf for a [Refusal]. The format should be a constant, whole sentence.
func Refusef(format string, args ...any) *Refusal {
	return &Refusal{Template: *newTemplate(format, args), Text: fmt.Sprintf(format, args...)}
}

func tooLate(format string, args ...any) *Refusal {
	r := Refusef(format, args...)
	r.TooLate = true
	return r
}

func (r *Refusal) Error() string {
	if r.TooLate {
		return ErrTooLate.Error() + ": " + r.Text
	}
	return r.Text
}

// Is makes a refusal that came too late match [ErrTooLate].
func (r *Refusal) Is(target error) bool { return r.TooLate && target == ErrTooLate }

// Do carries a command out, or says why it cannot. For a simulation use
// [Simulation.Do], which makes the command part of the run's record.
func (t *Tree) Do(c Command) error {
	t.lock()
	after, err := t.apply(c)
	t.unlock()
	if after != nil {
		after()
	}
	return err
}

// apply returns what is left to do once the lock is released.
func (t *Tree) apply(c Command) (after func(), err error) {
	n, after, err := t.target(c)
	if err != nil {
		return nil, err
	}
	c.Node = 0
	if n != nil {
		c.Path = n.path()
	}
	event := Event{Kind: EventCommand, Path: c.Path, Command: &c}
	if n != nil {
		event.Count, event.Opener = n.below().Alive, n.soleOpener()
		if n.parent != nil && n.parent.kind == KindGroup {
			event.Scope = n.parent.path()
		}
	} else {
		event.Text = t.actions[t.findAction(c.Path)].Label
	}
	t.log(event)
	switch c.Verb {
	case VerbCancel:
		n.cancel(n.cancellation(ByUser, ""))
	case VerbFail:
		cause := n.cancellation(ByInjection, "")
		n.more().injected = cause
		n.refresh()
		n.interrupt(cause)
	case VerbStrategy:
		n.scope.strategy = c.Strategy
	}
	return after, nil
}

// target finds the node or action of a command, and checks that it can act.
func (t *Tree) target(c Command) (n *node, do func(), err error) {
	if c.Verb > VerbAction || c.Strategy > Restart {
		return nil, nil, errors.New("unknown command")
	}
	if c.Verb == VerbAction {
		do, err = t.actionNamed(c.Path)
		return nil, do, err
	}
	n, nearest := t.root.find(c.Path)
	if n == nil {
		n, nearest = t.root.find(strings.TrimSuffix(c.Path, "/"))
	}
	if n != nil {
		n = n.addressee(c)
	}
	if c.Node != 0 && (n == nil || n.id != c.Node) {
		return nil, nil, tooLate("%s is gone", c.Path)
	}
	if n == nil {
		return nil, nil, Refusef("no node is at %s; choose from %s", c.Path, t.choices(c.Path, nearest))
	}
	return n, nil, n.refusal(c.Verb)
}

// refusal says why the verb cannot act on n, or is nil if it can.
func (n *node) refusal(verb Verb) error {
	switch {
	case n.kind == KindChannel:
		return Refusef("%s is a channel: it holds values and runs nothing", n.label())
	case verb == VerbFail && n.kind != KindCoroutine:
		return Refusef("%s is not a coroutine: only a coroutine can be made to fail", n.label())
	case verb == VerbStrategy && n.kind == KindGroup:
		return Refusef("%s is a group, and a group has no strategy", n.label())
	case verb == VerbStrategy && n.kind != KindScope:
		return Refusef("%s is a coroutine: the strategy belongs to its scope, %s", n.label(), n.parent.path())
	case n.closed, verb == VerbFail && n.settled():
		return tooLate("%s has already ended", n.label())
	case verb == VerbCancel && n.cause != nil, verb == VerbFail && n.state == Cancelling:
		return tooLate("%s is already stopping", n.label())
	case verb == VerbFail && n.state == Restarting:
		return tooLate("%s has just failed and waits to restart", n.label())
	}
	return nil
}

// choices names a few paths for one that is wrong: those that end in the same
// name, or else the last node on its way and that node's children.
func (t *Tree) choices(wrong string, nearest *node) string {
	const shown = 8
	var found []*node
	name := BaseName(wrong)
	t.root.walk(func(n *node) bool {
		if !n.isInline() && strings.HasPrefix(name, n.name) && n.label() == name {
			found = append(found, n)
		}
		return true
	})
	if len(found) == 0 {
		nearest = cmp.Or(nearest, t.root)
		if nearest.soleOpener() != "" && nearest.scope != nil {
			nearest = nearest.parent
		}
		found = append(found, nearest)
		for c := cmp.Or(nearest.inlineScope(), nearest.soleScope(), nearest).firstChild(); c != nil; c = c.next {
			found = append(found, c)
		}
	}
	var paths []string
	for _, n := range found[:min(shown, len(found))] {
		paths = append(paths, n.shortPath())
	}
	return joinFirst(paths, len(found), ", ")
}

// shortPath is n's path without the scopes on the way that a path may leave out.
func (n *node) shortPath() string {
	labels := []string{n.label()}
	for up := n.parent; up != nil; up = up.parent {
		if !up.isInline() && (up.parent == nil || up != up.parent.soleScope()) {
			labels = append(labels, up.label())
		}
	}
	slices.Reverse(labels)
	return strings.Join(labels, "/")
}
