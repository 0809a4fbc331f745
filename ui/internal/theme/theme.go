// Package theme holds every colour and glyph of the dashboard. It uses the 16
// ANSI colours and the default foreground, so that light and dark terminals both
// work, and gives every meaning a shape as well as a colour.
//
// It must not import Bubble Tea: see init.
package theme

import (
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"canopy/engine"
	"canopy/engine/observe"
)

// Bubble Tea's own init asks the terminal for its background, and waits five
// seconds where nothing answers. Packages are initialised in order of import
// path, so this runs first and makes the question needless.
func init() { lipgloss.SetHasDarkBackground(true) }

// A Style is a colour by role, with any of Bold and Reverse.
type Style uint8

// The colours, then the attributes.
const (
	Plain  Style = iota
	Quiet        // what needs no second look
	Good         // at work, or done
	Wait         // held up by others
	Stop         // cancellation
	Bad          // failure
	Accent       // selection, focus and keys
	Border       // borders, branches, and the keywords of code

	Bold    Style = 1 << 3
	Reverse Style = 1 << 4
	styles        = 1 << 5
)

// Comment is for the comments of code, which must not look like a cancel or a failure.
const Comment = Wait

var colours = [Bold]lipgloss.Color{Good: "2", Wait: "3", Stop: "5", Bad: "1", Accent: "6", Border: "4"}

// Colour returns the style's colour, which is empty for the default one.
func (s Style) Colour() lipgloss.Color { return colours[s%Bold] }

// A Scheme is the colours of a picture, which has no terminal to supply them.
type Scheme struct {
	Paper string
	Inks  [Bold]string // by style
}

// The schemes. Every ink has a contrast of at least 4.5 to 1 with its paper.
var (
	DarkScheme = &Scheme{"#14171c", [Bold]string{
		Plain: "#e3e6eb", Quiet: "#8d95a1", Good: "#6fcf7c", Wait: "#e5c463", Stop: "#d08cf5", Bad: "#ff6b63", Accent: "#56cfdc", Border: "#6c9cf0",
	}}
	LightScheme = &Scheme{"#ffffff", [Bold]string{
		Plain: "#1d2127", Quiet: "#6a717c", Good: "#17772e", Wait: "#8a6200", Stop: "#8e34c4", Bad: "#cc1f26", Accent: "#00727f", Border: "#2a5cc4",
	}}
)

// ANSI returns the scheme as a terminal's first eight colours.
func (s *Scheme) ANSI() []string {
	palette := []string{0: s.Paper, 7: s.Inks[Plain]}
	for style, number := range colours {
		if number != "" {
			palette[number[0]-'0'] = s.Inks[style]
		}
	}
	return palette
}

// markup renders for [Style.After] to read, whatever the terminal can show.
var markup = func() *lipgloss.Renderer {
	r := lipgloss.NewRenderer(io.Discard)
	r.SetColorProfile(termenv.ANSI)
	return r
}()

// Markup is the palette of text that passes through Bubbles and Lip Gloss.
var Markup = NewPalette(markup)

// Gloss returns the style for Bubbles and Lip Gloss to draw with.
func (s Style) Gloss() lipgloss.Style { return s.on(markup) }

func (s Style) on(r *lipgloss.Renderer) lipgloss.Style {
	style := r.NewStyle().Bold(s&Bold != 0).Reverse(s&Reverse != 0)
	if s.Colour() != "" {
		return style.Foreground(s.Colour())
	}
	return style.Faint(s%Bold == Quiet) // bright black is invisible in some schemes
}

// After returns the style that follows one parameter of an escape code, such as
// "1" or "36". It ignores what the theme never draws.
func (s Style) After(code string) Style {
	switch code {
	case "", "0":
		return Plain
	case "1":
		return s | Bold
	case "2":
		return s - s%Bold + Quiet
	case "7":
		return s | Reverse
	}
	if i := slices.Index(colours[:], lipgloss.Color(code[1:])); code[0] == '3' && i > 0 {
		return s - s%Bold + Style(i)
	}
	return s
}

// A Palette is each style's escape codes, made once: rendering every piece
// through Lip Gloss would double the cost of a frame.
type Palette [styles]struct{ On, Off string }

