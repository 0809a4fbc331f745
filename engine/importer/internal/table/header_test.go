package table_test

import (
	"encoding/csv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"canopy/engine/importer"
	"canopy/engine/importer/internal/table"
)

func isTown(name string) bool { return slices.Contains([]string{"Ulm", "York", "Rye", "Street"}, name) }

func hasTown(text string) bool {
	return strings.Contains(text, "Ulm") || strings.Contains(text, "York")
}

func columns(names ...string) table.Options {
	return table.Options{Columns: names, IsTown: isTown, HasTown: hasTown}
}

func TestNoRowBecomesATitleOrTheHeader(t *testing.T) {
	for _, c := range []struct {
		text    string
		options table.Options
		titles  int
		want    string
	}{
		{"id,where\n1,Ulm\n2,York\n3,Rye", columns("2"), 0, "Ulm|York|Rye"},
		{"List\nid,where\n1,Ulm\n2,York", columns("2"), 1, "Ulm|York"},
		{",where\nx,Ulm\n2,York", columns("2"), 0, "Ulm|York"},
		{"where\nMill Lane, Hull\nUlm", columns("1"), 0, "Mill Lane, Hull|Ulm"},
		{"name,address\na,Ulm\nb,Rye,Street\nc,York", columns(), 0, "Ulm|malformed@3 b,Rye,Street|York"},
		{"name,city\na,Ulm\nb,Address\nc,York", columns(), 0, "Ulm|Address|York"},
		{"name,location\na,Ulm\nb,Street\nc,York", columns(), 0, "Ulm|Street|York"},
		{"town\nUlm\n\nStreet\nYork", columns(), 0, "Ulm|Street|York"},
		{"address\nMill Lane,Street\nHigh St,York", columns(), 0, "Mill Lane,Street|High St,York"},
		{"List\n\naddress\nUlm", columns(), 1, "Ulm"},
		{"List,,,\nPrinted,Monday,,\nid,name,address,phone\n1,a,Ulm,5", columns(), 2, "Ulm"},
		{"Printed on Monday, by Ann\nid,address,name,phone\n1,Ulm,a,5", columns(), 1, "Ulm"},
		{"Ann,5 Elm Rd,Ulm\nBo,6 Elm Rd,Street", table.Options{NoHeader: true}, 0, "Ann, 5 Elm Rd, Ulm|Bo, 6 Elm Rd, Street"},
		{"where\nHull\nLeeds\nOld Mill,Zzy\nBath", columns("1"), 0, "Hull|Leeds|Old Mill,Zzy|Bath"},
		{"where\nHull\nLeeds\nOld Mill,Town\nBath", columns("1"), 0, "Hull|Leeds|Old Mill,Town|Bath"},
		{"Branches\nAnn,Ulm\nBo,York", table.Options{NoHeader: true, Columns: []string{"2"}}, 0, "malformed@1 Branches|Ulm|York"},
		{"Ann;Ulm\nBo;Street", table.Options{NoHeader: true, Columns: []string{"2"}}, 0, "Ulm|Street"},
	} {
		layout, rows := mustRead(t, c.text, c.options)
		if got := strings.Join(describe(rows), "|"); got != c.want || layout.Titles != c.titles {
			t.Errorf("%q: got %s below %d titles, want %s below %d", c.text, got, layout.Titles, c.want, c.titles)
		}
	}
}

func TestADoubtfulHeaderIsRefused(t *testing.T) {
	for _, c := range []struct {
		text    string
		options table.Options
		says    string
	}{
		{"Ann,5 Elm Rd,Ulm\nBo,6 Elm Rd,Street\nCy,7 Elm Rd,York", columns(), "--no-header"},
		{"Bo,6 Elm Rd,Street\nCy,7 Elm Rd,York", columns(), "--no-header"},
		{"Ann,Ulm\nBo,Street\nCy,York", columns(), "--no-header"},
		{"Ann,High Street,Ulm\nBo,Elm Road,York", columns(), "--no-header"},
		{"Ann,Elm Rd,Street\nBo,Mill Lane,York", columns(), "--no-header"},
		{"Ulm\nYork\nStreet\nRye", columns(), "--no-header"},
		{"Ann,Ulm\nBo,York", columns("2"), "--no-header"},
		{"Ann,Ringweg 7\nBo,Markt 1", columns("2"), "--no-header"},
		{"2,Hull\n3,York", columns("2"), "--no-header"},
		{"Ann,Ulm\nname,address\nBo,York", columns(), "line 2 looks like one, but line 1 above it could be a row"},
		{"Ann,Ulm,,\nname,address,a,b\nBo,York,,", columns(), "line 2 looks like one"},
		{"Members\nPrinted on Monday, by Ann\n\nwho,address\nBo,York", columns(), "delete the lines above the header"},
		{"Ann,Ulm\nBo,Street\nCy,York", columns("Street"), "line 2 looks like one"},
		{"Ann,Ulm,,,\n\nname,city,zip,a,b\nBo,York,,,", columns(), "line 3 looks like one"},
		{"Ann,Ulm DE\nname,address,a,b\nBo,York,,", columns(), "line 2 looks like one"},
		{"\"1 High St, Zzy\",,\naddress,a,b\nYork,,", columns(), "line 2 looks like one"},
		{"Ringweg Ulm\n\naddress\nYork", columns(), "line 3 looks like one"},
		{"Ann;Ulm\nname,address\nBo,York", columns(), "--no-header"},
		{"who,postcode\nAnn,1011 AB", table.Options{NeedsTown: true}, "--column"},
	} {
		if _, err := table.NewReader(strings.NewReader(c.text), c.options); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%q: got %v, want it to say %q", c.text, err, c.says)
		}
	}
}

