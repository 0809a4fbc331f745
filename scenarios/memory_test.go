package scenarios

import (
	"testing"
	"time"

	"canopy/engine"
)

func init() {
	solutions["memory"] = [][]string{{"tasks=100"}, {"tasks=100", "20s action replay"}}
}

func TestGroupGrowsAndTaskSetStaysFlat(t *testing.T) {
	r := newTrial(t, "memory", 1, "12s action replay")
	last := 0
	for at := time.Second; at <= 10*time.Second; at += time.Second {
		s := r.runTo(engine.Moment{At: at})
		if group, set := s.Counter("group holds"), s.node("batch/set").Group.Held; group <= last || set > 70 {
			t.Errorf("at %v the group holds %d, after %d, and the set %d", at, group, last, set)
		}
		last = s.Counter("group holds")
	}
	s := r.end()
	expectSame(t, "the group holds", s.Counter("group holds"), 100_000)
	expectSame(t, "the set holds", s.Counter("set holds"), 0)
	expectNote(t, s, "100000 from group, 100000 from set")
	expectNote(t, s, "100000 from group, 0 from set")
}
