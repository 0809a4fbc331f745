// Package messages is where facts become sentences. Every sentence that canopy
// shows passes through here, with its English text as the key, so that another
// language needs only a catalogue.
//
// Write whole sentences with arguments, as constant strings at the place of use.
// Never join fragments, and never read a sentence to decide anything.
package messages

import (
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/message/catalog"

	"canopy/engine"
)

var (
	printer atomic.Pointer[message.Printer]

	// translating is false while the catalogue is empty. A screen shows some hundred
	// fixed texts, and then none of them needs a look-up.
	translating atomic.Bool
)

func init() { Use(language.English, catalog.NewBuilder()) }

// Use chooses the language of the whole process. What translations lacks stays English.
func Use(tag language.Tag, translations catalog.Catalog) {
	translating.Store(len(translations.Languages()) > 0)
	printer.Store(message.NewPrinter(tag, message.Catalog(translations)))
}

// Say is fmt.Sprintf in the user's language. %d writes thousands separators.
func Say(format string, args ...any) string {
	if len(args) == 0 && !translating.Load() && !strings.Contains(format, "%") {
		return format
	}
	return printer.Load().Sprintf(format, args...)
}

// Count is Say for a sentence whose English depends on n, which is its first
// argument. Only many is a key: a catalogue chooses its own forms.
func Count(n int, one, many string, args ...any) string {
	fallback := many
	if n == 1 {
		fallback = one
	}
	return printer.Load().Sprintf(message.Key(many, fallback), append([]any{n}, args...)...)
}

// Text translates a whole text that is no format, such as a lesson's. One that the
// catalogue lacks, as a user's own, is returned as it is.
func Text(text string) string {
	if text == "" || !translating.Load() {
		return text
	}
	return printer.Load().Sprintf(message.Key(text, "%s"), text)
}

// Texts is Text for sentences that follow each other.
func Texts(sentences []string) string {
	translated := make([]string, len(sentences))
	for i, sentence := range sentences {
		translated[i] = Text(sentence)
	}
	return strings.Join(translated, " ")
}

// filledIn translates a note or a label, which the program made from t if that is set.
func filledIn(text string, t *engine.Template) string {
	if t == nil {
		return Text(text)
	}
	args := make([]any, 0, len(t.Args)+1)
	for _, arg := range t.Args {
		args = append(args, arg)
	}
	whole := "%[" + strconv.Itoa(len(args)+1) + "]s"
	return printer.Load().Sprintf(message.Key(t.Format, whole), append(args, text)...)
}
