package plain

import (
	"errors"
	"fmt"
	"go/format"
	"slices"
	"strings"
	"time"

	"canopy/engine"
	"canopy/scenarios/tree"
)

const howToRun = `// This program runs a tree from canopy in plain Go, and prints how each node ended.
// To run it, put it in a folder of its own, and there:
//
//	go mod init example
//	go mod tidy
//	go run .
`

// A Scene is one run of a tree.
type Scene struct {
	Root *tree.Node
	Seed uint64
	Cues []engine.Cue
	End  engine.Moment
}

// Program returns a Go program that replays the scene in real time, stops at its
// end, and prints how each node ended.
func Program(scene Scene) ([]byte, error) {
	landings, last, err := scene.rehearse()
	if err != nil {
		return nil, err
	}
	root, err := withStrategies(scene.Root, landings, last)
	if err != nil {
		return nil, err
	}
	landings = slices.DeleteFunc(landings, func(l engine.Landing) bool { return l.Cue.Command.Verb == engine.VerbStrategy })
	w := newWriter(root)
	w.tracks = true
	w.line("func main() {")
	w.line("script := []command{")
	for _, l := range landings {
		c := l.Cue.Command
		w.line("{%s, %q},", duration(l.At, false), c.Verb.String()+" "+c.Path)
		if c.Verb == engine.VerbFail {
			w.failable[root.Find(c.Path)] = true
		}
	}
	w.line("}")
	w.line("const sceneEnd = %s", duration(scene.endTime(last), false))
	w.line("replay(%q, %s, script, sceneEnd)", root.Name, w.names[root])
	w.line("}")
	w.line("")
	w.function(root, surroundings{})
	head, body := complete(w.text.String())
	return format.Source([]byte(howToRun + head + body))
}

// rehearse runs the scene on the engine, which turns steps into times and checks the
// paths. It returns the commands that acted, and the last state.
func (s Scene) rehearse() (acted []engine.Landing, last *engine.Snapshot, err error) {
	body, options := tree.Program(s.Root)
	sim := engine.NewSimulation(s.Seed, s.Root.Name, body, options...)
	defer sim.Close()
	sim.Schedule(s.Cues...)
	_ = sim.Run(s.End) // the program will report how the run ended
	for _, l := range sim.Landings() {
		if l.Err == nil {
			l.Cue.Command.Path = strings.TrimSuffix(l.Cue.Command.Path, "/")
			acted = append(acted, l)
		} else if !errors.Is(l.Err, engine.ErrTooLate) {
			return nil, nil, fmt.Errorf("%s: %w", l.Cue, l.Err)
		}
	}
	return acted, sim.Snapshot(engine.Query{Budget: 1}), nil
}

// endTime is soon after the engine's last step if nothing can move then, so that nobody waits in vain.
func (s Scene) endTime(last *engine.Snapshot) time.Duration {
	end := s.End.At
	if s.End.ByStep {
		end = last.Now
	}
	if last.Outcome == engine.OutcomeDeadlock {
		return min(end, last.Now+time.Second)
	}
	return end
}

// withStrategies writes the strategy commands into the tree. That is the same run
// if no failure came before them.
func withStrategies(root *tree.Node, landings []engine.Landing, last *engine.Snapshot) (*tree.Node, error) {
	for _, l := range landings {
		c := l.Cue.Command
		if c.Verb != engine.VerbStrategy {
			continue
		}
		if root.HasCopies(c.Path) || restarted(last, c.Path) || len(last.Failures) > 0 && last.Failures[0].At <= l.At {
			return nil, fmt.Errorf("%s: plain Go cannot switch a strategy after a failure, for one copy or for one attempt; write strategy=%s in the tree instead",
				l.Cue, c.Strategy)
		}
		change, err := tree.Set(root, c.Path, "strategy", c.Strategy.String())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l.Cue, err)
		}
		root = change.Root
	}
	return root, nil
}

// restarted reports whether the node at path was started anew, which undoes a switch of its strategy.
func restarted(last *engine.Snapshot, path string) bool {
	return slices.ContainsFunc(last.Events, func(e engine.Event) bool {
		return e.Effect == engine.EffectRestarts && strings.HasPrefix(path+"/", e.Path+"/")
	})
}
