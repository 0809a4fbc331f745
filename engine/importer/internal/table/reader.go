// Package table reads address lists as people save them, and writes them back
// with the result of each row's check.
//
// A [Reader] finds the delimiter, the header and the address columns in the
// start of the input, then streams rows in bounded memory. The same bytes and
// options always give the same rows. Each line below the header is blank or
// belongs to exactly one row: a broken row is a [Row] that says why, not an
// error. A refusal names the fix, and is safe to print. A [Writer] writes rows in
// the form that the input had.
package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"

	"canopy/engine/importer"
)

// The limits past which a file is refused.
const (
	MaxRowBytes = 1 << 20 // measured as UTF-8
	MaxColumns  = 16_384
)

// Options holds what the user said about a file. The zero value reads UTF-8
// and finds the address columns by their names.
type Options struct {
	// Columns are the address columns, by name or by number from 1, joined in this order.
	Columns []string
	// Encoding names the file's encoding. A byte-order mark overrides it.
	Encoding string
	// NoHeader makes the first line a row. Without Columns, all columns are joined.
	NoHeader bool
	// NeedsTown refuses to take a postcode column alone for the address.
	NeedsTown bool
	// IsTown, if set, knows the name of a town, and HasTown an address that names one.
	IsTown, HasTown func(string) bool
}

func (o Options) isTown(text string) bool { return o.IsTown != nil && o.IsTown(text) }

func (o Options) isAddress(text string) bool {
	return o.HasTown != nil && o.HasTown(text) || numbered.MatchString(text) && strings.Contains(text, ", ")
}

// Layout is the form of a file.
type Layout struct {
	Header       []string // as written, two rows joined into one: not safe to print
	HeaderLine   int      // its last row's, from 1; 0 if the file has none
	UnsureHeader int      // HeaderLine if that line has no known name, and so may be a row
	CheckColumns int      // where the columns of an earlier check start in Header, or 0
	Titles       int      // the lines above the header that are not blank
	Columns      []int    // the address columns, as indexes into Header, in joining order
	ColumnNames  []string // their names, safe to print
	Delimiter    byte
	LineEnd      string
	Encoding     string
	BOM          bool
	SepLine      bool // the file starts with Excel's "sep=" line
	DecimalComma bool // its spreadsheet writes 1,5 for 1.5
}

// Row is one record below the header. It stays valid after later reads.
// Cells and Raw share a block of memory with the rows around them, so clone
// them to keep them for long. Address has memory of its own.
type Row struct {
	importer.Row // it has a verdict and no address if it is empty or malformed

	Raw     string   // the original text, without its line end
	Cells   []string // one for each header cell; nil if they cannot be told apart
	Warning string   // what is odd or wrong in it, for the user to see beside the verdict
}

// Reader streams the rows of one file. It is not safe for concurrent use.
type Reader struct {
	scan   *scanner
	Layout Layout // the caller must not change it
	fields columns

	named    int  // header cells up to the last that has a name
	leftmost int  // the first column that holds part of the address
	padded   bool // the file's rows end in delimiters that its header lacks
	rows     int
}

// NewReader reads the start of r and works out its layout.
func NewReader(r io.Reader, options Options) (*Reader, error) {
	scan, layout, err := open(r, options)
	if err != nil {
		return nil, err
	}
	if len(layout.Header) > MaxColumns {
		return nil, errors.New("the table has more than the limit of 16,384 columns")
	}
	sample := scan.preview(sampleRows)
	fields, err := pickColumns(layout.Header, sample, options)
	if err != nil {
		return nil, err
	}
	for _, f := range fields {
		layout.Columns = append(layout.Columns, f.index)
		layout.ColumnNames = append(layout.ColumnNames, printable(layout.Header[f.index]))
	}
	layout.DecimalComma, layout.CheckColumns = usesDecimalComma(layout, sample), checkColumnsAt(layout.Header)
	return &Reader{
		scan:     scan,
		Layout:   layout,
		fields:   fields,
		named:    usedWidth(layout.Header),
		leftmost: slices.Min(layout.Columns),
		// In a lone row, a spare delimiter more likely shifted the cells.
		padded: mostly(sample, func(rec record) bool { return len(rec.cells) > scan.width && usedWidth(rec.cells) <= scan.width }),
	}, nil
}

