package play

import (
	"sync"
	"sync/atomic"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/scenarios"
	"canopy/ui/internal/messages"
)

// A Player runs scenes. Methods that travel only set a course, and take effect in
// the order called. The moving is done by [Player.Advance], a slice at a time, so
// that whoever drives it can take keys in between. One goroutine drives it at a time.
type Player struct {
	// Query is how the viewer sees the tree. It decides what a visible change is.
	Query engine.Query

	scenes   []Scene
	index    int
	scene    Scene // scenes[index], as the user has changed it
	scripted bool

	offScript bool // the presenter has done what the script does not
	leftAt    int  // the mark of the last pause before that, or -1

	sim      *engine.Simulation
	watched  atomic.Pointer[engine.Simulation] // sim, for Stalled
	closing  sync.WaitGroup
	at       engine.Position
	furthest engine.Position // of this branch
	ticks    [1024]bool      // by step, for the last few: it only moved the clock
	runs     int
	opened   int

	paused   bool
	speed    Speed
	chosen   Speed // by the user; a script's own lasts for its scene
	until    *engine.Moment
	errands  []errand      // what comes before any more paced play
	carried  time.Duration // virtual time that is owed, below a millisecond
	hold     time.Duration
	slow     *slowMotion
	lastSeen int // the newest event that has been looked at
	landed   int // and how many landings

	passed []engine.Position // where each of the scene's marks was passed
	goal   int
	judged engine.Position
	undone bool

	change observe.Difference
	news   News
}

// An errand moves the run on, unpaced, and reports whether it has finished. It
// takes at most a few hundred steps a call.
type errand func() (finished bool)

// News is what has happened since the last frame.
type News struct {
	Notice string // for the user, as a sentence
	Select string // a path that the script selects
	Undone *engine.Command
	Landed *engine.Landing // a command that came from a script or from the old future
}

// New returns a player at the start of the first scene. A scripted one follows
// the scenes' marks and sets no goals.
func New(scenes []Scene, scripted bool) *Player {
	p := &Player{scenes: scenes, scripted: scripted, chosen: 1}
	p.open(0)
	return p
}

// Open leaves the script, if any, for a fresh run of a lesson.
func (p *Player) Open(lesson *scenarios.Lesson, settings scenarios.Settings) {
	p.scenes, p.scripted = []Scene{{Lesson: lesson, Settings: settings}}, false
	p.chosen = 1
	p.open(0)
}

func (p *Player) open(index int) {
	p.speed = p.chosen
	p.index, p.scene, p.goal = index, p.scenes[index], 0
	p.offScript = false
	p.opened++
	p.begin()
}

// Restart runs the lesson again with no commands, and with its settings changed
// by assignments such as "rows=500". The goals that have been met stay met.
func (p *Player) Restart(assignments ...string) error {
	settings, err := p.scene.Lesson.Change(p.scene.Settings, assignments...)
	if err != nil {
		return err
	}
	if p.scripted && len(assignments) == 0 { // its commands are the point of running it again
		p.open(p.index)
	} else {
		p.rerun(settings)
	}
	return nil
}

// Reseed is Restart with another seed.
func (p *Player) Reseed(seed uint64) {
	settings := p.scene.Settings
	settings.Seed = seed
	p.rerun(settings)
}

func (p *Player) rerun(settings scenarios.Settings) {
	p.leaveScript()
	p.scene.Settings, p.scene.Cues = settings, nil
	p.begin()
}

// begin starts the scene, and plays its first instant so that there is a tree to see.
func (p *Player) begin() {
	p.reset(p.scene.Cues)
	p.furthest, p.passed, p.undone, p.paused = p.at, nil, false, false
	p.errands = []errand{func() bool {
		// Building a tree takes a few steps a coroutine. Far more is a busy loop.
		building := p.at.Step < 5000+10*p.glance(1).Nodes[0].Below.Alive
		return p.repeat(func() bool { return building && p.at.Busy && p.at.Stops == 0 && !p.stepIsDue() && p.step(0) })
	}}
}

// stepIsDue reports whether a pause or a mark names the present step.
func (p *Player) stepIsDue() bool {
	reached := func(m engine.Moment) bool { return m.ByStep && m.Step <= p.at.Step }
	rest := p.scene.Marks[len(p.passed):]
	return p.until != nil && reached(*p.until) || len(rest) > 0 && reached(rest[0].When)
}

