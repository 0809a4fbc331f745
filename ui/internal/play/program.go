package play

import (
	"fmt"

	"canopy/engine"
	"canopy/scenarios/tree/plain"
)

// GoProgram returns the scene as a plain Go program that stops at end. Only an own tree has one.
func (s *Scene) GoProgram(end engine.Moment) ([]byte, error) {
	if s.Lesson.Tree == nil {
		return nil, fmt.Errorf("%s is a lesson, and only an own tree can be written as Go: try sandbox, or a script with a tree", s.Lesson.ID)
	}
	return plain.Program(plain.Scene{Root: s.Lesson.Tree, Seed: s.Settings.Seed, Cues: s.Cues, End: end})
}
