// Package play puts a lesson's time in the presenter's hands: it paces a run,
// steps and rewinds it, branches it, compares strategies, and reads and writes
// scripts. A run is a function of its lesson, settings, seed and commands, so
// going back is running it again.
package play

import (
	"fmt"
	"maps"
	"slices"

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
	Marks    []Mark // in order; an end is the last

	File  string             // the script that it is from, if any
	lines map[engine.Cue]int // in that script
}

// A MarkKind is a direction to the dashboard, which changes nothing in the run.
type MarkKind uint8

// The kinds of mark.
const (
	MarkCaption MarkKind = iota // show Text until the next caption
	MarkPause                   // wait for the presenter
	MarkSelect                  // select the node at the path Text
	MarkSpeed                   // play at the speed Text
	MarkEnd                     // the scene is over
	MarkView                    // show the tree in the view Text
	MarkPane                    // show the pane that Text names
	MarkCode                    // show the excerpt Text
	MarkCompare                 // compare the strategies of the scope at the path Text
	MarkCard                    // show the card Text
)

// A Mark is a direction and its moment.
type Mark struct {
	When  engine.Moment
	Kind  MarkKind
	Text  string
	After int // how many of the scene's cues stand before it
}

// Quote returns a cue as an error about it begins: with its file and line, if it has them.
func (s *Scene) Quote(cue engine.Cue) string {
	if line := s.lines[cue]; line > 0 && s.File != "" {
		return fmt.Sprintf("%s: line %d: %s", s.File, line, cue)
	}
	return cue.String()
}

func (s *Scene) hasEnd() bool { return len(s.Marks) > 0 && s.Marks[len(s.Marks)-1].Kind == MarkEnd }

// End returns where the scene stops if nobody steps in.
func (s *Scene) End() engine.Moment {
	if s.hasEnd() {
		return s.Marks[len(s.Marks)-1].When
	}
	end := s.Lesson.End()
	for _, cue := range s.Cues {
		if cue.When.At >= end.At {
			end.At = cue.When.At + min(s.Lesson.End().At, engine.Forever-1-cue.When.At)
		}
	}
	return end
}

// start sets the scene up with its commands. The caller must Close the result.
func (s *Scene) start() *engine.Simulation {
	sim := s.Lesson.Start(s.Settings)
	sim.Schedule(s.Cues...)
	return sim
}

// MissingPaths returns the set of paths that the scene selects and no node has.
// It runs the scene by itself, and looks for each path when it is selected, when
// the next one is, and at the end. A scene that selects nothing is not run.
func (s *Scene) MissingPaths() map[string]bool {
	const lookAhead = 200_000 // steps after the last select, as a lesson may never end
	selects := slices.DeleteFunc(slices.Clone(s.Marks), func(m Mark) bool { return m.Kind != MarkSelect && m.Kind != MarkCompare })
	if len(selects) == 0 {
		return nil
	}
	sim := s.start()
	defer sim.Close()
	missing := map[string]bool{}
	for _, mark := range selects {
		missing[mark.Text] = true
	}
	for i, mark := range selects {
		_ = sim.Run(mark.When) // how the run ends does not matter here
		for _, m := range selects[max(0, i-1) : i+1] {
			if hasNode(sim, m.Text) {
				delete(missing, m.Text)
			}
		}
	}
	if end := s.End(); len(missing) > 0 {
		if end.At > 0 {
			end.Step, end.ByStep = sim.Position().Step+lookAhead, true
		}
		_ = sim.Run(end)
	}
	maps.DeleteFunc(missing, func(path string, _ bool) bool { return hasNode(sim, path) })
	return missing
}

func hasNode(sim *engine.Simulation, path string) bool {
	return sim.Snapshot(engine.Query{Budget: 1, Recent: 1, Keep: path}).Find(path) != nil
}
