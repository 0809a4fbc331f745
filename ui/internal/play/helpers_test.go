package play

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"canopy/engine"
	"canopy/scenarios"
	"canopy/ui/internal/report"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fataler is what testing.TB and rapid.T share.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sceneOf(id string, settings ...string) Scene {
	lesson := must(scenarios.Find(scenarios.All(), id))
	return Scene{Lesson: lesson, Settings: must(lesson.Configure(DefaultSeed, settings...))}
}

// settle finishes whatever the player is on its way to.
func settle(p *Player) Status {
	p.Advance(0, never)
	return p.Status()
}

func start(t testing.TB, scenes ...Scene) *Player {
	p := New(scenes, len(scenes[0].Marks) > 0)
	p.Query = engine.Query{Budget: 160, Recent: 120, Lines: true, Changes: true}
	t.Cleanup(p.Close)
	settle(p)
	return p
}

const frameTime = 20 * time.Millisecond

// watch plays for a stretch of wall time, and returns every frame.
func watch(p *Player, wall time.Duration) (frames []Status) {
	for range wall / frameTime {
		p.Advance(frameTime, never)
		frames = append(frames, p.Status())
	}
	return frames
}

func do(t fataler, p *Player, command string) Status {
	t.Helper()
	if err := p.Do(must(engine.ParseCommand(command))); err != nil {
		t.Fatalf("%s: %v", command, err)
	}
	return settle(p)
}

func asJSON(value any) string { return string(must(json.Marshal(value))) }

// reportOf runs a scene as --json does.
func reportOf(scene Scene) string {
	sim := scene.Lesson.Start(scene.Settings)
	defer sim.Close()
	sim.Schedule(scene.Cues...)
	_ = sim.Run(scene.End())
	return asJSON(report.New(sim.Snapshot(engine.Query{})))
}

func scenesOf(text string) []Scene {
	return must(ReadScript(strings.NewReader("canopy script 1\n"+text), scenarios.All()))
}

// Seek pauses, and goes to just after a step of this branch.
func (p *Player) Seek(step int) {
	p.pauseThen(func() { p.rewind(engine.Position{Step: step}, p.run.cues(), func() {}) })
}
