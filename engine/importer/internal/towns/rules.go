package towns

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Almost any word is a town somewhere. These rules say when an address means one.

// writesPostcodeLast reports whether a number before a name is a house's there.
func writesPostcodeLast(c *country) bool {
	return slices.Contains([]string{"US", "CA", "GB", "IE", "AU", "NZ"}, c.code)
}

// isPartOfOtherName reports whether words[start:end] take in the code of a state,
// as "Aracatu - BA" would spell Araçatuba, or end a street's name on the second try.
func (s *search) isPartOfOtherName(start, end int, r reading) bool {
	return end-start > 1 && s.words[end-1].gap >= bracket && len(s.text(end-1)) == 2 ||
		s.secondTry && r.widest == isCountry && (start == 0 || s.words[start].gap < dash && !s.afterPostcode(start) && !s.words[start-1].is(street))
}

// isOtherState reports whether a state that the address could not be read under
// speaks against t: it is a known area elsewhere, or the table knows all states of t's country.
func (s *search) isOtherState(state string, t *town) bool {
	home, key := s.regionOf(t), s.other.keyOf(state)
	return !s.means(key, func(m meaning) bool { return s.holds(m, t) || m.kind == isCountry && s.countryOf(m) == home.country }) &&
		(home.state && home.country.code != "GB" || s.means(key, func(m meaning) bool {
			return m.kind == isRegion && !m.local || m.local && s.countryOf(m) == home.country
		}))
}

// isOtherQualifier reports whether the skipped words tell namesakes apart, as
// "(Lahn)" and "L" do. The code of t's own area, as in "Torino (TO)", is no such word.
func (s *search) isOtherQualifier(r reading, t *town) bool {
	key := s.key(r.skipFrom, r.skipTo)
	return (s.words[r.skipFrom].gap == bracket || len(key) == 1) && !s.means(key, func(m meaning) bool { return s.holds(m, t) })
}

// startsName reports whether a town's name can begin at word start, or whether
// that word belongs to a street or to a longer name.
func (s *search) startsName(start, end int, r reading, c *country, confirmed bool) bool {
	if start == 0 { // "Broadway 12" is a street
		house := s.beforeNumber(end) && shaped(s.text(end), "9", "99", "999", "9a", "99a")
		return s.townColumn || !house || len(s.words) > end+1 && s.words[end+1].is(number)
	}
	backed := confirmed || r.region != nil && r.region.state
	switch gap := s.words[start].gap; {
	case gap >= dash:
		return true
	case s.words[start-1].is(number):
		return s.startsAfterNumber(start, r, c, backed)
	case gap == space && c.code == "NL" && start >= 2 && shaped(s.text(start-2), "9999") && shaped(s.text(start-1), "aa"):
		return true
	default:
		return gap == space && !s.townColumn && !r.skipped() && s.startsAfterWord(start, r, backed)
	}
}

// startsAfterNumber reports whether the number before word start is no house's.
// backed says that a state or a postcode bears the town out.
func (s *search) startsAfterNumber(start int, r reading, c *country, backed bool) bool {
	switch part := s.partStart(start); {
	case start-1 > part:
		return backed || !writesPostcodeLast(c) || r.country != nil
	case writesPostcodeLast(c):
		return part > 0 && backed && len(s.text(part)) >= 5
	default:
		return part > 0 || len(s.text(part)) >= 4
	}
}

// startsAfterWord reports whether a street can end just before word start.
func (s *search) startsAfterWord(start int, r reading, backed bool) bool {
	part, before := s.partStart(start), s.words[start-1]
	switch {
	case start-1 == part:
		return false
	case before.is(street): // "Quay Road Leeds", but not "12 Avenue Foch"
		return start-2 > part || !shaped(s.text(part), "9", "99", "999", "9999", "99999")
	case before.is(leader | connector): // "Rue de Paris", but "King St West Hamilton ON"
		return backed && before.is(bearing) && s.words[start-2].is(street|number) && start-2 > part
	}
	// Nothing marks the street's end, so something must follow that bears the town out.
	unbroken := s.partStart(len(s.words)-1) == 0
	return backed && (unbroken || s.words[part].is(number)) || r.country != nil && unbroken && s.words[0].is(number) && start >= 3
}

// meantAsTown rules out everyday words, and the names of states and countries.
func (s *search) meantAsTown(start, end int, r reading, home *region) (meant bool, doubt string) {
	if r.region != nil && r.region.state && r.region.country.code != "GB" {
		return true, ""
	}
	if !s.townColumn && end-start == 1 &&
		(len(s.text(start)) < 3 && !s.words[start].is(titleCase) || s.words[start].is(everyday|street) && (r.country == nil || s.words[start].gap != comma)) {
		return false, ""
	}
	for m := range s.lookup(s.key(start, end)) {
		if m.kind == isCountry && !s.outranksCountry(start, r, s.countries[m.id], home.country) {
			return false, ""
		}
		if m.kind == isRegion && !s.townColumn {
			wins, stateName := s.outranksRegion(start, r, s.regions[m.id], home)
			if !wins {
				return false, ""
			}
			doubt = cmp.Or(doubt, stateName)
		}
	}
	return true, doubt
}

