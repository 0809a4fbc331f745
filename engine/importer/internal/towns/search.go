package towns

import (
	"cmp"
	"slices"
)

const (
	maxNameWords = 8
	countyKM     = 80 // from its middle, where a county has to be taken for a circle
	samePlaceKM  = 10 // the table lists some towns twice
)

// A search reads one address from its end: perhaps a country, a region and a
// county, then the town. It tries every such reading, since CA is Canada or
// California, and keeps the towns of those that explain the most.
type search struct {
	*index
	*Directory
	phrase
	other phrase // scratch, for text other than the address

	postcode   postcode
	townColumn bool // the words come from a column that holds only the town
	secondTry  bool // the town column gave nothing, and the words are the street's
	lenient    bool // unknown words may follow the town

	best     rank
	hits     []hit
	excluded bool // the postcode ruled a town out
}

// A hit is a town that fits.
type hit struct {
	*town
	placed         bool // something besides its name points to its country
	doubt          string
	stateUnchecked bool
}

// A reading is what the words after some point were taken to mean.
type reading struct {
	country *country
	region  *region
	county  *county
	widest  kind // the widest kind that may still come

	named         bool   // the address names the country, and not just a part of it
	unplacedState string // the state column, if it names no area that the address can lie in

	skipFrom, skipTo int // words that were passed over as unknown
}

func (r reading) skipped() bool { return r.skipTo > 0 }

// A rank orders candidates: by each field in turn, lower first.
type rank struct{ start, unconfirmed, inexact int }

// narrow adds a country, region or county to r, unless they contradict each other.
func (s *search) narrow(r reading, m meaning, key []byte) (reading, bool) {
	c := s.countryOf(m)
	if m.kind > r.widest || r.country != nil && r.country != c || !s.applies(m, key, r) {
		return r, false
	}
	r.country, r.widest = c, m.kind-1
	r.named = r.named || m.kind == isCountry || m.kind == isRegion && c.code == "GB" // England
	switch m.kind {
	case isRegion:
		if r.region != nil && r.region != s.regions[m.id] {
			return r, false
		}
		r.region = s.regions[m.id]
	case isCounty:
		r.county = &s.counties[m.id]
	}
	return r, true
}

// applies reports whether m, a meaning of key, counts. A local code that is also
// a US state's, such as CO for Como, counts only once its country is known.
func (s *search) applies(m meaning, key []byte, r reading) bool {
	known := cmp.Or(r.country, s.bound)
	return !m.local || s.countryOf(m) == known || known == nil && !s.means(key, s.isState)
}

// readBack tries every name that ends at word end, or before the numbers there.
func (s *search) readBack(end int, r reading) {
	end = s.skipNumbers(end)
	if end == 0 {
		return
	}
	first := max(s.partStart(end-1), end-maxNameWords)
	for start := end - 1; start >= first && !s.words[start].is(number); start-- {
		for m := range s.lookup(s.key(start, end)) {
			if m.kind < isCounty {
				s.offer(m, start, end, r)
			} else if next, ok := s.narrow(r, m, s.text(start)); ok && start > 0 && s.plausibleArea(m, start, end) {
				next.named = r.named || next.named && !s.isHomeArea(start, end, next.country)
				s.readBack(start, next)
			}
		}
	}
	if !s.lenient || r.skipped() {
		return
	}
	for cut := end - 1; cut >= max(first, 1); cut-- {
		next := r
		next.skipFrom, next.skipTo, next.widest = cut, end, isTown
		s.readBack(cut, next)
	}
}

// plausibleArea weeds out short words that only look like a code.
func (s *search) plausibleArea(m meaning, start, end int) bool {
	if end-start > 1 || len(s.text(start)) > 2 {
		return true
	}
	beforeNumber := s.beforeNumber(end)
	if w := s.words[start]; w.is(titleCase) && w.gap != comma && !beforeNumber {
		return false // Hartford Ct
	}
	if m.kind != isCountry || s.postcode.country == s.countries[m.id].code {
		return true
	}
	// In "CA 94801", CA is the state.
	return !beforeNumber || !s.means(s.text(start), s.isState)
}

