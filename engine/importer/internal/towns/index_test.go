package towns

import (
	"encoding/csv"
	"fmt"
	"hash/crc32"
	"strings"
	"testing"

	"canopy/assets"
	"canopy/engine/importer"
)

func TestEveryExtraNameIsOfAKnownPlace(t *testing.T) {
	loadIndex()
	if unknown := newIndex().loadNames(assets.Names); unknown != nil {
		t.Errorf("names.txt: no single place for %q", unknown)
	}
}

// The table is its own fixture: a town written with its region and country is
// never taken for one somewhere else, and is nearly always found.
func TestTownsAreFoundByTheirOwnLabel(t *testing.T) {
	x := loadIndex()
	var tried, found int
	for i := 0; i < len(x.towns); i += 11 {
		town := &x.towns[i]
		text := "12 Main Street, " + x.label(town)
		v, _ := (&Directory{}).Check(t.Context(), importer.Address{Text: text})
		tried++
		if v.Status != importer.Found {
			continue
		}
		found++
		if !town.within(25, point{int32(v.Lat * 1e4), int32(v.Lon * 1e4)}) {
			t.Errorf("%q was taken for %q", text, v.Place)
		}
	}
	if found*100 < tried*95 {
		t.Errorf("found %d of %d", found, tried)
	}
}

func TestTheHashTableIsUnderHalfFull(t *testing.T) {
	used := 0
	for _, m := range loadIndex().meanings {
		if m.hash != 0 {
			used++
		}
	}
	if 2*used > slots {
		t.Errorf("%d of %d slots are used", used, slots)
	}
}

func TestRomanise(t *testing.T) {
	for hangul, want := range map[string]string{
		"수원": "suwon", "강릉": "gangneung", "밀양": "miryang", "울릉": "ulleung", "목포": "mokpo",
		"종로": "jongno", "의정부": "uijeongbu", "칠곡": "chilgok", "수a": "",
	} {
		if got := romanise(hangul); got != want {
			t.Errorf("romanise(%q) = %q, want %q", hangul, got, want)
		}
	}
}

func sampleAddresses(tb testing.TB) (addresses []string) {
	rows, err := csv.NewReader(strings.NewReader(assets.Users)).ReadAll()
	if err != nil {
		tb.Fatal(err)
	}
	for _, row := range rows[1:] {
		if row[2] != "" {
			addresses = append(addresses, row[2])
		}
	}
	return addresses
}

func TestSampleFileShowsEveryStatus(t *testing.T) {
	counts := map[importer.Status]int{}
	for _, text := range sampleAddresses(t) {
		v, _ := (&Directory{}).Check(t.Context(), importer.Address{Text: text})
		counts[v.Status]++
	}
	if counts[importer.Found] != 186 || counts[importer.Ambiguous] != 6 || counts[importer.NotFound] != 5 {
		t.Errorf("got %v", counts)
	}
}

func BenchmarkLoad(b *testing.B) {
	loadIndex()
	b.ReportAllocs()
	for b.Loop() {
		newIndex().loadNames(assets.Names)
	}
}

func BenchmarkCheck(b *testing.B) {
	addresses, d, ctx := sampleAddresses(b), &Directory{}, b.Context()
	loadIndex()
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		_, _ = d.Check(ctx, importer.Address{Text: addresses[i%len(addresses)]})
	}
}

func TestTheVersionFollowsTheTables(t *testing.T) {
	tables := strings.ReplaceAll(assets.Towns+assets.MoreTowns+assets.Countries+assets.Names, "\r", "")
	if got := fmt.Sprintf("%d %08x", version, crc32.ChecksumIEEE([]byte(tables))); got != "4 dd9899b4" {
		t.Errorf("got %s; after a change to the tables, raise version and put the new pair here", got)
	}
}
