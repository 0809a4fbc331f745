package play

import (
	"slices"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
)

const (
	// maxUnseenSteps is how far a step by hand looks for a visible change.
	maxUnseenSteps = 256
	// maxUnseenRewinds is the same going back, where each try is a whole run.
	maxUnseenRewinds = 8
	// How far a jump looks ahead for a failure or cancellation.
	jumpHorizon = 10 * time.Minute
	jumpSteps   = 2_000_000
)

// then queues what to do once the errands so far are finished.
func (p *Player) then(do func()) {
	p.paused = true
	p.errands = append(p.errands, func() bool { do(); return true })
}

// first puts errands ahead of those that wait.
func (p *Player) first(errands ...errand) { p.errands = append(errands, p.errands...) }

// look is the viewer's query without the parts that no comparison needs.
func (p *Player) look() *engine.Snapshot {
	q := p.Query
	q.Changes, q.Lines, q.Recent = false, false, 8
	return p.sim.Snapshot(q)
}

// StepOn pauses, and goes on to the next visible change.
func (p *Player) StepOn() {
	p.then(func() {
		before := p.look()
		p.change = observe.Difference{}
		for taken := 0; taken < maxUnseenSteps && !p.change.Visible(); taken++ {
			if !p.step(engine.Forever) {
				if taken == 0 {
					p.news.Notice = "There is no next step: the run has stopped."
				}
				break
			}
			p.change = observe.Compare(before, p.look())
		}
		p.arrive()
	})
}

// arrive ends a move by hand, after which nothing is left to play slowly.
func (p *Player) arrive() {
	p.notice()
	p.passMarks()
	p.hold, p.slow, p.paused = 0, nil, true
}

// StepBack pauses, and goes back to the visible change before this one.
func (p *Player) StepBack() { p.then(func() { p.stepBack(maxUnseenRewinds) }) }

func (p *Player) stepBack(tries int) {
	if p.at.Step == 0 {
		p.news.Notice = "This is the start of the run."
		return
	}
	target := p.at.Step - 1
	for target > 0 && p.ticks[target%len(p.ticks)] {
		target--
	}
	cheap := p.at.Step < 50_000
	p.rewind(engine.Position{Step: target}, p.cues(), func() {
		if !p.change.Visible() && tries > 1 && target > 0 && cheap {
			p.stepBack(tries - 1)
		}
	})
}

// rewind runs the lesson again up to a position, with cues as its commands.
func (p *Player) rewind(to engine.Position, cues []engine.Cue, arrived func()) {
	waiting := p.errands
	p.reset(cues)
	p.errands = waiting
	bulk := to.Step - len(p.ticks) // steps that need no note of which were ticks
	p.first(func() bool {
		for range min(512, bulk-p.at.Step) {
			p.sim.Step(engine.Forever)
		}
		before := p.at
		p.moved()
		return p.at.Step >= bulk || p.at == before
	}, func() bool {
		return p.repeat(func() bool { return p.at.Step < to.Step-1 && p.step(engine.Forever) })
	}, func() bool {
		if before := p.look(); p.at.Step < to.Step && p.step(engine.Forever) {
			p.change = observe.Compare(before, p.look())
		}
		if to.Now > p.at.Now { // nothing is due in between, but the next command may be
			upcoming := p.sim.Scheduled()
			p.sim.Schedule(engine.Cue{When: engine.Moment{At: engine.Forever - 1}})
			p.step(to.Now)
			p.sim.Schedule(upcoming...)
			p.change = observe.Difference{}
		}
		p.passed = slices.DeleteFunc(p.passed, func(at engine.Position) bool { return later(at, p.at) })
		p.landed = len(p.sim.Landings(0))
		p.arrive()
		if arrived != nil {
			arrived()
		}
		return true
	})
}

func isTurn(e engine.Event) bool {
	return e.Kind == engine.EventFailure || e.Kind == engine.EventCancel
}

// JumpOn goes on to the next failure or cancellation, and pauses there.
func (p *Player) JumpOn() {
	p.then(func() {
		from, furthest, found := p.at, p.furthest, false
		p.first(func() bool {
			return p.repeat(func() bool {
				stops := p.at.Stops
				if p.at.Step-from.Step > jumpSteps || !p.step(from.Now+jumpHorizon) {
					return false
				}
				found = p.at.Stops != stops && slices.ContainsFunc(p.glance(8).Events, func(e engine.Event) bool {
					return e.Step == p.at.Step && isTurn(e)
				})
				return !found
			})
		}, func() bool {
			s := p.glance(8)
			switch {
			case found:
				p.change = latestTurn(p.look(), p.at.Step)
			case s.Outcome == engine.OutcomeRunning:
				p.news.Notice = "No failure or cancellation lies ahead. Press c or f to cause one."
				p.furthest = furthest
				p.rewind(from, p.cues(), nil)
				return true
			default:
				p.news.Notice, p.change = "No more failures or cancellations: this is the end.", observe.Difference{}
			}
			p.arrive()
			return true
		})
	})
}

func latestTurn(s *engine.Snapshot, step int) (d observe.Difference) {
	first := slices.IndexFunc(s.Events, func(e engine.Event) bool { return e.Step == step })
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
	p.then(func() {
		for _, e := range slices.Backward(p.glance(0).Events) {
			if isTurn(e) && (e.Step < p.at.Step || e.At < p.at.Now) {
				p.rewind(engine.Position{Step: e.Step}, p.cues(), nil)
				return
			}
		}
		p.news.Notice = "No failure or cancellation lies before this."
	})
}

// Undo goes back to just before the last command, drops it and all after it, and pauses.
func (p *Player) Undo() {
	wasPaused := p.paused
	p.then(func() {
		landings := p.sim.Landings(0)
		last := len(landings) - 1
		for last >= 0 && landings[last].Err != nil {
			last--
		}
		if last < 0 {
			p.news.Notice, p.paused = "There is no command to undo. Give one first, with c, f or s.", wasPaused
			return
		}
		undone := landings[last]
		p.rewind(engine.Position{Step: undone.Step, Now: undone.At}, p.cues()[:last], func() {
			p.furthest, p.undone, p.change = p.at, true, observe.Difference{}
			p.news.Undone = &undone.Cue.Command
		})
	})
}
