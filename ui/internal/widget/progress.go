package widget

import (
	"math"

	"github.com/charmbracelet/bubbles/progress"
	"github.com/muesli/termenv"

	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// Progress draws a bar of width cells, which is full only when all is done.
func Progress(done, total, width int) text.Line {
	bar := progress.New(progress.WithWidth(width), progress.WithoutPercentage(), progress.WithColorProfile(termenv.ANSI))
	bar.FullColor, bar.EmptyColor = string(theme.Good.Colour()), string(theme.Border.Colour())
	cells := math.Floor(float64(width) * float64(done) / float64(total))
	if done > 0 {
		cells = max(cells, 1)
	}
	return text.Parse(bar.ViewAs(cells / float64(width)))[0]
}