// Next returns the next row, or io.EOF after the last. Do not call it again after an error.
func (r *Reader) Next() (Row, error) {
	rec, err := r.scan.next()
	if err != nil {
		return Row{}, err
	}
	r.rows++
	return r.build(rec), nil
}

func (r *Reader) build(rec record) Row {
	row := Row{Row: importer.Row{Number: r.rows, Line: rec.line}, Raw: rec.raw}
	warn := func(status importer.Status, warning string) {
		row.Warning = fmt.Sprintf("line %d: %s", rec.line, warning)
		row.Verdict = importer.Verdict{Status: status, Note: row.Warning}
	}
	const miscount = "the number of cells is %d, and the header has %d"
	header, checked := r.Layout.Header, r.Layout.CheckColumns
	if rec.fault != "" || !r.fits(rec.cells) {
		warn(importer.Malformed, cmp.Or(rec.fault, fmt.Sprintf(miscount, len(rec.cells), len(header))))
		return row
	}
	row.Cells = make([]string, len(header))
	copy(row.Cells, rec.cells)
	switch {
	case checked > 1 && row.Cells[checked] == string(importer.Malformed) && usedWidth(row.Cells[:checked]) == 1:
		row.Raw = row.Cells[0] // a broken row's text, which would pass for a value
		warn(importer.Malformed, "malformed in an earlier check; once it is fixed, clear its check_status")
	case slices.Equal(row.Cells, header):
		warn(importer.Empty, "repeats the header")
	case r.leftmost == 0 && vocabulary["total"][row.Cells[0]]:
		warn(importer.Empty, "a row of totals")
	default:
		if len(rec.cells) < r.named {
			warn("", fmt.Sprintf(miscount, len(rec.cells), len(header)))
		}
		row.Address = r.fields.join(row.Cells)
		if row.Address.Text == "" {
			row.Verdict = importer.Verdict{Status: importer.Empty, Note: cmp.Or(row.Warning, "no address")}
		}
	}
	return row
}

// fits reports whether cells can be trusted to stand under their headers. Many
// programs leave out the empty cells at a row's end.
func (r *Reader) fits(cells []string) bool {
	width := len(r.Layout.Header)
	return r.leftmost < len(cells) && len(cells) <= width || len(cells) > width && r.padded && usedWidth(cells) <= width
}

// A Survey is what one pass over a whole file shows.
type Survey struct {
	Layout Layout
	Rows   int
	ASCII  bool               // it is UTF-8, and holds nothing but ASCII
	Sample []importer.Address // a few hundred addresses, from all over the file
}

// Count reads all of r. It refuses exactly what a Reader would, and is faster
// because it builds few rows.
func Count(r io.Reader, options Options) (Survey, error) {
	const sampleSize, longestSampled = 400, 32 << 10
	reader, err := NewReader(r, options)
	if err != nil {
		return Survey{}, err
	}
	s := Survey{Layout: reader.Layout}
	for chance := rand.New(rand.NewPCG(1, 1)); ; s.Rows++ {
		rec, err := reader.scan.next()
		if errors.Is(err, io.EOF) {
			s.ASCII = !reader.scan.nonASCII && s.Layout.Encoding == utf8Name
			return s, nil
		} else if err != nil {
			return Survey{}, err
		}
		// Reservoir sampling: each row has the same chance, and the same file gives the same sample.
		if place := chance.IntN(s.Rows + 1); place < sampleSize && len(rec.raw) <= longestSampled {
			s.Sample = append(s.Sample, reader.build(rec).Address)
			if len(s.Sample) > sampleSize {
				s.Sample = slices.Delete(s.Sample, place, place+1)
			}
		}
	}
}
