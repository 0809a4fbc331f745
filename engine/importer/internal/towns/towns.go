// Package towns is the embedded directory. It knows towns and nothing finer: a
// match means that the town exists, and gives its centre. It uses no network.
//
// A wrong match is worse than a miss, so a name counts only where an address
// puts its town, and several candidates are ambiguous.
package towns

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"canopy/engine/importer"
)

// version must grow with any change to this package or its tables that can alter
// a verdict, so that stored ones are not reused. A test watches the tables.
const version = 4

const (
	maxAddress    = 1000 // bytes
	maxCandidates = 3    // named in a note

	noteFound   = "town centre; the street was not checked"
	noteNoState = "; the state or province is not known, and was not checked"
)

// A Directory checks addresses against the embedded table, which all share and
// the first use loads.
type Directory struct {
	Country string // the two-letter ISO code of the country given to New, or ""

	bound *country // the user's, for addresses that name none
	usual *country // where nearly all of the file lies, if there is such a country
}

// New returns the directory. The country binds addresses that name none: an
// ISO code or a name in any letter case, or "" for the whole world.
func New(country string) (*Directory, error) {
	if strings.TrimSpace(country) == "" {
		return &Directory{}, nil
	}
	x := loadIndex()
	for m := range x.named(&phrase{}, norm.NFKC.String(country)) {
		if m.kind == isCountry {
			return &Directory{Country: x.countries[m.id].code, bound: x.countries[m.id]}, nil
		}
	}
	return nil, fmt.Errorf("unknown country %q: give an ISO code such as US, DE or KR, or the country's name", country)
}

// ID covers the rules, the tables and the default country.
func (d *Directory) ID() string {
	return strings.TrimSuffix(fmt.Sprintf("towns/%d/%s", version, d.Country), "/")
}

var searches = sync.Pool{New: func() any { return &search{index: loadIndex()} }}

// Check looks for the address's town. It never waits and never fails.
func (d *Directory) Check(_ context.Context, address importer.Address) (importer.Verdict, error) {
	s := searches.Get().(*search)
	defer searches.Put(s)
	return s.check(address, d), nil
}

// Survey learns from a sample whether a file lies in one country. If so, a town
// elsewhere is ambiguous unless its row names the country: more likely the table
// lacks a village of that name. Call it before the first Check.
func (d *Directory) Survey(sample []importer.Address) {
	const fewestRows, leastPercent = 8, 80
	s, rows, found := &search{index: loadIndex()}, map[*country]int{}, 0
	for _, address := range sample {
		if s.check(address, d).Status == importer.Found {
			rows[s.regionOf(s.hits[0].town).country]++
			found++
		}
	}
	for c, n := range rows {
		if n >= fewestRows && 100*n >= leastPercent*found {
			d.usual = c
		}
	}
}

// NamesOtherCountry reports whether address has a country other than the one given to
// New, in its column or after the last comma of its text.
func (d *Directory) NamesOtherCountry(address importer.Address) bool {
	s := searches.Get().(*search)
	defer searches.Put(s)
	s.Directory = d
	if address.Country != "" {
		var r reading
		return s.readCountry(address.Country, &r) && r.country != d.bound
	}
	s.read(address.Text)
	end := s.skipNumbers(len(s.words))
	if end == 0 {
		return false
	}
	start := s.partStart(end - 1)
	return s.means(s.key(start, end), func(m meaning) bool {
		return m.kind == isCountry && s.countryOf(m) != d.bound && !s.isHomeArea(start, end, s.countryOf(m))
	})
}

// IsTown reports whether name is a town's, and not also a state's or a country's.
func IsTown(name string) bool {
	x, key := loadIndex(), new(phrase).keyOf(name)
	return x.means(key, isTownName) &&
		!x.means(key, func(m meaning) bool { return m.kind == isCountry || x.isState(m) })
}

// HasTown reports whether text is an address that some town fits.
func HasTown(text string) bool {
	return (&search{index: loadIndex()}).check(importer.Address{Text: text}, &Directory{}).Status != importer.NotFound
}

func (s *search) check(address importer.Address, d *Directory) importer.Verdict {
	s.Directory, s.hits, s.excluded = d, s.hits[:0], false
	if len(cmp.Or(address.Town, address.Street, address.Text))+len(address.State)+len(address.Postcode)+len(address.Country) > maxAddress {
		return importer.Verdict{Status: importer.NotFound, Note: "too long to be an address"}
	}
	given := reading{widest: isCountry}
	known := address.Country == "" || s.readCountry(address.Country, &given)
	if known {
		s.readColumns(address, given)
	}
	// A German column named "Land" holds the state as often as the country.
	if len(s.hits) == 0 && address.Country != "" && address.State == "" && s.isGermanState(address.Country) {
		address.State, address.Country = address.Country, "DE"
		return s.check(address, d)
	}
	if !known {
		return importer.Verdict{Status: importer.NotFound, Note: "the country is not known"}
	}
	return s.verdict()
}

func (s *search) isGermanState(name string) bool {
	return (s.bound == nil || s.bound.code == "DE") &&
		s.means(s.other.keyOf(name), func(m meaning) bool { return m.kind == isRegion && s.countryOf(m).code == "DE" })
}

