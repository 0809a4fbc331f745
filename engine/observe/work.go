package observe

import (
	"time"

	"canopy/engine"
)

// OutcomeIncomplete is an import that ran to its end and left rows unchecked.
const OutcomeIncomplete engine.Outcome = "incomplete"

// Outcome is the snapshot's outcome, with incomplete told from done.
func Outcome(s *engine.Snapshot) engine.Outcome {
	if s.Outcome == engine.OutcomeDone && counted(s, engine.CountsUnchecked) > 0 {
		return OutcomeIncomplete
	}
	return s.Outcome
}

// OutcomeTone is Plain while the run goes on. A success that lost work is a Warning.
func OutcomeTone(s *engine.Snapshot) Tone {
	switch Outcome(s) {
	case engine.OutcomeRunning:
		return Plain
	case engine.OutcomeDone:
		if w := WorkOf(s); w.Done >= w.Total && w.Lost == 0 {
			return Success
		}
		return Warning
	case OutcomeIncomplete:
		return Warning
	case engine.OutcomeCancelled:
		return Cancel
	}
	return Failure
}

// counted returns the value of the first counter with that role, or 0.
func counted(s *engine.Snapshot, role engine.CounterRole) int {
	for _, c := range s.Counters {
		if c.Role == role {
			return c.Value
		}
	}
	return 0
}

// Work is how far a run has come, by the first counter that has a total.
type Work struct {
	Unit        string // that counter's name; "" if there is none
	Done, Total int
	Lost        int
	Unchecked   bool          // Lost counts rows of an import
	Rate        int           // a second, if the program publishes it
	Left        time.Duration // 0 if unknown
}

// WorkOf reads the work from a snapshot's counters.
func WorkOf(s *engine.Snapshot) Work {
	w := Work{Lost: counted(s, engine.CountsLost), Rate: counted(s, engine.CountsRate)}
	for _, c := range s.Counters {
		if c.Total > 0 {
			w.Unit, w.Done, w.Total = c.Name, c.Value, c.Total
			break
		}
	}
	read := counted(s, engine.CountsRead)
	if unchecked := counted(s, engine.CountsUnchecked); unchecked > 0 {
		w.Lost, w.Unchecked = unchecked, true
		w.Done = max(0, min(w.Done, read-unchecked))
	}
	if s.Outcome != engine.OutcomeRunning && read > 0 && w.Total > 0 {
		w.Lost, w.Unchecked = w.Total-w.Done, true // the rows never read, too
	}
	if w.Rate > 0 && s.Nodes[0].State == engine.Running {
		// One second's rate is too jumpy alone, and the average is slow to learn.
		rate := float64(w.Rate)
		if average := float64(w.Done) / max(s.Now.Seconds(), 1); average < 3*rate {
			rate = (rate + 2*average) / 3
		}
		w.Left = time.Duration(min(float64(max(w.Total-w.Done, 0))/rate, 1e9) * float64(time.Second))
	}
	return w
}
