package engine

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A Moment is a place in a run: a time, or in a simulation a count of steps.
// A time means: once all that is due by then has happened.
type Moment struct {
	At     time.Duration
	Step   int
	ByStep bool
}

// String gives the form that [ParseMoment] reads.
func (m Moment) String() string {
	if m.ByStep {
		return "#" + strconv.Itoa(m.Step)
	}
	return m.At.String()
}

// ParseMoment reads a time such as "1.5s", or a step such as "#120".
func ParseMoment(text string) (Moment, error) {
	if digits, ok := strings.CutPrefix(keyword(text), "#"); ok {
		if step, err := strconv.Atoi(digits); err == nil && step >= 0 {
			return Moment{Step: step, ByStep: true}, nil
		}
	} else if at, err := time.ParseDuration(keyword(text)); err == nil && at >= 0 {
		return Moment{At: at}, nil
	}
	return Moment{}, fmt.Errorf("%q is neither a time such as 1.5s nor a step such as #120", text)
}

// A Cue is a command and its moment.
type Cue struct {
	When    Moment
	Command Command
}

// String gives the form that [ParseCue] reads.
func (c Cue) String() string { return c.When.String() + " " + c.Command.String() }

// ParseCue reads a moment and a command, as in "2s cancel import/workers".
func ParseCue(text string) (cue Cue, err error) {
	text, _ = cutQuotes(text)
	when, command := cutWord(text)
	if cue.When, err = ParseMoment(when); err != nil {
		return cue, err
	}
	cue.Command, err = ParseCommand(command)
	return cue, err
}

// A Landing is a cue that a simulation has reached.
type Landing struct {
	Cue  Cue
	Step int // steps taken before it
	At   time.Duration
	Err  error // why it was refused, if it was
}
