package engine

import (
	"bytes"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Matches reports whether the query's Filter finds n itself.
func (q Query) Matches(n *Node) bool {
	text := strings.ToLower(q.Filter)
	return strings.Contains(strings.ToLower(n.Name), text) ||
		n.Kind != KindChannel && strings.HasPrefix(n.State.String(), text) ||
		n.Go != nil && n.Go.Leaked && strings.HasPrefix("leaked", text)
}

// A filter fills a selection with the nodes that [Query.Matches] would, without describing each.
type filter struct {
	text   []byte // in lower case
	states [Failed + 1]bool
	room   int
	chosen selection
	lower  []byte // reused for each label
}

func newFilter(q Query, chosen selection) *filter {
	text := strings.ToLower(q.Filter)
	f := &filter{text: []byte(text), room: positiveOr(q.Budget, math.MaxInt), chosen: chosen}
	for state, name := range stateNames {
		f.states[state] = strings.HasPrefix(name, text)
	}
	return f
}

// search reports whether n or anything below it matches.
func (f *filter) search(n *node) (found bool) {
	for c := n.firstChild(); c != nil && f.room > 0; c = c.next {
		if f.search(c) {
			f.chosen[n] = append(f.chosen[n], c)
			f.room--
			found = true
		}
	}
	return found || n.kind != KindChannel && f.states[n.state] || f.matchesLabel(n)
}

func (f *filter) matchesLabel(n *node) bool {
	lower := f.lower[:0]
	for _, r := range n.name {
		switch {
		case r >= utf8.RuneSelf:
			lower = utf8.AppendRune(lower, unicode.ToLower(r))
		case 'A' <= r && r <= 'Z':
			lower = append(lower, byte(r-'A'+'a'))
		default:
			lower = append(lower, byte(r))
		}
	}
	f.lower = n.appendNumber(lower)
	return bytes.Contains(f.lower, f.text)
}
