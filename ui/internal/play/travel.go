package play

import (
	"slices"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
)

const (
	maxUnseenSteps   = 256 // how far a step by hand looks for a visible change
	maxUnseenRewinds = 8   // the same going back, where each try is a whole run

	// How far a jump looks ahead for a failure or cancellation.
	jumpHorizon = 10 * time.Minute
	jumpSteps   = 2_000_000
)

// pauseThen pauses, and calls do after the moves that are queued.
func (p *Player) pauseThen(do func()) {
	p.pace.paused = true
	p.leaveTrail()
	p.moves.add(once(do))
}

// look is the viewer's query without the parts that no comparison needs.
func (p *Player) look() *engine.Snapshot {
	q := p.Query
	q.Changes, q.Lines, q.Recent = false, false, 8
	return p.run.sim.Snapshot(q)
}

// StepOn pauses, and goes on to the next visible change.
func (p *Player) StepOn() {
	from := p.viewerAt().Step
	for p.followTrail(-1) {
		if p.change.Visible() {
			return
		}
	}
	followed := p.viewerAt().Step - from
	p.pauseThen(func() {
		before, taken := p.look(), followed
		p.change = observe.Difference{}
		for ; taken < maxUnseenSteps && !p.change.Visible() && p.step(engine.Forever); taken++ {
			p.change = observe.Compare(before, p.look())
		}
		if taken == 0 {
			p.Announce(messages.Say("There is no next step: the run has stopped."))
		} else if taken >= maxUnseenSteps && !p.change.Visible() {
			p.Announce(messages.Say("The last %d steps changed nothing on the screen.", taken))
		}
		p.arrive()
	})
}

// arrive ends a move by hand, after which nothing is left to play slowly.
func (p *Player) arrive() {
	p.react()
	p.passMarks()
	p.pace.endEffects()
	p.pace.paused = true
}

// StepBack pauses, and goes back to the visible change before this one. Where a rerun is costly,
// it goes back one step, visible or not.
func (p *Player) StepBack() {
	switch s := p.trail.shown(); {
	case p.followTrail(1):
	case s != nil:
		p.pace.paused = true
		p.stepBack(s.at.Step, maxUnseenRewinds)
	default:
		p.pauseThen(func() { p.stepBack(p.run.at.Step, maxUnseenRewinds) })
	}
}

func (p *Player) stepBack(from, tries int) {
	r := &p.run
	if from == 0 {
		p.Announce(messages.Say("This is the start of the run."))
		return
	}
	target := from - 1
	for target > 0 && r.ticks[target%len(r.ticks)] {
		target--
	}
	cheap := !costly(from, r.size())
	p.rewind(engine.Position{Step: target}, r.cues(), func() {
		if !p.change.Visible() && tries > 1 && target > 0 && cheap {
			p.stepBack(r.at.Step, tries-1)
		}
	})
}

// rewind is runAgain that pauses on arrival.
func (p *Player) rewind(to engine.Position, cues []engine.Cue, arrived func()) {
	p.runAgain(to, cues, func() {
		p.arrive()
		arrived()
	})
}

// runAgain runs the lesson again up to a position, with cues as its commands, and then calls arrived.
func (p *Player) runAgain(to engine.Position, cues []engine.Cue, arrived func()) {
	r := &p.run
	trailed, seenFrom := to.Now == 0 && p.cheapToSee() && costly(to.Step, r.size()), to.Step-1
	p.reset(cues)
	bulk := to.Step - len(r.ticks) // for these steps nobody will ask which were ticks
	inBulk := func() bool {
		for range min(512, bulk-r.at.Step) {
			r.sim.Step(engine.Forever)
		}
		before := r.at
		r.locate()
		return r.at.Step >= bulk || r.at == before
	}
	if trailed {
		seenFrom = to.Step - trailSteps
	}
	unseen := repeat(func() bool { return r.at.Step < seenFrom && r.step(engine.Forever) })
	seen := func() bool { return r.at.Step >= to.Step || !p.stepSeen(trailed) }
	p.moves.addFirst(inBulk, unseen, seen, once(func() {
		if to.Now > r.at.Now { // move the clock alone: a far cue stands in, so that no real one lands
			upcoming := r.sim.Scheduled()
			r.sim.Schedule(engine.Cue{When: engine.Moment{At: engine.Forever - 1}})
			r.step(to.Now)
			r.sim.Schedule(upcoming...)
			p.change = observe.Difference{}
		}
		p.script.passed = slices.DeleteFunc(p.script.passed, func(m passedMark) bool { return later(m.at, r.at) })
		r.newLandings() // those on the way are no news
		arrived()
	}))
}

