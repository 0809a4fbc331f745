package messages

import (
	"canopy/engine/observe"
)

// Diagnosis says what looks wrong, in one sentence.
func Diagnosis(d observe.Diagnosis) string {
	n := d.Node
	switch d.Kind {
	case observe.Leak:
		return leak(d)
	case observe.Cycle:
		waits, waiter := make([]string, 0, len(d.Others)+1), n
		for _, other := range append(d.Others, n) {
			waits, waiter = append(waits, Say("%s waits for %s", waiter.Name, other.Name)), other
		}
		return Say("Deadlock: %s.", List(waits, len(waits)))
	case observe.AllWait:
		var waits []string
		unnamed := d.Count
		for _, other := range d.Others {
			waits = append(waits, Say("%s is %s", counted(other), Wait(other.Wait)))
			unnamed -= members(other)
		}
		return Say("Deadlock: %s.", List(waits, len(waits)+unnamed))
	case observe.NoReceiverLeft:
		return Count(d.Count, "%[2]s waits to send on %[3]s, but no receiver is left.", "%[2]s wait to send on %[3]s, but no receiver is left.",
			firstOf(n.Channel.Senders.First, d.Count), n.Name)
	case observe.NoSenderLeft:
		return Count(d.Count, "%[2]s waits on %[3]s, but no sender is left to close it.", "%[2]s wait on %[3]s, but no sender is left to close it.",
			firstOf(n.Channel.Receivers.First, d.Count), n.Name)
	case observe.IgnoredCancel:
		return Say("%s has ignored its cancel for %s, so %s cannot end.", n.Name, Span(d.For), d.Others[0].Name)
	case observe.RunIgnoredCancel:
		return Say("The function of %s has ignored its cancel for %s, so its Run cannot return.", n.Name, Span(d.For))
	}
	return Count(d.Count, "%[2]s holds %[1]d failure that nobody has collected.", "%[2]s holds %[1]d failures that nobody has collected.", n.Name)
}

func firstOf(names []string, total int) string { return List(names[:min(1, len(names))], total) }
