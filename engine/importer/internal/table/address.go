package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"canopy/engine/importer"
)

// joiner builds addresses from rows: on one line, in NFC, without control
// characters or placeholders such as N/A.
type joiner struct {
	fields []field
	least  part // a row is empty unless it has this part or a finer one; a country alone is no address
}

func newJoiner(fields []field) joiner {
	if slices.ContainsFunc(fields, func(f field) bool { return f.part == street || f.part == town }) {
		return joiner{fields, town}
	}
	return joiner{fields, country}
}

// join returns the zero Query for a row without an address. Its Text has no
// part that the street already ends in.
func (j joiner) join(cells []string) (a importer.Address) {
	parts := [...]*string{house: &a.Street, streetExtra: &a.Street, street: &a.Street, town: &a.Town, state: &a.State, postcode: &a.Postcode, country: &a.Country}
	located, last := false, noPart
	for i, f := range j.fields {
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
		located = located || f.part != house && f.part <= j.least || f.part == postcode
	}
	if !located {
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
	for part := range strings.SplitSeq(text, ",") {
		before, after, found := strings.Cut(part+" ", " "+value+" ")
		if rest := before + after; found && (isBlank(rest) || strings.ContainsFunc(value, isDigit) || isPostcode(rest)) {
			return true
		}
	}
	return false
}

// isPostcode reports whether every word of text has a digit.
func isPostcode(text string) bool {
	return !slices.ContainsFunc(strings.Fields(text), func(word string) bool { return !strings.ContainsFunc(word, isDigit) })
}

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
		if r < utf8.RuneSelf {
			if r < ' ' || r == 0x7F || r == ' ' && last == ' ' {
				return false
			}
		} else if latin, hangul := 'À' <= r && r <= 'ɏ', '가' <= r && r <= '힣'; !latin && !hangul {
			return false
		}
		last = r
	}
	return last != ' ' || cell == ""
}
