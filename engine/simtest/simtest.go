// Package simtest looks for the order of events that breaks a concurrent function.
//
// [Check] runs the function as the root of a simulation under many seeds and, if
// asked, again with a cancel at each wait point. It reports the first run that
// goes wrong, with the flags that repeat it in the dashboard.
//
// The function is its own check: it sets up fresh state, does the work and
// returns an error if the result is wrong. It must not call t.Fatal, and must
// wait only through the engine.
package simtest

import (
	"cmp"
	"context"
	"fmt"
	"testing"
	"time"

	"canopy/engine"
)

// A Plan says which runs to try. The zero Plan tries 100 seeds and cancels nothing.
type Plan struct {
	Seeds  int // tries seeds 1 to Seeds
	Cancel Targets

	Options []engine.Option // for the root

	MaxSteps int           // after which a run counts as endless: 100,000
	Patience time.Duration // a step that takes this long on the wall clock, or up to twice, is a stall: 10s
}

// Targets says what a plan cancels. Each target at each step is one more run,
// so the time grows with the square of a run's length.
type Targets uint8

// The targets.
const (
	Nothing  Targets = iota
	Root             // the whole tree, as an interrupt would
	EachNode         // every live coroutine, scope and group, one at a time
)

// Check fails the test if [Find] finds anything.
func Check(t testing.TB, name string, body func(context.Context) error, plan Plan) {
	t.Helper()
	if finding := Find(name, body, plan); finding != nil {
		t.Fatal(finding)
	}
}

// Find returns the first run of plan that goes wrong, or nil. A run goes wrong
// if it deadlocks, stalls, does not end, or returns any error but the cancel that
// the plan sent. All seeds are tried without a cancel first.
//
// name is the root's, with which the paths in a finding begin.
func Find(name string, body func(context.Context) error, plan Plan) *Finding {
	if plan.Seeds < 0 || plan.MaxSteps < 0 || plan.Patience < 0 || plan.Cancel > EachNode {
		panic(fmt.Sprintf("simtest: the plan %+v has a value out of range", plan))
	}
	plan.Seeds, plan.MaxSteps = cmp.Or(plan.Seeds, 100), cmp.Or(plan.MaxSteps, 100_000)
	s := search{name: name, body: body, Plan: plan}
	for seed := range uint64(plan.Seeds) {
		if f := s.try(seed + 1); f != nil {
			return f
		}
	}
	if plan.Cancel == Nothing {
		return nil
	}
	for seed := range uint64(plan.Seeds) {
		for _, cue := range s.cancels(seed + 1) {
			if f := s.try(seed+1, cue); f != nil {
				return f
			}
		}
	}
	return nil
}
