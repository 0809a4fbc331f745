package table

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// part is what a column adds to an address.
type part int

const (
	noPart part = iota
	house
	streetExtra
	street
	town
	state
	postcode
	country
)

type certainty int

const (
	unrelated certainty = iota
	possible            // "location", "address notes"
	likely              // "pharmacy address"
	certain             // "address", "billing address"
)

// meaning is what a column's name says about it.
type meaning struct {
	term
	certainty certainty
	owner     string // "billing" in "Billing City"
	line      int    // 2 in "Address 2"
}

const (
	longestName = 120
	postal      = "postal" // alone it is the postcode, and before a term it is an owner
)

func meaningOf(name string) meaning {
	if len(name) > longestName {
		return meaning{}
	}
	var words []string
	for _, word := range wordsOf(name) {
		words = append(words, splitWord(word)...)
	}
	if slices.ContainsFunc(words, isVeto) {
		return meaning{}
	}
	m := meaningOfWords(words)
	if m.vague && m.certainty < certain {
		return meaning{}
	} else if m.vague {
		m.certainty = possible
	}
	return m
}

func meaningOfWords(words []string) meaning {
	var m meaning
	var found []term
	var others []string
	doubt := certain
	for len(words) > 0 {
		t, length := termAt(words)
		word := words[0]
		words = words[max(length, 1):]
		switch {
		case fillers[word] && length == 1 && (len(found) > 0 || slices.ContainsFunc(words, isTerm)): // "line" in "address line"
		case length > 0:
			found = append(found, t)
		case isDigit(rune(word[0])):
			m.line, _ = strconv.Atoi(word)
		case fillers[word], word == "to", word == "code" && len(found) > 0 && found[len(found)-1].part > town:
		case owners[word] && (word != "company" || len(found) == 0): // "Address Company" holds its name
			others = append(others, word)
		case len(found) > 0:
			others, doubt = append(others, word), possible
		default:
			others, doubt = append(others, word), min(doubt, likely)
		}
	}
	if len(found) == 0 {
		return meaning{}
	}
	m.term, m.certainty, m.owner = combine(found), doubt, strings.Join(others, " ")
	return m
}

// combine settles a name of several terms: "address city" is a town, "PLZ/Ort"
// a town, "street and number" a street, "address (street, city)" a whole address.
func combine(found []term) term {
	weight := func(t term) int {
		switch {
		case t.vague && t.part <= street:
			return 0
		case t.generic:
			return 1
		}
		return 2 + slices.Index([]part{house, streetExtra, country, state, postcode, town, street}, t.part)
	}
	best := slices.MaxFunc(found, func(a, b term) int { return weight(a) - weight(b) })
	if i := slices.IndexFunc(found, func(t term) bool { return t.backup }); i >= 0 && best.generic {
		return found[i]
	}
	return best
}

// termAt returns the longest term at the start of words, and its length in words.
func termAt(words []string) (term, int) {
	for n := min(3, len(words)); n > 0; n-- {
		if t, ok := terms[strings.Join(words[:n], "")]; ok && (words[n-1] != postal || n > 1 || !slices.ContainsFunc(words[1:], isTerm)) {
			return t, n
		}
	}
	return term{}, 0
}

func isTerm(word string) bool { return terms[word].part != noPart }

func isVeto(word string) bool {
	for inside := range vocabulary["veto inside"] {
		if strings.Contains(word, inside) {
			return true
		}
	}
	return vocabulary["veto"][word]
}

// splitWord parts words such as "STRCITY" and "Lieferadresse". Anything may
// precede "address", but only known words a shorter term, or "capacity" would be a city.
func splitWord(word string) []string {
	if isTerm(word) || isVeto(word) {
		return []string{word}
	}
	for i := 1; i < len(word); i++ {
		head, tail := word[:i], word[i:]
		t := terms[tail]
		knownHead := owners[head] || fillers[head] && len(head) > 2 || terms[head].generic
		if t.generic || t.backup || t.part != noPart && !t.vague && knownHead {
			return append(splitWord(head), tail)
		}
		if isTerm(head) && !terms[head].vague && fillers[tail] && len(tail) > 2 {
			return []string{head, tail}
		}
	}
	return []string{word}
}

var (
	hump       = regexp.MustCompile(`(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})`)
	wordOfName = regexp.MustCompile(`\pL+|\d+`)
)

// wordsOf splits a name at punctuation, digits and camelCase humps, and drops case and accents.
func wordsOf(name string) []string {
	words := wordOfName.FindAllString(strings.ToLower(hump.ReplaceAllString(strings.ReplaceAll(stripAccents(name), "ß", "ss"), "$1$3 $2$4")), -1)
	if i := slices.Index(words, "mail"); i > 0 && words[i-1] == "e" {
		words = slices.Replace(words, i-1, i+1, "email")
	}
	if whole := strings.Join(words, ""); isTerm(whole) {
		return []string{whole} // whatever its letter case
	}
	return words
}

// accent leaves out the marks on kana, which are spelling.
var accent = regexp.MustCompile(`[^\P{Mn}\x{3000}-\x{10FFFF}]`)

func stripAccents(text string) string {
	return norm.NFC.String(accent.ReplaceAllString(norm.NFKD.String(text), ""))
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// columnsNamed finds the cells that match a name exactly or, failing that,
// apart from case, accents and punctuation.
func columnsNamed(header []string, name string) []int {
	loose := func(s string) string { return strings.Join(wordsOf(s), "") }
	for _, key := range []func(string) string{strings.TrimSpace, loose} {
		var matches []int
		wanted := key(name)
		for i, cell := range header {
			if wanted != "" && key(cell) == wanted {
				matches = append(matches, i)
			}
		}
		if len(matches) > 0 {
			return matches
		}
	}
	return nil
}

// printable shortens a name for a message, on one line and without control characters.
func printable(name string) string {
	return fmt.Sprintf("%.60s", tidy(strings.Join(strings.Fields(name), " ")))
}
