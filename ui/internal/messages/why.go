package messages

import (
	"canopy/engine"
	"canopy/engine/observe"
)

// Blame says in a few words who cancelled n, or what it failed of. It stands
// beside the node's state, so it has no subject.
func Blame(n *engine.Node) string {
	b := observe.BlameOf(n)
	name := engine.BaseName(b.Path)
	switch {
	case b.Route == observe.Untouched:
		return ""
	case b.Route == observe.OwnFailure:
		return b.Failure.Message
	case b.Route == observe.FailureBelow:
		return Say("because %s failed", name)
	case b.Cause.Reason == engine.ByInjection && b.Route == observe.OwnCancel:
		return Say("you made it fail")
	case b.Cause.Reason == engine.ByInjection:
		return Say("because you made %s fail", engine.BaseName(b.Cause.Origin))
	case b.Route == observe.CancelBelow:
		return Say("its code returned the cancel of %s", name)
	case b.Route == observe.CancelPassedOn:
		return Say("because %s returned a cancel", name)
	case b.Route == observe.CancelAbove:
		return cancelledThrough(observe.OriginName(b.Cause), b.Cause)
	}
	return cancelledBy(b.Cause)
}

// ShortBlame is Blame for a narrow box.
func ShortBlame(n *engine.Node) string {
	switch b := observe.BlameOf(n); {
	case b.Route == observe.FailureBelow:
		return Say("due to %s", engine.BaseName(b.Path))
	case b.Route != observe.OwnCancel && b.Route != observe.CancelAbove:
	case b.Cause.Reason == engine.ByFailure:
		return Say("due to %s", engine.BaseName(b.Cause.By))
	case b.Cause.Reason == engine.ByRace:
		return Say("%s won", engine.BaseName(b.Cause.By))
	case byDeadline(b.Cause) && b.Route == observe.CancelAbove:
		return Say("deadline of %s", observe.OriginName(b.Cause))
	case b.Cause.Reason == engine.ByUser:
		return Say("by you")
	}
	return Blame(n)
}

func byDeadline(c *engine.Cause) bool { return c.Reason == engine.ByDeadline || c.TimedOut }

func cancelledBy(c *engine.Cause) string {
	by := engine.BaseName(c.By)
	switch {
	case c.Reason == engine.ByUser:
		return Say("by you")
	case c.Reason == engine.ByFailure:
		return Say("because %s failed", by)
	case c.Reason == engine.ByRace:
		return Say("because %s won", by)
	case c.Reason == engine.ByOwner:
		return Say("by its owner")
	case byDeadline(c):
		return Say("by its deadline")
	case c.Reason == engine.ByContext:
		return Say("from outside: %s", c.Detail)
	case by == "":
		return Say("by the program")
	}
	return Say("by %s", by)
}

// cancelledThrough is cancelledBy for a node below top, where the cancel began.
func cancelledThrough(top string, c *engine.Cause) string {
	switch {
	case byDeadline(c):
		return Say("by the deadline of %s", top)
	case c.Reason == engine.ByOwner && c.Opener != "":
		return Say("when %s closed its scope", top)
	case c.Reason == engine.ByOwner:
		return Say("when %s was closed", top)
	case c.Reason == engine.ByUser:
		return Say("by you, through %s", top)
	case c.Reason != engine.ByCode, engine.BaseName(c.By) == top:
		return cancelledBy(c)
	case c.By == "":
		return Say("by the program, through %s", top)
	}
	return Say("by %s, through %s", engine.BaseName(c.By), top)
}

// wasCancelled is a whole clause.
func wasCancelled(name string, c *engine.Cause) string {
	if c == nil {
		return Say("%s was cancelled", name)
	}
	by := engine.BaseName(c.By)
	switch {
	case c.Reason == engine.ByOwner && name == c.Opener:
		return Say("%s closed its scope", name)
	case c.Reason == engine.ByCode && name == c.Opener && by == name:
		return Say("%s cancelled its scope", name)
	case c.Reason == engine.ByUser, c.Reason == engine.ByInjection:
		return Say("%s was cancelled by you", name)
	case c.Reason == engine.ByRace:
		return Say("%s was cancelled because %s won", name, by)
	case c.Reason == engine.ByOwner:
		return Say("%s was cancelled by its owner", name)
	case byDeadline(c):
		return Say("%s was cancelled by its deadline", name)
	case c.Reason == engine.ByContext:
		return Say("%s was cancelled from outside: %s", name, c.Detail)
	case by == "":
		return Say("%s was cancelled by the program", name)
	}
	return Say("%s was cancelled by %s", name, by)
}

// Cancellation tells of a cancel by the user or from outside. For any other it gives the error's own text.
func Cancellation(c *engine.Cancellation) string {
	switch {
	case c.Reason == engine.ByUser:
		return Say("%s was cancelled by you", c.Origin)
	case c.Reason == engine.ByContext && c.Err != nil:
		return Say("%s was cancelled from outside: %s", c.Origin, c.Err)
	}
	return c.Error()
}

// Why gives the chain from n's state back to its first cause, a link a line, and
// the failure at the end of it, if any.
func Why(s *engine.Snapshot, n *engine.Node) (lines []string, first *engine.FailureInfo) {
	chain, first := observe.Why(s, n)
	for i, link := range chain {
		clause := tellLink(link)
		if i > 0 {
			clause = Say("because %s", clause)
		}
		lines = append(lines, clause)
	}
	return lines, first
}

// tellLink returns a whole clause.
func tellLink(l observe.Link) string {
	switch l.Kind {
	case observe.Succeeded:
		return Say("%s ended without an error", l.Name)
	case observe.Interrupted:
		return Say("%s was interrupted", l.Name)
	case observe.WasCancelled:
		return wasCancelled(l.Name, l.Cause)
	case observe.ReturnedCancel:
		return Say("%s returned the cancellation that its wait gave it", l.Name)
	case observe.PassedFailure:
		return Say("%s failed", l.Name)
	case observe.EveryTaskFailed:
		return Say("every task failed: %s", errorList(l.Failures))
	case observe.MadeToFail:
		return Say("you made %s fail", l.Name)
	}
	return Say("%s failed: %s", l.Name, l.Message)
}

// errorList gives the first few errors, each after the names of those that failed with it.
func errorList(failures []engine.FailureInfo) string {
	const most = 5
	var order []string
	names := map[string][]string{}
	for _, f := range failures {
		if names[f.Message] == nil {
			order = append(order, f.Message)
		}
		names[f.Message] = append(names[f.Message], engine.BaseName(f.Path))
	}
	var entries []string
	for _, message := range order[:min(most, len(order))] {
		who := names[message]
		entries = append(entries, Say("%s (%s)", message, List(who[:min(most, len(who))], len(who))))
	}
	return List(entries, len(order))
}
