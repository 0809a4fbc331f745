package play

import (
	"maps"

	"canopy/engine"
	"canopy/engine/observe"
)

const (
	dearSteps  = 50_000 // from here on, running again takes long enough to notice
	trailSteps = 64
)

// A trail is what the viewer would have seen at the last steps of a long rewind.
// Further steps back show those, and leave the simulation where it is. It runs
// again only when the viewer needs more than the trail holds: see leaveTrail.
type trail struct {
	query  engine.Query
	sights []sight // the last is where the simulation stood
	behind int     // how many sights before that the viewer is
}

type sight struct {
	at                 engine.Position
	snapshot, overview *engine.Snapshot
	change             observe.Difference
}

// shown returns nil if the viewer is where the simulation is.
func (t *trail) shown() *sight {
	if t.behind == 0 {
		return nil
	}
	return &t.sights[len(t.sights)-1-t.behind]
}

// serves reports whether a sight answers q as the simulation would.
func (t *trail) serves(s *sight, q engine.Query) bool {
	was := t.query
	return q.Budget == was.Budget && q.Filter == was.Filter && q.Steady == was.Steady &&
		q.Lines == was.Lines && q.Changes == was.Changes && q.Recent == was.Recent && maps.Equal(q.Show, was.Show) &&
		(q.Keep == was.Keep || s.snapshot.Find(q.Keep) != nil)
}

// wantsTrail reports whether a rewind to a place is worth a trail.
func wantsTrail(to engine.Position) bool { return to.Step > dearSteps+trailSteps && to.Now == 0 }

// stepSeen takes a step, and notes what it changed.
func (p *Player) stepSeen(trailed bool) bool {
	r, t, before := &p.run, &p.trail, p.look()
	stops := r.at.Stops
	if !r.step(engine.Forever) {
		return false
	}
	p.change = observe.Compare(before, p.look())
	if r.at.Stops != stops || len(t.sights) > 0 && !t.serves(&t.sights[0], p.Query) { // a command may have landed
		t.sights = nil
	}
	if trailed && !r.ticks[r.at.Step%len(r.ticks)] { // no step back stops at a tick
		s := sight{at: r.at, change: p.change}
		s.snapshot, s.overview = p.snapshots()
		t.query, t.sights = p.Query, append(t.sights, s)
	}
	return true
}

// followTrail goes one sight back (1) or on (-1), and reports whether the trail reaches there.
func (p *Player) followTrail(by int) bool {
	t := &p.trail
	next := len(t.sights) - 1 - t.behind - by
	if len(p.moves) > 0 || next < 0 || next >= len(t.sights) || t.sights[len(t.sights)-1].at != p.run.at || !t.serves(&t.sights[next], p.Query) {
		return false
	}
	if marks := p.script.passed; len(marks) > 0 && !later(t.sights[next].at, marks[len(marks)-1].at) {
		return false // the script's state is that of the simulation
	}
	t.behind += by
	p.change, p.pace.paused = t.sights[next].change, true
	return true
}

// leaveTrail brings the simulation to where the viewer is. It must come before anything else uses the run.
func (p *Player) leaveTrail() {
	if s := p.trail.shown(); s != nil {
		paused, change := p.pace.paused, p.change
		p.rewind(engine.Position{Step: s.at.Step}, p.run.cues(), func() {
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
