package towns

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A gap is what stands before a word. A later one outranks an earlier one.
type gap uint8

const (
	space   gap = iota
	hyphen      // Berlin-Mitte
	bracket     // Halle (Saale), Frankfurt/Oder
	dash        // a hyphen with space before it
	comma       // or a line end: it starts a new part of the address
)

// A class is a set of roles that a word can play.
type class uint8

const (
	number    class = 1 << iota // has a digit: a house number or a postcode
	street                      // ends a street's name: Road
	leader                      // belongs to the name after it: New, San, Rue, de
	connector                   // joins a town to its river or district: am, upon
	bearing                     // a point of the compass, which may end a street's name or start a town's
	everyday                    // a town somewhere, but more likely not meant as one
	titleCase                   // has both cases, so is less likely a code
)

type word struct {
	from, to int // in phrase.letters
	gap      gap
	class    class
}

func (w word) is(c class) bool { return w.class&c != 0 }

// A phrase is text cut into words, in lower case and without accents.
type phrase struct {
	letters []byte
	words   []word
	scratch []byte
}

func (p *phrase) text(i int) []byte { return p.letters[p.words[i].from:p.words[i].to] }

// read replaces p's words with those of text. It reuses p's memory.
func (p *phrase) read(text string) {
	p.letters, p.words = p.letters[:0], p.words[:0]
	w := word{gap: comma}
	var upper, lower bool
	for i, r := range text {
		switch {
		case 'a' <= r && r <= 'z':
			p.letters, lower = append(p.letters, byte(r)), true
		case 'A' <= r && r <= 'Z':
			p.letters, upper = append(p.letters, byte(r)|0x20), true
		case '0' <= r && r <= '9':
			p.letters = append(p.letters, byte(r))
			w.class |= number
		case r == '\'', r == '.' && joinsInitials(text, i), r >= utf8.RuneSelf && isSilent(r):
		case r >= utf8.RuneSelf && unicode.IsLetter(r):
			p.letters = appendFolded(p.letters, r, text[i:])
		default:
			inWord := len(p.letters) > w.from
			if inWord {
				p.add(w, upper && lower)
				w, upper, lower = word{from: len(p.letters)}, false, false
			}
			w.gap = max(w.gap, gapOf(r, inWord))
		}
	}
	if len(p.letters) > w.from {
		p.add(w, upper && lower)
	}
}

func (p *phrase) add(w word, bothCases bool) {
	if entry, ok := vocabulary[string(p.letters[w.from:])]; ok {
		w.class |= entry.class
		if entry.short != "" {
			p.letters = append(p.letters[:w.from], entry.short...)
		}
	}
	if bothCases {
		w.class |= titleCase
	}
	w.to = len(p.letters)
	p.words = append(p.words, w)
}

// key spells words[from:to] as the index does: with no spaces, so that DeSoto
// is De Soto, and no inner connectors, so that Frankfurt/Oder is Frankfurt an
// der Oder. The result is valid until the next call.
func (p *phrase) key(from, to int) []byte {
	p.scratch = p.scratch[:0]
	for i := from; i < to; i++ {
		text, last := p.text(i), i == to-1
		switch {
		case i == from && !last && len(text) == 1 && compass[text[0]] != "":
			p.scratch = append(p.scratch, compass[text[0]]...)
		case i == from || last || !p.words[i].is(connector):
			p.scratch = append(p.scratch, text...)
		}
	}
	return p.scratch
}

// keyOf reads a whole name, and returns its key.
func (p *phrase) keyOf(name string) []byte {
	p.read(name)
	return p.key(0, len(p.words))
}

// partStart returns the first word of the part that holds word i.
func (p *phrase) partStart(i int) int {
	for p.words[i].gap != comma {
		i--
	}
	return i
}

// skipNumbers returns where the words before end stop, once trailing numbers are left out.
func (p *phrase) skipNumbers(end int) int {
	for end > 0 && p.words[end-1].is(number) {
		end--
	}
	return end
}

