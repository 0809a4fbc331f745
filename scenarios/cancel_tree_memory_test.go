//go:build linux && amd64 && !race && !go1.27

package scenarios

import (
	"runtime"
	"runtime/debug"
	"testing"

	"canopy/engine"
)

// The sizes of frames depend on the compiler, so this runs with one only. If it fails,
// a frame between fiber.life and switchOut has grown: see docs/architecture.md.
func TestAParkedLeafFitsTheSmallestStack(t *testing.T) {
	if testing.CoverMode() != "" {
		t.Skip("counting coverage makes frames larger")
	}
	const coroutines = 22_764
	settings, err := cancelTreeLesson.Configure(1, "depth=3", "fanout=28")
	if err != nil {
		t.Fatal(err)
	}
	runtime.GC()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	sim := cancelTreeLesson.Start(settings)
	defer sim.Close()
	sim.RecordHistory()
	if err := sim.Run(engine.Moment{}); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	if each := (after.StackInuse - before.StackInuse) / coroutines; each > 3<<10 {
		t.Errorf("a coroutine takes %d bytes of stack, want little more than 2 KB", each)
	}
}
