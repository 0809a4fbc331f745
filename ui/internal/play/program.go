package play

import (
	"errors"
	"slices"

	"canopy/engine"
	"canopy/scenarios/tree/plain"
)

// GoProgram returns an own tree's scene as a plain Go program. It stops at until if
// that is set, or else at the pause with that number if it is not 0, or else at the end.
func (s Scene) GoProgram(until *engine.Moment, pause int) ([]byte, error) {
	if s.Lesson.Tree == nil {
		return nil, errors.New("only a tree of your own can be written as Go, not a lesson: export sandbox, or a script's scene that starts with a tree line")
	}
	scene := plain.Scene{Root: s.Lesson.Tree, Seed: s.Settings.Seed, Cues: s.Cues, End: s.End()}
	if until != nil {
		scene.End = *until
	} else if pause > 0 {
		mark := slices.DeleteFunc(slices.Clone(s.Marks), func(m Mark) bool { return m.Kind != MarkPause })[pause-1]
		scene.End, scene.Cues = mark.When, s.Cues[:mark.After]
	}
	return plain.Program(scene)
}
