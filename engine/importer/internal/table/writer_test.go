package table_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/korean"

	"canopy/engine/importer"
	"canopy/engine/importer/internal/table"
)

const checkHeader = "check_status,check_place,check_lat,check_lon,check_note"

var found = importer.Verdict{Status: "found", Place: "Łódź", Lat: 51.75, Lon: -19.5}

// rewrite reads text and writes it back, with every readable row found.
func rewrite(t testing.TB, text string, options table.Options) string {
	t.Helper()
	layout, rows := mustRead(t, text, options)
	var out strings.Builder
	w := table.NewWriter(&out, layout)
	for _, row := range rows {
		check := found
		if row.Verdict.Status == "malformed" {
			check = importer.Verdict{Status: "malformed"}
		}
		row.Warning = "" // the notes have tests of their own
		if err := w.Write(row, check); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestOutputKeepsTheInputsForm(t *testing.T) {
	semi, tabs := strings.ReplaceAll(checkHeader, ",", ";"), strings.ReplaceAll(checkHeader, ",", "\t")
	for _, c := range []struct{ name, encoding, in, want string }{
		{"plain", "", "Title\nwho,address\n\n\"a \"\"b\"\"\",\"x,\ny\"", "who,address," + checkHeader + "\n\"a \"\"b\"\"\",\"x,\ny\",found,Łódź,51.75,-19.5,\n"},
		{"Excel with semicolons", "", "\uFEFFsep=;\r\nwho;address\r\na;x\r\n", "\uFEFFsep=;\r\nwho;address;" + semi + "\r\na;x;found;Łódź;51,75;-19,5;\r\n"},
		{"own decimal points", "", "n;address\r\n1.5;x\r\n", "n;address;" + semi + "\r\n1.5;x;found;Łódź;51.75;-19.5;\r\n"},
		{"own decimal commas", "", "n;address\n-1,5;x\n", "n;address;" + semi + "\n-1,5;x;found;Łódź;51,75;-19,5;\n"},
		{"UTF-16", "", encode(t, utf16be, "n\taddress\r1\tx\r"), encode(t, utf16be, "n\taddress\t"+tabs+"\r1\tx\tfound\tŁódź\t51.75\t-19.5\t\r")},
		{"one column", "", "address\r\nx, y\r\n", "address," + checkHeader + "\r\n\"x, y\",found,Łódź,51.75,-19.5,\r\n"},
		{"cp1252", "cp1252", "address\nK\xf6ln\n", encode(t, charmap.Windows1252, "address,"+checkHeader+"\nKöln,found,Lódz,51.75,-19.5,\n")},
		{"cp949", "cp949", encode(t, korean.EUCKR, "주소\n부산\n"), encode(t, korean.EUCKR, "주소,"+checkHeader+"\n부산,found,Łodz,51.75,-19.5,\n")},
		{"broken and short rows", "", "address,who\nx, y,a\n=1,\"b\nz\n", "address,who," + checkHeader + "\n\"x, y,a\",,malformed,,,,\n\"'=1,\"\"b\",,malformed,,,,\nz,,found,Łódź,51.75,-19.5,\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			options := table.Options{Encoding: c.encoding}
			out := rewrite(t, c.in, options)
			if out != c.want {
				t.Errorf("got  %q\nwant %q", out, c.want)
			}
			if again := rewrite(t, out, options); again != out {
				t.Errorf("checking the output changed it to %q", again)
			}
		})
	}
}

func TestFormulasStayText(t *testing.T) {
	for cell, guarded := range map[string]bool{
		"=1+1": true, "+A1": true, "-A1": true, "@SUM(A1)": true, " =1": true, "\t=1": true, "-2+A3": true, "-e1": true, "+44 113 ext 5": true,
		"+44 113 496 0000": false, "+1 (555) 010-0000": false, "+49 30/12.34": false, "-2+3": false, "+1 555 0100\n+1 555 0101": false,
		"-1.55": false, "+7": false, "-1.2E-5": false, "-1.234,50": false, "-1 234,50 €": false, "-5%": false, "-": false, "a=b": false,
	} {
		_, rows := mustRead(t, rewrite(t, "address,x\nUlm,\""+cell+"\"\n", table.Options{}), table.Options{})
		want := cell
		if guarded {
			want = "'" + cell
		}
		if got := rows[0].Cells[1]; got != want {
			t.Errorf("%q was written as %q", cell, got)
		}
	}
}

func TestWriterReportsAFailedWrite(t *testing.T) {
	for _, encoding := range []string{"", "cp1252"} {
		layout, _ := mustRead(t, "address\n", table.Options{Encoding: encoding})
		_, closed := io.Pipe()
		closed.Close()
		if err := table.NewWriter(closed, layout).Close(); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("encoding %q: got %v", encoding, err)
		}
	}
}
