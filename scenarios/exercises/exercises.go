// Package exercises holds three broken programs for a workshop. Each is one
// file: first the function to fix, then what it works on and its check.
//
//	go run ./scenarios/exercises/workshop check
//	go run ./scenarios/exercises/workshop open thumbnails
package exercises

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
	"canopy/engine/simtest"
	"canopy/scenarios"
)

// An Exercise is a lesson whose run fails until its code is fixed.
type Exercise struct {
	*scenarios.Lesson
	Hint   string
	cancel simtest.Targets
}

// All returns the exercises, easiest first.
func All() []Exercise { return []Exercise{thumbnails, labels, booking} }

// Check returns the first run that goes wrong, or nil once the exercise is solved.
func (e Exercise) Check() *simtest.Finding {
	return simtest.Find(e.ID, func(ctx context.Context) error {
		return e.Run(ctx, scenarios.Settings{})
	}, simtest.Plan{Seeds: 25, Cancel: e.cancel, MaxSteps: 2000, Patience: 2 * time.Second})
}

//go:embed thumbnails.go labels.go booking.go
var files embed.FS

var source = []fs.FS{files}

// request stands for a call to something outside the program. args fill in the label.
func request(ctx context.Context, label string, takes time.Duration, args ...string) error {
	return engine.Work(ctx, label, func(ctx context.Context) error { return engine.Sleep(ctx, takes) }, args...)
}
