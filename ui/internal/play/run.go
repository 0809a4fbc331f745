package play

import (
	"sync"
	"sync/atomic"
	"time"

	"canopy/engine"
	"canopy/ui/internal/collector"
)

// A run is the player's simulation, and where it stands. A rewind replaces the simulation.
type run struct {
	sim     *engine.Simulation
	shared  atomic.Pointer[engine.Simulation] // sim, for other goroutines
	closing sync.WaitGroup                    // the simulations that were replaced
	starts  int

	at       engine.Position
	furthest engine.Position  // of this branch
	ticks    [1024]bool       // by step, for the last few: it only moved the clock
	landings int              // how many newLandings has returned
	commands []engine.Command // those of them that were not refused
}

func (r *run) start(scene Scene) {
	old := r.sim
	r.sim = scene.start()
	r.sim.RecordHistory()
	r.shared.Store(r.sim)
	if old != nil && !collector.CloseIfCrowd(old) {
		r.closing.Go(old.Close)
	}
	r.starts++
	r.at, r.commands, r.landings = r.sim.Position(), nil, 0
}

// step takes one step, if one is due by until.
func (r *run) step(until time.Duration) bool {
	before := r.at
	stepped := r.sim.Step(until)
	r.locate()
	if stepped {
		r.ticks[r.at.Step%len(r.ticks)] = r.at.Now != before.Now && r.at.Stops == before.Stops
	}
	return stepped
}

// atTick reports whether the latest step only moved the clock.
func (r *run) atTick() bool { return r.ticks[r.at.Step%len(r.ticks)] }

// locate must follow each move of the simulation.
func (r *run) locate() {
	r.at = r.sim.Position()
	if later(r.at, r.furthest) {
		r.furthest = r.at
	}
}

func later(a, b engine.Position) bool { return a.Step > b.Step || a.Step == b.Step && a.Now > b.Now }

// glance is a snapshot of the root and the latest events only.
func (r *run) glance(events int) *engine.Snapshot {
	return r.sim.Snapshot(engine.Query{Budget: 1, Recent: events})
}

// cues returns the commands of this branch: those that have landed and those to come.
func (r *run) cues() (cues []engine.Cue) {
	for _, landing := range r.sim.Landings() {
		cues = append(cues, landing.Cue)
	}
	return append(cues, r.sim.Scheduled()...)
}

// newLandings returns the landings since the last call, and adds to commands.
func (r *run) newLandings() []engine.Landing {
	landings := r.sim.LandingsAfter(r.landings)
	r.landings += len(landings)
	for _, landing := range landings {
		if landing.Err == nil {
			r.commands = append(r.commands, landing.Cue.Command)
		}
	}
	return landings
}

// timedCues is cues for a run that will differ from this one, where a step number
// means nothing: those that have landed go by their times.
func (r *run) timedCues() (cues []engine.Cue) {
	for _, landing := range r.sim.Landings() {
		cues = append(cues, engine.Cue{When: engine.Moment{At: landing.At}, Command: landing.Cue.Command})
	}
	return append(cues, r.sim.Scheduled()...)
}

// waiting returns how many cues may still land, and the next of them.
func (r *run) waiting() (count int, next []engine.Cue) {
	select {
	case <-r.sim.Done():
		return 0, nil
	default:
		return r.sim.Upcoming()
	}
}
