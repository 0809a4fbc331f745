package widget

import (
	"github.com/charmbracelet/bubbles/progress"
	"github.com/muesli/termenv"

	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// Progress draws a bar of width cells, which is full only when all is done.
func Progress(done, total, width int) text.Line {
	bar := progress.New(progress.WithWidth(width), progress.WithoutPercentage(), progress.WithColorProfile(termenv.ANSI))
	bar.FullColor, bar.EmptyColor = string(theme.Good.Colour()), string(theme.Border.Colour())
	eighths := text.Eighths(done, total, width)
	line := text.Parse(bar.ViewAs(float64(eighths/8) / float64(width)))[0]
	if eighths%8 > 0 { // Bubbles draws whole cells only
		line = line.Overlay(eighths/8, text.Styled(theme.Good, theme.Gauge[eighths%8]))
	}
	return line
}
