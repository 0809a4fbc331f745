package source

import (
	"context"
	"iter"
	"time"

	"canopy/ui/internal/play"
)

// A Recording is a live run's past as it was when the user saved it. It is a source
// that shows one moment after the other, and shares nothing that the run changes.
type Recording struct {
	moments []moment // from the one that it shows
	present State
}

// A Beat says how a player shows one moment.
type Beat struct {
	Lasts time.Duration
	Stop  bool // it is worth a pause
}

// quietTime is how long a run must have been without a failure or a cancellation
// for the next to be a stop. A busy server would otherwise stop at every frame.
const quietTime = 3 * time.Second

// Play moves through the moments, once. While it yields, Fetch gives that moment.
func (r *Recording) Play() iter.Seq[Beat] {
	return func(yield func(Beat) bool) {
		for lastStop := -quietTime; len(r.moments) > 1; r.moments = r.moments[1:] {
			m := r.moments[0]
			beat := Beat{Lasts: r.moments[1].at - m.at}
			if m.news >= aStop {
				beat.Stop, lastStop = m.at-lastStop >= quietTime || m.news == aFirstLeak, m.at
			}
			if !yield(beat) {
				return
			}
		}
		yield(Beat{Stop: true})
	}
}

// Length is the time from the moment that it shows to its last.
func (r *Recording) Length() time.Duration { return r.moments[len(r.moments)-1].at - r.moments[0].at }

// Fetch takes no commands.
func (r *Recording) Fetch(request Request) Reply {
	v := r.moments[0].open()
	s := v.state(r.present, request.Query)
	s.Past, s.Moving = &Past{Recorded: true}, false
	return Reply{State: s}
}

// Can gives a recording the panes of the run that it was made from.
func (*Recording) Can() Ability { return History }

// Period does not matter, because a recording never moves by itself.
func (*Recording) Period() time.Duration { return time.Hour }

// Compare gives nothing.
func (*Recording) Compare(context.Context, string) []play.Trial { return nil }

// Stalled is always "".
func (*Recording) Stalled() string { return "" }

// Close does nothing.
func (*Recording) Close() {}
