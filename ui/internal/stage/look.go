package stage

import (
	"cmp"
	"slices"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/theme"
)

// A look is how a row's state is painted.
type look struct {
	glyph string
	words []string // ways to say the state, the longest first

	border, name, state theme.Style
	cause               bool // a failure began here
}

// fitting returns the first of some texts that fits width, or the last.
func fitting(width int, texts ...string) string {
	for _, s := range texts {
		if cells(s) <= width {
			return s
		}
	}
	return texts[len(texts)-1]
}

// isCause reports whether a failure began at n, and n still shows it.
func isCause(n *engine.Node) bool {
	return observe.Interrupting(n) || observe.Failing(n) && n.Failure.Path == n.Path
}

// lookOf fills what is stopping, dims what has stopped, and keeps red for the cause.
func lookOf(row observe.Row) look {
	n := row.Shown()
	state := theme.States[n.State]
	l := look{glyph: state.Glyph, border: theme.Border, name: theme.Bold, state: state.Style}
	l.words = []string{state.Glyph + " " + messages.Status(n)}
	all := func(style theme.Style) { l.border, l.name, l.state = style, style, style }
	switch {
	case n.Go != nil && n.Go.Leaked:
		l.glyph, l.words = theme.Leaked.Glyph, []string{theme.Leaked.Glyph + " " + messages.Status(n)}
		all(theme.Leaked.Style)
	case isCause(n):
		l.cause = true
		all(theme.Bad | theme.Reverse | theme.Bold)
	case n.State == engine.Cancelling:
		all(theme.Stop | theme.Reverse | theme.Bold)
	case n.State.Ended():
		all(theme.Quiet)
		l.state = theme.EndedStyles[n.State]
		if cancelled, failed := observe.Losses(n); cancelled+failed > 0 {
			l.state = theme.Plain
			l.words = append(l.words, state.Glyph+" "+messages.State(n.State))
		}
	case n.State == engine.Restarting:
		l.state = theme.Wait
	case n.Scope != nil:
		l.glyph, l.state, l.words = theme.Open, theme.Accent, []string{messages.Policy(n)}
	case row.Waits():
		l.glyph, l.state, l.words = theme.Open, theme.Plain, waitingWords(row.Opened)
	case n.Wait != nil && n.Wait.Kind == engine.WaitSend && n.Go == nil:
		l.words = slices.Insert(l.words, 0, state.Glyph+" "+messages.Say("%s full", engine.BaseName(n.Wait.On)))
	}
	if folded := !row.Open && row.Holder().Children > 0; folded && !n.State.Ended() && n.State != engine.Cancelling {
		l.glyph = theme.Folded
		l.words = []string{theme.Folded + " " + messages.Say("%d below", n.Below.Alive), theme.Folded + " " + messages.Number(n.Below.Alive)}
	}
	l.words = append(l.words, l.glyph)
	return l
}

// waitingWords is for a coroutine that waits for its scope. The usual strategy goes unsaid.
func waitingWords(scope *engine.Node) []string {
	open := 0
	for state, count := range scope.Tally {
		if !engine.State(state).Ended() {
			open += count
		}
	}
	waits := messages.Say("waits for %d", cmp.Or(open, scope.Below.Alive))
	if scope.Group == nil && scope.Scope.Strategy == engine.FailTogether {
		return []string{waits}
	}
	return []string{messages.Policy(scope) + theme.Dot + waits, messages.Policy(scope)}
}

// endingPlaces numbers the boxes that have ended, in order. Those of a crowd are
// only a sample, and get no number.
func (s *Stage) endingPlaces() []int {
	order := func(row int) int { return max(s.rows[row].Node.Order, s.rows[row].Holder().Order) }
	var ended []int
	for i, row := range s.rows {
		if s.itemOf[i].kind != counted && row.Shown().State.Ended() && order(i) > 0 {
			ended = append(ended, i)
		}
	}
	slices.SortFunc(ended, func(a, b int) int { return cmp.Compare(order(a), order(b)) })
	places := make([]int, len(s.rows))
	for place, row := range ended {
		places[row] = place + 1
	}
	return places
}
