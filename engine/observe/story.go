package observe

import (
	"time"

	"canopy/engine"
)

// A Tone is what a sentence is about.
type Tone uint8

const (
	Plain Tone = iota
	Command
	Cancel
	Failure
	Warning
	Success
)

// A Sentence is one turn of the story.
type Sentence struct {
	Seq  int // of its event
	At   time.Duration
	Tone Tone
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

// Story tells events in order. An event that another sentence covers has none
// of its own.
func Story(events []engine.Event) []Sentence {
	var story []Sentence
	for i := range events {
		var before, after *engine.Event
		if i > 0 {
			before = &events[i-1]
		}
		if i+1 < len(events) {
			after = &events[i+1]
		}
		if s := tell(&events[i], before, after); s.Text != "" {
			s.Seq, s.At = events[i].Seq, events[i].At
			story = append(story, s)
		}
	}
	return story
}

func tell(e, before, after *engine.Event) Sentence {
	name := engine.BaseName(e.Path)
	switch e.Kind {
	case engine.EventCommand:
		return tellCommand(e)
	case engine.EventFailure:
		return tellFailure(e, after)
	case engine.EventCancel:
		if stops(before, e) {
			return Sentence{}
		}
		return tellCancel(e)
	case engine.EventUnwound:
		if e.Cause == nil || e.Cause.Reason == engine.ByRace || e.Cause.Reason == engine.ByOwner || e.Cause.Reason == engine.ByFailure {
			return Sentence{}
		}
		return Sentence{Tone: Cancel, Text: name + " has finished unwinding.", More: "Nothing in it runs any more.", Minor: true}
	case engine.EventTimeout:
		if name == "" {
			name = "A goroutine"
		}
		text := name + " gave up waiting for " + engine.BaseName(e.Scope) + " after " + e.Delay.String() + "."
		return Sentence{Tone: Warning, Text: text, More: "The work goes on."}
	}
	return Sentence{Text: e.Text}
}

// stops reports whether cancel is the scope's answer to failure.
func stops(failure, cancel *engine.Event) bool {
	return failure != nil && cancel != nil && failure.Kind == engine.EventFailure && cancel.Kind == engine.EventCancel &&
		cancel.Cause != nil && cancel.Cause.Failure == failure.Failure && cancel.Path == failure.Scope
}

func tellCommand(e *engine.Event) Sentence {
	name := engine.BaseName(e.Path)
	switch {
	case e.Command == nil:
		return Sentence{}
	case e.Command.Verb == engine.VerbFail:
		return Sentence{Tone: Command, Text: "You made " + name + " fail.", More: "Its scope's strategy decides what follows."}
	case e.Command.Verb == engine.VerbAction:
		return Sentence{Tone: Command, Text: period("You chose: " + e.Text)}
	case e.Command.Verb == engine.VerbStrategy:
		return Sentence{Tone: Command, Text: "You switched " + name + " to " + e.Command.Strategy.String() + "."}
	}
	s := Sentence{Tone: Cancel, Text: "You cancelled " + name + "."}
	switch {
	case name == e.Path:
		s.More = "The whole tree unwinds."
	case e.Count > 1:
		s.More = "The cancel goes down to " + Plural(e.Count, "coroutine") + "."
	default:
		s.More = "No one else is asked to stop."
	}
	return s
}

func tellFailure(e, after *engine.Event) Sentence {
	name, scope := engine.BaseName(e.Path), engine.BaseName(e.Scope)
	s := Sentence{Tone: Failure, Text: period(name + " failed: " + e.Text)}
	if s.Failure = e.Failure; e.PassedOn {
		s.Failure, s.Minor = 0, true
		s.Text = "The failure came up through " + name + "."
	}
	rest := scope + " fails with it."
	if stops(e, after) {
		rest = scope + " cancels " + Number(after.Count) + " more."
	}
	switch e.Effect {
	case engine.EffectAttached:
		s.More = scope + " was failing already."
	case engine.EffectIsolated:
		s.More = scope + " cancels nobody."
	case engine.EffectRestarts:
		s.More = "It restarts in " + Span(e.Delay) + "."
	case engine.EffectBudgetSpent:
		s.More = "No restart is left."
	case engine.EffectFinal:
		s.More = "This failure must not be restarted."
	case engine.EffectKept:
		if s.More = scope + " keeps the error."; stops(e, after) {
			s.More = rest
		}
	case engine.EffectEndsRun:
		if e.PassedOn {
			s.Text = "The failure reached " + name + "."
		}
		if stops(e, after) {
			s.More = "It cancels " + Number(after.Count) + " more."
		}
	default:
		s.More = rest
	}
	return s
}

func tellCancel(e *engine.Event) Sentence {
	if e.Cause == nil {
		return Sentence{}
	}
	name, by := engine.BaseName(e.Path), engine.BaseName(e.Cause.By)
	s := Sentence{Tone: Cancel, More: Plural(e.Count, "coroutine") + " must stop."}
	switch e.Cause.Reason {
	case engine.ByUser:
		return Sentence{}
	case engine.ByRace:
		s.Text, s.More = by+" finished first.", name+" cancels "+Plural(e.Count, "loser")+"."
	case engine.ByDeadline:
		s.Text = "The deadline of " + name + " has passed."
	case engine.ByOwner:
		s.Text = "The owner of " + name + " closed it."
	case engine.ByFailure:
		s.Text = name + " is cancelled because " + by + " failed."
	default:
		s.Text = period(name + " was cancelled " + e.Cause.Phrase())
	}
	return s
}
