package messages

import (
	"sync"
	"sync/atomic"

	"canopy/engine"
)

// A user's own words stay as they are, even if they equal a text of canopy's.

var usersProgram atomic.Bool

// ShowUsersProgram says that the program on screen is none of canopy's own.
func ShowUsersProgram() (restore func()) {
	usersProgram.Store(true)
	return func() { usersProgram.Store(false) }
}

// FromProgram is FilledIn for the labels, notes and counters that a program has named.
func FromProgram(text string, t *engine.Template) string {
	if usersProgram.Load() {
		return text
	}
	return FilledIn(text, t)
}

// ProgramText is FromProgram for text with no arguments, such as a counter's name or a lesson's title.
func ProgramText(text string) string { return FromProgram(text, nil) }

var talk = sync.OnceValue(func() Catalogue { return read("ko/talk.json") })

// Caption translates a caption or a card of a script, if it is one of the shipped talk.
func Caption(text string) string {
	if translated := Text(text); translated != text && talk()[text] != "" {
		return translated
	}
	return text
}
