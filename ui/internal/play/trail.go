package play

import (
	"maps"
	"slices"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/collector"
)

const (
	costlySteps = 50_000 // from here on, running again takes long enough to notice
	stepsAStart = 10     // starting and ending a coroutine takes as long as this many steps
	trailSteps  = 64

	// Noting a step costs a few snapshots, so play stops noting when it keeps taking more than notesAFrame steps in a frame.
	notesAFrame = 16
	notesAtOnce = 512
)

// A trail is what the viewer would have seen at the last steps of a long rewind, or of
// play in a large tree. Steps back show those, and leave the simulation where it is. It runs
// again only when the viewer needs more than the trail holds: see leaveTrail.
type trail struct {
	query   engine.Query
	sights  []sight // one for each step but the ticks, at which no step back stops
	through int     // the newest step that they account for
	behind  int     // how many steps back the viewer has taken
	cost    int     // steps that play has lately noted, or would have
}

type sight struct {
	at                 engine.Position
	kept               string // the query's Keep
	snapshot, overview *engine.Snapshot
	change             observe.Difference
}

// shown returns nil if the viewer is where the simulation is.
func (t *trail) shown() *sight {
	if t.behind == 0 {
		return nil
	}
	return &t.sights[t.present()-t.behind]
}

// present returns the place of the newest step in sights. That of a tick is past their end.
func (t *trail) present() int {
	if last := len(t.sights) - 1; last >= 0 && t.sights[last].at.Step == t.through {
		return last
	}
	return len(t.sights)
}

// serves reports whether a sight answers q as the simulation would.
func (t *trail) serves(s *sight, q engine.Query) bool {
	was := t.query
	return q.Budget == was.Budget && q.Filter == was.Filter && q.Steady == was.Steady &&
		q.Lines == was.Lines && q.Changes == was.Changes && q.Recent == was.Recent && maps.Equal(q.Show, was.Show) &&
		(q.Keep == s.kept || s.snapshot.Find(q.Keep) != nil)
}

// size counts the run's coroutines so far.
func (r *run) size() int {
	root := r.glance(1)
	return root.Nodes[0].Below.Alive + ended(root)
}

// costly reports whether running again up to a step takes long, in a run of so many coroutines.
func costly(step, coroutines int) bool { return step+stepsAStart*min(step, coroutines) > costlySteps }

// stepSeen takes a step, and notes what it changed.
func (p *Player) stepSeen(trailed bool) bool {
	from, before := p.run.at, p.look()
	if !p.run.step(engine.Forever) {
		return false
	}
	p.change = observe.Compare(before, p.look())
	if trailed {
		p.note(from, func() observe.Difference { return p.change })
	}
	return true
}

// step takes one step of play, if one is due by until. With a crowd of coroutines even the
// first step back would take long, so it notes the last steps of each instant.
func (p *Player) step(until time.Duration) bool {
	r, from := &p.run, p.run.at
	if !p.worthNoting() {
		return r.step(until)
	}
	var before *engine.Snapshot
	if from.Busy { // or else the clock moves first
		before = p.look()
	}
	if !r.step(until) {
		return false
	}
	if before != nil || r.atTick() {
		p.note(from, func() observe.Difference { return observe.Compare(before, p.look()) })
	}
	return true
}

// cheapToSee reports whether a snapshot takes the same short time at any size. A filter looks at every node.
func (p *Player) cheapToSee() bool { return p.Query.Filter == "" }

func (p *Player) worthNoting() bool {
	r, t := &p.run, &p.trail
	if !costly(r.at.Step, r.at.Step) || r.at.Ready > trailSteps || !p.cheapToSee() {
		return false
	}
	t.cost = min(t.cost+1, 2*notesAtOnce)
	if t.cost > notesAtOnce {
		return false
	}
	size := r.size()
	return size >= collector.Crowd && costly(r.at.Step, size)
}

// note adds the step that has just led on from a position.
func (p *Player) note(from engine.Position, change func() observe.Difference) {
	r, t := &p.run, &p.trail
	commanded := r.at.Stops != from.Stops // perhaps
	if from.Step != t.through || commanded || len(t.sights) > 0 && !t.serves(&t.sights[0], p.Query) {
		t.sights = nil
	}
	t.through = r.at.Step
	if r.atTick() {
		return
	}
	s := sight{at: r.at, kept: p.Query.Keep, change: change()}
	s.snapshot, s.overview = p.snapshots()
	t.query, t.sights = p.Query, append(t.sights, s)
	t.sights = slices.Delete(t.sights, 0, max(0, len(t.sights)-trailSteps))
}

// followTrail goes one step back (1) or on (-1), and reports whether the trail reaches there.
// Going on ends where the user paused, which may be a little later than the last step.
func (p *Player) followTrail(by int) bool {
	t := &p.trail
	behind := t.behind + by
	next := t.present() - behind
	switch marks := p.script.passed; {
	case len(p.moves) > 0 || t.through != p.run.at.Step || behind < 0 || next < 0:
		return false
	case next == len(t.sights):
		p.change = observe.Difference{}
	case !t.serves(&t.sights[next], p.Query):
		return false
	case len(marks) > 0 && !later(t.sights[next].at, marks[len(marks)-1].at):
		return false // the script's state is that of the simulation
	default:
		p.change = t.sights[next].change
	}
	t.behind, p.pace.paused = behind, true
	p.pace.endEffects()
	return true
}

// leaveTrail brings the simulation to where the viewer is. It must come before anything else uses the run.
func (p *Player) leaveTrail() {
	if s := p.trail.shown(); s != nil {
		change := p.change
		p.runAgain(engine.Position{Step: s.at.Step}, p.run.cues(), func() {
			paused := p.pace.paused // the user may have switched it on the way
			p.arrive()
			p.change = change
			p.SetPaused(paused)
		})
	}
}

// viewerAt returns the position that the viewer sees.
func (p *Player) viewerAt() engine.Position {
	if s := p.trail.shown(); s != nil {
		return s.at
	}
	return p.run.at
}
