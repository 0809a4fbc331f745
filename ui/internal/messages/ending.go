package messages

import (
	"canopy/engine"
	"canopy/engine/observe"
)

// Ending sums up a run that has stopped: the outcome, its cause, what was lost.
// It returns the zero Sentence while the run goes on.
func Ending(s *engine.Snapshot) Sentence {
	if s.Outcome == engine.OutcomeRunning {
		return Sentence{}
	}
	if s.Program != nil {
		return ProgramEnding(s)
	}
	work := observe.WorkOf(s)
	end := Sentence{At: s.Now, Tone: observe.OutcomeTone(s), Text: outcome(s, work)}
	if group := observe.FailedGroupOf(s, s.Nodes[0].Failure); group != nil && s.Outcome == engine.OutcomeFailed {
		end.Text = period(Say("All %d tasks failed: %s", group.Group.Spawned, errorList(observe.FailuresIn(s, group))))
	}
	if work.Lost > 0 {
		end.More = period(Lost(work))
	}
	return end
}

func outcome(s *engine.Snapshot, work observe.Work) string {
	root := &s.Nodes[0]
	switch outcome := observe.Outcome(s); {
	case outcome == observe.OutcomeIncomplete:
		return Say("The run has ended, but its work is incomplete.")
	case outcome == engine.OutcomeDeadlock:
		return Say("Deadlock: every coroutine is waiting.")
	case outcome == engine.OutcomeCancelled:
		return cancelled(root)
	case outcome == engine.OutcomeFailed && root.Failure != nil:
		return period(Say("Failed at %s: %s", engine.BaseName(root.Failure.Path), root.Failure.Message))
	case outcome == engine.OutcomeFailed:
		return Say("Failed.")
	case work.Done < work.Total:
		return Say("Done, but with only %d of %d %s.", work.Done, work.Total, ProgramText(work.Unit))
	case s.FailureCount > 0:
		return Count(s.FailureCount, "Done, after %d failure.", "Done, after %d failures.")
	}
	return Say("Done: everything has ended.")
}

func cancelled(root *engine.Node) string {
	switch c := root.Cause; {
	case c == nil:
		return Say("Cancelled.")
	case c.Origin != root.Path:
		return Say("%s returned the cancel of %s as its own error.", root.Name, engine.BaseName(c.Origin))
	case c.Reason == engine.ByUser:
		return Say("Cancelled by you.")
	case byDeadline(c):
		return Say("Cancelled by its deadline.")
	case c.Reason == engine.ByContext:
		return period(Say("Cancelled from outside: %s", c.Detail))
	default:
		return period(wasCancelled(root.Name, c))
	}
}

// Lost says what was lost, as in "12 rows unchecked".
func Lost(w observe.Work) string {
	if w.Unchecked {
		return Count(w.Lost, "%d row unchecked", "%d rows unchecked")
	}
	return Say("%d lost", w.Lost)
}
