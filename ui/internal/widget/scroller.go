package widget

import (
	"github.com/charmbracelet/bubbles/viewport"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A Scroller shows a part of some lines. Its content names a home line, and it
// stays as far from that line as the user has scrolled. The zero value is ready.
type Scroller struct {
	view  viewport.Model // of no width, as the lines come cut by cells
	moved int
}

// Scroll moves down by rows, as far as the next Fill allows.
func (s *Scroller) Scroll(rows int) { s.moved += rows }

// Page moves down by pages, which overlap a little.
func (s *Scroller) Page(pages int) { s.Scroll(pages * max(1, s.view.Height-2)) }

// Reset goes back to the home line.
func (s *Scroller) Reset() { s.moved = 0 }

// Above returns how many rows above the home line the user has scrolled.
func (s *Scroller) Above() int { return max(0, -s.moved) }

// Top returns the first line that Fill would show, for content that is costly to draw whole.
func (s *Scroller) Top(home, count, height int) int { return max(0, min(home+s.moved, count-height)) }

// Fill sets the content and the height.
func (s *Scroller) Fill(lines []text.Line, home, height int) {
	s.view.Height = height
	s.view.SetContent(text.Markup(lines...))
	s.view.SetYOffset(home + s.moved)
	s.moved = s.view.YOffset - home
}

// Overflows reports whether some lines are out of view.
func (s *Scroller) Overflows() bool { return s.view.TotalLineCount() > s.view.Height }

// Lines returns the lines in view.
func (s *Scroller) Lines() []text.Line { return text.Parse(s.view.View()) }

// Box returns the border for Lines, which says so if more follow.
func (s *Scroller) Box(title string) text.Box {
	box := text.Box{Title: text.Styled(theme.Bold, title), Padding: 1}
	if !s.view.AtBottom() {
		box.Foot = text.Styled(theme.Quiet, messages.Say("more %s", theme.Down))
	}
	return box
}
