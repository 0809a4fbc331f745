package table_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"canopy/engine/importer/internal/table"
)

var (
	utf16le = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	utf16be = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
)

// How each kind of refusal starts.
const (
	empty         = "the file is empty"
	notText       = "the file is not CSV text"
	wrongEncoding = "wrong encoding"
	noHeader      = "no header row"
	noAddress     = "no address column"
	unclear       = "the address column is unclear"
	rowTooLong    = "a row is longer than the limit of 1 MiB"
	tooWide       = "the table has more than"
)

func refusedAs(err error, start string) bool {
	return err != nil && strings.HasPrefix(err.Error(), start)
}

func encode(t testing.TB, enc encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := enc.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func readAll(in io.Reader, options table.Options) (table.Layout, []table.Row, error) {
	r, err := table.NewReader(in, options)
	if err != nil {
		return table.Layout{}, nil, err
	}
	var rows []table.Row
	for {
		row, err := r.Next()
		if errors.Is(err, io.EOF) {
			return r.Layout, rows, nil
		} else if err != nil {
			return r.Layout, rows, err
		}
		rows = append(rows, row)
	}
}

func mustRead(t testing.TB, text string, options table.Options) (table.Layout, []table.Row) {
	t.Helper()
	layout, rows, err := readAll(strings.NewReader(text), options)
	if err != nil {
		t.Fatal(err)
	}
	if survey, err := table.Count(strings.NewReader(text), options); err != nil || survey.Rows != len(rows) {
		t.Fatalf("Count = %d, %v; read %d rows", survey.Rows, err, len(rows))
	}
	return layout, rows
}

// describe gives each row's address, or what stands in its place.
func describe(rows []table.Row) []string {
	var out []string
	for _, row := range rows {
		text := row.Address.Text
		switch row.Verdict.Status {
		case "malformed":
			text = fmt.Sprintf("malformed@%d %s", row.Line, row.Raw)
		case "empty":
			text = "empty"
		}
		if row.Warning != "" && row.Verdict.Status != "malformed" {
			text += " (" + row.Warning + ")"
		}
		out = append(out, text)
	}
	return out
}

func TestSavedFormsReadAsTheCleanOne(t *testing.T) {
	const clean = "who,address\nann,\"5 Mill Lane, York\"\nbo,\"Ringweg 7, Köln\"\n"
	const tabs = "who\taddress\r\nann\t5 Mill Lane, York\r\nbo\tRingweg 7, Köln\r\n"
	body := strings.TrimPrefix(clean, "who,address\n")
	for name, text := range map[string]string{
		"clean":                   clean,
		"CRLF":                    strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                      strings.ReplaceAll(clean, "\n", "\r"),
		"CRCRLF":                  strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"no final line end":       strings.TrimSpace(clean),
		"DOS end mark":            clean + "\x1a",
		"BOM before a quote":      "\uFEFF\"who\",\"address\"\n" + body,
		"tabs":                    tabs,
		"semicolons":              strings.ReplaceAll(tabs, "\t", ";"),
		"pipes":                   strings.ReplaceAll(tabs, "\t", "|"),
		"sep line":                "sep=;\r\n" + strings.ReplaceAll(tabs, "\t", ";"),
		"UTF-16LE":                encode(t, utf16le, tabs),
		"UTF-16BE":                encode(t, utf16be, tabs),
		"titles":                  "Members\nPrinted on Monday\n\n" + clean,
		"padded title":            "Address list,\n,\n" + clean,
		"title named address":     "Address\n" + clean,
		"padded, named address":   "Customer address,\n" + clean,
		"title with a pair":       "Country:,UK\nCity:,any\n" + clean,
		"title with a quote":      "\"Members\n" + clean,
		"title, other delimiter":  "Members, by address\n" + strings.ReplaceAll(tabs, "\t", ";"),
		"blank rows":              "\n\n" + strings.ReplaceAll(clean, "\n", "\n , \n\n"),
		"header case and spaces":  " WHO ,\u00a0ADDRESS \n" + body,
		"spaces around quotes":    "who, address\nann, \"5 Mill Lane, York\" \nbo, \"Ringweg 7, Köln\"\n",
		"trailing delimiters":     strings.ReplaceAll(clean, "\n", ",\n"),
		"trailing on rows only":   "who,address\n" + strings.ReplaceAll(body, "\n", ",\n"),
		"trailing on header only": "who,address,\n" + body,
		"pandas index":            ",who,address\n0,ann,\"5 Mill Lane, York\"\n1,bo,\"Ringweg 7, Köln\"\n",
		"cells of several lines":  "who,address\nann,\"5 Mill Lane\r\nYork\"\nbo,\"Ringweg 7,\n\nKöln\n\"\n",
		"one column":              "address\n5 Mill Lane, York\n\"Ringweg 7, Köln\"\n",
		"NFD and odd spaces":      "who;address\nann;5\u00a0Mill  Lane, York\u200b\nbo; Ringweg\t7, Ko\u0308ln\n",
	} {
		t.Run(name, func(t *testing.T) {
			_, rows, err := readAll(iotest.OneByteReader(strings.NewReader(text)), table.Options{})
			if got, want := describe(rows), []string{"5 Mill Lane, York", "Ringweg 7, Köln"}; err != nil || !slices.Equal(got, want) {
				t.Errorf("got %q, %v; want %q", got, err, want)
			}
		})
	}
}

func TestOddRows(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{"header alone", "who,address", nil},
		{"bare quotes", "who;address\na;Hof \"Eiche\" 2, Ulm\n", []string{`Hof "Eiche" 2, Ulm`}},
		{"leading bare quotes", "address,who\n\"Eiche\" 2,\"a\"\n", []string{`"Eiche" 2`}},
		{"undoubled quotes", "address,who\n\"Hof \"Eiche\" 2, Ulm\",a\n", []string{`malformed@2 "Hof "Eiche" 2, Ulm",a`}},
		{"doubled quotes", "address,who\n\"Hof \"\"Eiche\"\"\",a\n", []string{`Hof "Eiche"`}},
		{"unclosed before a quoted cell", "who,address\na,\"Ulm\nb,\"York, UK\"\n", []string{`malformed@2 a,"Ulm`, "York, UK"}},
		{"unclosed to the end", "who,address\na,\"Ulm\nb,York\n", []string{`malformed@2 a,"Ulm`, "York"}},
		{"unclosed before empty quotes", "who,address\na,\"Ulm\nb,\"\"\nc,York", []string{`malformed@2 a,"Ulm`, "empty", "York"}},
		{"unclosed twice", "who,address\na,\"Ulm\nb,\"York\nc,Rye", []string{`malformed@2 a,"Ulm`, `malformed@3 b,"York`, "Rye"}},
		{"closed by an inch mark", "who,address,size\na,\"Ulm,1\nb,York,2\nc,Rye,3\"\n", []string{`malformed@2 a,"Ulm,1`, "York", "Rye"}},
		{"a valid cell whose lines look like rows", "who,address,n\na,\"Ulm,1\nb,Rye,2\nc,York\",3\n", []string{"Ulm,1, b,Rye,2, c,York"}},
		{"two lines with tight commas", "who,address,n\na,\"1,Mill Lane\nYork,UK\",2\n", []string{"1,Mill Lane, York,UK"}},
		{"unclosed within a line", "address,who\n\"Ulm,\"a\"\nYork,b\n", []string{`malformed@2 "Ulm,"a"`, "York"}},
		{"commas in a cell's lines", "n,who,address\n1,a,\"Flat 1, Mill Lane\nYork, Yorks, UK\"\n", []string{"Flat 1, Mill Lane, York, Yorks, UK"}},
		{"stray comma", "address,who\nMill Lane, York,a\nUlm,b\n", []string{"malformed@2 Mill Lane, York,a", "Ulm"}},
		{"stray comma, last cell empty", "address,who\nMill Lane, York,\nUlm,b\n", []string{"malformed@2 Mill Lane, York,", "Ulm"}},
		{"line numbers after a tall cell", "who,address\r\na,\"x\r\ny\"\r\n\r\nb,c,d\r\n", []string{"x, y", "malformed@5 b,c,d"}},
		{"short row", "who,address,tel\na,Ulm\n", []string{"Ulm (line 2: the number of cells is 2, and the header has 3)"}},
		{"footer", "who,address\na,Ulm\n(1 row)\n", []string{"Ulm", "malformed@3 (1 row)"}},
		{"repeated header", "who,address\nwho,address\na,Ulm\n", []string{"empty (line 2: repeats the header)", "Ulm"}},
		{"placeholders", "n,address\n1,\n2,NA\n3,n/a\n4,NULL\n5, - \n6,#N/A\n7,\\N\n8,nan\n9,Nan\n", append(slices.Repeat([]string{"empty"}, 8), "Nan")},
		{"one column without a value", "address\n\"\"\nUlm\n", []string{"empty", "Ulm"}},
		{"one column, text after quotes", "address\n\"Eiche\", Ulm\n", []string{`"Eiche", Ulm`}},
		{"a country alone", "street,city,country\n-,,DE\nNA,Ulm,NULL\n", []string{"empty", "Ulm"}},
		{"escape codes", "who,address\na,Ulm\x1b[2J\u009b\u202e\n", []string{"Ulm"}},
		{"dressed postcodes", "city,zip\nA,\"=\"\"07030\"\"\"\nB,'07030\nC,64839.0\nD,64 839\nE,114 55\n", []string{"A, 07030", "B, 07030", "C, 64839", "D, 64839", "E, 114 55"}},
		{"totals", "city,sales\nUlm,2\nTotal,2\n", []string{"Ulm", "empty (line 3: a row of totals)"}},
		{"a firm called Total", "who,city\nTotal,Ulm\n", []string{"Ulm"}},
		{"data that reads like a header", "address\nChurch Street, Town\nUlm\n", []string{"Church Street, Town", "Ulm"}},
		{"a town called Street", "who,city\na,Ulm\nb,Street\nc,York\n", []string{"Ulm", "Street", "York"}},
		{"a kind called Address", "kind,address\nAddress,Ulm\n", []string{"Ulm"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, rows := mustRead(t, c.text, table.Options{})
			if got := describe(rows); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestEncodings(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"cp949", encode(t, korean.EUCKR, "상호,주소\n똠방,부산 중앙대로 9\n"), "부산 중앙대로 9"},
		{"CP1252", encode(t, charmap.Windows1252, "Straße\nCœur 1\n"), "Cœur 1"},
		{"cp850", encode(t, charmap.CodePage850, "Straße\nKöln\n"), "Köln"},
		{"utf-16le", encode(t, utf16le, "address\nKöln\n")[2:], "Köln"},
		{"cp1252", "\uFEFFaddress\nKöln\n", "Köln"},
		{"", encode(t, utf16le, "address\nK\uFFFDln\n"), "K\uFFFDln"},
	} {
		if _, rows := mustRead(t, c.text, table.Options{Encoding: c.name}); rows[0].Address.Text != c.want {
			t.Errorf("--encoding %q: got %q, want %q", c.name, rows[0].Address.Text, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		name, text, encoding string
		want                 string
		says                 string
	}{
		{"nothing", "", "", empty, "header"},
		{"blank", "\uFEFF\r\n \n", "", empty, "header"},
		{"only delimiters", ",,\n,,\n", "", empty, "header"},
		{"no address", "Report\nid,who,email\n1,Main Street,a@b.org\n", "", noAddress, `"id", "who", "email"; name it with --column`},
		{"a kind called Street", "who,kind\na,Street\nb,Street\n", "", noAddress, `"who", "kind"`},
		{"no header", "ann,5 Mill Lane\nbo,Main Street\n", "", noHeader, "--no-header"},
		{"broken header", "who,\"address\n", "", noAddress, "quotation mark"},
		{"escape code in a header", "a\x1b[2Jb,c\n", "", noAddress, `"ab"`},
		{"not UTF-8", "address\nUlm\nK\xf6ln\n", "", wrongEncoding, "not UTF-8 (line 3); name its encoding with --encoding"},
		{"not cp949", "address\n\xff\xff\n", "cp949", wrongEncoding, "line 2 has bytes that are not valid cp949"},
		{"cut UTF-16", encode(t, utf16le, "address\nUlm") + "x", "", wrongEncoding, "line 2"},
		{"UTF-16 without a mark", encode(t, utf16le, "address\n")[2:], "", wrongEncoding, "--encoding utf-16le"},
		{"unknown encoding", "address\n", "klingon", wrongEncoding, `--encoding "klingon"`},
		{"workbook", "PK\x03\x04\x14\x00", "", notText, "save the sheet as CSV"},
		{"gzip", "\x1f\x8b\x08", "", notText, "unpack"},
		{"JSON", `[{"address": "Ulm"}]`, "", notText, "JSON"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := table.NewReader(strings.NewReader(c.text), table.Options{Encoding: c.encoding})
			if !refusedAs(err, c.want) || !strings.Contains(err.Error(), c.says) {
				t.Errorf("got %v; want %q saying %q", err, c.want, c.says)
			}
		})
	}
}

func TestLateFaultsAreErrors(t *testing.T) {
	good := "who,address\n" + strings.Repeat("a,Köln\r\n", 50_000)
	if _, err := table.Count(strings.NewReader(good+"b,K\xf6ln\n"), table.Options{}); !refusedAs(err, wrongEncoding) || !strings.Contains(err.Error(), "line 50002") {
		t.Errorf("invalid byte: got %v", err)
	}
	cut := io.MultiReader(strings.NewReader(good), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, _, err := readAll(cut, table.Options{}); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("failed read: got %v", err)
	}
}

// endless repeats a text for ever, and counts what was read.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.read%len(e.text):])
	e.read += n
	return n, nil
}

func TestRowLimit(t *testing.T) {
	for start, filler := range map[string]string{"": "x", "who,address\na,": "x", "who,address\na,\"": "some prose\n"} {
		tail := &endless{text: filler}
		_, err := table.Count(io.MultiReader(strings.NewReader(start), tail), table.Options{})
		if !refusedAs(err, rowTooLong) || tail.read > 3*table.MaxRowBytes {
			t.Errorf("%q: got %v after %d bytes", start, err, tail.read)
		}
	}
	full := "who,address\na," + strings.Repeat("x", table.MaxRowBytes-2)
	if _, rows := mustRead(t, full+"\r\nb,Ulm\n", table.Options{}); len(rows) != 2 {
		t.Errorf("a row at the limit: got %d rows", len(rows))
	}
	if _, err := table.Count(strings.NewReader(full+"x\n"), table.Options{}); !refusedAs(err, rowTooLong) {
		t.Errorf("a row past the limit: got %v", err)
	}
}

func TestUnclosedQuoteInALongFile(t *testing.T) {
	const n = 30_000
	_, rows := mustRead(t, "who,address\na,\"Ulm\n"+strings.Repeat("b,"+strings.Repeat("York ", 20)+"\n", n), table.Options{})
	if len(rows) != n+1 || rows[0].Warning != "line 2: a quotation mark is never closed" || rows[n].Line != n+2 {
		t.Errorf("got %d rows, the first %q", len(rows), rows[0].Warning)
	}
}

func TestRowsSurviveLaterReads(t *testing.T) {
	var text strings.Builder
	text.WriteString("n,address\r\n")
	for i := range 20_000 {
		fmt.Fprintf(&text, "%d,\"Größe %d\r\nUlm\"\r\n", i, i)
	}
	_, rows := mustRead(t, text.String(), table.Options{})
	if len(rows) != 20_000 {
		t.Fatalf("got %d rows", len(rows))
	}
	for i, row := range rows {
		if row.Number != i+1 || row.Line != 2*i+2 || row.Cells[0] != fmt.Sprint(i) || row.Address.Text != fmt.Sprintf("Größe %d, Ulm", i) {
			t.Fatalf("row %d is %+v", i, row)
		}
	}
}