func (p *Player) reset(cues []engine.Cue) {
	if old := p.sim; old != nil {
		p.closing.Go(old.Close) // unwinding a big tree must not hold the next frame up
	}
	p.sim = p.scene.Lesson.Start(p.scene.Settings)
	p.sim.RecordHistory()
	p.sim.Schedule(cues...)
	p.watched.Store(p.sim)
	p.runs++
	p.at, p.judged = p.sim.Position(), engine.Position{}
	p.hold, p.slow, p.lastSeen, p.landed = 0, nil, 0, 0
	p.change, p.errands = observe.Difference{}, nil
}

// Close ends the run and waits for it and every abandoned one to unwind.
func (p *Player) Close() {
	p.sim.Close()
	p.closing.Wait()
}

// Stalled names the coroutine that is in the middle of a step, if one is. Any
// goroutine may call it.
func (p *Player) Stalled() string { return p.watched.Load().Stalled() }

// Announce puts a sentence into the next frame's news.
func (p *Player) Announce(notice string) { p.news.Notice = notice }

// step takes one step, if one is due by until.
func (p *Player) step(until time.Duration) bool {
	before := p.at
	stepped := p.sim.Step(until)
	p.moved()
	if stepped {
		p.ticks[p.at.Step%len(p.ticks)] = p.at.Now != before.Now && p.at.Stops == before.Stops
	}
	return stepped
}

func (p *Player) moved() {
	if p.at = p.sim.Position(); later(p.at, p.furthest) {
		p.furthest = p.at
	}
}

func later(a, b engine.Position) bool { return a.Step > b.Step || a.Step == b.Step && a.Now > b.Now }

// repeat calls more for one errand's worth of steps, and reports whether it has had enough.
func (p *Player) repeat(more func() bool) (finished bool) {
	for range 128 {
		if !more() {
			return true
		}
	}
	return false
}

// glance is a snapshot of the root and the latest events only.
func (p *Player) glance(events int) *engine.Snapshot {
	return p.sim.Snapshot(engine.Query{Budget: 1, Recent: events})
}

// cues returns the commands of this branch: those that have landed and those to come.
func (p *Player) cues() []engine.Cue {
	var cues []engine.Cue
	for _, landing := range p.sim.Landings(0) {
		cues = append(cues, landing.Cue)
	}
	return append(cues, p.sim.Scheduled()...)
}

// Do gives a command. Given in the past, it replaces the old future. If the
// player is on its way somewhere the command lands there, and a refusal is news.
func (p *Player) Do(c engine.Command) error {
	if len(p.errands) == 0 {
		return p.give(c)
	}
	p.errands = append(p.errands, func() bool {
		if err := p.give(c); err != nil {
			p.news.Notice = err.Error()
		}
		return true
	})
	return nil
}

func (p *Player) give(c engine.Command) error {
	inPast := later(p.furthest, p.at)
	if err := p.sim.Do(c); err != nil {
		return err
	}
	p.landed++
	p.leaveScript()
	if inPast {
		p.news.Notice = "A new future starts here. The old one is gone."
		if dropped := len(p.sim.Scheduled()); dropped > 0 {
			p.news.Notice = "A new future starts here, without the old one's " + messages.Plural(dropped, "command") + "."
		}
		p.sim.Schedule()
		p.furthest = engine.Position{}
	}
	p.moved()
	p.ticks[p.at.Step%len(p.ticks)] = false
	p.change = observe.Difference{}
	p.notice()
	return nil
}

// Scene returns the run so far as a scene that repeats it, to where it stands now.
func (p *Player) Scene() Scene {
	p.runErrands(func() bool { return false })
	scene := Scene{Lesson: p.scene.Lesson, Settings: p.scene.Settings, Cues: p.cues()}
	if len(p.sim.Scheduled()) == 0 && p.glance(1).Outcome == engine.OutcomeRunning {
		end := engine.Moment{At: p.at.Now}
		if p.at.Busy {
			end = engine.Moment{Step: p.at.Step, ByStep: true}
		}
		scene.Marks = []Mark{{When: end, Kind: MarkEnd, After: len(scene.Cues)}}
	}
	return scene
}
