package source

import (
	"context"
	"errors"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/play"
)

// A Watched is a plain Go program, as package watch runs it.
type Watched interface {
	Snapshot(engine.Query) *engine.Snapshot
	Do(engine.Command) error
	Interrupt()
	Done() <-chan struct{}
}

// Interrupt asks the program to shut down.
type Interrupt struct{}

func (Interrupt) command() {}

type programSource struct {
	program     Watched
	output      func() []string
	interrupted bool
}

// OfProgram returns the source of a watched program, whose latest lines output
// gives. Closing it leaves the program running.
func OfProgram(program Watched, output func() []string) Source {
	return withPast(&programSource{program: program, output: output})
}

func (*programSource) Can() Ability                                 { return Control | Confirm | History | Process }
func (*programSource) Period() time.Duration                        { return time.Second / 10 }
func (*programSource) Compare(context.Context, string) []play.Trial { return nil }
func (*programSource) Stalled() string                              { return "" }
func (*programSource) Close()                                       {}

func (p *programSource) Fetch(request Request) (r Reply) {
	for _, c := range request.Commands {
		switch c := c.(type) {
		case Act:
			r.Refusal = errors.Join(r.Refusal, p.program.Do(engine.Command(c)))
		case Interrupt:
			p.program.Interrupt()
			p.interrupted = true
		}
	}
	select {
	case <-p.program.Done(): // before the snapshot, which is then the last
	default:
		r.Moving = true
	}
	r.Snapshot, r.Overview = p.program.Snapshot(request.Query), p.program.Snapshot(engine.Query{Budget: request.Query.Budget, Recent: 1})
	if !r.Moving && r.Outcome == engine.OutcomeRunning { // it was stopped at a set time
		r.Outcome, r.Overview.Outcome = engine.OutcomeCancelled, engine.OutcomeCancelled
	}
	r.Title, r.CodeOnDisk, r.Diagnoses = r.Nodes[0].Name, true, observe.Diagnose(r.Overview)
	r.Output, r.Interrupted = p.output(), p.interrupted
	return r
}
