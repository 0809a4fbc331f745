package play

import (
	"io"
	"testing"
	"time"

	"canopy/engine"
	"canopy/scenarios"
)

// BenchmarkStepBack steps back from the end of each lesson, its costliest place.
func BenchmarkStepBack(b *testing.B) {
	for _, lesson := range scenarios.All() {
		b.Run(lesson.ID, func(b *testing.B) {
			scene := sceneOf(lesson.ID)
			p := start(b, scene)
			p.SkipTo(scene.End())
			settle(p)
			for b.Loop() {
				p.StepBack()
				settle(p)
				p.StepOn()
				settle(p)
			}
			b.ReportMetric(float64(p.run.at.Step), "steps")
		})
	}
}

// BenchmarkLongRewind reports a step back against the unpaced run to that step,
// as --json runs it.
func BenchmarkLongRewind(b *testing.B) {
	scene := sceneOf("import", "rows=50000")
	p := start(b, scene)
	p.SkipTo(scene.End())
	last := settle(p).Step
	var unpaced, rewind time.Duration
	for b.Loop() {
		began := time.Now()
		sim := scene.Lesson.Start(scene.Settings)
		_ = sim.Run(engine.Moment{Step: last - 1, ByStep: true})
		unpaced += time.Since(began)
		sim.Close()

		began = time.Now()
		p.Seek(last - 1)
		settle(p)
		rewind += time.Since(began)
	}
	b.ReportMetric(float64(rewind)/float64(unpaced), "x-unpaced")
}

// BenchmarkLongScript reads, plays, rewinds and writes 15,000 commands and as many marks.
func BenchmarkLongScript(b *testing.B) {
	text := longScript(15_000)
	for b.Loop() {
		p := New(scenesOf(text), true)
		p.SkipTo(engine.Moment{At: 15 * time.Second})
		p.StepBack()
		_ = WriteScript(io.Discard, p.Scene())
		p.Close()
	}
}

// BenchmarkStepsBackInAHugeTree reports the mean of ten steps back in 111,110 coroutines.
func BenchmarkStepsBackInAHugeTree(b *testing.B) {
	const steps = 10
	p := start(b, sceneOf("cancel-tree", "depth=5", "fanout=10"))
	for b.Loop() {
		p.SkipTo(engine.Moment{At: 5 * time.Second})
		for range steps {
			settle(p)
			p.StepBack()
		}
		settle(p)
	}
	b.ReportMetric(float64(b.Elapsed().Milliseconds())/float64(b.N*steps), "ms/step")
}
