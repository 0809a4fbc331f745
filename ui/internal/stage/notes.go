package stage

import (
	"cmp"
	"slices"
	"strings"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/theme"
)

// A note says why, in the blank cells beside a box. It takes no room of its own,
// so it moves nothing.
type note struct {
	rank     noteRank
	it       *item
	row      int
	wordings []string // the longest first
}

// A noteRank orders notes by their claim to the blank cells.
type noteRank uint8

const (
	ofFailure noteRank = iota
	ofCancel
	ofHandler
	ofDeadline
	ofLosses
	ofWait
	ofTeam
)

var noteStyles = [...]theme.Style{
	ofFailure: theme.Bad | theme.Bold, ofCancel: theme.Stop | theme.Bold, ofHandler: theme.Bold,
	ofDeadline: theme.Wait, ofLosses: theme.Bold, ofWait: theme.Wait, ofTeam: theme.Plain,
}

func (p *painting) drawNotes(seen []*item) {
	var notes []note
	for _, it := range seen {
		for _, n := range [...]note{p.noteBeside(it), p.teamNote(it)} {
			if len(n.wordings) > 0 {
				notes = append(notes, n)
			}
		}
	}
	slices.SortStableFunc(notes, func(a, b note) int { return cmp.Compare(a.rank, b.rank) })
	for _, n := range notes {
		end := p.view.Max.X
		for _, other := range notes { // leave the next one the cells below its own box
			if r := other.it.rect; other.rank <= n.rank && r.Min.Y == n.it.rect.Min.Y && r.Min.X > n.it.rect.Min.X {
				end = min(end, r.Min.X)
			}
		}
		p.drawNote(n, end)
	}
}

// noteBeside returns what an item has to say and no room for. Of many rows, it takes the one that matters most.
func (p *painting) noteBeside(it *item) (best note) {
	if it.kind == box {
		if it.form >= told {
			if _, _, whole := p.reasonInside(it); whole {
				return note{}
			}
		}
		return p.noteOn(it, it.rows[0])
	}
	for _, row := range it.rows {
		if n := p.noteOn(it, row); len(n.wordings) > 0 && n.rank <= ofDeadline && (best.it == nil || n.rank < best.rank) {
			best = note{n.rank, it, row, []string{p.named(row, n.wordings[0])}}
		}
	}
	return best
}

// teamNote names a team at its first box, if the boxes have only numbers and their parent is not named after them.
func (p *painting) teamNote(it *item) note {
	if it.kind != box || !it.team || !p.scale.numbered {
		return note{}
	}
	stemOf := func(it *item) string { return p.names[it.rows[0]].stem }
	stem, count := stemOf(it), 0
	for _, sibling := range it.parent.children {
		if sibling.team && sibling.kind == box && stemOf(sibling) == stem {
			if count == 0 && sibling != it {
				return note{}
			}
			count++
		}
	}
	if strings.HasPrefix(stemOf(it.parent), stem) {
		return note{}
	}
	return note{ofTeam, it, it.rows[0], []string{messages.Say("%s ×%d", stem, count), stem}}
}

// reasonInside returns the lines below the state of a told or tall box: its note, or
// else why it was stopped, or else what it does. It reports whether they say all of the note.
func (p *painting) reasonInside(it *item) (lines []string, style theme.Style, whole bool) {
	row, width, count := p.rows[it.rows[0]], it.rect.Dx()-2, 1
	if it.form == told {
		count = toldLines - 1
	}
	n := p.noteOn(it, it.rows[0])
	wordings, style := n.wordings, noteStyles[n.rank]
	if len(wordings) == 0 {
		wordings, style = blameWords(row.Shown()), theme.Plain
	}
	switch {
	case len(wordings) > 0:
	case it.form == tall:
		wordings, style = []string{p.Detail(row)}, theme.Quiet
	case !row.Open:
		wordings, style = []string{p.Detail(row), ""}, theme.Quiet // if it does not fit whole, it is left out
	}
	for _, words := range wordings {
		lines, whole = wrap(words, width, count)
		if whole {
			break
		}
	}
	return lines, style, whole || len(n.wordings) == 0
}

