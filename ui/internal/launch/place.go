package launch

import (
	"errors"
	"fmt"
	"slices"

	"canopy/scenarios"
	"canopy/ui/internal/play"
)

// place returns the index of the scene at which a script starts, and the number
// of a pause in that scene, or 0. lesson may be nil.
func (f Flags) place(scenes []play.Scene, lesson *scenarios.Lesson) (first, pause int, err error) {
	first = slices.IndexFunc(scenes, func(s play.Scene) bool { return lesson == nil || s.Lesson == lesson })
	switch {
	case first < 0:
		return 0, 0, fmt.Errorf("%s has no scene of the lesson %s", f.Script, lesson.ID)
	case f.Scene != nil && lesson != nil:
		return 0, 0, errors.New("the lesson and --scene both say where to start: use only one of them")
	case f.Scene != nil && (*f.Scene < 1 || *f.Scene > len(scenes)):
		return 0, 0, fmt.Errorf("--scene takes 1 to %d for %s, not %d", len(scenes), f.Script, *f.Scene)
	case f.Scene != nil:
		first = *f.Scene - 1
	}
	if f.Pause == nil {
		return first, 0, nil
	}
	switch count := play.CountPauses(scenes[first:]...); {
	case f.Until != "":
		return 0, 0, errors.New("--pause and --until both name a moment: use only one of them")
	case count == 0:
		return 0, 0, fmt.Errorf("--pause: %s has no pause in scene %d or later", f.Script, first+1)
	case *f.Pause < 1 || *f.Pause > count:
		return 0, 0, fmt.Errorf("--pause takes 1 to %d for %s from scene %d to the end, not %d", count, f.Script, first+1, *f.Pause)
	}
	for pause = *f.Pause; pause > play.CountPauses(scenes[first]); first++ {
		pause -= play.CountPauses(scenes[first])
	}
	return first, pause, nil
}
