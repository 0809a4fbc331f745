// Package messages is where facts become sentences. Every sentence that canopy
// shows passes through here, with its English text as the key, so that another
// language needs only a catalogue.
//
// Write whole sentences with arguments, as constant strings at the place of use.
// Never join fragments, and never read a sentence to decide anything.
package messages

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"canopy/engine"
)

// English and Korean group digits in the same way.
var printer = message.NewPrinter(language.English)

// Say is fmt.Sprintf in the user's language. %d writes thousands separators.
func Say(format string, args ...any) string { return sprintf(Text(format), args) }

func sprintf(format string, args []any) string {
	if !strings.Contains(format, "%") {
		return format
	}
	return printer.Sprintf(format, args...)
}

// Count is Say for a sentence whose English depends on n, which is its first
// argument. Only many is a key, as Korean has one form.
func Count(n int, one, many string, args ...any) string {
	format := Text(many)
	if n == 1 && format == many {
		format = one
	}
	return sprintf(format, append([]any{n}, args...))
}

// Text translates a whole text that is no format, such as a lesson's. One that the
// catalogue lacks, as a user's own, is returned as it is.
func Text(text string) string {
	if c := inUse.Load(); c != nil && (*c)[text] != "" {
		return (*c)[text]
	}
	return text
}

// FilledIn translates a text that the program made from t, if that is set.
func FilledIn(text string, t *engine.Template) string {
	if t == nil {
		return Text(text)
	}
	format := Text(t.Format)
	if format == t.Format {
		return text
	}
	args := make([]any, len(t.Args))
	for i, arg := range t.Args {
		args[i] = asIs(arg)
	}
	return fmt.Sprintf(format, args...)
}

// asIs prints the same under any verb but %q, so a translation may keep the verbs of its English.
type asIs string

func (s asIs) Format(f fmt.State, verb rune) {
	if verb == 'q' {
		s = asIs(strconv.Quote(string(s)))
	}
	fmt.Fprint(f, string(s))
}
