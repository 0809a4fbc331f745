package play

import (
	"slices"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/scenarios"
	"canopy/ui/internal/messages"
)

// A Player runs scenes. Methods that travel only queue a move, and take effect in
// the order called. [Player.Advance] does the moving in short slices, so that its
// caller can take keys in between. One goroutine drives it at a time.
type Player struct {
	// Query is how the viewer sees the tree. It decides what a visible change is.
	Query engine.Query

	run    run
	pace   pace
	script script
	goals  goals
	moves  moves
	trail  trail

	change observe.Difference // what the last step by hand changed
	news   News
}

// New returns a player at the start of the first scene. A scripted one follows
// the scenes' marks and sets no goals.
func New(scenes []Scene, scripted bool) *Player {
	p := &Player{script: script{scenes: scenes, scripted: scripted, pausesBefore: runningPauses(scenes)}, pace: pace{chosen: 1}}
	p.open(0)
	return p
}

// Open leaves the script, if any, for a fresh run of a lesson.
func (p *Player) Open(lesson *scenarios.Lesson, settings scenarios.Settings) {
	p.script.scenes, p.script.scripted = []Scene{{Lesson: lesson, Settings: settings}}, false
	p.pace.chosen = 1
	p.open(0)
}

func (p *Player) open(index int) {
	p.script.open(index)
	p.pace.speed, p.goals = p.pace.chosen, goals{}
	p.begin()
}

// Restart runs the lesson again with no commands, and with its settings changed
// by assignments such as "rows=500". The goals that have been met stay met.
func (p *Player) Restart(assignments ...string) error {
	if p.script.scripted && len(assignments) == 0 && len(p.script.edits) == 0 { // a scene runs again with its commands
		p.open(p.script.index)
		return nil
	}
	settings, err := p.script.scene.Lesson.Change(p.script.scene.Settings, assignments...)
	if err == nil {
		p.rerun(settings)
	}
	return err
}

// Reseed is Restart with another seed.
func (p *Player) Reseed(seed uint64) {
	settings := p.script.scene.Settings
	settings.Seed = seed
	p.rerun(settings)
}

func (p *Player) rerun(settings scenarios.Settings) {
	p.script.leave(&p.run)
	p.script.scene.Settings, p.script.scene.Cues = settings, nil
	p.begin()
}

// begin starts the scene, and plays its first instant so that there is a tree to see.
func (p *Player) begin() {
	r := &p.run
	p.reset(p.script.scene.Cues)
	r.furthest, p.goals.undone, p.pace.paused = r.at, false, false
	p.moves = moves{func() bool {
		// Building a tree takes a few steps a coroutine. Far more is a busy loop.
		building := r.at.Step < 5000+10*r.glance(1).Nodes[0].Below.Alive
		return !building || repeat(func() bool { return r.at.Busy && r.at.Stops == 0 && !p.stepIsDue() && p.step(0) })()
	}}
}

// stepIsDue reports whether a pause or a mark names the present step.
func (p *Player) stepIsDue() bool {
	reached := func(m engine.Moment) bool { return m.ByStep && m.Step <= p.run.at.Step }
	mark := p.script.next()
	return p.pace.until != nil && reached(*p.pace.until) || mark != nil && reached(mark.When)
}

// reset goes back to before the scene's first step, with cues as its commands.
func (p *Player) reset(cues []engine.Cue) {
	p.run.start(Scene{Lesson: p.script.scene.Lesson, Settings: p.script.scene.Settings, Cues: cues})
	p.trail = trail{}
	p.pace.endEffects()
	p.goals.runAgain()
	p.pace.lastEvent, p.change = 0, observe.Difference{}
}

// Close ends the run and waits for it and every abandoned one to unwind.
func (p *Player) Close() {
	p.run.sim.Close()
	p.run.closing.Wait()
}

// Stalled names the coroutine that is in the middle of a step, if one is. Any
// goroutine may call it.
func (p *Player) Stalled() string { return p.run.shared.Load().Stalled() }

// Announce puts a sentence into the news of the next status.
func (p *Player) Announce(notice string) { p.news.Notice = notice }

// Do gives a command. Given in the past, it replaces the old future. If the
// player is on its way somewhere the command lands there, and a refusal is news.
func (p *Player) Do(c engine.Command) error {
	p.leaveTrail()
	if len(p.moves) == 0 {
		return p.give(c)
	}
	p.moves.add(once(func() {
		if err := p.give(c); err != nil {
			p.Announce(messages.Refusal(err))
		}
	}))
	return nil
}

func (p *Player) give(c engine.Command) error {
	r := &p.run
	if err := r.sim.Do(c); err != nil {
		return err
	}
	r.newLandings() // the user's own command is no news
	p.script.leave(r)
	if later(r.furthest, r.at) {
		p.Announce(messages.Say("The run takes a new course here. Its later steps are dropped."))
		if dropped, _ := r.sim.Upcoming(); dropped > 0 {
			p.Announce(messages.Count(dropped, "The run takes a new course here. %d later command is dropped.",
				"The run takes a new course here. %d later commands are dropped."))
		}
		r.sim.Schedule()
		r.furthest = engine.Position{}
	}
	r.locate()
	r.ticks[r.at.Step%len(r.ticks)], p.change = false, observe.Difference{}
	p.react()
	return nil
}

// react announces the newest landing, and lets the pace follow the newest events.
func (p *Player) react() {
	fresh := p.run.newLandings()
	if len(fresh) > 0 {
		last := &fresh[len(fresh)-1]
		p.news.Landed = last
		if c := last.Cue.Command; p.script.playing() && c.Verb != engine.VerbAction && last.Err == nil {
			p.news.Select = c.Path
		}
	}
	p.pace.follow(p.run.glance(8))
}

// Scene returns the run so far as a scene that repeats it, to where it stands now.
func (p *Player) Scene() Scene {
	p.leaveTrail()
	p.moves.run(never)
	r := &p.run
	scene := Scene{Lesson: p.script.scene.Lesson, Settings: p.script.scene.Settings, Cues: r.cues()}
	if waiting, _ := r.sim.Upcoming(); waiting == 0 && r.glance(1).Outcome == engine.OutcomeRunning {
		end := engine.Moment{At: r.at.Now}
		if r.at.Busy {
			end = engine.Moment{Step: r.at.Step, ByStep: true}
		}
		scene.Marks = []Mark{{When: end, Kind: MarkEnd, After: len(scene.Cues)}}
	}
	return scene
}

// Story is Scene, with an end that leaves time for what the last command has set off.
func (p *Player) Story() Scene {
	const aftermath, longestUnwinding = 5 * time.Second, 15 * time.Second
	scene := p.Scene()
	if !scene.hasEnd() {
		return scene
	}
	var end time.Duration
	if landed := p.run.sim.Landings(); len(landed) > 0 {
		end = landed[len(landed)-1].At + aftermath
	}
	if slices.ContainsFunc(p.look().Nodes, func(n engine.Node) bool { return n.State == engine.Cancelling }) {
		end = p.run.at.Now + longestUnwinding
	}
	if end > p.run.at.Now {
		scene.Marks[0].When = engine.Moment{At: end}
	}
	return scene
}
