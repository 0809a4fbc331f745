package messages_test

import (
	"strings"
	"testing"

	"canopy/scenarios"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
)

func expectKoreanWithin(t *testing.T, lines, cells int, texts ...string) {
	t.Helper()
	for _, english := range texts {
		korean := text.Plain(messages.Korean()[english])
		if len(korean.Wrap(cells, 0)) > lines {
			t.Errorf("%q has %d cells, and must fit %d lines of %d", korean.String(), korean.Width(), lines, cells)
		}
	}
}

// These are the limits of docs/lessons.md, as lines on a screen of 80x24.
func TestKoreanLessonsKeepTheLimits(t *testing.T) {
	for _, l := range scenarios.All() {
		expectKoreanWithin(t, 1, 52, l.Title)
		expectKoreanWithin(t, 1, 78, l.About)
		expectKoreanWithin(t, 1, 72, l.Rule)
		expectKoreanWithin(t, 1, 76, l.Question.Text)
		expectKoreanWithin(t, 1, 60, l.Question.Answers...)
		expectKoreanWithin(t, 2, 76, l.Question.Because, l.InGo)
		expectKoreanWithin(t, 3, 76, l.Intro, l.Takeaway)
		for _, goal := range l.Goals {
			expectKoreanWithin(t, 1, 68, goal.Prompt) // its label is two cells wider than in English
			expectKoreanWithin(t, 2, 70, goal.Hint)
		}
		for _, fix := range l.Fixes {
			expectKoreanWithin(t, 1, 60, fix.Label)
			expectKoreanWithin(t, 2, 76, fix.Because)
		}
	}
}

func TestTheKoreanTalkKeepsItsShape(t *testing.T) {
	for _, f := range talkTexts(t) {
		if parts := strings.Count(f.text, "|"); parts > 0 {
			expect(t, strings.Count(messages.Korean()[f.text], "|"), parts)
		} else {
			expectKoreanWithin(t, 2, 78, f.text)
		}
	}
}
