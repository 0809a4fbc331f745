// Package source holds the runs that the dashboard can show.
package source

import (
	"time"

	"canopy/engine"
	"canopy/scenarios"
	"canopy/ui/internal/play"
)

// StallAfter is how long one step of a simulation may take before it counts as stalled.
const StallAfter = 2 * time.Second

// A Plan says what to simulate, and how it starts.
type Plan struct {
	Course   []*scenarios.Lesson // the lessons that the user may switch to
	Scenes   []play.Scene
	Scripted bool
	Until    *engine.Moment // where to pause, if set
	Speed    play.Speed
	Paused   bool
}
