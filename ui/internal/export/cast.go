package export

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"canopy/ui/internal/theme"
)

// Cast returns the film as asciicast, version 2, with a marker at each stop.
func Cast(f *Film) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	write := func(value any) { _ = encoder.Encode(value) } // numbers and strings, into a Buffer
	write(castHeader{2, f.Width, f.Height, f.Title, map[string]string{"TERM": "xterm-256color"},
		map[string]string{"fg": f.Scheme.Inks[theme.Plain], "bg": f.Scheme.Paper, "palette": strings.Join(f.Scheme.ANSI(), ":")}})

	var at time.Duration
	shown := make([][]run, f.Height)
	codes := []byte(ansi.HideCursor + ansi.EraseEntireScreen)
	for i, frame := range f.Frames {
		for y := range shown {
			if f.changed(i, y) {
				line := f.characters(i, y)
				codes, shown[y] = f.repaint(codes, y, shown[y], line), line
			}
		}
		write([]any{seconds(at), "o", string(codes)})
		if frame.Stop {
			write([]any{seconds(at), "m", ""})
		}
		at, codes = at+frame.Lasts, codes[:0]
	}
	write([]any{seconds(at), "o", ansi.ResetStyle}) // so that the last frame lasts
	return out.Bytes()
}

type castHeader struct {
	Version int               `json:"version"`
	Width   int               `json:"width"`
	Height  int               `json:"height"`
	Title   string            `json:"title"`
	Env     map[string]string `json:"env"`
	Theme   map[string]string `json:"theme"`
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

// repaint appends the codes that turn line y from old into line.
func (f *Film) repaint(codes []byte, y int, old, line []run) []byte {
	const worthAJump = 8 // unchanged cells
	cursor, style, end := -1, theme.Plain, 0
	differs := func(i int) bool { return i >= len(old) || old[i] != line[i] }
	for i, c := range line {
		end = c.x + c.width
		write := differs(i)
		for next := i + 1; !write && cursor == c.x && next < min(len(line), i+worthAJump); next++ {
			write = differs(next)
		}
		if !write {
			continue
		}
		if cursor != c.x {
			codes = append(codes, ansi.CursorPosition(c.x+1, y+1)...)
		}
		if c.style != style {
			codes, style = append(codes, theme.Markup[style].Off+theme.Markup[c.style].On...), c.style
		}
		cursor = end
		if c.width > 1 { // terminals disagree on where the cursor is after it
			codes, cursor = append(codes, ansi.EraseCharacter(c.width)...), -1
		}
		codes = append(codes, c.text...)
	}
	codes = append(codes, theme.Markup[style].Off...)
	if len(old) > 0 && old[len(old)-1].x+old[len(old)-1].width > end {
		codes = append(codes, ansi.CursorPosition(end+1, y+1)+ansi.EraseLineRight...)
	}
	return codes
}
