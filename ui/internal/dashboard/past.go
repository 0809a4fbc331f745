package dashboard

import (
	"time"

	"canopy/engine"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/source"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// pastRow is the row of the screen that holds the pastBar.
const pastRow = 1

// lookingBack reports whether the screen shows an earlier moment of a live run.
func (f *feed) lookingBack() bool { return f.Past != nil && !f.Past.Recorded }

// looks returns what a key does that moves through time. On a frozen display it starts from there.
func (f *feed) looks(m source.Move) func() {
	return func() {
		if f.frozen {
			f.send(source.GoTo(f.Now))
		}
		f.send(m)
	}
}

// A pastBar says how far back the screen is, beside a slider over all that is kept.
type pastBar struct {
	run   *feed
	width int
}

const (
	pastWordsWidth = 44 // so the slider keeps still while the words change
	leastSlider    = 4
)

func (b pastBar) words() string {
	back := messages.Span(b.run.Past.Until - b.run.Now)
	if b.run.goesOn() {
		return messages.Say("Past: %s ago. Space returns to now.", back)
	}
	return messages.Say("Past: %s before the end. Space returns.", back)
}

// slider returns the slider's first column, and how many it has.
func (b pastBar) slider() (left, cells int) {
	left = min(pastWordsWidth+1, b.width-leastSlider-1)
	return left, b.width - left - 1
}

func (b pastBar) draw() text.Line {
	left, cells := b.slider()
	past := b.run.Past
	knob := int(float64(cells-1) * float64(b.run.Now-past.From) / float64(max(1, past.Until-past.From)))
	knob = max(0, min(knob, cells-1))
	return text.Styled(theme.Wait|theme.Reverse|theme.Bold, " "+b.words()).Cut(left-1).Repeat(theme.Wait|theme.Reverse, " ", left-2-text.Plain(b.words()).Width()).Space(1).
		Repeat(theme.Wait, theme.Heavy.Top, knob).Add(theme.Wait|theme.Bold, theme.States[engine.Running].Glyph).Repeat(theme.Border, theme.Light.Top, cells-1-knob)
}

// axis turns columns into times, at the scale that the slider has now.
func (b pastBar) axis() func(x int) time.Duration {
	left, cells := b.slider()
	past := *b.run.Past
	return func(x int) time.Duration {
		return past.From + time.Duration(float64(past.Until-past.From)*float64(max(0, x-left))/float64(cells-1))
	}
}
