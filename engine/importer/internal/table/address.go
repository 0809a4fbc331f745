package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"canopy/engine/importer"
)

// join builds a row's address: on one line, in NFC, without control characters or
// placeholders such as N/A. Its Text has no part that the street already ends in.
// A state or a country alone is no address, if the file has a street or a town.
func (c columns) join(cells []string) (a importer.Address) {
	parts := [...]*string{house: &a.Street, streetExtra: &a.Street, street: &a.Street, town: &a.Town, state: &a.State, postcode: &a.Postcode, country: &a.Country}
	located, hasPlaces, last := false, false, noPart
	for i, f := range c {
		hasPlaces = hasPlaces || f.part == street || f.part == town
		value := f.value(cells)
		if value == "" || f.backup && last == street {
			continue
		}
		gap := ", "
		if last == house && i == 1 && f.part == street || last == street && f.part == house {
			gap = " "
		}
		_, tail, _ := strings.Cut(a.Street, ",")
		if f.part <= street || !hasPart(tail, value) {
			a.Text, last = extend(a.Text, gap, value), f.part
		}
		*parts[f.part], a.ZIP = extend(*parts[f.part], gap, value), a.ZIP || f.zip
		located = located || f.part != house && f.part <= town || f.part == postcode
	}
	if !located && hasPlaces {
		return importer.Address{}
	}
	return a
}

func extend(text, gap, more string) string {
	if text == "" {
		return more
	}
	return text + gap + more
}

// value returns a tidy copy of f's cell, or "" for a placeholder.
func (f field) value(cells []string) string {
	value := tidy(cells[f.index])
	switch f.part {
	case postcode:
		if !isNumber(value) {
			value = dressedNumber.ReplaceAllString(value, "$1$2$3$4$5")
		}
	case house:
		value = strings.TrimSpace(strings.TrimSuffix(value, ".0"))
	}
	if isPlaceholder(value) {
		return ""
	}
	return strings.Clone(value)
}

// hasPart reports whether value stands in text between commas, alone or beside
// a number, or is such a number: "OR" and "97201" in "Portland, OR 97201".
func hasPart(text, value string) bool {
	if !strings.Contains(text, value) {
		return false
	}
	return slices.ContainsFunc(strings.Split(text, ","), func(part string) bool {
		before, after, found := strings.Cut(part+" ", " "+value+" ")
		return found && (strings.ContainsFunc(value, isDigit) || !plainWord.MatchString(before+after))
	})
}

var plainWord = regexp.MustCompile(`(^| )[^\d ]+( |$)`) // one without a digit

// dressedNumber matches what programs make of a postcode: ="07030", '07030, 64,839 and 64839.0.
var dressedNumber = regexp.MustCompile(`^(?:(\d\d?)[ ,.'](\d{3})|=" ?(.*?) ?"|' ?(.*)|(.*)\.0)$`)

// isPlaceholder reports whether a tidy value is blank, mere punctuation, or a word such as N/A.
func isPlaceholder(value string) bool {
	const longest = 12
	return !strings.ContainsFunc(value, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) ||
		len(value) <= longest && placeholders[strings.ToLower(value)] || value == "nan" || value == "NaN" // Nan is a town
}

var escapeCode = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(\a|\x1b\\))`)

// tidy puts a cell on one line with single spaces. Line breaks become commas.
func tidy(cell string) string {
	if isTidy(cell) {
		return cell
	}
	if strings.Contains(cell, "\x1b") {
		cell = escapeCode.ReplaceAllString(cell, "")
	}
	var out strings.Builder
	out.Grow(len(cell))
	gap := ""
	for _, r := range cell {
		switch {
		case isLineEnd(r) && !strings.HasSuffix(out.String(), ","):
			gap = ", "
		case unicode.IsSpace(r) || unicode.IsControl(r):
			gap = max(gap, " ")
		case r == '\u200C' || r == '\u200D' || !unicode.Is(unicode.Cf, r): // joiners are spelling in some scripts
			if out.Len() > 0 {
				out.WriteString(gap)
			}
			out.WriteRune(r)
			gap = ""
		}
	}
	return norm.NFC.String(out.String())
}

// isTidy is the quick test that lets most cells pass through tidy unchanged.
func isTidy(cell string) bool {
	last := ' '
	for _, r := range cell {
		plain := ' ' <= r && r <= '~' || 'À' <= r && r <= 'ɏ' || '가' <= r && r <= '힣'
		if !plain || r == ' ' && last == ' ' {
			return false
		}
		last = r
	}
	return last != ' ' || cell == ""
}