// NewPalette suits what the renderer's terminal can show.
func NewPalette(r *lipgloss.Renderer) *Palette {
	var p Palette
	for s := range Style(styles) {
		p[s].On, p[s].Off, _ = strings.Cut(s.on(r).Render("x"), "x")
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
	engine.Cancelling: {"◐", Dense, Stop},
	engine.Done:       {"✓", " ", Plain},
	engine.Cancelled:  {"⊘", " ", Stop},
	engine.Failed:     {"✗", " ", Bad},
}

// EndedStyles is how the stage, which dims a box that has ended, writes its state.
var EndedStyles = [...]Style{engine.Done: Good, engine.Cancelled: Stop, engine.Failed: Bad}

// Leaked marks a goroutine that can never wake.
var Leaked = Look{Glyph: "!", Style: Bad | Bold}

// Tones is indexed by [observe.Tone].
var Tones = [...]Look{
	observe.Plain:   {Glyph: "·"},
	observe.Command: {Glyph: "◆", Style: Accent},
	observe.Cancel:  {Glyph: "⊘", Style: Stop},
	observe.Failure: {Glyph: "✗", Style: Bad},
	observe.Warning: {Glyph: "!", Style: Wait},
	observe.Success: {Glyph: "✓", Style: Good},
}

// The glyphs that are not a state or a tone.
const (
	Cursor     = "»"
	LostCursor = "›" // beside the nearest ancestor of a selected node that is gone
	Changed    = "•"
	Added      = "+" // before a line of code that a fix has added
	Removed    = "-"
	Up         = "▲" // a failure's way
	Down       = "▼" // a cancellation's way
	Open       = "▾"
	Folded     = "▸"
	Ellipsis   = "…"
	Dot        = " · "
	Playing    = "►"
	Paused     = "‖"
	Stopped    = "■"
	NewWork    = "╺" // in a lane, where one request ends and the next begins
	Now        = "│"
	Follows    = "└"
	Tick       = "✓"
	Arrows     = "↑↓"
	Sideways   = "←→"
	AllArrows  = "←↑↓→"
	ToLeft     = "←"
	ToRight    = "→"
	ToTop      = "↑"
	ToBottom   = "↓"
	FlowLeft   = "◄"
	FlowRight  = "►"
	Barrier    = "■" // where a failure stops
	GaugeEmpty = "░"
	Dense      = "▓"
)

// Gauge fills a cell in eighths from the left, and Spark from the bottom.
var (
	Gauge = strings.Split(" ▏▎▍▌▋▊▉█", "")
	Spark = strings.Split("_▁▂▃▄▅▆▇█", "")
)

// Round lines make borders, and Light ones the tree's branches. Heavy lines mark
// the focused pane and the selected subtree.
var (
	Round = lipgloss.RoundedBorder()
	Light = lipgloss.NormalBorder()
	Heavy = lipgloss.ThickBorder()
)

// A Pen is the glyphs for one kind of line on the stage.
type Pen struct {
	Across, Upright                            string
	TopLeft, TopRight, BottomLeft, BottomRight string
	joins                                      [5]string // to the top, the bottom, the left, the right and all sides
}

func newPen(glyphs string) *Pen {
	g := strings.Split(glyphs, "")
	return &Pen{g[0], g[1], g[2], g[3], g[4], g[5], [5]string(g[6:])}
}

// A heavy pen draws the selected box and the waves, and a double one the cause of a failure.
var (
	LightPen  = newPen("─│╭╮╰╯┴┬┤├┼")
	HeavyPen  = newPen("━┃┏┓┗┛┻┳┫┣╋")
	DoublePen = newPen("═║╔╗╚╝╩╦╣╠╬")
)

// Join returns the glyph whose lines go to those sides.
func (p *Pen) Join(left, right, up, down bool) string {
	var across [3]string // for lines that go to the left, the right and both
	switch {
	case !left && !right:
		return p.Upright
	case up && down:
		across = [...]string{p.joins[2], p.joins[3], p.joins[4]}
	case up:
		across = [...]string{p.BottomRight, p.BottomLeft, p.joins[0]}
	case down:
		across = [...]string{p.TopRight, p.TopLeft, p.joins[1]}
	default:
		return p.Across
	}
	if left && right {
		return across[2]
	}
	if right {
		return across[1]
	}
	return across[0]
}

// ASCII stands in for each glyph above, and for the punctuation of prose.
var ASCII = func() map[rune]byte {
	const pairs = "●*►>◌o·.↻&◐%✓+⊘/✗x█#━=░-╌~▓%◆!»@›:•*▲^▼v▾-▸+…~‖=■#╺-│|└`↑^↓v←<→>" +
		"◄<┴+┬+┤+┼+┻#┳#┫#╋#═=║!╔X╗X╚X╝X╩X╦X╣X╠X╬X" +
		"▏-▎-▍-▌#▋#▊#▉#▁_▂.▃.▄-▅-▆=▇=─-├|╭+╮+╰+╯+┃#┣#┗#┏#┓#┛#×x—-–-‘'’'“\"”\"µu"
	table := map[rune]byte{}
	for runes := []rune(pairs); len(runes) > 0; runes = runes[2:] {
		table[runes[0]] = byte(runes[1])
	}
	return table
}()