// readColumns reads the town column, and the address text if that gives nothing.
func (s *search) readColumns(address importer.Address, given reading) {
	address.State = articleFirst(address.State)
	text := cmp.Or(address.Town, address.Street, address.Text)
	s.townColumn, s.secondTry = address.Town != "", false
	if fronted := articleFirst(text); fronted != text {
		s.readText(fronted, address, given)
	}
	if len(s.hits) == 0 {
		s.readText(text, address, given)
	}
	if len(s.hits) == 0 && s.townColumn && len(address.Street) <= maxAddress {
		s.townColumn, s.secondTry = false, true
		s.readText(address.Street, address, given)
	}
}

const articles = `(?i:l[aeo]s?|els?|[ao]s?|es|s[a']|ses|il|l'|the)`

var (
	article     = regexp.MustCompile(`^` + articles + `$`)
	articleLast = regexp.MustCompile(`([^,()]+)\((` + articles + `)\)|^([^,]+), *(` + articles + `)$`)
)

// articleFirst turns the "Oliva (La)" or "Oliva, La" of official lists into "La Oliva".
func articleFirst(text string) string {
	if !strings.Contains(text, "(") && (strings.Count(text, ",") != 1 || strings.LastIndexByte(text, ',') < len(text)-len(", Las")) {
		return text
	}
	return articleLast.ReplaceAllString(text, " $2$4 $1$3")
}

// readText looks for the town in text, under the state and postcode of address.
func (s *search) readText(text string, address importer.Address, given reading) {
	text, state := norm.NFKC.String(text), norm.NFKC.String(address.State)
	home := cmp.Or(given.country, s.bound)
	if (hasHangul(text) || hasHangul(state)) && (home == nil || home.code == "KR" || strings.Contains(text, "대한민국")) {
		s.read(state + " " + text)
		s.readKorean()
		if len(s.hits) > 0 {
			return
		}
	}
	s.read(text)
	s.postcode = s.readPostcode(norm.NFKC.String(address.Postcode), home, address.ZIP)
	for _, s.lenient = range []bool{false, true} {
		s.readWithState(state, given)
		if len(s.hits) > 0 {
			s.preferNeighbours()
			return
		}
	}
}

// vehicleCodes are the letters that European lists still give for a country.
var vehicleCodes = map[string]string{
	"A": "AT", "B": "BE", "D": "DE", "E": "ES", "F": "FR", "FL": "LI", "H": "HU", "I": "IT", "L": "LU", "N": "NO", "P": "PT", "S": "SE",
}

// readCountry reads a country column, where England or Scotland may stand too.
func (s *search) readCountry(name string, r *reading) bool {
	for m := range s.named(&s.other, cmp.Or(vehicleCodes[name], norm.NFKC.String(name))) {
		if m.kind == isCountry || m.kind == isRegion && s.countryOf(m).code == "GB" {
			r.country, r.named = s.countryOf(m), true
			return true
		}
	}
	return false
}

// readWithState reads the address under each meaning of its state column.
func (s *search) readWithState(state string, given reading) {
	known, key := false, slices.Clone(s.other.keyOf(state))
	for m := range s.lookup(key) {
		r, ok := s.narrow(given, m, key)
		if !ok || m.kind != isRegion && m.kind != isCounty || !r.named && s.bound != nil && s.bound != r.country {
			continue
		}
		known, r.widest = true, isCountry // the text may repeat it
		s.readBack(len(s.words), r)
	}
	if !known {
		given.unplacedState = state
		s.readBack(len(s.words), given)
	}
}

// The doubts about a lone town that keep it from being a match. Each is a format for the town's label.
const (
	doubtState     = "%s fits, but the state or province is not known there; check it, or give the country"
	doubtAbroad    = "%s fits, but the other rows lie in another country; give this row's country"
	doubtPostcode  = "%s fits, but so does a namesake that the postcode rules out; give the country"
	doubtQualifier = "%s fits, but only without the words after it; give the state or postcode"
	doubtStateName = "%s fits, but the name may mean the state or province"
)

func (s *search) verdict() importer.Verdict {
	switch {
	case len(s.hits) == 0 && s.excluded:
		return importer.Verdict{Status: importer.NotFound, Note: "no known town of this name lies near this postcode"}
	case len(s.hits) == 0:
		return importer.Verdict{Status: importer.NotFound, Note: "no known town fits this address; streets are not checked"}
	case len(s.hits) == 1:
		h, note := s.hits[0], noteFound
		if s.excluded && !h.placed && s.best.unconfirmed > 0 {
			h.doubt = doubtPostcode
		}
		if h.doubt != "" {
			return importer.Verdict{Status: importer.Ambiguous, Note: fmt.Sprintf(h.doubt, s.label(h.town))}
		}
		if s.secondTry {
			note = "town centre, from the address text because the town column gave no match; the street was not checked"
		}
		if h.stateUnchecked {
			note += noteNoState
		}
		return importer.Verdict{Status: importer.Found, Place: s.label(h.town), Lat: float64(h.lat) / 1e4, Lon: float64(h.lon) / 1e4, Note: note}
	}
	slices.SortFunc(s.hits, func(a, b hit) int { return cmp.Compare(a.nameFrom, b.nameFrom) })
	var labels []string
	for _, h := range s.hits[:min(len(s.hits), maxCandidates)] {
		labels = append(labels, s.label(h.town))
	}
	if len(s.hits) > maxCandidates {
		labels = append(labels, "...")
	}
	return importer.Verdict{Status: importer.Ambiguous, Note: fmt.Sprintf("%d towns fit: %s", len(s.hits), strings.Join(slices.Compact(labels), "; "))}
}
