package play

import (
	"errors"
	"slices"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/scenarios"
	"canopy/scenarios/tree"
	"canopy/ui/internal/messages"
)

// An edit is what undoing one needs.
type edit struct {
	before   Scene
	at       engine.Position
	selected string       // the path of the node that was edited
	carried  []engine.Cue // the commands that the new run took over
}

// Edit runs the changed tree to the present moment, with the commands that still
// apply. done is the sentence that says what has changed.
func (p *Player) Edit(change tree.Change, done string) {
	p.moves.add(once(func() {
		lesson := p.script.scene.Lesson
		if lesson.Tree != change.Old {
			p.Announce(messages.Say("The tree has changed meanwhile. Try again."))
			return
		}
		p.replace(lesson.WithTree(change.Root), change.OldPath, change.Path, done, func(c engine.Command) string {
			path := change.Follow(c.Path)
			if c.Verb == engine.VerbStrategy && path != "" && !sameStrategy(change.Old.Find(c.Path), change.Root.Find(path)) {
				return "" // the edit is the later word
			}
			return path
		})
	}))
}

func sameStrategy(a, b *tree.Node) bool {
	return a.Strategy == b.Strategy && a.Group() == b.Group() && a.IsLeaf() == b.IsLeaf()
}

// OpenInSandbox is Edit for a lesson that has a tree like it. selected is a path of the lesson.
func (p *Player) OpenInSandbox(selected string) error {
	scene := p.script.scene
	if scene.Lesson.AsTree == nil {
		return errors.ErrUnsupported
	}
	root, err := scene.Lesson.AsTree(scene.Settings)
	if err != nil {
		return err
	}
	p.moves.add(once(func() {
		done := messages.Say("This is the sandbox: a adds a node, e edits one, x removes one.")
		p.replace(scenarios.Sandbox(root), selected, root.Nearest(selected), done, func(c engine.Command) string { return root.Nearest(c.Path) })
	}))
	return nil
}

// replace swaps the lesson. follow gives a command's new path, or "" to drop it.
func (p *Player) replace(lesson *scenarios.Lesson, wasSelected, selected, done string, follow func(engine.Command) string) {
	s, r := &p.script, &p.run
	e := edit{before: Scene{Lesson: s.scene.Lesson, Settings: s.scene.Settings, Cues: r.cues()}, at: p.viewerAt(), selected: wasSelected}
	for _, cue := range r.timedCues() {
		cue.Command.Path = follow(cue.Command)
		if cue.Command.Path != "" {
			e.carried = append(e.carried, cue)
		}
	}
	s.leave(r)
	s.edits = append(s.edits, e)
	p.swap(Scene{Lesson: lesson, Settings: scenarios.Settings{Seed: s.scene.Settings.Seed}})
	p.catchUp(e.at, e.carried, func(kept int) {
		p.news.Select = selected
		p.Announce(done)
		if dropped := len(e.before.Cues) - kept; dropped > 0 {
			p.Announce(done + " " + messages.Count(dropped, "%d command no longer applies.", "%d commands no longer apply."))
		}
	})
}

// swap changes what the scene runs. To a viewer, another ID is another lesson.
func (p *Player) swap(to Scene) {
	s := &p.script
	if to.Lesson.ID != s.scene.Lesson.ID {
		s.opened++
		p.goals = goals{}
	}
	s.scene = Scene{Lesson: to.Lesson, Settings: to.Settings}
}

// catchUp runs the scene from its start to a time, and leaves out the cues that it refuses on the way.
func (p *Player) catchUp(to engine.Position, cues []engine.Cue, arrived func(kept int)) {
	r := &p.run
	p.reset(cues)
	p.moves.addFirst(repeat(func() bool { return r.step(to.Now) }), once(func() {
		var refused []engine.Cue
		for _, landing := range r.newLandings() {
			if landing.Err != nil && !errors.Is(landing.Err, engine.ErrTooLate) {
				refused = append(refused, landing.Cue)
			}
		}
		if len(refused) > 0 {
			p.catchUp(to, slices.DeleteFunc(slices.Clone(cues), func(c engine.Cue) bool { return slices.Contains(refused, c) }), arrived)
			return
		}
		r.locate()
		r.furthest = r.at
		p.react()
		p.pace.endEffects()
		arrived(len(cues))
	}))
}

// undoEdit goes back to just before the last edit and reports true, unless there
// is none or a command was given after it.
func (p *Player) undoEdit() bool {
	s := &p.script
	if len(s.edits) == 0 {
		return false
	}
	e := s.edits[len(s.edits)-1]
	for _, landing := range slices.Backward(p.run.sim.Landings()) {
		if landing.Err == nil && !slices.Contains(e.carried, landing.Cue) {
			return false
		}
	}
	s.edits = s.edits[:len(s.edits)-1]
	p.swap(e.before)
	p.rewind(e.at, e.before.Cues, func() {
		p.run.furthest, p.change = p.run.at, observe.Difference{}
		p.news.Select = e.selected
		p.Announce(messages.Say("The last edit is undone. Press space to continue."))
	})
	return true
}
