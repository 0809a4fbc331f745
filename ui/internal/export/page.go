package export

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"

	"canopy/ui/internal/messages"
)

var (
	//go:embed page.html
	page string
	//go:embed player.js
	player string
)

// A reel is a film as player.js reads it.
type reel struct {
	Shapes     []string `json:"shapes"` // as SVG, in the first line
	Lines      [][]int  `json:"lines"`  // each is a list of shapes; the first is empty
	Frames     [][]int  `json:"frames"` // milliseconds, then pairs of a row and its new line
	Stops      []int    `json:"stops"`  // frames; the last frame is always one
	Rows       int      `json:"rows"`
	LineHeight int      `json:"lineHeight"`

	shapeIDs map[run]int
	lineIDs  map[string]int
}

// Page returns one HTML file that plays the film from stop to stop, and makes no requests.
func Page(f *Film) []byte {
	r := reel{Shapes: []string{}, Rows: f.Height, LineHeight: cellHeight, shapeIDs: map[run]int{}, lineIDs: map[string]int{}}
	r.line(nil)
	for i, frame := range f.Frames {
		changes := []int{int(frame.Lasts.Milliseconds())}
		for y := range f.Height {
			if f.changed(i, y) {
				changes = append(changes, y, r.line(shapes(f.characters(i, y))))
			}
		}
		r.Frames = append(r.Frames, changes)
		if frame.Stop || i == len(f.Frames)-1 {
			r.Stops = append(r.Stops, i)
		}
	}
	var data strings.Builder
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false) // every "<" is the start of a shape's own tag: its text is escaped
	_ = encoder.Encode(r)        // numbers and strings, into a Builder
	return []byte(strings.NewReplacer(
		"{lang}", messages.Tag(), "{title}", escape(f.Title), "{paper}", f.Scheme.Paper, "{ink}", f.Scheme.Inks[0], "{canvas}", f.canvas()+"</svg>",
		"{back}", escape(messages.Say("Back")), "{on}", escape(messages.Say("Next")), "{time}", escape(messages.Say("Time")),
		"{reel}", data.String(), "{player}", player,
	).Replace(page))
}

// line returns the number of the line that has these shapes.
func (r *reel) line(runs []run) int {
	ids := make([]int, len(runs))
	for i, shape := range runs {
		if _, known := r.shapeIDs[shape]; !known {
			r.shapeIDs[shape] = len(r.Shapes)
			r.Shapes = append(r.Shapes, strings.ReplaceAll(shape.element(0), `"`, "'")) // which JSON need not escape
		}
		ids[i] = r.shapeIDs[shape]
	}
	key := fmt.Sprint(ids)
	if _, known := r.lineIDs[key]; !known {
		r.lineIDs[key] = len(r.Lines)
		r.Lines = append(r.Lines, ids)
	}
	return r.lineIDs[key]
}