// blameWords returns ways to say what stopped a node, the longest first.
func blameWords(n *engine.Node) []string {
	long, short := messages.Blame(n), messages.ShortBlame(n)
	if long == "" {
		return nil
	}
	return slices.Compact([]string{long, short})
}

func (p *painting) noteOn(it *item, row int) note {
	r := p.rows[row]
	if r.More {
		return note{}
	}
	rank, wordings := p.whyItStops(r)
	switch {
	case wordings != nil:
	case r.Shown().State.Ended():
		rank, wordings = ofLosses, howItEnded(it, r)
	default:
		rank, wordings = p.whatItFaces(it, r)
	}
	return note{rank, it, row, slices.DeleteFunc(wordings, func(words string) bool { return words == "" })}
}

// whyItStops has words for a row at which a failure or a cancel began.
func (p *painting) whyItStops(r observe.Row) (noteRank, []string) {
	switch n, scope := r.Shown(), r.Holder(); {
	case isCause(n):
		return ofFailure, []string{messages.Blame(n)}
	case observe.AllFailed(scope):
		return ofHandler, []string{messages.Say("all %d failed", scope.Tally[engine.Failed])}
	case observe.BlameOf(n).Route == observe.OwnCancel:
		return ofCancel, blameWords(n)
	case observe.BlameOf(scope).Route == observe.OwnCancel && scope.Below.Alive+scope.Below.Cancelled > 0:
		return ofCancel, blameWords(scope)
	case r.Parent >= 0 && won(n, p.rows[r.Parent].Holder().Group):
		return ofCancel, []string{messages.Say("finished first")}
	}
	return 0, nil
}

// howItEnded adds what the state of a parent has had no room for.
func howItEnded(it *item, r observe.Row) []string {
	g := r.Holder().Group
	switch cancelled, failed := observe.Losses(r.Shown()); {
	case it.form == told && g != nil && g.Mode == "race" && g.Winner != "":
		return []string{messages.Say("%s won the race", g.Winner), messages.Say("%s won", g.Winner)}
	case cancelled+failed > 0 && (it.form < titled || cells(wordsOf(r, lookOf(r).glyph)[0]) > it.rect.Dx()-2):
		return []string{messages.Status(r.Shown())}
	}
	return nil
}

// whatItFaces tells of a failure that a row handles, a deadline to come, or what delays its stop.
func (p *painting) whatItFaces(it *item, r observe.Row) (noteRank, []string) {
	n, scope, deadline := r.Shown(), r.Holder(), r.Node.CancelAt
	if scope.Scope != nil {
		deadline = cmp.Or(scope.Scope.Deadline, deadline)
	}
	switch {
	case !passesOn(r) && slices.ContainsFunc(it.children, func(c *item) bool { return p.waveTo(c) == rising }):
		return ofHandler, handling(scope)
	case n.State != engine.Cancelling && deadline > p.now:
		return ofDeadline, []string{messages.Say("deadline in %s", messages.Span(deadline-p.now))}
	case n.State == engine.Cancelling && !r.Open && n.Wait != nil && (n.Wait.Shielded || p.now > n.Since):
		return ofWait, []string{p.Detail(r), messages.Delay(n.Wait)}
	}
	return 0, nil
}

func won(n *engine.Node, g *engine.GroupInfo) bool { return g != nil && g.Winner == n.Name }

// handling says what a scope does with a failure that goes no further.
func handling(scope *engine.Node) []string {
	switch {
	case scope.Scope == nil:
		return nil
	case scope.Group != nil:
		return []string{messages.Say("keeps the error")}
	case scope.Scope.Strategy == engine.Restart:
		return []string{messages.Say("the failure stops here, and it restarts"), messages.Say("the failure stops here")}
	}
	return []string{messages.Say("the failure stops here")}
}
