package towns

import (
	"hash/maphash"
	"iter"
	"math"
	"strings"
	"sync"

	"canopy/assets"
)

type (
	country struct {
		code, name string
	}
	region struct {
		name    string
		country *country
		state   bool // addresses routinely name it, so it binds: a US state
	}
	county struct {
		region  *region
		centre  point
		code    string // the table's
		unnamed bool
	}
	town struct {
		point
		nameFrom, nameTo uint32 // in assets.Towns, running on into assets.MoreTowns
		county           int32
	}
)

func (t *town) name() string {
	if first := uint32(len(assets.Towns)); t.nameFrom >= first {
		return assets.MoreTowns[t.nameFrom-first : t.nameTo-first]
	}
	return assets.Towns[t.nameFrom:t.nameTo]
}

// A point is a position in ten-thousandths of a degree.
type point struct{ lat, lon int32 }

// within treats the earth as flat, which holds over the short distances used here.
func (p point) within(km float64, q point) bool {
	const unitKM, unitRadians = 0.01112, math.Pi / 180e4
	north := float64(p.lat-q.lat) * unitKM
	if math.Abs(north) > km {
		return false
	}
	east := float64(p.lon-q.lon) * unitKM * math.Cos(float64(p.lat)*unitRadians)
	return north*north+east*east <= km*km
}

// A kind is what a name stands for. Those from isCounty on grow wider.
type kind uint8

const (
	isTown      kind = iota
	isShortTown      // a town's name without its qualifier: Frankfurt
	isCounty
	isRegion
	isCountry
)

// A meaning is one thing that a name stands for.
type meaning struct {
	hash    uint64  // of the name; 0 in a free slot
	country [2]byte // the code, here so that a namesake abroad costs no read of the town
	kind    kind
	local   bool  // a code that other countries may use too
	id      int32 // in the index's slice for that kind
}

const slots = 1 << 19

// An index finds every place that goes by a name. It never changes once loaded.
type index struct {
	countries []*country
	regions   []*region
	counties  []county
	towns     []town
	areas     map[areaKey][]point // where each postcode prefix lies

	// A hash table with linear probing: a name has many meanings, and a Go map takes
	// far longer to fill. Names are known by a 64-bit hash alone, which makes a false
	// hit a one in 10^14 event. The table is under half full.
	seed     maphash.Seed
	meanings []meaning

	loading phrase
}

var loadIndex = sync.OnceValue(func() *index {
	x := newIndex()
	x.loadNames(assets.Names)
	return x
})

func newIndex() *index {
	x := &index{areas: map[areaKey][]point{}, seed: maphash.MakeSeed(), meanings: make([]meaning, slots)}
	x.towns = make([]town, 0, strings.Count(assets.Towns, "\n"))
	countries, regions := x.loadCountries(), map[region]*region{}
	x.loadTowns(assets.Towns, 0, countries, regions)
	x.loadTowns(assets.MoreTowns, len(assets.Towns), countries, regions)
	return x
}

func (x *index) lookup(key []byte) iter.Seq[meaning] {
	return func(yield func(meaning) bool) {
		hash := maphash.Bytes(x.seed, key)
		for i := hash % slots; x.meanings[i].hash != 0; i = (i + 1) % slots {
			if m := x.meanings[i]; m.hash == hash && !yield(m) {
				return
			}
		}
	}
}

// means reports whether one of key's meanings passes the test.
func (x *index) means(key []byte, test func(meaning) bool) bool {
	for m := range x.lookup(key) {
		if test(m) {
			return true
		}
	}
	return false
}

// holds reports whether m is the region or the county of t.
func (x *index) holds(m meaning, t *town) bool {
	return m.kind == isCounty && m.id == t.county || m.kind == isRegion && x.regions[m.id] == x.regionOf(t)
}

func (x *index) isState(m meaning) bool { return m.kind == isRegion && x.regions[m.id].state }

// named is lookup for a whole name. It uses p as scratch.
func (x *index) named(p *phrase, name string) iter.Seq[meaning] { return x.lookup(p.keyOf(name)) }

func (x *index) regionOf(t *town) *region { return x.counties[t.county].region }

func (x *index) countryOf(m meaning) *country {
	switch m.kind {
	case isCountry:
		return x.countries[m.id]
	case isRegion:
		return x.regions[m.id].country
	case isCounty:
		return x.counties[m.id].region.country
	default:
		return x.regionOf(&x.towns[m.id]).country
	}
}

// label is a town's name with its region and country.
func (x *index) label(t *town) string {
	r := x.regionOf(t)
	if r.name == "" || strings.HasPrefix(r.name, t.name()) && !r.state {
		return t.name() + ", " + r.country.name
	}
	return t.name() + ", " + r.name + ", " + r.country.name
}
