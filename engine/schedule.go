package engine

import (
	"cmp"
	"slices"
	"time"
)

// A schedule holds the cues that have yet to land. Those whose step has come go
// first, in the order given. The others go by time, and then in the order given.
type schedule struct {
	cues []Cue // as given, with those that have landed

	// Indexes into cues. Each list is in the order in which it is taken.
	due    []int // their step has come
	byStep []int
	byTime []int
}

func newSchedule(cues []Cue) schedule {
	s := schedule{cues: slices.Clone(cues)}
	for i, cue := range cues {
		if cue.When.ByStep {
			s.byStep = append(s.byStep, i)
		} else {
			s.byTime = append(s.byTime, i)
		}
	}
	slices.SortFunc(s.byStep, func(a, b int) int { return cmp.Or(cmp.Compare(cues[a].When.Step, cues[b].When.Step), a-b) })
	slices.SortFunc(s.byTime, func(a, b int) int { return cmp.Or(cmp.Compare(cues[a].When.At, cues[b].When.At), a-b) })
	return s
}

func (s *schedule) len() int { return len(s.due) + len(s.byStep) + len(s.byTime) }

// next returns the cue to land next and its time, or nil and Forever. One that
// waits for a later step is not counted.
func (s *schedule) next(steps int, now time.Duration) (*Cue, time.Duration) {
	for len(s.byStep) > 0 && s.cues[s.byStep[0]].When.Step <= steps {
		place, _ := slices.BinarySearch(s.due, s.byStep[0])
		s.due, s.byStep = slices.Insert(s.due, place, s.byStep[0]), s.byStep[1:]
	}
	if len(s.due) > 0 {
		return &s.cues[s.due[0]], now
	}
	if len(s.byTime) > 0 && s.cues[s.byTime[0]].When.At < Forever {
		cue := &s.cues[s.byTime[0]]
		return cue, max(cue.When.At, now)
	}
	return nil, Forever
}

// pop removes the cue that next has just returned.
func (s *schedule) pop() {
	if len(s.due) > 0 {
		s.due = s.due[1:]
	} else {
		s.byTime = s.byTime[1:]
	}
}

// front returns up to limit cues from the front of each list, in the order given.
func (s *schedule) front(limit int) (cues []Cue) {
	var indexes []int
	for _, list := range [][]int{s.due, s.byStep, s.byTime} {
		indexes = append(indexes, list[:min(limit, len(list))]...)
	}
	slices.Sort(indexes)
	for _, i := range indexes {
		cues = append(cues, s.cues[i])
	}
	return cues
}
