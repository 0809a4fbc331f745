package messages

import (
	"errors"

	"canopy/engine"
	"canopy/engine/attach"
)

// State is the word for a state.
func State(s engine.State) string { return Text(s.String()) }

// Refusal says why a command was not carried out.
func Refusal(err error) string {
	if r, ok := errors.AsType[*engine.Refusal](err); ok {
		return period(filledIn(r.Text, &r.Template))
	}
	return period(err.Error())
}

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
