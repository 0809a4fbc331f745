package play

import (
	"time"

	"canopy/engine"
)

// CountPauses returns how many pauses the scenes have.
func CountPauses(scenes ...Scene) (count int) {
	for i := range scenes {
		count += len(pausesOf(scenes[i].Marks))
	}
	return count
}

// pausesOf returns the indexes of the pauses among marks.
func pausesOf(marks []Mark) (pauses []int) {
	for i, mark := range marks {
		if mark.Kind == MarkPause {
			pauses = append(pauses, i)
		}
	}
	return pauses
}

// LeastSeconds returns the least wall time in which the scene plays, if it starts
// at a speed and its run lasts for elapsed.
func (s *Scene) LeastSeconds(elapsed time.Duration, speed Speed) float64 {
	for _, mark := range s.Marks {
		if mark.Kind == MarkSpeed {
			own, _ := ParseSpeed(mark.Text)
			speed = max(speed, own)
		}
	}
	if last := len(s.Marks) - 1; last >= 0 && s.Marks[last].Kind == MarkPause {
		elapsed = min(elapsed, s.Marks[last].When.At)
	}
	return elapsed.Seconds() / float64(speed)
}

// StartAt opens the scene at an index, and skips to its pause of that number.
// Pause 0 is the scene's start.
func (p *Player) StartAt(index, pause int) {
	switch {
	case pause > 0:
		p.returnTo(index, pausesOf(p.script.scenes[index].Marks)[pause-1])
	case index != p.script.index:
		p.open(index)
	}
}

// runningPauses returns how many pauses come before each scene, and then their total.
func runningPauses(scenes []Scene) []int {
	counts := make([]int, len(scenes)+1)
	for i := range scenes {
		counts[i+1] = counts[i] + CountPauses(scenes[i])
	}
	return counts
}

// pausesPassed counts those of the present scene.
func (s *script) pausesPassed() int {
	if len(s.passed) == 0 {
		return 0
	}
	return s.passed[len(s.passed)-1].pauses
}

// pass notes that the run has reached the next mark.
func (s *script) pass(mark *Mark, at engine.Position) {
	passed := passedMark{at, s.direction(mark.Kind != MarkEnd).after(mark), s.pausesPassed()}
	if mark.Kind == MarkPause {
		passed.pauses++
	}
	s.passed = append(s.passed, passed)
}

func (s *script) state(r *run) ScriptState {
	state := ScriptState{
		Scripted: s.playing(), OffScript: s.left, Scene: s.index, Scenes: len(s.scenes), SceneOver: s.sceneOver(r),
		Direction: s.direction(!s.atPause(len(s.passed), r.at)),
	}
	if s.playing() {
		state.Pause, state.Pauses = s.pausesBefore[s.index]+s.pausesPassed(), s.pausesBefore[len(s.scenes)]
	}
	return state
}
