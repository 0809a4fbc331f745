// Package play puts a lesson's time in the presenter's hands: it paces a run,
// steps and rewinds it, branches it, compares strategies, and reads and writes
// scripts. A run is a function of its lesson, settings, seed and commands, so
// going back is running it again.
package play

import (
	"canopy/engine"
	"canopy/scenarios"
)

// DefaultSeed is the seed of a run that names none.
const DefaultSeed = 1

// A Scene is one run of a lesson, with all that happens in it.
type Scene struct {
	Lesson   *scenarios.Lesson
	Settings scenarios.Settings
	Cues     []engine.Cue
	Marks    []Mark
}

// A MarkKind is a direction to the dashboard, which changes nothing in the run.
type MarkKind uint8

const (
	MarkCaption MarkKind = iota // show Text until the next caption
	MarkPause                   // wait for the presenter
	MarkSelect                  // select the node at the path Text
	MarkSpeed                   // play at the speed Text
	MarkEnd                     // the scene is over
)

// A Mark is a direction and its moment.
type Mark struct {
	When  engine.Moment
	Kind  MarkKind
	Text  string
	After int // how many of the scene's cues stand before it
}

// End returns where the scene stops if nobody steps in.
func (s *Scene) End() engine.Moment {
	for _, mark := range s.Marks {
		if mark.Kind == MarkEnd {
			return mark.When
		}
	}
	end := s.Lesson.End()
	for _, cue := range s.Cues {
		if cue.When.At >= end.At {
			end.At = cue.When.At + min(s.Lesson.End().At, engine.Forever-1-cue.When.At)
		}
	}
	return end
}
