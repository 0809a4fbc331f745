package play

import (
	"time"

	"canopy/engine"
	"canopy/engine/observe"
)

// Unwinding takes no virtual time, so it is given some wall time.
const (
	cancelHold    = 400 * time.Millisecond  // the whole branch shows as cancelling
	unwindingTime = 1100 * time.Millisecond // then its rows end, within this
	slowestEnding = 250 * time.Millisecond  // and no further apart than this
	strategyHold  = time.Second             // so that passing through a strategy is safe
	fastestSlowMo = 4                       // above this speed nobody is watching single rows
)

// A pace turns wall time into virtual time. Its two effects, the hold and slow
// motion, give people time to see what happens in one instant.
type pace struct {
	paused  bool
	speed   Speed
	chosen  Speed          // by the user; a script's own speed lasts for its scene
	until   *engine.Moment // where to pause
	carried time.Duration  // virtual time that is owed, below a millisecond

	hold      time.Duration // wall time for which the run stands still
	slow      *slowMotion
	lastEvent int // the newest that follow has seen
}

// slowMotion plays the steps of one instant so that coroutines end one by one.
type slowMotion struct {
	interval time.Duration // between two endings
	credit   time.Duration // wall time that has not been used yet
	stride   int           // steps between two looks at how many have ended
	ended    int
}

func (p *pace) endEffects() { p.hold, p.slow = 0, nil }

// target returns the virtual time to play up to, from now, when wall has passed.
func (p *pace) target(now, wall time.Duration) time.Duration {
	if p.speed == unpaced {
		return engine.Forever - 1
	}
	// Whole milliseconds, so that a saved command has a time that a person can read.
	p.carried += time.Duration(float64(wall) * float64(p.speed))
	target := max(now, (now + p.carried).Truncate(time.Millisecond))
	p.carried -= target - now
	return target
}

// follow starts the effects that the events of the latest step call for.
func (p *pace) follow(s *engine.Snapshot) {
	for _, e := range s.Events {
		switch {
		case e.Seq <= p.lastEvent, e.Step != s.Step:
		case e.Kind == engine.EventCommand && e.Command.Verb == engine.VerbStrategy:
			p.hold = strategyHold
		case p.speed > fastestSlowMo:
		case e.Kind == engine.EventCancel, e.Kind == engine.EventCommand && e.Command.Verb == engine.VerbFail:
			p.hold = time.Duration(float64(cancelHold) / max(1, float64(p.speed)))
			if p.slow != nil {
				p.hold /= 2
			}
			interval := min(slowestEnding, unwindingTime/time.Duration(max(e.Count, 1)))
			p.slow = &slowMotion{interval: interval, credit: interval, stride: 1 + e.Count/500, ended: ended(s)}
		}
		p.lastEvent = max(p.lastEvent, e.Seq)
	}
}

func ended(s *engine.Snapshot) int {
	below := s.Nodes[0].Below
	return below.Done + below.Cancelled + below.Failed
}

// SetPaused stops or resumes paced play.
func (p *Player) SetPaused(paused bool) {
	p.pace.paused = paused
	if !paused {
		p.change = observe.Difference{}
	}
}

// SetSpeed changes the pace.
func (p *Player) SetSpeed(speed Speed) { p.pace.speed, p.pace.chosen = speed, speed }

// PauseAt makes paced play pause once at a moment.
func (p *Player) PauseAt(moment engine.Moment) { p.pace.until = &moment }

// SkipTo plays up to a moment unpaced, past any pause of the script.
func (p *Player) SkipTo(moment engine.Moment) {
	p.leaveTrail()
	p.PauseAt(moment)
	p.moves.add(repeat(func() bool {
		before, passed := p.run.at, len(p.script.passed)
		p.pace.until, p.pace.paused = &moment, false
		p.pace.endEffects()
		p.play(engine.Forever - 1)
		if p.pace.until == nil || p.run.at == before && len(p.script.passed) == passed {
			p.pace.until, p.pace.paused = nil, true
		}
		return p.pace.until != nil
	}))
}

// Advance plays what wall time allows, after any rewind or jump that is under
// way. It returns early once spent reports true, which it asks every few steps.
func (p *Player) Advance(wall time.Duration, spent func() bool) {
	if s := p.trail.shown(); s != nil && (!p.pace.paused || !p.trail.serves(s, p.Query)) {
		p.leaveTrail()
	}
	p.trail.cost = max(0, p.trail.cost-notesAFrame)
	if len(p.moves) > 0 {
		wall = 0
	}
	if !p.moves.run(spent) {
		return
	}
	p.react()
	p.passMarks()
	switch {
	case p.pace.paused:
	case p.pace.hold > 0:
		p.pace.hold -= wall
	case p.pace.slow != nil:
		p.playSlowly(time.Duration(float64(wall)*max(1, min(float64(p.pace.speed), fastestSlowMo))), spent)
	default:
		target := p.pace.target(p.run.at.Now, wall)
		paced := moves{repeat(func() bool { return p.play(target) })}
		paced.run(spent)
	}
}

// play takes one step towards target, and reports whether to take another.
func (p *Player) play(target time.Duration) bool {
	r, until := &p.run, p.pace.until
	if until != nil && until.ByStep && r.at.Step >= until.Step {
		p.pace.until, p.pace.paused = nil, true
		return false
	}
	timed := until != nil && !until.ByStep
	if timed {
		target = min(target, until.At)
	}
	stops := r.at.Stops
	stepped := p.step(min(target, p.script.nextTime()))
	if r.at.Stops != stops {
		p.react()
	}
	moved := p.passMarks() || stepped
	if timed && !moved && r.at.Now >= until.At {
		p.pace.until, p.pace.paused = nil, true
	}
	return moved && !p.pace.paused && p.pace.hold <= 0
}

// playSlowly spends wall on the endings of the present instant.
func (p *Player) playSlowly(wall time.Duration, spent func() bool) {
	r, slow := &p.run, p.pace.slow
	slow.credit += wall
	for slow.credit >= slow.interval && p.pace.slow == slow && !p.pace.paused && p.pace.hold <= 0 {
		for range slow.stride {
			if !r.at.Busy {
				p.pace.slow = nil
				return
			}
			if !p.play(r.at.Now) {
				break
			}
		}
		now := ended(r.glance(1))
		slow.credit -= time.Duration(now-slow.ended) * slow.interval
		slow.ended = now
		if spent() {
			return
		}
	}
	if !r.at.Busy {
		p.pace.slow = nil
	}
}