func TestATownColumnIsKnownByItsNameOrItsValues(t *testing.T) {
	for text, want := range map[string]importer.Address{
		"via,paese\nPo 1,Ulm":    {Text: "Po 1, Ulm", Street: "Po 1", Town: "Ulm"},
		"via,paese\nPo 1,Italia": {Text: "Po 1, Italia", Street: "Po 1", Country: "Italia"},
		"via,xyz\nPo 1,Ulm":      {Text: "Po 1, Ulm", Street: "Po 1", Town: "Ulm"},
		"xyz,abc\nUlm,BW":        {Text: "Ulm, BW", Street: "Ulm, BW"},
	} {
		if _, rows := mustRead(t, text, columns("1", "2")); rows[0].Address != want {
			t.Errorf("%q: got %+v", text, rows[0].Address)
		}
	}
}

func TestAValidCellPastTheLimitIsRefusedAndNotSplit(t *testing.T) {
	text := "who,address\na,\"" + strings.Repeat("b,York\n", table.MaxRowBytes) + "\"\nc,Ulm\n"
	if _, err := table.Count(strings.NewReader(text), table.Options{}); !refusedAs(err, rowTooLong) || !strings.Contains(err.Error(), "line 2)") {
		t.Errorf("got %v", err)
	}
}

func TestColumnsAddedToACheckedFileSurviveOnAMalformedRow(t *testing.T) {
	text := "address,who," + checkHeader + ",mine\n\"x,y,z\",,malformed,,,,,call Ann\n"
	if got := rewrite(t, text, table.Options{}); got != text {
		t.Errorf("got %q", got)
	}
}

// randomTable has one address column among others, and cells that invite a wrong guess.
func randomTable(chance *rand.Rand) [][]string {
	pieces := []string{
		"", "", " ", ",", ", ", ";", "\t", "|", `"`, `""`, "\n", "\n", "a,b\n", "\x01", ":", "=", "+", "-", "@", "'", "2", "12 Elm Rd",
		"Street", "City", "address", "Total", "NA", "York", "Köln", "주소", "sep=;",
	}
	width := 1 + chance.IntN(6)
	header := slices.Clone([]string{"id", "who", "a;b", "2024", "two\nlines", "x, y"}[:width])
	header[chance.IntN(width)] = "address"
	records := [][]string{header}
	for range chance.IntN(12) {
		row := make([]string, width)
		for i := range row {
			for range chance.IntN(5) {
				row[i] += pieces[chance.IntN(len(pieces))]
			}
		}
		if strings.TrimSpace(strings.Join(row, "")) != "" {
			records = append(records, row)
		}
	}
	return records
}

func TestAnyTableFromEncodingCSVComesBackWhole(t *testing.T) {
	for seed := range uint64(3000) {
		chance := rand.New(rand.NewPCG(seed, 0))
		records := randomTable(chance)
		var in strings.Builder
		w := csv.NewWriter(&in)
		w.UseCRLF = chance.IntN(2) == 0
		if len(records[0]) > 1 {
			w.Comma = rune(",;\t|"[chance.IntN(4)])
		}
		if err := w.WriteAll(records); err != nil {
			t.Fatal(err)
		}
		r := csv.NewReader(strings.NewReader(rewrite(t, in.String(), table.Options{})))
		r.Comma = w.Comma
		got, err := r.ReadAll()
		if err != nil || !slices.EqualFunc(got, records, func(got, want []string) bool {
			return slices.EqualFunc(got[:len(got)-5], want, func(got, want string) bool {
				return got == want || got == "'"+want && strings.ContainsAny(want, "=+-@")
			})
		}) {
			t.Fatalf("seed %d: %q came back as %q, %v", seed, in.String(), got, err)
		}
	}
}
