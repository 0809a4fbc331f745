package towns

import (
	"hash/maphash"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"canopy/assets"
)

var umlauts = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ø", "oe", "å", "aa", "Ä", "Ae", "Ö", "Oe", "Ü", "Ue", "Ø", "Oe", "Å", "Aa")

// add files a place under a name, under its short form, and under both with ä spelled ae.
func (x *index) add(name string, k kind, id int) {
	p := &x.loading
	p.read(name)
	if len(p.words) == 0 {
		return
	}
	x.addKey(p.key(0, len(p.words)), k, id)
	if cut := p.qualifier(); k == isTown && cut > 0 && len(p.key(0, cut)) > 2 { // "S.P. in Palazzi" is not SP
		x.addKey(p.key(0, cut), isShortTown, id)
	}
	if strings.IndexByte(name, "ä"[0]) >= 0 { // all these letters start with the same byte
		if spelled := umlauts.Replace(name); spelled != name {
			x.add(spelled, k, id)
		}
	}
}

func (x *index) addKey(key []byte, k kind, id int) *meaning {
	m := meaning{hash: maphash.Bytes(x.seed, key), kind: k, id: int32(id)}
	if k < isCounty {
		copy(m.country[:], x.countryOf(m).code)
	}
	// It goes first, and moves the others along, so that a later table corrects an earlier one.
	first := m.hash % slots
	for i := first; m.hash != 0; i = (i + 1) % slots {
		x.meanings[i], m = m, x.meanings[i]
	}
	return &x.meanings[first]
}

// addCode files an area's code, such as MI for Milan. Other countries use the same letters.
func (x *index) addCode(code string, k kind, id int) {
	x.addKey([]byte(strings.ToLower(code)), k, id).local = true
}

func (x *index) loadCountries() map[string]*country {
	byCode := map[string]*country{}
	for line := range strings.Lines(assets.Countries) {
		names := strings.Split(strings.TrimSpace(line), "\t")
		c := &country{code: names[0], name: names[2]}
		for _, name := range names {
			x.add(name, isCountry, len(x.countries))
		}
		x.countries, byCode[c.code] = append(x.countries, c), c
	}
	return byCode
}

// loadTowns reads a table in the format of assets.Towns. offset is where it starts
// in the run of all tables. A region that is already known is used again.
func (x *index) loadTowns(table string, offset int, countries map[string]*country, known map[region]*region) {
	var r *region
	var members int
	for line := range strings.Lines(table) {
		head, rest, _ := strings.Cut(line[:len(line)-1], "\t")
		switch line[0] {
		case '=':
			listed := region{name: rest, country: countries[head[1:]]}
			if known[listed] == nil {
				x.addPlace(rest, isRegion, len(x.regions), listed.country)
				known[listed], x.regions = &listed, append(x.regions, &listed)
			}
			r = known[listed]
		case '+':
			x.addPlace(rest, isCounty, len(x.counties), r.country)
			x.counties, members = append(x.counties, county{region: r, code: head[1:], unnamed: rest == ""}), 0
			switch r.country.code {
			case "IT":
				x.addCode(head[1:], isCounty, len(x.counties)-1)
			case "FR":
				defer x.addDepartment(head[1:], len(x.counties)-1) // its centre is not known yet
			}
		default:
			lat, lon, _ := strings.Cut(rest, "\t")
			t := town{point{atoi(lat), atoi(lon)}, uint32(offset), uint32(offset + len(head)), int32(len(x.counties) - 1)}
			x.towns = append(x.towns, t)
			x.addPlace(head, isTown, len(x.towns)-1, r.country)

			members++
			mean := &x.counties[t.county].centre
			mean.lat += (t.lat - mean.lat) / int32(members)
			mean.lon += (t.lon - mean.lon) / int32(members)
		}
		offset += len(line)
	}
}

