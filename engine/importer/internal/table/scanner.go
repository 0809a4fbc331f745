package table

import (
	"io"
	"slices"
	"strings"
	"unicode"
)

const (
	unclosedQuote  = "a quotation mark is never closed"
	misplacedQuote = "a quotation mark stands inside a quoted cell"
)

// record is the text of one row, split into cells.
type record struct {
	line      int
	raw       string
	lineEnd   string
	cells     []string // valid until the scanner's next call
	fault     string
	multiline bool
}

// cell returns "" past the record's end.
func (r record) cell(i int) string {
	if i >= len(r.cells) {
		return ""
	}
	return r.cells[i]
}

// scanner splits text into records. encoding/csv cannot serve: it knows no CR
// line ends or size limit, and cannot go back to the line after an unclosed quote.
type scanner struct {
	source
	delimiter byte
	width     int // the header's cells, or 0 before it is known
	cells     []string

	// openSince is the line of a quotation mark that was taken for unclosed only
	// because the row's limit came first, or 0.
	openSince int
}

// next returns the next record that is not blank.
func (s *scanner) next() (record, error) {
	for {
		var rec record
		if s.text == "" && s.atEnd {
			return rec, io.EOF
		}
		if s.text == "" || !s.split(&rec) {
			if err := s.fill(); err != nil {
				return record{}, err
			}
			continue
		}
		if len(rec.raw) > MaxRowBytes {
			return record{}, rowTooLong(s.line)
		}
		if s.openSince > 0 && s.openSince < s.line {
			if shut := closingQuote(rec.raw, 0); shut >= 0 && s.endsCell(rec.raw[shut+1:]) {
				return record{}, rowTooLong(s.openSince) // it was one valid cell after all
			} else if shut >= 0 {
				s.openSince = 0
			}
		}
		rec.line, rec.lineEnd = s.line, lineEndAt(s.text, len(rec.raw))
		s.skip(len(rec.raw))
		if rec.multiline {
			s.line += countLineEnds(rec.raw)
		}
		// In a file of one column, "" is how programs write a row without a value.
		if rec.fault != "" || usedWidth(rec.cells) > 0 || s.width == 1 && rec.raw == `""` {
			return rec, nil
		}
	}
}

// split reads the record at the start of the window. It returns false if it needs more text.
func (s *scanner) split(rec *record) bool {
	text, cells := s.text, s.cells[:0]
	firstEnd := endOfLine(text, 0)
	reject := func(fault string) bool {
		*rec = record{raw: text[:firstEnd], fault: fault}
		return true
	}
	end := firstEnd
	for at := 0; at <= end; at++ {
		open := skipSpaces(text[:end], at)
		if open == end || text[open] != '"' {
			stop := s.endOfCell(text[:end], at)
			cells = append(cells, text[at:stop])
			at = stop
			continue
		}
		shut := closingQuote(text, open+1)
		if shut < 0 {
			return s.splitUnclosed(rec, firstEnd)
		}
		if shut > end {
			end, rec.multiline = endOfLine(text, shut), true
		}
		cell := strings.ReplaceAll(text[open+1:shut], `""`, `"`)
		at = skipSpaces(text[:end], shut+1)
		if !s.endsCell(text[at:end]) {
			if rec.multiline {
				return reject(unclosedQuote)
			}
			// `"Linde" 4` is a cell without quoting, unless that would split it.
			at = s.endOfCell(text[:end], open)
			if at < shut || strings.Count(text[open:at], `"`)%2 == 1 {
				return reject(misplacedQuote)
			}
			cell = text[open:at]
		}
		cells = append(cells, cell)
		if s.width == 1 {
			break
		}
		// This bounds how often a line is read again after a rejection.
		if rec.multiline && s.width > 0 && len(cells) > 2*s.width {
			return reject(unclosedQuote)
		}
	}
	s.cells = cells
	// Only a wrong number of cells shows that a later row closed the quotation mark by chance.
	if rec.multiline && len(cells) != s.width && slices.ContainsFunc(strings.FieldsFunc(text[firstEnd:end], isLineEnd), s.looksLikeRow) {
		return reject(unclosedQuote)
	}
	rec.raw, rec.cells = text[:end], cells
	return true
}

// splitUnclosed is split for a record with a quotation mark that the window does not close.
func (s *scanner) splitUnclosed(rec *record, firstEnd int) bool {
	if !s.atEnd {
		if len(s.text) <= MaxRowBytes {
			return false
		}
		below := strings.FieldsFunc(s.text[firstEnd:min(len(s.text), firstEnd+blockBytes)], isLineEnd)
		if s.width > 1 && !mostly(below, s.looksLikeRow) {
			rec.raw = s.text // too long
			return true
		}
		s.openSince = s.line
	}
	*rec = record{raw: s.text[:firstEnd], fault: unclosedQuote}
	return true
}

// endOfCell finds the end of an unquoted cell. In a file of one column, a
// delimiter is part of the address.
func (s *scanner) endOfCell(line string, from int) int {
	if i := strings.IndexByte(line[from:], s.delimiter); i >= 0 && s.width != 1 {
		return from + i
	}
	return len(line)
}

// endsCell reports whether rest may follow a quoted cell on its line.
func (s *scanner) endsCell(rest string) bool {
	if s.width == 1 {
		return isBlank(strings.Trim(rest, string(s.delimiter)))
	}
	return rest == "" || rest[0] == s.delimiter
}

// closingQuote finds the first quotation mark that is not doubled, or -1.
func closingQuote(text string, from int) int {
	for {
		i := strings.IndexByte(text[from:], '"')
		if i < 0 {
			return -1
		}
		from += i + 1
		if from == len(text) || text[from] != '"' {
			return from - 1
		}
		from++
	}
}

func (s *scanner) looksLikeRow(line string) bool {
	return s.width > 1 && strings.Count(line, string(s.delimiter)) >= s.width-1
}

// preview returns up to limit records from the window, and consumes nothing.
func (s *scanner) preview(limit int) []record {
	ahead := scanner{source: source{text: s.text, line: s.line, atEnd: true}, delimiter: s.delimiter, width: s.width}
	var records []record
	for len(records) < limit {
		rec, err := ahead.next()
		if err != nil {
			break
		}
		rec.cells = slices.Clone(rec.cells)
		records = append(records, rec)
	}
	return records
}

func skipSpaces(line string, from int) int {
	return len(line) - len(strings.TrimLeft(line[from:], " "))
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

func isBlank(cell string) bool {
	const endOfDOSFile = '\x1a'
	return !strings.ContainsFunc(cell, func(r rune) bool { return !unicode.IsSpace(r) && r != '\uFEFF' && r != endOfDOSFile && r != 0 })
}

// usedWidth counts cells up to the last that is not blank.
func usedWidth(cells []string) int {
	n := len(cells)
	for n > 0 && isBlank(cells[n-1]) {
		n--
	}
	return n
}

// mostly reports whether more than half of items pass the test.
func mostly[T any](items []T, test func(T) bool) bool {
	return 2*count(items, test) > len(items)
}

func count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}
