// Package export turns timed screens into files: an SVG, a page with a player, or
// an asciicast. It knows nothing of where the screens come from.
package export

import (
	"slices"
	"time"

	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A Film is screens in order, and how to draw them. It needs at least one frame.
type Film struct {
	Title         string
	Width, Height int // in cells; what lies outside is cut off
	Scheme        *theme.Scheme
	ASCII         bool
	Frames        []Frame
}

// A Frame is a screen, and how long it shows.
type Frame struct {
	Screen text.Screen
	Lasts  time.Duration
	Stop   bool // a player with keys waits here instead
}

// Add appends a frame. One that looks like the last only makes that last longer,
// and lines that have not changed share their memory.
func (f *Film) Add(frame Frame) {
	if len(f.Frames) > 0 {
		last := &f.Frames[len(f.Frames)-1]
		if !last.Stop && slices.EqualFunc(last.Screen, frame.Screen, text.Line.LooksLike) {
			last.Lasts, last.Stop = last.Lasts+frame.Lasts, frame.Stop
			return
		}
		frame.Screen = slices.Clone(frame.Screen)
		for y := range min(len(last.Screen), len(frame.Screen)) {
			if last.Screen[y].LooksLike(frame.Screen[y]) {
				frame.Screen[y] = last.Screen[y]
			}
		}
	}
	f.Frames = append(f.Frames, frame)
}

// line returns line y of frame i. Outside the film it is empty.
func (f *Film) line(i, y int) text.Line {
	if i < 0 || i >= len(f.Frames) || y >= len(f.Frames[i].Screen) {
		return nil
	}
	return f.Frames[i].Screen[y]
}

func (f *Film) changed(i, y int) bool { return !f.line(i, y).LooksLike(f.line(i-1, y)) }

// A run is neighbouring characters in one style.
type run struct {
	x, width int // in cells
	style    theme.Style
	text     string
}

// characters returns a run for each character that line y of frame i shows.
func (f *Film) characters(i, y int) []run {
	runs, x, painter := make([]run, 0, f.Width), 0, text.Painter{ASCII: f.ASCII}
	for cell, width := range f.line(i, y).Cells() {
		if x+width > f.Width {
			break
		}
		if width > 0 {
			runs = append(runs, run{x, width, cell.Style, painter.Text(cell.Text)})
		}
		x += width
	}
	return runs
}
