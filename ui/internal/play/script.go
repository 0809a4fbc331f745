package play

import (
	"slices"
	"sync"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/ui/internal/messages"
)

// A script is the scenes to play, and the place among them. A lesson that is
// opened by itself is one scene, and is not scripted.
type script struct {
	scenes       []Scene
	scripted     bool
	index        int
	pausesBefore []int                  // by scene, and last of all the scenes
	opened       int                    // counts the calls of open
	scene        Scene                  // scenes[index], as the user has changed it
	missing      func() map[string]bool // its MissingPaths, found when first needed
	edits        []edit                 // of its tree, oldest first
	passed       []passedMark           // the scene's first marks

	left   bool // the presenter has done something that the script does not
	leftAt int  // the mark of the last pause before that, or -1
}

type passedMark struct {
	at        engine.Position
	direction Direction // after this mark
	pauses    int       // of the scene, up to and with this mark
}

func (s *script) open(index int) {
	s.index, s.scene, s.passed, s.left = index, s.scenes[index], nil, false
	s.missing = sync.OnceValue(s.scenes[index].MissingPaths)
	s.edits = nil
	s.opened++
}

// playing reports whether a script is playing as written.
func (s *script) playing() bool { return s.scripted && !s.left }

// leave drops the rest of the scene, whose captions would no longer be true.
func (s *script) leave(r *run) {
	if s.playing() {
		s.left, s.leftAt = true, lastPause(s.scene.Marks[:len(s.passed)])
		s.scene.Marks, s.passed = nil, nil
		r.sim.Schedule()
	}
}

// next returns the first mark that has not been passed, or nil.
func (s *script) next() *Mark {
	if len(s.passed) == len(s.scene.Marks) {
		return nil
	}
	return &s.scene.Marks[len(s.passed)]
}

// nextTime returns when the next mark is due, or Forever if it has no time. One that
// stands above a command of the same moment must come first, so it is due an instant early.
func (s *script) nextTime() time.Duration {
	mark, cues := s.next(), s.scene.Cues
	sameMoment := func(i int) bool { return 0 <= i && i < len(cues) && cues[i].When == mark.When }
	switch {
	case mark == nil || mark.When.ByStep:
		return engine.Forever
	case sameMoment(mark.After) && !sameMoment(mark.After-1):
		return max(0, mark.When.At-1)
	}
	return mark.When.At
}

// due reports whether there is a next mark, and the run has reached it.
func (s *script) due(r *run) bool {
	mark := s.next()
	switch {
	case mark != nil && mark.When.ByStep && r.at.Step >= mark.When.Step:
		return true
	case mark == nil || r.at.Busy:
		return false
	}
	waiting, _ := r.sim.Upcoming()
	inTurn := len(s.scene.Cues)-waiting >= mark.After // the cues above it have landed
	if inTurn && r.at.Now >= s.nextTime() {
		return true
	}
	// The clock of a run that has stopped never gets there.
	outcome := r.glance(1).Outcome
	return outcome != engine.OutcomeRunning && (outcome != engine.OutcomeDeadlock || inTurn)
}

// atPause reports whether the last of the first count marks is a pause, passed at that position.
func (s *script) atPause(count int, at engine.Position) bool {
	return count > 0 && s.passed[count-1].at == at && s.scene.Marks[count-1].Kind == MarkPause
}

// sceneOver reports whether the script has nothing more for this scene.
func (s *script) sceneOver(r *run) bool {
	if mark := s.next(); mark != nil {
		return s.playing() && mark.Kind == MarkEnd && s.due(r)
	}
	waiting, _ := r.waiting()
	return s.playing() && waiting == 0
}

func lastPause(marks []Mark) int {
	for i, mark := range slices.Backward(marks) {
		if mark.Kind == MarkPause {
			return i
		}
	}
	return -1
}

// passMarks follows the marks that are due, up to a pause, and reports whether there was any.
func (p *Player) passMarks() (passed bool) {
	s, r := &p.script, &p.run
	for (!p.pace.paused || !s.atPause(len(s.passed), r.at)) && s.due(r) {
		mark := s.next()
		switch mark.Kind {
		case MarkPause, MarkEnd:
			p.pace.paused = true
		case MarkSpeed:
			p.pace.speed, _ = ParseSpeed(mark.Text)
		case MarkSelect, MarkCompare:
			p.news.Select = mark.Text
			if !hasNode(r.sim, mark.Text) && s.missing()[mark.Text] { // the node may still come
				p.Announce(messages.Say("The script selects %s, but this run has no such node.", mark.Text))
			}
		}
		s.pass(mark, r.at)
		passed = true
	}
	return passed
}

// NextScene skips the rest of this one, and reports whether there is another.
func (p *Player) NextScene() bool {
	more := p.script.index+1 < len(p.script.scenes)
	if more {
		p.open(p.script.index + 1)
	}
	return more
}

// GoOn is the presenter's key: it leaves a pause, or opens the next scene when
// this one is over. While the scene plays, it skips to the next pause. Off the
// script, it returns to where that was left.
func (p *Player) GoOn() {
	switch s := &p.script; {
	case s.left:
		p.returnTo(s.index, s.leftAt)
	case s.sceneOver(&p.run) && s.index+1 < len(s.scenes):
		p.open(s.index + 1)
	case p.pace.paused:
		p.SetPaused(false)
	default:
		p.moves.add(repeat(p.stepTowardsPause))
	}
}

func (p *Player) stepTowardsPause() (more bool) {
	p.pace.endEffects()
	return p.script.next() != nil && (p.play(engine.Forever-1) || p.pace.hold > 0) && !p.pace.paused
}

// GoBack returns to the pause before this one, in the previous scene if need be.
func (p *Player) GoBack() {
	p.pauseThen(func() {
		s := &p.script
		count := len(s.passed)
		if count > 0 && s.scene.Marks[count-1].Kind == MarkEnd {
			count--
		}
		if s.atPause(count, p.run.at) {
			count--
		}
		switch pause := lastPause(s.scene.Marks[:count]); {
		case s.left:
			p.returnTo(s.index, s.leftAt)
		case pause < 0 && s.index > 0:
			p.returnTo(s.index-1, lastPause(s.scenes[s.index-1].Marks))
		default:
			p.returnTo(s.index, pause)
		}
	})
}

// returnTo plays a scene as written, up to the mark at pause, or -1 for its start.
func (p *Player) returnTo(index, pause int) {
	p.open(index)
	p.moves.add(func() bool {
		if before := len(p.script.passed); before <= pause {
			p.pace.paused = false
			p.passMarks()
			if p.pace.paused || !repeat(p.stepTowardsPause)() || len(p.script.passed) > before {
				return false
			}
		}
		p.news.Landed, p.change, p.pace.paused = nil, observe.Difference{}, true
		p.pace.endEffects()
		return true
	})
}