// beforeNumber reports whether word end is a number in the same part as the word before it.
func (p *phrase) beforeNumber(end int) bool {
	return end < len(p.words) && p.words[end].is(number) && p.words[end].gap != comma
}

// afterPostcode reports whether a long number stands just before word start.
func (p *phrase) afterPostcode(start int) bool {
	return start > 0 && p.words[start-1].is(number) && len(p.text(start-1)) >= 4
}

// qualifier returns where the "am Main" or "(Saale)" of a name starts, or 0.
func (p *phrase) qualifier() int {
	for i := 1; i < len(p.words); i++ {
		if p.words[i].gap == bracket || p.words[i].is(connector) && i < len(p.words)-1 {
			return i
		}
	}
	return 0
}

func gapOf(r rune, afterWord bool) gap {
	switch r {
	case ',', ';', '\n', '\r', '\t', '|', '·', '•', '，':
		return comma
	case '(', '[', '/':
		return bracket
	case '-', '‐', '‑', '–', '—':
		if afterWord {
			return hyphen
		}
		return dash
	}
	return space
}

// joinsInitials reports whether the dot at i stands between two single letters, as in N.J.
func joinsInitials(text string, i int) bool {
	letter := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i] >= utf8.RuneSelf || unicode.IsLetter(rune(text[i])))
	}
	return letter(i-1) && !letter(i-2) && letter(i+1) && !letter(i+2)
}

func isSilent(r rune) bool {
	return strings.ContainsRune("’‘´", r) || unicode.In(r, unicode.Mn, unicode.Lm, unicode.Cf)
}

// appendFolded appends r, the first rune of text, without its case and accents.
func appendFolded(letters []byte, r rune, text string) []byte {
	if parts := norm.NFD.PropertiesString(text).Decomposition(); parts != nil {
		r, _ = utf8.DecodeRune(parts)
	}
	r = unicode.ToLower(r)
	if plain, ok := plainLetters[r]; ok {
		return append(letters, plain...)
	}
	return utf8.AppendRune(letters, r)
}

var (
	// plainLetters covers the Latin letters that Unicode does not decompose.
	plainLetters = map[rune]string{
		'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'þ': "th", 'ı': "i", 'ħ': "h", 'ə': "a",
	}
	compass = [256]string{'n': "north", 's': "south", 'e': "east", 'w': "west"}
)

type vocabularyEntry struct {
	class class
	short string // the spelling that stands for all of a word's forms
}

var vocabulary = func() map[string]vocabularyEntry {
	v := map[string]vocabularyEntry{}
	for c, words := range map[class]string{
		number: `cedex arrondissement`,
		street: `street st road rd avenue ave av lane ln drive dr boulevard blvd way court ct place pl square sq
			terrace crescent close highway hwy parkway pkwy circle cir trail row parade quay`,
		leader: `north south east west n s e w new old little great upper lower port lake fort ft mount mt saint sainte
			ste sankt san santa santo sao bad gross klein neu alt ober nieder unter la le les los las el de du des del
			di da do van von of the to near en rue route chemin allee impasse quai via viale corso piazza calle
			avenida plaza paseo carrer rua`,
		bearing:   `north south east west n s e w`,
		connector: `am an der den dem im in bei ob vor auf a d i b v ad id vd upon on under sur and`,
		everyday: `north south east west apt suite unit flat floor room box building office home none unknown same
			test na no rue center centre city downtown`,
	} {
		for w := range strings.FieldsSeq(words) {
			v[w] = vocabularyEntry{class: v[w].class | c}
		}
	}
	for long, short := range map[string]string{
		"saint": "st", "sainte": "st", "ste": "st", "sankt": "st", "mount": "mt", "fort": "ft",
		"heights": "hts", "hgts": "hts", "spgs": "springs", "bch": "beach",
	} {
		v[long] = vocabularyEntry{v[long].class, short}
	}
	return v
}()
