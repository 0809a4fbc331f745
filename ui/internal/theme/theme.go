// Package theme holds every colour and glyph of the dashboard. It uses the 16
// ANSI colours and the default foreground, so that light and dark terminals both
// work, and gives every meaning a shape as well as a colour.
//
// It must not import Bubble Tea: see init.
package theme

import (
	"strings"

	"github.com/charmbracelet/lipgloss"

	"canopy/engine"
	"canopy/engine/observe"
)

// Bubble Tea's own init asks the terminal for its background, and waits five
// seconds where nothing answers. Packages are initialised in order of import
// path, so this runs first and makes the question needless.
func init() { lipgloss.SetHasDarkBackground(true) }

// A Style is a colour by role, with any of Bold and Reverse.
type Style uint8

const (
	Plain  Style = iota
	Quiet        // what needs no second look
	Good         // at work, or done
	Wait         // held up by others
	Stop         // cancellation
	Bad          // failure
	Accent       // selection, focus and keys
	Frame        // borders, branches, and the keywords of code

	Bold    Style = 1 << 3
	Reverse Style = 1 << 4
	styles        = 1 << 5
)

var colours = [Bold]lipgloss.Color{Good: "2", Wait: "3", Stop: "5", Bad: "1", Accent: "6", Frame: "4"}

// A Palette is each style's escape codes, made once: rendering every piece
// through Lip Gloss would double the cost of a frame.
type Palette [styles]struct{ On, Off string }

// NewPalette suits what the renderer's terminal can show.
func NewPalette(r *lipgloss.Renderer) *Palette {
	var p Palette
	for s := range Style(styles) {
		style := r.NewStyle().Bold(s&Bold != 0).Reverse(s&Reverse != 0)
		style = style.Faint(s%Bold == Quiet) // bright black is invisible in some schemes
		if colour := colours[s%Bold]; colour != "" {
			style = style.Foreground(colour)
		}
		p[s].On, p[s].Off, _ = strings.Cut(style.Render("x"), "x")
	}
	return &p
}

// A Look is how something is marked.
type Look struct {
	Glyph string
	Lane  string // in the timeline
	Style Style
}

// States is indexed by [engine.State].
var States = [...]Look{
	engine.Running:    {"●", "■", Good},
	engine.Working:    {"►", "━", Good},
	engine.Blocked:    {"◌", "░", Wait},
	engine.Sleeping:   {"·", "·", Plain},
	engine.Restarting: {"↻", "╌", Bad},
	engine.Cancelling: {"◐", "▓", Stop},
	engine.Done:       {"✓", " ", Plain},
	engine.Cancelled:  {"⊘", " ", Stop},
	engine.Failed:     {"✗", " ", Bad},
}

// Tones is indexed by [observe.Tone].
var Tones = [...]Look{
	observe.Plain:   {Glyph: "·"},
	observe.Command: {Glyph: CommandMark, Style: Accent},
	observe.Cancel:  {Glyph: "⊘", Style: Stop},
	observe.Failure: {Glyph: "✗", Style: Bad},
	observe.Warning: {Glyph: "!", Style: Wait},
	observe.Success: {Glyph: "✓", Style: Good},
}

const (
	Cursor      = "»"
	LostCursor  = "›" // beside the nearest ancestor of a selected node that is gone
	Changed     = "•"
	Up          = "▲" // a failure's way
	Down        = "▼" // a cancellation's way
	Open        = "▾"
	Folded      = "▸"
	Ellipsis    = "…"
	Dot         = " · "
	Playing     = "►"
	Paused      = "‖"
	Stopped     = "■"
	CommandMark = "◆"
	NewWork     = "╺" // in a lane, where one request ends and the next begins
	Now         = "│"
	Follows     = "└"
	Tick        = "✓"
	Arrows      = "↑↓"
	Sideways    = "←→"
	GaugeEmpty  = "░"
)

// Gauge fills a cell in eighths from the left, and Spark from the bottom.
var (
	Gauge = strings.Split(" ▏▎▍▌▋▊▉█", "")
	Spark = strings.Split("_▁▂▃▄▅▆▇█", "")
)

// Lines draws borders and the tree's branches.
type Lines struct{ Across, Down, Fork, Last, TopLeft, TopRight, BottomLeft, BottomRight string }

// Heavy lines mark the focused pane and the selected subtree.
var (
	Light = Lines{"─", "│", "├", "└", "╭", "╮", "╰", "╯"}
	Heavy = Lines{"━", "┃", "┣", "┗", "┏", "┓", "┗", "┛"}
)

// ASCII stands in for each glyph above, and for the punctuation of prose.
var ASCII = func() map[rune]byte {
	const pairs = "●*►>◌o·.↻@◐%✓+⊘/✗x█#━=░-╌~▓%◆!»>›:•*▲^▼v▾-▸+…~‖=■#╺-│|└`↑^↓v←<→>" +
		"▏-▎-▍-▌#▋#▊#▉#▁_▂.▃.▄-▅-▆=▇=─-├|╭+╮+╰+╯+┃#┣#┗#┏#┓#┛#×x—-–-‘'’'“\"”\"µu"
	table := map[rune]byte{}
	for runes := []rune(pairs); len(runes) > 0; runes = runes[2:] {
		table[runes[0]] = byte(runes[1])
	}
	return table
}()
