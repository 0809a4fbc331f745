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
	glyph               string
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

// folded reports whether a row at work has children that are not listed.
func folded(row observe.Row) bool {
	return !row.Open && row.Holder().Children > 0 && row.Shown().State < engine.Cancelling
}

// lookOf fills what is stopping, and dims what has stopped. A failure's cause is filled
// in red, and the boxes that it has gone up through are drawn in red.
func lookOf(row observe.Row) look {
	n := row.Shown()
	state := theme.States[n.State]
	l := look{glyph: state.Glyph, border: theme.Border, name: theme.Bold, state: state.Style}
	all := func(style theme.Style) { l.border, l.name, l.state = style, style, style }
	switch {
	case n.Go != nil && n.Go.Leaked:
		l.glyph = theme.Leaked.Glyph
		all(theme.Leaked.Style)
	case isCause(n):
		l.cause = true
		all(theme.Bad | theme.Reverse | theme.Bold)
	case n.State == engine.Cancelling:
		all(theme.Stop | theme.Reverse | theme.Bold)
	case n.State == engine.Failed:
		all(theme.Bad | theme.Bold)
	case n.State.Ended():
		all(theme.Quiet)
		l.state = theme.EndedStyles[n.State]
		if cancelled, failed := observe.Losses(n); cancelled+failed > 0 {
			l.state = theme.Plain
		}
	case n.State == engine.Restarting:
		l.state = theme.Wait
	case n.Scope != nil:
		l.glyph, l.state = theme.Open, theme.Accent
	case row.Waits():
		l.glyph, l.state = theme.Open, theme.Plain
	}
	if folded(row) {
		l.glyph = theme.Folded
	}
	return l
}

// wordsOf returns ways to say a row's state, from the longest down to its glyph.
func wordsOf(row observe.Row, glyph string) []string {
	n := row.Shown()
	status := glyph + " " + messages.Status(n)
	switch cancelled, failed := observe.Losses(n); {
	case folded(row):
		return []string{glyph + " " + messages.Say("%d below", n.Below.Alive), glyph + " " + messages.Number(n.Below.Alive), glyph}
	case cancelled+failed > 0:
		done := glyph + " " + messages.State(n.State)
		return []string{status, done + lossMark(engine.Failed, failed) + lossMark(engine.Cancelled, cancelled), done, glyph}
	case n.State == engine.Cancelling && !isCause(n):
		return []string{status, messages.Status(n), messages.Say("stopping"), glyph}
	case n.State >= engine.Restarting, n.Go != nil && n.Go.Leaked:
	case n.Scope != nil:
		return append(policyWords(n), glyph)
	case row.Waits():
		return append(waitingWords(row.Opened), glyph)
	case n.Wait != nil && n.Wait.Kind == engine.WaitSend && n.Go == nil:
		return []string{glyph + " " + messages.Say("%s full", engine.BaseName(n.Wait.On)), status, glyph}
	}
	return []string{status, glyph + messages.Status(n), messages.Status(n), glyph}
}

// policyWords returns ways to say a scope's strategy, or how a group is awaited.
func policyWords(scope *engine.Node) []string {
	if g := scope.Group; g != nil && g.Mode != "" {
		return []string{messages.Policy(scope), messages.Text(g.Mode)}
	}
	return []string{messages.Policy(scope)}
}

// lossMark is a count of losses for a box that has no room for the word.
func lossMark(state engine.State, count int) string {
	if count == 0 {
		return ""
	}
	return " " + theme.States[state].Glyph + messages.Number(count)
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
		return []string{waits, messages.Say("waiting")}
	}
	return append([]string{messages.Policy(scope) + theme.Dot + waits}, policyWords(scope)...)
}

// endingPlaces numbers the boxes that have ended, in order. Those of a crowd are
// only a sample, and get no number.
func (s *Stage) endingPlaces() []int {
	order := func(row int) int { return max(s.rows[row].Node.Order, s.rows[row].Holder().Order) }
	var ended []int
	for i, row := range s.rows {
		if !s.isSample(s.itemOf[i]) && row.Shown().State.Ended() && order(i) > 0 {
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

// isSample reports whether an item's rows are only some of a crowd.
func (s *Stage) isSample(it *item) bool { return s.rows[it.rows[len(it.rows)-1]].More }

// placesOf returns the first and the last place of an item's rows in the order of ending, or 0.
func (p *painting) placesOf(it *item) (first, last int) {
	for _, row := range it.rows {
		if place := p.places[row]; place > 0 {
			first, last = min(cmp.Or(first, place), place), max(last, place)
		}
	}
	return first, last
}
