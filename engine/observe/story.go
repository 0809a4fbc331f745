package observe

import "canopy/engine"

// A Tone is what a fact is about.
type Tone uint8

// The tones.
const (
	Plain Tone = iota
	Command
	Cancel
	Failure
	Warning
	Success
)

// A Turn is an event that the story tells.
type Turn struct {
	*engine.Event
	Tone  Tone
	Minor bool // the tree shows as much

	// Stops is the cancel with which the scope answered a failure, if it did.
	Stops *engine.Event
}

// Story returns the turns of events, in order. An event that another one covers is left out.
func Story(events []engine.Event) []Turn {
	var story []Turn
	for i := range events {
		turn := Turn{Event: &events[i]}
		if i+1 < len(events) && stops(turn.Event, &events[i+1]) {
			turn.Stops = &events[i+1]
		}
		if covered := i > 0 && stops(&events[i-1], turn.Event); !covered && turn.classify() {
			story = append(story, turn)
		}
	}
	return story
}

// classify sets the tone, and reports whether the event is worth telling.
func (t *Turn) classify() bool {
	switch t.Kind {
	case engine.EventCommand:
		t.Tone = Command
		if t.Command != nil && t.Command.Verb == engine.VerbCancel {
			t.Tone = Cancel
		}
		return t.Command != nil
	case engine.EventFailure:
		t.Tone, t.Minor = Failure, t.PassedOn
	case engine.EventCancel:
		t.Tone = Cancel
		return t.Cause != nil && t.Cause.Reason != engine.ByUser // the command says that
	case engine.EventUnwound:
		t.Tone, t.Minor = Cancel, true
		return t.Cause != nil && t.Cause.Reason != engine.ByRace && t.Cause.Reason != engine.ByOwner && t.Cause.Reason != engine.ByFailure
	case engine.EventTimeout, engine.EventLeak:
		t.Tone = Warning
	case engine.EventNote:
		return t.Text != ""
	}
	return true
}

// stops reports whether cancel is the scope's answer to failure.
func stops(failure, cancel *engine.Event) bool {
	return failure.Kind == engine.EventFailure && cancel.Kind == engine.EventCancel &&
		cancel.Cause != nil && cancel.Cause.Failure == failure.Failure && cancel.Path == failure.Scope
}

// Consequences returns the events that followed from the failure with that ID, as
// far back as the snapshot goes: each scope that dealt with it, and each cancel.
func Consequences(s *engine.Snapshot, failure int) []*engine.Event {
	var found []*engine.Event
	for i := range s.Events {
		e := &s.Events[i]
		if e.Kind == engine.EventCancel && e.Cause != nil && e.Cause.Failure == failure || e.Kind == engine.EventFailure && e.Failure == failure {
			found = append(found, e)
		}
	}
	return found
}
