package source

import (
	"context"
	"errors"
	"sync"
	"time"

	"canopy/engine"
	"canopy/engine/observe"
	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/play"
)

const (
	// StallAfter is how long one step of a simulation may take before it counts as stalled.
	StallAfter = 2 * time.Second

	// A long rewind runs in slices of this length, so keys still work.
	slice = 20 * time.Millisecond
	// A film counts moves of about a hundred steps instead.
	filmedSlice = 2000
)

// A Plan says what to simulate, and how it starts.
type Plan struct {
	Course   []*scenarios.Lesson // the lessons that the user may switch to
	Scenes   []play.Scene
	Scripted bool
	First    int            // the index of the scene that it starts at
	Pause    int            // the number of the pause in that scene that it starts at, if not 0
	Until    *engine.Moment // where to pause, if set
	Skip     bool           // go to Until at once, and do not pause there
	Speed    play.Speed
	Paused   bool
	Filmed   bool // it asks no question, and the machine's speed changes nothing
}

type simulation struct {
	mu          sync.Mutex // held while the player is driven
	player      *play.Player
	course      []*scenarios.Lesson
	listing     listing
	asks        bool
	beginPaused bool
	filmed      bool
}

// Open starts the simulation.
func (p Plan) Open() Source {
	s := &simulation{player: play.New(p.Scenes, p.Scripted), course: p.Course, beginPaused: p.Paused, filmed: p.Filmed}
	// Whoever names commands or a moment has come to see the run, not the question.
	s.asks = p.Scenes[0].Lesson.Intro != "" && !p.Scripted && !p.Filmed && p.Until == nil && len(p.Scenes[0].Cues) == 0
	s.player.SetSpeed(p.Speed)
	s.player.StartAt(p.First, p.Pause)
	s.player.SetPaused(p.Paused || s.asks)
	if p.Until != nil && p.Skip {
		s.player.SkipTo(*p.Until)
	} else if p.Until != nil {
		s.player.PauseAt(*p.Until)
	}
	return s
}

func (*simulation) Can() Ability {
	return Control | Pace | Rewind | LookBack | Compare | Lessons | History
}
func (*simulation) Period() time.Duration { return time.Second / 31 }
func (s *simulation) Stalled() string     { return s.player.Stalled() }

func (s *simulation) Fetch(request Request) (r Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.player.Query = request.Query
	for _, c := range request.Commands {
		r.Refusal = errors.Join(r.Refusal, s.do(c))
	}
	s.player.Advance(request.Elapsed, s.budget())
	f := s.player.Status()
	r.State = State{
		Status: f, Diagnoses: observe.Diagnose(f.Overview), Title: f.Lesson.ID, Folded: f.Lesson.Folded,
		Code: f.Lesson.Source, CodeOnDisk: len(f.Lesson.Source) == 0, Course: s.course, Asks: s.asks,
	}
	s.listing.showIn(&r.State)
	awaitsCommand := f.Outcome == engine.OutcomeDeadlock && f.Waiting > 0
	r.Moving = !f.Paused && (f.Outcome == engine.OutcomeRunning || f.SlowMotion || f.Scripted && !f.SceneOver || awaitsCommand)
	return r
}

// budget returns a function that reports when one fetch has worked for long enough.
func (s *simulation) budget() (spent func() bool) {
	if s.filmed {
		left := filmedSlice
		return func() bool {
			left--
			return left < 0
		}
	}
	began := time.Now()
	return func() bool { return time.Since(began) > slice }
}

func (s *simulation) do(c Command) error {
	p := s.player
	switch c := c.(type) {
	case Act:
		return p.Do(engine.Command(c))
	case SetSpeed:
		p.SetSpeed(play.Speed(c))
	case GoTo:
		p.GoTo(time.Duration(c))
	case Open:
		settings, err := c.Lesson.Configure(c.Seed, play.LearnersStart(c.Lesson)...)
		if err != nil {
			return err
		}
		s.asks, s.beginPaused = c.Lesson.Intro != "", false
		p.Open(c.Lesson, settings)
		p.SetPaused(s.asks)
	case Restart:
		if c.Seed != nil {
			p.Reseed(*c.Seed)
		} else if err := p.Restart(c.Set...); err != nil {
			return err
		}
		p.SetPaused(c.Paused)
	case Edit:
		p.Edit(c.Change, c.Done)
	case OpenInSandbox:
		return p.OpenInSandbox(c.Selected)
	case Move:
		s.move(c)
	}
	return nil
}

func (s *simulation) move(m Move) {
	p := s.player
	switch m {
	case Pause, Resume, Begin:
		p.SetPaused(m == Pause || m == Begin && s.beginPaused)
	case NextScene:
		if !p.NextScene() {
			p.Announce(messages.ScriptOver())
		}
	case Save:
		p.Announce(save(p.Story()))
	default:
		map[Move]func(){StepOn: p.StepOn, StepBack: p.StepBack, JumpOn: p.JumpOn, JumpBack: p.JumpBack, Undo: p.Undo, GoOn: p.GoOn, GoBack: p.GoBack}[m]()
	}
}

func (s *simulation) Compare(ctx context.Context, path string) []play.Trial {
	s.mu.Lock()
	run := s.player.Comparison(path)
	s.mu.Unlock()
	return run(ctx)
}

// Close leaves a run that is stuck in a step behind, so that it cannot stop the user quitting.
func (s *simulation) Close() {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.player.Close()
	}()
	select {
	case <-closed:
	case <-time.After(500 * time.Millisecond):
	}
}
