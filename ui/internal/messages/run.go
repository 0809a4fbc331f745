package messages

import (
	"errors"

	"canopy/engine"
	"canopy/engine/attach"
)

// State is the word for a state.
func State(s engine.State) string { return Text(s.String()) }

// StateNamed returns the engine's name of the state that word stands for on the screen, or else word.
func StateNamed(word string) string {
	for state := range engine.State(len(stateCounts)) {
		if State(state) == word {
			return state.String()
		}
	}
	return word
}

var stateCounts = [...]string{
	engine.Running: "%d running", engine.Working: "%d working", engine.Blocked: "%d blocked",
	engine.Sleeping: "%d sleeping", engine.Restarting: "%d restarting", engine.Cancelling: "%d cancelling",
	engine.Done: "%d done", engine.Cancelled: "%d cancelled", engine.Failed: "%d failed",
}

// InState says how many are in a state.
func InState(count int, s engine.State) string { return Say(stateCounts[s], count) }

// Refusal says why a command was not carried out.
func Refusal(err error) string {
	if r, ok := errors.AsType[*engine.Refusal](err); ok {
		return period(FilledIn(r.Text, &r.Template))
	}
	return period(err.Error())
}

// TooLate says why a timed command found nothing left to act on.
func TooLate(cue string, err error) string {
	if r, ok := errors.AsType[*engine.Refusal](err); ok {
		return Say("%s: too late: %s", cue, FilledIn(r.Text, &r.Template))
	}
	if errors.Is(err, attach.ErrEnded) {
		return Say("%s: the program has ended", cue)
	}
	return Say("%s: too late", cue)
}

// NeverDue says that a run was over before the time of a command.
func NeverDue(cue string) string { return Say("%s: the run stopped before then", cue) }

// Trouble says why another program gives no snapshot.
func Trouble(err error) string {
	switch {
	case errors.Is(err, attach.ErrEnded):
		return Say("The program has ended.")
	case errors.Is(err, attach.ErrNoAnswer):
		return Say("The program does not answer; it may be stopped or very busy.")
	}
	return period(Say("The connection is lost: %v", err))
}

// ScriptOver answers a key that would go past the end of a script.
func ScriptOver() string { return Say("This is the end of the script. PageUp goes back.") }
