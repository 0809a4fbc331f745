package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

const (
	delimiters = ",;\t|"
	headerRows = 50  // the header is among this many rows that are not blank
	sampleRows = 200 // how many rows' values help to judge the columns
)

var (
	sepLine      = regexp.MustCompile(`^"?(?i:sep)=([,;\t|:^~])"?[,;\t ]*$`)
	pointNumber  = regexp.MustCompile(`^[-+]?\d+\.(\d{1,2}|\d{4,})$`) // three digits may be thousands
	commaNumber  = regexp.MustCompile(`^[-+]?[\d.]+,(\d{1,2}|\d{4,})$`)
	markupOrJSON = regexp.MustCompile(`^\s*(<[?!]|<html|<table|\{\s*"|\[\s*\{)`)
)

// open returns a scanner that stands before the first row, and the layout so far.
func open(r io.Reader, options Options) (*scanner, Layout, error) {
	text, layout, err := decode(r, options.Encoding)
	if err != nil {
		return nil, layout, err
	}
	scan := &scanner{source: source{in: text, encoding: layout.Encoding, line: 1}}
	for !scan.atEnd && len(scan.text) < blockBytes/2 {
		if err := scan.fill(); err != nil {
			return nil, layout, err
		}
	}
	first := scan.text[:endOfLine(scan.text, 0)]
	switch {
	case strings.Contains(first, "\x00"):
		return nil, layout, errors.New("wrong encoding: the file has NUL bytes; if it is UTF-16 text, use --encoding utf-16le or utf-16be")
	case markupOrJSON.MatchString(scan.text):
		return nil, layout, errors.New("the file is not CSV text: it looks like JSON, XML or HTML; export the table as CSV")
	}
	candidates := delimiters
	if match := sepLine.FindStringSubmatch(first); match != nil {
		candidates, layout.SepLine = match[1], true
		scan.skip(len(first))
	}
	var best heading
	for _, scan.delimiter = range []byte(candidates) {
		if h := findHeading(scan.preview(headerRows), options); layout.Delimiter == 0 || h.beats(best) {
			best, layout.Delimiter = h, scan.delimiter
		}
	}
	scan.delimiter = layout.Delimiter
	err = readHeader(scan, best, options, &layout)
	scan.width = len(layout.Header)
	return scan, layout, err
}

// readHeader takes the titles and the header off scan, and puts them in layout.
func readHeader(scan *scanner, h heading, options Options, layout *Layout) error {
	records := scan.preview(headerRows)
	if len(records) == 0 {
		_, err := scan.next()
		if err == io.EOF { //nolint:errorlint // next returns it bare
			err = errors.New("the file is empty: it needs a header row with an address column")
		}
		return err
	}
	layout.LineEnd = cmp.Or(records[h.index].lineEnd, "\n")
	if options.NoHeader {
		for i := range max(h.width, 1) {
			layout.Header = append(layout.Header, fmt.Sprint("column ", i+1))
		}
		return nil
	}
	merged, last := mergedHeader(records[h.index:]), h.index
	if merged != nil {
		last++
	} else if err := h.doubt(records, options); err != nil {
		return err
	}
	for range last + 1 {
		header, err := scan.next()
		if err != nil {
			return err
		}
		if header.fault != "" && header.line >= records[h.index].line {
			return fmt.Errorf("no address column: in the header on line %d, %s", header.line, header.fault)
		}
		layout.Header, layout.HeaderLine = slices.Clone(header.cells), header.line
	}
	layout.Titles = h.index
	if merged != nil {
		layout.Header = merged
	} else if h.naming == namesNothing {
		layout.UnsureHeader = layout.HeaderLine
	}
	return nil
}

// usesDecimalComma follows the file's own numbers. Without any, it relies on
// Excel, which saves with semicolons and CRLF where the comma is the decimal mark.
func usesDecimalComma(layout Layout, sample []record) bool {
	if layout.Delimiter == ',' {
		return false
	}
	points, commas := 0, 0
	for _, rec := range sample {
		points += count(rec.cells, pointNumber.MatchString)
		commas += count(rec.cells, commaNumber.MatchString)
	}
	if points+commas > 0 {
		return commas > points
	}
	return layout.Delimiter == ';' && layout.LineEnd == "\r\n"
}
