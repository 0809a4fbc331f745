package dashboard

import (
	"cmp"
	"errors"
	"time"

	"canopy/engine"
	"canopy/engine/attach"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
)

// A feed drives the source with one fetch at a time, and holds its latest state.
type feed struct {
	source.State
	source  source.Source
	seeking *engine.Snapshot // how far a rewind has come
	selects string           // what a script selected on the way there
	trouble error            // why the last fetch brought no snapshot
	stalled string           // the coroutine that holds the fetch up
	moving  bool             // Moving of the latest reply, shown or not
	frozen  bool             // the user keeps State on screen while the run goes on

	commands []source.Command
	queued   bool // keys wait for the next fetch
	acting   bool // keys wait for the fetch under way
	wanted   bool // a fetch is due
	busy     bool // one is under way
	fetched  time.Time
}

func (f *feed) can(a source.Ability) bool { return f.source.Can().Has(a) }

// send asks for a fetch at once, which carries out the commands. Later keys wait
// for it. A frozen display could not show it, so the freeze ends.
func (f *feed) send(commands ...source.Command) {
	f.commands = append(f.commands, commands...)
	f.queued, f.wanted, f.frozen = true, true, false
}

// sends returns what a key does that only sends a command.
func (f *feed) sends(c source.Command) func() { return func() { f.send(c) } }

// settled reports whether State shows the effect of every key so far.
func (f *feed) settled() bool { return !f.queued && !f.acting && f.seeking == nil && f.Snapshot != nil }

// gone reports whether the source will give no more.
func (f *feed) gone() bool { return f.trouble != nil && !errors.Is(f.trouble, attach.ErrNoAnswer) }

// ended is false for a deadlock, which a command can still break.
func (f *feed) ended() bool {
	return f.Outcome != engine.OutcomeRunning && f.Outcome != engine.OutcomeDeadlock
}

// goesOn reports whether the run changes by itself. It is fetched then even behind a
// frozen display, so that its past has no gap.
func (f *feed) goesOn() bool { return !f.gone() && (f.Snapshot == nil || f.moving) }

// lacks says why the run cannot do something now, or returns "".
func (f *feed) lacks(needs source.Ability) string {
	switch missing := needs &^ f.source.Can(); {
	case missing&source.Control != 0:
		return messages.Say("This program is read-only: it has not allowed control.")
	case missing&(source.Rewind|source.Compare) != 0:
		return messages.Say("A live run cannot be run again: only a simulation can.")
	case missing != 0:
		return messages.Say("This is a live run. That key is for lessons, which are simulated.")
	case needs.Has(source.Control) && f.gone():
		return messages.Say("The program has ended.")
	case needs.Has(source.Control) && f.lookingBack():
		return messages.Say("The past cannot be changed. Space returns to now.")
	case needs&onTheRun != 0 && (f.seeking != nil || f.Seeking):
		return messages.Say("canopy is still moving to that moment. Please wait.")
	}
	return ""
}

// fetch returns the work of one fetch, which shares nothing with the feed.
func (f *feed) fetch(query engine.Query, now time.Time) func() source.Reply {
	query.Changes = f.can(source.History)
	src, request := f.source, source.Request{Commands: f.commands, Query: query}
	if f.goesOn() && f.Snapshot != nil && !f.queued { // a command's first frame shows the command alone
		request.Elapsed = min(now.Sub(f.fetched), 250*time.Millisecond) // not the hours of a Ctrl-Z
	}
	f.commands, f.acting, f.queued = nil, f.queued, false
	f.wanted, f.busy, f.fetched = false, true, now
	return func() source.Reply { return src.Fetch(request) }
}

// accept ends a fetch. It reports whether the reply tells of the run as it is now,
// and whether it is also the new State: the middle of a rewind is not.
func (f *feed) accept(r *source.Reply) (current, shown bool) {
	f.busy, f.acting, f.stalled, f.trouble = false, false, "", r.Trouble
	f.moving = r.Moving || r.Snapshot == nil
	if r.Snapshot == nil || f.frozen {
		return false, false
	}
	f.wanted = f.wanted || r.Seeking || r.Opened != f.Opened // a new lesson brings a new query
	if r.Seeking && f.Snapshot != nil && f.Lesson == r.Lesson && !f.Seeking {
		f.seeking, f.selects = r.Snapshot, cmp.Or(r.Select, f.selects)
		return true, false
	}
	r.Select = cmp.Or(r.Select, f.selects)
	f.State, f.seeking, f.selects = r.State, nil, ""
	return true, true
}

// tick notes what the time has made due, and reports whether the screen changes.
func (f *feed) tick(now time.Time) (changed bool) {
	waited := now.Sub(f.fetched)
	f.wanted = f.wanted || f.goesOn() && waited >= f.source.Period()
	if !f.busy || waited <= source.StallAfter {
		return false
	}
	f.stalled = f.source.Stalled()
	return true
}

// due returns when the feed needs a tick, or the zero time.
func (f *feed) due(now time.Time) time.Time {
	if next := f.fetched.Add(f.source.Period()); f.goesOn() && (!f.busy || next.After(now)) {
		return next
	}
	if f.busy {
		return now.Add(source.StallAfter / 2)
	}
	return time.Time{}
}