func endsJump(e engine.Event) bool {
	return e.Kind == engine.EventFailure || e.Kind == engine.EventCancel
}

// JumpOn goes on to the next failure or cancellation, and pauses there.
func (p *Player) JumpOn() {
	p.pauseThen(func() {
		r := &p.run
		from, furthest, found := r.at, r.furthest, false
		p.moves.addFirst(repeat(func() bool {
			stops := r.at.Stops
			if r.at.Step-from.Step > jumpSteps || !r.step(from.Now+jumpHorizon) {
				return false
			}
			found = r.at.Stops != stops && slices.ContainsFunc(r.glance(8).Events, func(e engine.Event) bool {
				return e.Step == r.at.Step && endsJump(e)
			})
			return !found
		}), once(func() {
			switch {
			case found:
				p.change = latestTurn(p.look())
			case r.glance(1).Outcome == engine.OutcomeRunning:
				p.Announce(messages.Say("There is no later failure or cancellation. Press c or f to cause one."))
				r.furthest = furthest
				p.rewind(from, r.cues(), func() {})
				return
			default:
				p.Announce(messages.Say("No more failures or cancellations: this is the end."))
				p.change = observe.Difference{}
			}
			p.arrive()
		}))
	})
}

// latestTurn describes the events of the snapshot's last step, which must have some.
func latestTurn(s *engine.Snapshot) (d observe.Difference) {
	first := slices.IndexFunc(s.Events, func(e engine.Event) bool { return e.Step == s.Step })
	if story := observe.Story(s.Events[first:]); len(story) > 0 {
		d.Turn = &story[0]
	}
	if n := s.Find(s.Events[first].Path); n != nil {
		d.Nodes = []uint64{n.ID}
	}
	return d
}

// JumpBack goes back to the last failure or cancellation, and pauses there.
func (p *Player) JumpBack() {
	p.pauseThen(func() {
		for _, e := range slices.Backward(p.run.glance(0).Events) {
			if endsJump(e) && (e.Step < p.run.at.Step || e.At < p.run.at.Now) {
				p.rewind(engine.Position{Step: e.Step}, p.run.cues(), func() {})
				return
			}
		}
		p.Announce(messages.Say("There is no earlier failure or cancellation."))
	})
}

// Undo goes back to just before the last command, drops it and all after it, and
// pauses. If an edit came later, it undoes that instead.
func (p *Player) Undo() {
	wasPaused := p.pace.paused
	p.pauseThen(func() {
		if p.undoEdit() {
			return
		}
		for i, last := range slices.Backward(p.run.sim.Landings()) {
			if last.Err == nil {
				p.rewind(engine.Position{Step: last.Step, Now: last.At}, p.run.cues()[:i], func() {
					p.run.furthest, p.goals.undone, p.change = p.run.at, true, observe.Difference{}
					p.news.Undone = &last.Cue.Command
				})
				return
			}
		}
		p.Announce(messages.Say("There is no command to undo. Give one first, with c, f or s."))
		p.pace.paused = wasPaused
	})
}

// GoTo pauses at a time, in the past or to come. The commands of this branch land on the way.
func (p *Player) GoTo(at time.Duration) {
	p.pauseThen(func() {
		r := &p.run
		onwards := func() {
			p.moves.addFirst(repeat(func() bool { return r.step(at) }), once(func() {
				p.change = observe.Difference{}
				r.newLandings() // those on the way are no news
				p.arrive()
			}))
		}
		if at < r.at.Now {
			p.rewind(engine.Position{}, r.cues(), onwards)
		} else {
			onwards()
		}
	})
}