// isHomeArea reports whether the words, which name c, also name a part of the
// file's country, as Georgia or CA do in the US. Then they are no proof of c.
func (s *search) isHomeArea(start, end int, c *country) bool {
	home := cmp.Or(s.bound, s.usual, c)
	return home != c && s.means(s.key(start, end), func(m meaning) bool {
		return (m.kind == isCounty || m.kind == isRegion) && s.countryOf(m) == home
	})
}

// lies reports whether t is in the region and county of r, and in the user's country if r names none.
func (s *search) lies(t *town, r reading) bool {
	own := &s.counties[t.county]
	c := own.region.country
	if r.region != nil && r.region != own.region || s.bound != nil && s.bound != c && !r.named {
		return false
	}
	// British and Irish addresses give postal counties, which are not today's councils.
	return r.county == nil || r.county == own || (own.unnamed || c.code == "GB" || c.code == "IE") && t.within(countyKM, r.county.centre)
}

// offer weighs the town m, named by words[start:end].
func (s *search) offer(m meaning, start, end int, r reading) {
	t := &s.towns[m.id]
	if r.country != nil && r.country.code != string(m.country[:]) || !s.lies(t, r) || s.isPartOfOtherName(start, end, r) {
		return
	}
	home, known, confirmed := s.regionOf(t), false, false
	if s.postcode.at >= start-1 { // an earlier number is the house's
		known, confirmed = s.covers(s.postcode, t)
	}
	if !s.startsName(start, end, r, home.country, confirmed) {
		return
	}
	meant, doubt := s.meantAsTown(start, end, r, home)
	score := rank{start: start, unconfirmed: 1, inexact: 1}
	switch short := m.kind == isShortTown; {
	case !meant:
		return
	case short && r.skipped() && s.abbreviates(r, t):
		score.inexact, r.skipTo = 0, 0
	case r.skipped() && (short && s.words[r.skipFrom].gap != comma || !s.maySkip(start, r, home.country, confirmed)):
		return
	case short:
		score.inexact = 2
	}
	if known && !confirmed {
		s.excluded = true
		return
	}
	s.keep(s.weigh(hit{town: t, doubt: doubt}, r, end, confirmed, score))
}

// weigh notes what speaks for and against a town that fits.
func (s *search) weigh(h hit, r reading, end int, confirmed bool, score rank) (hit, rank) {
	c := s.regionOf(h.town).country
	stated := r.named || s.bound != nil || s.postcode.country == c.code
	h.placed = stated || r.country != nil
	// "Paris 75460" is in Texas, though the number would suit France.
	if confirmed && (h.placed || !s.postcode.maybeZIP || s.postcode.at < end) {
		score.unconfirmed = 0
	}
	h.stateUnchecked = r.unplacedState != ""
	switch {
	case !stated && s.usual != nil && s.usual != c:
		h.doubt = doubtAbroad
	case h.stateUnchecked && (!stated || s.isOtherState(r.unplacedState, h.town)):
		h.doubt = doubtState
	case confirmed || r.region != nil || r.county != nil: // the address has told it from its namesakes
	case r.skipped() && s.isOtherQualifier(r, h.town):
		h.doubt = doubtQualifier
	case s.mayBeProvince(score.start, end, h.town):
		h.doubt = doubtStateName
	}
	return h, score
}

func (s *search) keep(h hit, score rank) {
	switch order := cmp.Or(score.start-s.best.start, score.unconfirmed-s.best.unconfirmed, score.inexact-s.best.inexact); {
	case len(s.hits) == 0 || order < 0:
		s.best, s.hits = score, append(s.hits[:0], h)
	case order > 0:
	default:
		same := slices.IndexFunc(s.hits, func(other hit) bool { return h.within(samePlaceKM, other.point) })
		if same < 0 {
			s.hits = append(s.hits, h)
		} else if h.doubt == "" && s.hits[same].doubt != "" {
			s.hits[same] = h
		}
	}
}

// preferNeighbours keeps the hits that lie by the suburb named just before them, if any do.
func (s *search) preferNeighbours() {
	isFar := func(h hit) bool { return !s.followsSuburb(s.best.start, h.town) }
	if len(s.hits) > 1 && slices.ContainsFunc(s.hits, func(h hit) bool { return !isFar(h) }) {
		s.hits = slices.DeleteFunc(s.hits, isFar)
	}
}
