package pane

import (
	"slices"

	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
	"canopy/ui/internal/widget"
)

const narrowBar, usualBar, wideBar = 4, 8, 20

// counterBars draws a named bar for each counter that has a total, if there are
// several. To fit room it leaves out the values, and then the first bars: those
// after the progress are there to be compared. It gives nil if two do not fit.
func counterBars(counters []engine.CounterInfo, room int) text.Line {
	counters = slices.DeleteFunc(slices.Clone(counters), func(c engine.CounterInfo) bool { return c.Total <= 0 })
	for ; len(counters) > 1; counters = counters[1:] {
		least := usualBar
		if len(counters) == 2 {
			least = narrowBar
		}
		if line := barsWithin(counters, room, usualBar, true); line != nil {
			return line
		}
		if line := barsWithin(counters, room, least, false); line != nil {
			return line
		}
	}
	return nil
}

// barsWithin gives bars as wide as room allows, or nil if that is under least.
func barsWithin(counters []engine.CounterInfo, room, least int, values bool) text.Line {
	spare := room - barsOf(counters, least, values).Width()
	if spare < 0 {
		return nil
	}
	return barsOf(counters, min(least+spare/len(counters), wideBar), values)
}

func barsOf(counters []engine.CounterInfo, width int, values bool) (line text.Line) {
	for i, c := range counters {
		if i > 0 {
			line = line.Add(theme.Quiet, theme.Dot)
		}
		line = line.Add(theme.Plain, messages.ProgramText(c.Name)).Space(1).Join(widget.Progress(c.Value, c.Total, width))
		if values {
			digits := text.Plain(messages.Number(c.Total)).Width()
			line = line.Space(1).Add(theme.Plain, text.PadLeft(messages.Number(c.Value), digits))
		}
	}
	return line
}
