package messages

import (
	"strings"
	"time"

	"canopy/engine"
)

// Wait says what a coroutine waits on, with no subject, as in "sending on queue".
func Wait(w *engine.Wait) string {
	if phrase := goWait(w); phrase != "" {
		return phrase
	}
	on := engine.BaseName(w.On)
	switch w.Kind {
	case engine.WaitSleep:
		if w.Until == engine.Forever {
			return Say("waiting to be cancelled")
		}
		return Say("sleeping for %v", length(w))
	case engine.WaitWork:
		return FromProgram(w.Label, w.Template)
	case engine.WaitCompute:
		return Say("computing, with no wait point")
	case engine.WaitRestart:
		return Say("waiting to restart")
	case engine.WaitSend:
		return Say("sending on %s", on)
	case engine.WaitReceive:
		return Say("receiving from %s", on)
	case engine.WaitSelect:
		return Say("selecting on %s", w.Label)
	case engine.WaitUnwind:
		if w.Own {
			return Say("waiting for its children to stop")
		}
		return Say("waiting for %s to stop", on)
	case engine.WaitFuture:
		return Say("awaiting %s of %s", futureName(w.Label), on)
	case engine.WaitRoom:
		return Say("waiting for room in %s", on)
	case engine.WaitResult:
		return Say("waiting for a result of %s", on)
	}
	if w.Own {
		return Say("waiting for its children")
	}
	return Say("waiting for %s", on)
}

// futureName translates a description, such as "the start". One word is a name, which stays.
func futureName(label string) string {
	if strings.Contains(label, " ") {
		return ProgramText(label)
	}
	return label
}

// Delay says in very few words why a coroutine that was asked to stop has not, or nothing.
func Delay(w *engine.Wait) string {
	switch {
	case w.Shielded:
		return Say("under a shield")
	case w.Kind == engine.WaitCompute:
		return Say("ignores cancel")
	}
	return ""
}

// WaitBesideState is Wait for a place that shows n's state too, and need not repeat it.
func WaitBesideState(n *engine.Node) string {
	if w := n.Wait; n.State == engine.Sleeping && w.Kind == engine.WaitSleep && w.Until != engine.Forever {
		return Say("for %v", length(w))
	}
	return Wait(n.Wait)
}

func length(w *engine.Wait) time.Duration { return (w.Until - w.Since).Round(time.Millisecond) }
