package table

import (
	"bufio"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"canopy/engine/importer"
)

var checkColumns = []string{"check_status", "check_place", "check_lat", "check_lon", "check_note"}

// Writer writes a checked file in the form of its input. After an error, every
// call returns that error.
type Writer struct {
	out     *bufio.Writer
	encoder *transform.Writer // nil for UTF-8
	charset *encoding.Encoder // nil for UTF-8
	layout  Layout
	before  int    // input columns that precede the check columns
	after   int    // the input column that follows them
	line    []byte // the row that is being written

	// Guarded counts the cells that got a leading ' so that no spreadsheet runs them.
	Guarded int
}

// checkColumnsAt returns where the check columns start in header, or 0.
func checkColumnsAt(header []string) int {
	for at := len(header) - len(checkColumns); at > 0; at-- {
		if slices.Equal(header[at:at+len(checkColumns)], checkColumns) {
			return at
		}
	}
	return 0
}

// NewWriter starts a checked file with the header of layout and the check
// columns. If the input already has those, the new results take their place.
func NewWriter(out io.Writer, layout Layout) *Writer {
	w := &Writer{layout: layout, before: len(layout.Header), after: len(layout.Header)}
	if at := layout.CheckColumns; at > 0 {
		w.before, w.after = at, at+len(checkColumns)
	}
	if enc, _ := lookupEncoding(layout.Encoding); enc != nil { // the Reader has refused an unknown one
		w.encoder = transform.NewWriter(out, encoding.ReplaceUnsupported(enc.NewEncoder()))
		out, w.charset = w.encoder, enc.NewEncoder()
	}
	w.out = bufio.NewWriterSize(out, blockBytes)
	if layout.BOM {
		w.line = append(w.line, byteOrderMark...)
	}
	if layout.SepLine {
		w.line = append(w.line, "sep="+string(layout.Delimiter)+layout.LineEnd...)
	}
	w.cells(layout.Header[:w.before]...)
	w.cells(checkColumns...)
	w.cells(layout.Header[w.after:]...)
	_ = w.endRow() // the next call returns this error too
	return w
}

// Write adds a row that was read under the Writer's layout, with its verdict and
// its own oddity in the note. A malformed row's whole text goes in its first cell.
func (w *Writer) Write(row Row, v importer.Verdict) error {
	if row.Warning != "" && row.Warning != v.Note {
		v.Note = extend(v.Note, "; ", row.Warning)
	}
	cells := row.Cells
	if cells == nil {
		cells = make([]string, len(w.layout.Header))
		cells[0] = row.Raw
	}
	w.cells(cells[:w.before]...)
	w.cells(string(v.Status), w.spell(v.Place))
	if v.Status == importer.Found {
		w.number(v.Lat)
		w.number(v.Lon)
	} else {
		w.cells("", "")
	}
	w.cells(w.spell(v.Note))
	w.cells(cells[w.after:]...)
	return w.endRow()
}

// Close writes what is buffered. It does not close the underlying writer.
func (w *Writer) Close() error {
	if err := w.out.Flush(); err != nil || w.encoder == nil {
		return err
	}
	return w.encoder.Close()
}

// needsQuotes holds every delimiter, not just the file's: a spreadsheet set to
// another one would otherwise start a cell, perhaps a formula, in mid-text.
var needsQuotes = [256]bool{'"': true, '\r': true, '\n': true, ',': true, ';': true, '\t': true}

// cells appends cells, each followed by the delimiter.
func (w *Writer) cells(cells ...string) {
	buf, delimiter := w.line, w.layout.Delimiter
	for _, cell := range cells {
		if isFormula(cell) {
			cell = "'" + cell
			w.Guarded++
		}
		plain := 0
		for plain < len(cell) && !needsQuotes[cell[plain]] && cell[plain] != delimiter {
			plain++
		}
		if plain == len(cell) || cell[plain] == ',' && delimiter != ',' && commaNumber.MatchString(cell) {
			buf = append(buf, cell...)
		} else {
			buf = append(buf, '"')
			buf = append(buf, strings.ReplaceAll(cell, `"`, `""`)...)
			buf = append(buf, '"')
		}
		buf = append(buf, delimiter)
	}
	w.line = buf
}

func (w *Writer) number(value float64) {
	start := len(w.line)
	w.line = strconv.AppendFloat(w.line, value, 'f', -1, 64)
	if point := slices.Index(w.line[start:], '.'); point >= 0 && w.layout.DecimalComma {
		w.line[start+point] = ','
	}
	w.line = append(w.line, w.layout.Delimiter)
}

func (w *Writer) endRow() error {
	_, err := w.out.Write(append(w.line[:len(w.line)-1], w.layout.LineEnd...))
	w.line = w.line[:0]
	return err
}

// signedNumber matches amounts as spreadsheets write them: -1.2E-5, -1 234,50 €, -5%.
var signedNumber = regexp.MustCompile(`^[-+]\p{Sc}?(\d{1,3}([ '\x{A0}\x{202F}]\d{3})+([.,]\d+)?|[\d.,]+)([eE][-+]?\d+)?[ \x{A0}]?[%\p{Sc}]?\s*$`)

// isFormula reports whether a spreadsheet could run the cell. Digits with spaces
// and punctuation, such as a phone number, can run nothing.
func isFormula(cell string) bool {
	cell = strings.TrimLeftFunc(cell, func(r rune) bool { return r < ' ' || unicode.IsSpace(r) })
	return cell != "" && strings.IndexByte("=@+-", cell[0]) >= 0 &&
		strings.Trim(cell, "0123456789 \r\n\u00A0\u202F+-().,/") != "" && !signedNumber.MatchString(cell)
}

// plainLetters stands in for characters that have no accent to drop.
var plainLetters = strings.NewReplacer("ł", "l", "Ł", "L", "ø", "o", "Ø", "O", "đ", "d", "Đ", "D", "ı", "i", "ß", "ss", "’", "'", "‘", "'", "–", "-")

// spell drops the accent from a letter that the encoding lacks, or else writes "?".
func (w *Writer) spell(text string) string {
	if w.charset == nil {
		return text
	}
	return nonASCII.ReplaceAllStringFunc(text, func(letter string) string {
		for _, spelling := range []string{letter, plainLetters.Replace(stripAccents(letter))} {
			if _, err := w.charset.String(spelling); err == nil {
				return spelling
			}
		}
		return "?"
	})
}

var nonASCII = regexp.MustCompile(`[^[:ascii:]]`)
