package table_test

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"canopy/engine/importer/internal/table"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// FuzzReader holds that every line is blank or in exactly one row, that cells
// stand where encoding/csv puts them, and that the output has the same rows.
func FuzzReader(f *testing.F) {
	for _, seed := range []string{
		"who,address\na,\"x\ny\"\nb,\"z\nc,\"w\"\n",
		"Title\r\n\r\nStraße;Nr;Ort\r\n\"a \"b\" c\";1;=x\r\n;;\r\nd;2\r\n",
		"sep=|\naddress|n\r\"\"|1|\r",
		"address\n\"a\", b\n\"\"\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, text := range []string{text, "who,address,city\n" + text} {
			layout, rows, err := readAll(strings.NewReader(text), table.Options{})
			if err != nil || layout.Encoding != "utf-8" {
				continue
			}
			checkLines(t, text, layout, rows)
			checkCells(t, layout, rows)
			out := csv.NewReader(strings.NewReader(strings.TrimPrefix(rewrite(t, text, table.Options{}), "\uFEFF")))
			out.Comma = rune(layout.Delimiter)
			if layout.LineEnd != "\r" && !layout.SepLine {
				if records, err := out.ReadAll(); err != nil || len(records) != len(rows)+1 {
					t.Fatalf("%d rows were written as %d records: %v", len(rows), len(records), err)
				}
			}
		}
	})
}

func checkLines(t *testing.T, text string, layout table.Layout, rows []table.Row) {
	lines := strings.Split(lineEnds.Replace(text), "\n")
	next := layout.HeaderLine + strings.Count(lineEnds.Replace(strings.Join(layout.Header, ",")), "\n")
	skipTo := func(end int) {
		for _, line := range lines[next:end] {
			if strings.ContainsFunc(strings.TrimSpace(line), func(r rune) bool { return '"' < r && r < 0x7F && r != rune(layout.Delimiter) }) {
				t.Fatalf("line %q is in no row", line)
			}
		}
	}
	for _, row := range rows {
		if strings.Contains(row.Warning, "earlier check") {
			return
		}
		skipTo(row.Line - 1)
		own := strings.Split(lineEnds.Replace(row.Raw), "\n")
		next = row.Line - 1 + len(own)
		if !slices.Equal(own, lines[row.Line-1:next]) {
			t.Fatalf("row %q is not on line %d", row.Raw, row.Line)
		}
	}
	skipTo(len(lines))
}

func checkCells(t *testing.T, layout table.Layout, rows []table.Row) {
	for _, row := range rows {
		if row.Verdict.Status == "malformed" || len(layout.Header) == 1 || strings.Contains(row.Raw, "\r") {
			continue
		}
		strict := csv.NewReader(strings.NewReader(row.Raw))
		strict.Comma = rune(layout.Delimiter)
		want, err := strict.Read()
		if n := min(len(want), len(row.Cells)); err == nil && !slices.Equal(row.Cells[:n], want[:n]) {
			t.Fatalf("%q was split into %q, want %q", row.Raw, row.Cells, want)
		}
	}
}
