package launch

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"canopy/ui/internal/messages"
	"canopy/ui/internal/text"
)

// Language holds the flags that say which words and letters to use.
type Language struct {
	Lang  string `enum:"en,ko,auto" default:"auto" placeholder:"en|ko" help:"Use English or Korean. The default comes from your locale."`
	ASCII bool   `name:"ascii" help:"Use ASCII characters only, and English."`
}

// AfterApply is called by the parser, and chooses the language of the process.
func (l Language) AfterApply() error {
	if !l.inASCII() && (l.Lang == "ko" || l.Lang != "en" && localeLanguage() == "ko") {
		messages.Use(messages.Korean())
	}
	return nil
}

// inASCII reports whether the flag or the locale asks for ASCII. Whoever names Korean can read it.
func (l Language) inASCII() bool { return l.ASCII || l.Lang != "ko" && !utf8Locale() }

// Printable returns one line as it may be shown: control characters made
// harmless, and in ASCII if the flag or the locale asks for that.
func (l Language) Printable(line string) string {
	return text.Painter{ASCII: l.inASCII()}.Text(text.Harmless(line))
}

func (l Language) warn(sentence string) {
	fmt.Fprintln(os.Stderr, "canopy:", l.Printable(sentence))
}

// locale returns the setting for one category, in lower case.
func locale(category string) string {
	return strings.ToLower(cmp.Or(os.Getenv("LC_ALL"), os.Getenv(category), os.Getenv("LANG")))
}

// utf8Locale is true unless a locale is set that says otherwise. None is set on
// Windows and in most containers, whose terminals do speak UTF-8.
func utf8Locale() bool {
	name := locale("LC_CTYPE")
	return name == "" || strings.Contains(name, "utf-8") || strings.Contains(name, "utf8")
}

// localeLanguage returns "ko" for ko_KR.UTF-8 or ko-KR.
func localeLanguage() string {
	name := cmp.Or(locale("LC_MESSAGES"), systemLocale())
	if end := strings.IndexAny(name, "_-.@"); end >= 0 {
		return name[:end]
	}
	return name
}
