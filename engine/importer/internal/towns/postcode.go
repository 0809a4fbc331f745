package towns

import (
	"cmp"
	"slices"
)

// A postcode never finds a town. It rules towns out: a whole British, Canadian or Dutch
// one those in other countries, and a British, German or French one those far from it.
type postcode struct {
	prefix  string // "" if there is no postcode of a known shape
	country string // set if the shape alone tells it
	at      int    // its place among the address's words

	// maybeZIP says that it may be American, if it follows the town.
	maybeZIP bool
}

type areaKey struct{ country, prefix string }

// readPostcode returns the postcode of the postcode column, or else of the address's words.
func (s *search) readPostcode(column string, home *country, zip bool) postcode {
	if len(column) == 4 && home != nil && (home.code == "DE" || home.code == "FR") {
		column = "0" + column // what a spreadsheet took from it
	}
	if shaped(s.other.keyOf(column), "9999aa") { // only here: in free text "1011 NW" starts a street
		return postcode{country: "NL", at: len(s.words)}
	}
	code := s.findPostcode(&s.other)
	if code == (postcode{}) {
		return s.findPostcode(&s.phrase)
	}
	code.at, code.maybeZIP = len(s.words), code.maybeZIP && zip
	return code
}

// findPostcode returns the last postcode in p.
func (x *index) findPostcode(p *phrase) postcode {
	for i := len(p.words) - 1; i >= 0; i-- {
		if !p.words[i].is(number) {
			continue
		}
		code := p.text(i)
		if i > 0 && (shaped(code, "9aa") || shaped(code, "9a9")) {
			code = p.letters[p.words[i-1].from:p.words[i].to]
		}
		outward, whole := code, len(code) >= 5 && shaped(code[len(code)-3:], "9aa")
		if whole {
			outward = code[:len(code)-3]
		}
		switch {
		case shaped(code, "99999"):
			return postcode{prefix: string(code[:2]), at: i, maybeZIP: true}
		case shaped(code, "a9a9a9"):
			return postcode{country: "CA", at: i}
		case shaped(outward, "a9", "a99", "a9a"):
			outward = outward[:1]
		case shaped(outward, "aa9", "aa99", "aa9a"):
			outward = outward[:2]
		default:
			continue
		}
		found := postcode{prefix: string(outward), at: i}
		if whole {
			found.country = cmp.Or(crownDependencies[found.prefix], "GB")
		}
		if whole || x.areas[areaKey{"GB", found.prefix}] != nil {
			return found
		}
	}
	return postcode{}
}

// crownDependencies use British postcodes, and are countries of their own in the table.
var crownDependencies = map[string]string{"je": "JE", "gy": "GG", "im": "IM"}

// shaped reports whether code fits one of the shapes, where 9 is a digit and a is anything else.
func shaped(code []byte, shapes ...string) bool {
	for _, shape := range shapes {
		fits := len(code) == len(shape)
		for i := 0; fits && i < len(code); i++ {
			fits = (shape[i] == '9') == ('0' <= code[i] && code[i] <= '9')
		}
		if fits {
			return true
		}
	}
	return false
}

// covers reports whether code says anything about t, and if so whether t is in its area.
func (x *index) covers(code postcode, t *town) (known, inside bool) {
	c := x.regionOf(t).country
	if code.country != "" && (code.country != c.code || c.code != "GB") {
		return code.country != c.code, false // it tells the country, and nothing finer
	}
	if code.prefix == "" {
		return false, false
	}
	area, reachKM := x.areas[areaKey{c.code, code.prefix}], 70.0
	switch c.code {
	case "GB":
		known, reachKM = code.country != "", 45
	case "FR": // 97 and 98 are overseas
		known, reachKM = code.prefix == "97" || code.prefix == "98", 90
		inside = x.counties[t.county].code == code.prefix
	}
	return known || area != nil, inside || slices.ContainsFunc(area, func(q point) bool { return t.within(reachKM, q) })
}
