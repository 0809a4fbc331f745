package play

import (
	"slices"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
)

// onScript reports whether a script is playing as written.
func (p *Player) onScript() bool { return p.scripted && !p.offScript }

// dueAt returns the time at which a mark falls due. One that stands above a
// command of the same moment must come first, so it is due an instant early.
func (p *Player) dueAt(mark Mark) time.Duration {
	sameMoment := func(i int) bool { return 0 <= i && i < len(p.scene.Cues) && p.scene.Cues[i].When == mark.When }
	if sameMoment(mark.After) && !sameMoment(mark.After-1) {
		return max(0, mark.When.At-1)
	}
	return mark.When.At
}

func (p *Player) nextMarkAt() time.Duration {
	if len(p.passed) < len(p.scene.Marks) {
		if mark := p.scene.Marks[len(p.passed)]; !mark.When.ByStep {
			return p.dueAt(mark)
		}
	}
	return engine.Forever
}

func (p *Player) due(mark Mark) bool {
	inTurn := func() bool { return len(p.scene.Cues)-len(p.sim.Scheduled()) >= mark.After } // the cues above it have landed
	switch {
	case mark.When.ByStep && p.at.Step >= mark.When.Step:
		return true
	case p.at.Busy:
		return false
	case !mark.When.ByStep && p.at.Now >= p.dueAt(mark) && inTurn():
		return true
	}
	// The clock of a run that has stopped never gets there.
	outcome := p.glance(1).Outcome
	return outcome != engine.OutcomeRunning && (outcome != engine.OutcomeDeadlock || inTurn())
}

// passMarks follows the marks that are due, up to a pause, and reports whether there was any.
func (p *Player) passMarks() (passed bool) {
	for len(p.passed) < len(p.scene.Marks) && (!p.paused || !p.atPause()) {
		mark := p.scene.Marks[len(p.passed)]
		if !p.due(mark) {
			break
		}
		p.passed, passed = append(p.passed, p.at), true
		switch mark.Kind {
		case MarkPause, MarkEnd:
			p.paused = true
		case MarkSelect:
			p.news.Select = mark.Text
		case MarkSpeed:
			p.speed, _ = ParseSpeed(mark.Text)
		}
	}
	return passed
}

// atPause reports whether the last mark passed was a pause, at this very position.
func (p *Player) atPause() bool {
	last := len(p.passed) - 1
	return last >= 0 && p.passed[last] == p.at && p.scene.Marks[last].Kind == MarkPause
}

func (p *Player) caption() string {
	for _, mark := range slices.Backward(p.scene.Marks[:len(p.passed)]) {
		if mark.Kind == MarkCaption {
			return mark.Text
		}
	}
	return ""
}

// sceneOver reports whether the script has nothing more for this scene.
func (p *Player) sceneOver() bool {
	marks := p.scene.Marks
	if !p.onScript() {
		return false
	}
	if rest := marks[len(p.passed):]; len(rest) > 0 {
		return rest[0].Kind == MarkEnd && p.due(rest[0])
	}
	return len(p.waiting()) == 0
}

// leaveScript drops the rest of the scene, whose captions would no longer be true.
func (p *Player) leaveScript() {
	if p.onScript() {
		p.offScript, p.leftAt = true, lastPause(p.scene.Marks[:len(p.passed)])
		p.scene.Marks, p.passed = nil, nil
		p.sim.Schedule()
	}
}

// NextScene skips the rest of this one, and reports whether there is another.
func (p *Player) NextScene() bool {
	more := p.index+1 < len(p.scenes)
	if more {
		p.open(p.index + 1)
	}
	return more
}

// GoOn is the presenter's key: it leaves a pause, or opens the next scene when
// this one is over. While the scene plays, it skips to the next pause. Off the
// script, it returns to where that was left.
func (p *Player) GoOn() {
	switch {
	case p.offScript:
		p.returnTo(p.index, p.leftAt)
	case p.sceneOver() && p.index+1 < len(p.scenes):
		p.open(p.index + 1)
	case p.paused:
		p.SetPaused(false)
	default:
		p.errands = append(p.errands, p.skipToPause)
	}
}

func (p *Player) skipToPause() bool {
	return p.repeat(func() bool {
		p.hold, p.slow = 0, nil
		return len(p.passed) < len(p.scene.Marks) && (p.play(engine.Forever-1) || p.hold > 0) && !p.paused
	})
}

// GoBack returns to the pause before this one, in the previous scene if need be.
func (p *Player) GoBack() {
	p.then(func() {
		if p.offScript {
			p.returnTo(p.index, p.leftAt)
			return
		}
		passed := len(p.passed)
		if passed > 0 && p.scene.Marks[passed-1].Kind == MarkEnd {
			passed--
		}
		if passed > 0 && p.passed[passed-1] == p.at && p.scene.Marks[passed-1].Kind == MarkPause {
			passed--
		}
		pause := lastPause(p.scene.Marks[:passed])
		index := p.index
		if pause < 0 && index > 0 {
			index--
			pause = lastPause(p.scenes[index].Marks)
		}
		p.returnTo(index, pause)
	})
}

// returnTo plays a scene as written, up to the mark at pause, or -1 for its start.
func (p *Player) returnTo(index, pause int) {
	p.open(index)
	p.errands = append(p.errands, func() bool {
		if len(p.passed) <= pause {
			p.paused = false
			before := len(p.passed)
			if p.passMarks(); p.paused || !p.skipToPause() || len(p.passed) > before {
				return false
			}
		}
		p.news.Landed, p.change = nil, observe.Difference{}
		p.hold, p.slow, p.paused = 0, nil, true
		return true
	})
}

func lastPause(marks []Mark) int {
	for i, mark := range slices.Backward(marks) {
		if mark.Kind == MarkPause {
			return i
		}
	}
	return -1
}