// outranksRegion reports whether the name at start, which is also a region's, can mean a town in home.
func (s *search) outranksRegion(start int, r reading, named, home *region) (bool, string) {
	afterStreet := start > 0 && s.followsStreet(start)
	switch {
	case !named.state: // after another place, it is that place's region
		return start == 0 || afterStreet || named == home || named.country != home.country || r.region != nil, ""
	case named == home: // "5 Broadway, New York", but not "Smallville, New York"
		return start == 0 || afterStreet, ""
	case named.country == home.country: // "1 Elm St, Washington"
		return afterStreet, doubtStateName
	}
	return s.knowsCountry(r), ""
}

// outranksCountry reports whether the name at start, which is also a country's,
// means a town in home. At the end of an address it is the country, not the capital.
func (s *search) outranksCountry(start int, r reading, named, home *country) bool {
	switch {
	case named != home:
		return r.country != nil || s.townColumn && s.bound != nil
	case s.townColumn || r.named && r.widest < isCountry || slices.Contains([]string{"SG", "MC", "GI", "VA", "HK", "MO"}, home.code):
		return true // the country follows it, or has no other town
	}
	part := s.partStart(start) // "1 rue Haute, L-1234 Luxembourg"
	return start > part && start-part <= 2 && s.afterPostcode(start) && (part == 0 || s.followsStreet(part))
}

// mayBeProvince reports whether words[start:end], which name t, could mean the
// area around t, because the part before them could be a town that lies elsewhere in it.
func (s *search) mayBeProvince(start, end int, t *town) bool {
	if start == 0 || s.townColumn || s.words[start].gap < dash || s.followsStreet(start) {
		return false
	}
	part := s.partStart(start - 1) // the first part is a street's name, unless it is a town's
	return (part > 0 || s.means(s.key(part, start), isTownName)) && !s.words[part].is(number) && !s.followsSuburb(start, t) &&
		s.means(s.key(start, end), func(m meaning) bool { return s.holds(m, t) })
}

// followsSuburb reports whether the part before word start names a town near t.
func (s *search) followsSuburb(start int, t *town) bool {
	const suburbKM = 25
	end := s.skipNumbers(start)
	return end > 0 && s.means(s.key(s.partStart(end-1), end), func(m meaning) bool {
		return m.kind == isTown && &s.towns[m.id] != t && t.within(suburbKM, s.towns[m.id].point)
	})
}

func isTownName(m meaning) bool { return m.kind == isTown }

// followsStreet reports whether a street, and no other town, stands before word start.
func (s *search) followsStreet(start int) bool {
	part := s.partStart(start - 1)
	has := func(words []word, c class) bool {
		return slices.ContainsFunc(words, func(w word) bool { return w.is(c) })
	}
	return has(s.words[part:start], street) || has(s.words[part:start], number) && !has(s.words[:part], street)
}

// contradicts reports whether the skipped words are known, and speak against a town in c.
func (s *search) contradicts(r reading, c *country) bool {
	first, key := s.words[r.skipFrom], s.key(r.skipFrom, r.skipTo)
	return first.gap >= bracket && article.Match(key) || // "Oliva (La)" is not Oliva
		s.means(key, func(m meaning) bool {
			return (m.kind == isRegion || m.local) && s.countryOf(m) == c && s.applies(m, key, r) || m.kind == isCountry && first.is(titleCase)
		})
}

// maySkip reports whether the unknown words after a town in c leave it credible.
func (s *search) maySkip(start int, r reading, c *country, confirmed bool) bool {
	first := s.words[r.skipFrom]
	afterPostcode := s.afterPostcode(start)
	short := r.skipTo-r.skipFrom == 1 && len(s.text(r.skipFrom)) <= 3 && !first.is(street|leader|connector)
	switch {
	case s.contradicts(r, c), !confirmed && !afterPostcode && !s.knowsCountry(r):
		return false
	case first.gap == bracket: // Langen (Hess)
		return true
	case short && first.gap != hyphen && (first.gap == comma || !first.is(titleCase)): // Milano MI
		return !writesPostcodeLast(c)
	case first.gap == comma: // a county, or a town that the table lacks
		return confirmed || afterPostcode
	}
	return s.skipsDistrict(start, r, c, afterPostcode)
}

// skipsDistrict reports whether the skipped words are like those of Berlin-Mitte or Freiburg im Breisgau.
func (s *search) skipsDistrict(start int, r reading, c *country, afterPostcode bool) bool {
	first := s.words[r.skipFrom]
	return (c.code == "DE" || c.code == "AT" || c.code == "CH") && (first.gap != space || first.is(connector)) &&
		!s.words[r.skipTo-1].is(street) && (s.townColumn || afterPostcode || start > 0 && !s.beforeNumber(r.skipTo))
}

func (s *search) knowsCountry(r reading) bool {
	return r.country != nil || s.bound != nil || s.postcode.country != ""
}

// abbreviates reports whether the skipped words shorten t's qualifier, as
// "i. Odw." does "im Odenwald".
func (s *search) abbreviates(r reading, t *town) bool {
	s.other.read(t.name())
	if s.other.qualifier() == 0 || s.words[r.skipFrom].gap != bracket && !s.words[r.skipFrom].is(connector) {
		return false
	}
	// Its letters must come in this order, from the first.
	fits, _ := path.Match(strings.ReplaceAll(string(s.text(r.skipTo-1)), "", "*")[1:], string(s.other.text(len(s.other.words)-1)))
	return fits
}
