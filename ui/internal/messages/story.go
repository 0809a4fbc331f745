package messages

import (
	"cmp"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
)

// A Sentence is one turn of the story, or the end of a run, in words.
type Sentence struct {
	Seq  int // of its event
	At   time.Duration
	Tone observe.Tone
	Text string // what happened
	More string // what follows from it; may be left out for want of room

	Failure int  // the ID of the failure that begins with it
	Minor   bool // the tree shows as much
}

func (s Sentence) String() string {
	if s.More == "" {
		return s.Text
	}
	return s.Text + " " + s.More
}

// Story tells events in order.
func Story(events []engine.Event) []Sentence {
	var story []Sentence
	for _, turn := range observe.Story(events) {
		story = append(story, Tell(turn))
	}
	return story
}

// Tell puts one turn into words.
func Tell(t observe.Turn) Sentence {
	s := Sentence{Seq: t.Seq, At: t.At, Tone: t.Tone, Minor: t.Minor}
	name := engine.BaseName(t.Path)
	if t.Kind == engine.EventCommand {
		name = cmp.Or(t.Opener, name)
	} else if t.Cause != nil {
		name = cmp.Or(t.Cause.Opener, name)
	}
	if t.Go != nil {
		s.Text = tellGo(t.Event, name)
		return s
	}
	switch t.Kind {
	case engine.EventCommand:
		s.Text, s.More = tellCommand(t.Event, name)
	case engine.EventFailure:
		s.Text, s.More = tellFailure(t, name), tellEffect(t)
		if !t.PassedOn {
			s.Failure = t.Failure
		}
	case engine.EventCancel:
		s.Text, s.More = tellCancel(t.Event, name)
	case engine.EventUnwound:
		s.Text, s.More = Say("%s has now stopped.", name), Say("Nothing in it runs any more.")
	case engine.EventTimeout:
		s.Text, s.More = Say("%s gave up waiting for %s after %v.", name, engine.BaseName(t.Scope), t.Delay), Say("The work goes on.")
		if name == "" {
			s.Text = Say("A goroutine gave up waiting for %s after %v.", engine.BaseName(t.Scope), t.Delay)
		}
	default:
		s.Text = FromProgram(t.Text, t.Template)
	}
	return s
}

func tellCommand(e *engine.Event, name string) (text, more string) {
	switch e.Command.Verb {
	case engine.VerbFail:
		return Say("You made %s fail.", name), Say("Its scope's strategy decides what happens.")
	case engine.VerbAction:
		return period(Say("You chose: %s", ProgramText(e.Text))), ""
	case engine.VerbStrategy:
		return Say("You switched %s to %s.", name, e.Command.Strategy), ""
	}
	switch {
	case name == e.Path:
		more = Say("The whole tree must stop.")
	case e.Count > 0:
		more = Count(e.Count, "The cancel goes down to %d coroutine.", "The cancel goes down to %d coroutines.")
	case e.Scope != "": // a pool or All would stop the rest
		more = Say("%s decides whether the others stop too.", engine.BaseName(e.Scope))
	default:
		more = Say("No one else is asked to stop.")
	}
	return Say("You cancelled %s.", name), more
}

func tellFailure(t observe.Turn, name string) string {
	switch {
	case !t.PassedOn:
		return period(Say("%s failed: %s", name, t.Text))
	case t.Effect == engine.EffectEndsRun:
		return Say("The failure reached %s.", name)
	}
	return Say("The failure came up through %s.", name)
}

func tellEffect(t observe.Turn) string {
	scope := cmp.Or(t.Opener, engine.BaseName(t.Scope))
	switch t.Effect {
	case engine.EffectAttached:
		return Say("%s was failing already.", scope)
	case engine.EffectIsolated:
		return Say("%s cancels nobody.", scope)
	case engine.EffectRestarts:
		return Say("It restarts in %s.", Span(t.Delay))
	case engine.EffectBudgetSpent:
		return Say("No restart is left.")
	case engine.EffectFinal:
		return Say("This failure must not be restarted.")
	case engine.EffectEndsRun:
		if t.Stops == nil {
			return ""
		}
		return Say("It cancels %d more.", t.Stops.Count)
	}
	switch {
	case t.Stops != nil:
		return Say("%s cancels %d more.", scope, t.Stops.Count)
	case t.Effect == engine.EffectKept:
		return Say("%s keeps the error.", scope)
	case t.Opener != "":
		return Say("The scope of %s fails with it.", scope)
	}
	return Say("%s fails with it.", scope)
}

func tellCancel(e *engine.Event, name string) (text, more string) {
	by := engine.BaseName(e.Cause.By)
	more = Count(e.Count, "%d coroutine must stop.", "%d coroutines must stop.")
	if byDeadline(e.Cause) {
		return Say("The deadline of %s has passed.", name), more
	}
	switch e.Cause.Reason {
	case engine.ByRace:
		return Say("%s finished first.", by), Count(e.Count, "%[2]s cancels %[1]d loser.", "%[2]s cancels %[1]d losers.", name)
	case engine.ByOwner:
		if e.Cause.Opener == "" {
			return Say("The owner of %s closed it.", name), more
		}
	case engine.ByFailure:
		return Say("%s is cancelled because %s failed.", name, by), more
	}
	return period(wasCancelled(name, e.Cause)), more
}

// Consequences says what followed from the failure with that ID.
func Consequences(s *engine.Snapshot, failure int) []string {
	var lines []string
	for _, e := range observe.Consequences(s, failure) {
		lines = append(lines, consequence(e))
	}
	return lines
}

func consequence(e *engine.Event) string {
	scope := cmp.Or(e.Opener, engine.BaseName(e.Scope))
	switch {
	case e.Kind == engine.EventCancel:
		return Say("cancelled %d in %s", e.Count, observe.OriginName(e.Cause))
	case e.Effect == engine.EffectRestarts:
		return Say("%s will restart", engine.BaseName(e.Path))
	case e.Effect == engine.EffectIsolated:
		return Say("isolated by %s", scope)
	case e.Effect == engine.EffectAttached:
		return Say("attached to an earlier failure")
	case e.Effect == engine.EffectKept:
		return Say("kept by %s", scope)
	case e.Effect == engine.EffectBudgetSpent:
		return Say("made %s fail, with no restart left", scope)
	}
	return Say("made %s fail", scope)
}

// Promise says what the next failure in a scope will do under a strategy.
func Promise(scope *engine.Node, strategy engine.Strategy) string {
	switch others := scope.Below.Alive - 1; {
	case strategy == engine.Isolate:
		return Say("a failure cancels nobody")
	case strategy == engine.Restart && scope.Scope.Recent >= scope.Scope.Policy.Budget:
		return Say("no restart is left for now")
	case strategy == engine.Restart:
		return Say("a coroutine that fails starts again")
	case others > 0:
		return Say("the next failure cancels the other %d", others)
	}
	return Say("the next failure makes %s fail", scope.Name)
}
