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

// slowMotion plays the steps of one instant so that coroutines end one by one.
type slowMotion struct {
	interval time.Duration // between two endings
	credit   time.Duration
	stride   int // steps between two looks at how many have ended
	ended    int
}

// SetPaused stops or resumes paced play.
func (p *Player) SetPaused(paused bool) {
	if p.paused = paused; !paused {
		p.change = observe.Difference{}
	}
}

// SetSpeed changes the pace.
func (p *Player) SetSpeed(speed Speed) { p.speed, p.chosen = speed, speed }

// PauseAt makes paced play pause once at a moment.
func (p *Player) PauseAt(moment engine.Moment) { p.until = &moment }

// SkipTo plays up to a moment unpaced, past any pause of the script.
func (p *Player) SkipTo(moment engine.Moment) {
	p.until = &moment
	p.errands = append(p.errands, func() bool {
		return p.repeat(func() bool {
			before, passed := p.at, len(p.passed)
			p.until, p.hold, p.slow, p.paused = &moment, 0, nil, false
			p.play(engine.Forever - 1)
			if p.until == nil || p.at == before && len(p.passed) == passed {
				p.until, p.paused = nil, true
				return false
			}
			return true
		})
	})
}

// Advance plays what wall time allows, after any rewind or jump that is under
// way. It returns early once spent reports true, which it asks every few steps.
func (p *Player) Advance(wall time.Duration, spent func() bool) {
	if len(p.errands) > 0 {
		if wall = 0; !p.runErrands(spent) {
			return
		}
	}
	p.notice()
	p.passMarks()
	if p.paused {
		return
	}
	if p.hold > 0 {
		p.hold -= wall
		return
	}
	if p.slow != nil {
		p.unwind(time.Duration(float64(wall)*max(1, min(float64(p.speed), fastestSlowMo))), spent)
		return
	}
	target := engine.Forever - 1
	if p.speed != unpaced {
		// Whole milliseconds, so that a saved command has a time that a person can read.
		p.carried += time.Duration(float64(wall) * float64(p.speed))
		target = max(p.at.Now, (p.at.Now + p.carried).Truncate(time.Millisecond))
		p.carried -= target - p.at.Now
	}
	for !p.repeat(func() bool { return p.play(target) }) && !spent() {
	}
}

func (p *Player) runErrands(spent func() bool) (finished bool) {
	for len(p.errands) > 0 {
		// An errand may queue others, or start the run again.
		next := p.errands[0]
		p.errands = p.errands[1:]
		if !next() {
			p.first(next)
		}
		if len(p.errands) > 0 && spent() {
			return false
		}
	}
	return true
}

// play takes one step towards target, and reports whether to take another.
func (p *Player) play(target time.Duration) bool {
	u := p.until
	if u != nil && u.ByStep && p.at.Step >= u.Step {
		p.until, p.paused = nil, true
		return false
	}
	if u != nil && !u.ByStep {
		target = min(target, u.At)
	}
	stops := p.at.Stops
	stepped := p.step(min(target, p.nextMarkAt()))
	if p.at.Stops != stops {
		p.notice()
	}
	passed := p.passMarks()
	if u != nil && !u.ByStep && !stepped && !passed && p.at.Now >= u.At {
		p.until, p.paused = nil, true
	}
	return (stepped || passed) && !p.paused && p.hold <= 0
}

// notice looks at the events since the last look, and holds or slows the run
// for those that deserve it.
func (p *Player) notice() {
	if landings := p.sim.Landings(0); len(landings) > p.landed {
		p.landed, p.news.Landed = len(landings), &landings[len(landings)-1]
		if c := p.news.Landed.Cue.Command; p.onScript() && c.Verb != engine.VerbAction && p.news.Landed.Err == nil {
			p.news.Select = c.Path
		}
	}
	s := p.glance(8)
	for _, e := range s.Events {
		if e.Seq <= p.lastSeen {
			continue
		}
		p.lastSeen = e.Seq
		switch {
		case e.Step != p.at.Step:
		case e.Kind == engine.EventCommand && e.Command.Verb == engine.VerbStrategy:
			p.hold = strategyHold
		case p.speed > fastestSlowMo:
		case e.Kind == engine.EventCancel, e.Kind == engine.EventCommand && e.Command.Verb == engine.VerbFail:
			p.hold = time.Duration(float64(cancelHold) / max(1, float64(p.speed)))
			if p.slow != nil {
				p.hold /= 2
			}
			p.slow = &slowMotion{
				interval: min(slowestEnding, unwindingTime/time.Duration(max(e.Count, 1))),
				stride:   1 + e.Count/500, ended: ended(s),
			}
			p.slow.credit = p.slow.interval
		}
	}
}

func ended(s *engine.Snapshot) int {
	below := s.Nodes[0].Below
	return below.Done + below.Cancelled + below.Failed
}

func (p *Player) unwind(wall time.Duration, spent func() bool) {
	slow := p.slow
	for slow.credit += wall; slow.credit >= slow.interval && p.slow == slow && !p.paused && p.hold <= 0; {
		for range slow.stride {
			if !p.at.Busy {
				p.slow = nil
				return
			}
			if !p.play(p.at.Now) {
				break
			}
		}
		now := ended(p.glance(1))
		slow.credit -= time.Duration(now-slow.ended) * slow.interval
		if slow.ended = now; spent() {
			return
		}
	}
	if !p.at.Busy {
		p.slow = nil
	}
}
