package towns

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const firstSyllable, lastSyllable = '가', '힣'

func hasHangul(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return firstSyllable <= r && r <= lastSyllable })
}

// readKorean reads an address in Hangul: a province and its 시 or 군, or a metropolitan city.
func (s *search) readKorean() {
	var province *region
	afterProvince := -1
	for i := 0; i < len(s.words) && len(s.hits) == 0; i++ {
		word := string(s.text(i))
		if !hasHangul(word) {
			continue
		}
		if province == nil {
			province, word = s.cutProvince(word)
			if province != nil && word == "" {
				afterProvince = i + 1
				continue
			}
		}
		if name, ok := cutCity(word); ok {
			s.offerKorean(romanise(name), province)
		} else if len(s.words) == 1 || s.townColumn || i == afterProvince { // 경기 수원
			s.offerKorean(romanise(word), province)
		}
	}
	if len(s.hits) == 0 && province != nil && province.isMetropolis() {
		s.offerKorean(province.name, province)
	}
}

// isMetropolis reports whether a Korean region is a town too.
func (r *region) isMetropolis() bool {
	return !strings.HasSuffix(r.name, "-do") && !strings.HasPrefix(r.name, "North ")
}

// cutProvince takes a province off the start of word. A short name has to stand
// alone, since roads are named after them: 부산로.
func (s *search) cutProvince(word string) (province *region, rest string) {
	const syllable, longestName = len("도"), 7
	if r := s.koreanRegion([]byte(word)); r != nil {
		return r, ""
	}
	for end := min(len(word)/syllable, longestName) * syllable; end > 2*syllable; end -= syllable {
		if r := s.koreanRegion([]byte(word[:end])); r != nil {
			return r, word[end:]
		}
	}
	return nil, word
}

// cutCity returns the name before the 시 or 군 of word. What follows without a
// space must hold a district, as in 성남시분당구, or 부산시민공원 would be Busan.
func cutCity(word string) (name string, ok bool) {
	syllables := 0
	for i, r := range word {
		syllables++
		if syllables > 2 && (r == '시' || r == '군') {
			rest := word[i+utf8.RuneLen(r):]
			return word[:i], rest == "" || strings.ContainsAny(rest, "구읍면동")
		}
	}
	return "", false
}

func (s *search) koreanRegion(key []byte) *region {
	for m := range s.lookup(key) {
		if m.kind == isRegion && s.countryOf(m).code == "KR" {
			return s.regions[m.id]
		}
	}
	return nil
}

func (s *search) offerKorean(name string, province *region) {
	for m := range s.named(&s.other, name) {
		if m.kind != isTown {
			continue
		}
		t := &s.towns[m.id]
		home := s.regionOf(t)
		// The table may list a city's old and new seat, and they are one city.
		twice := slices.ContainsFunc(s.hits, func(h hit) bool { return s.regionOf(h.town) == home })
		if home.country.code == "KR" && !twice && (province == nil || province == home || movedTo[t.name()] == province.name) {
			s.keep(hit{town: t, placed: true}, rank{})
		}
	}
}

// movedTo holds the counties that have changed province since the table was made.
var movedTo = map[string]string{"Kunwi": "Daegu"}

var (
	initials = [...]string{"g", "kk", "n", "d", "tt", "r", "m", "b", "pp", "s", "ss", "", "j", "jj", "ch", "k", "t", "p", "h"}
	vowels   = [...]string{
		"a", "ae", "ya", "yae", "eo", "e", "yeo", "ye", "o", "wa", "wae", "oe", "yo", "u", "wo", "we", "wi", "yu", "eu", "ui", "i",
	}
	finals = [...]string{
		"", "k", "k", "k", "n", "n", "n", "t", "l", "k", "m", "l", "l", "l", "p", "l", "m", "p", "p", "t", "t", "ng", "t", "t", "k", "t", "p", "t",
	}
	// joins are the sound changes where one syllable's end meets the next one's start.
	joins = map[[2]string]string{
		{"k", ""}: "g", {"l", ""}: "r", {"p", ""}: "b",
		{"k", "n"}: "ngn", {"k", "r"}: "ngn", {"k", "m"}: "ngm", {"ng", "r"}: "ngn",
		{"p", "n"}: "mn", {"p", "r"}: "mn", {"p", "m"}: "mm", {"m", "r"}: "mn",
		{"l", "r"}: "ll", {"l", "n"}: "ll", {"n", "r"}: "ll",
	}
)

// romanise spells a name by the Revised Romanization of Korean. It returns ""
// for anything but Hangul syllables.
func romanise(name string) string {
	latin, final := make([]byte, 0, 32), ""
	for _, r := range name {
		if r < firstSyllable || r > lastSyllable {
			return ""
		}
		n := int(r - firstSyllable)
		initial := initials[n/len(finals)/len(vowels)]
		if joined, ok := joins[[2]string{final, initial}]; ok {
			final, initial = joined, ""
		}
		latin = append(append(append(latin, final...), initial...), vowels[n/len(finals)%len(vowels)]...)
		final = finals[n%len(finals)]
	}
	return string(append(latin, final...))
}
