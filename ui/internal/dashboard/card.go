package dashboard

import (
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

// A card is a few paragraphs below the panes. It hides nothing that it talks about.
type card struct {
	title, foot string
	keepEnd     bool // if it does not fit, its beginning goes
	style       theme.Style
	paragraphs  []text.Line
}

func summaryCard(lines []string) *card {
	c := &card{title: messages.Say("Summary"), style: theme.Accent}
	for _, line := range lines {
		c.paragraphs = append(c.paragraphs, text.Plain(line))
	}
	return c
}

func (c *card) draw(width, maxHeight int) []text.Line {
	const readable = 110
	var lines []text.Line
	for _, paragraph := range c.paragraphs {
		lines = append(lines, paragraph.Wrap(min(width-4, readable), 0)...)
	}
	if c.keepEnd {
		lines = lines[max(0, len(lines)-maxHeight+2):]
	}
	box := text.Box{Foot: text.Plain(c.foot), Title: text.Styled(c.style|theme.Bold, c.title), Style: c.style, Padding: 1}
	return box.Around(lines, width, min(len(lines)+2, maxHeight))
}