// titles matches the words that a name may go without.
var titles = regexp.MustCompile(`^(County|Prov[ií]ncia d[ei]|(Province|Borough|City) of|Canton de|Kanton|Città metropolitana di|Gemeente|Département du) ` +
	`| (Province|Prefecture|Region|State|County)$`)

var koreanTitles = regexp.MustCompile(`(-si|[- ]gun| City)$`)

// addPlace files a place in c, also as addresses there write it. In the US an
// area keeps its title: there a bare county name is nearly always a town or a street.
func (x *index) addPlace(name string, k kind, id int, c *country) {
	x.add(name, k, id)
	var forms []string
	switch {
	case k == isTown && c.code == "KR":
		bare := koreanTitles.ReplaceAllString(name, "")
		forms = []string{bare, bare + "-si", bare + "-gun"}
	case k == isTown, k == isCountry, c.code == "US":
	case c.code == "IE":
		bare := titles.ReplaceAllString(name, "")
		forms = []string{bare, "Co " + bare, "County " + bare}
	case strings.Contains(name, " "):
		forms = []string{titles.ReplaceAllString(name, "")}
	}
	for _, form := range forms {
		if form != name {
			x.add(form, k, id)
		}
	}
}

// addDepartment files a French county under its number, which starts its postcodes.
func (x *index) addDepartment(code string, id int) {
	if code == "2A" || code == "2B" {
		code = "20"
	}
	key := areaKey{"FR", code}
	x.areas[key] = append(x.areas[key], x.counties[id].centre)
}

// loadNames reads the format of assets.Names, and returns the groups that name no known place.
func (x *index) loadNames(text string) (unknown []string) {
	for line := range strings.Lines(text) {
		fields := strings.SplitN(strings.TrimSpace(line), " ", 3)
		if len(fields) < 3 || fields[0] == "#" {
			continue
		}
		for group := range strings.SplitSeq(fields[2], "; ") {
			if !x.loadGroup(fields[0], fields[1], strings.Split(group, "=")) {
				unknown = append(unknown, group)
			}
		}
	}
	return unknown
}

func (x *index) loadGroup(what, code string, names []string) bool {
	find := func(k kind, name string) (ids []int) {
		for m := range x.named(&x.loading, name) {
			if m.kind == k && x.countryOf(m).code == code && !slices.Contains(ids, int(m.id)) {
				ids = append(ids, int(m.id))
			}
		}
		return ids
	}
	alias := func(k kind, ids []int) bool {
		for _, name := range names {
			known := find(k, name)
			for _, id := range ids {
				if !slices.Contains(known, id) {
					x.addPlace(name, k, id, x.countryOf(meaning{kind: k, id: int32(id)}))
				}
			}
		}
		return ids != nil
	}
	switch what {
	case "country":
		return alias(isCountry, find(isCountry, code))
	case "state", "region":
		ids := find(isRegion, names[0])
		for _, id := range ids {
			x.regions[id].state = what == "state"
		}
		return alias(isRegion, ids)
	case "province":
		return alias(isCounty, find(isCounty, names[0]))
	case "code":
		ids := find(isRegion, names[0])
		for _, id := range ids {
			x.addCode(names[1], isRegion, id)
		}
		return ids != nil
	case "town":
		return slices.ContainsFunc(names, func(name string) bool { return alias(isTown, find(isTown, name)) })
	}
	for _, name := range names[1:] {
		ids := find(isTown, name)
		if len(ids) != 1 {
			return false
		}
		t := &x.towns[ids[0]]
		if what == "county" {
			x.add(names[0], isCounty, len(x.counties))
			x.counties = append(x.counties, county{region: x.regionOf(t), centre: t.point})
		} else {
			key := areaKey{code, strings.ToLower(names[0])}
			x.areas[key] = append(x.areas[key], t.point)
		}
	}
	return true
}

// atoi reads a number that the generator wrote.
func atoi(s string) int32 {
	n, _ := strconv.Atoi(s)
	return int32(n)
}
