package table

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A naming says how surely a line names the columns of an address.
type naming int

const (
	namesNothing naming = iota
	namesVaguely        // "Location", or a title such as "Address list"
	namesOnePart        // "City" or "Street", which a row could hold too
	namesAddress        // "Address", two parts of one, or a name given to --column
)

// heading is a line that may be the header.
type heading struct {
	index   int // the records above it are titles
	naming  naming
	width   int
	names   int // its cells that are not blank
	fitting int // the records below it that have its width
}

// findHeading returns the first line, unless it and all lines up to a better
// header are titles. No line that could be a row is ever passed over.
func findHeading(records []record, options Options) (best heading) {
	for i, rec := range records {
		h := heading{index: i, naming: namingOf(rec.cells, options.Columns), width: len(rec.cells), names: filled(rec.cells)}
		h.fitting = count(records[i+1:], func(below record) bool { return len(below.cells) == h.width })
		switch {
		case options.NoHeader && (i == 0 || h.fitting > best.fitting): // the usual width, and no title
			best = heading{width: h.width, names: h.names, fitting: h.fitting}
		case !options.NoHeader && (i == 0 || h.replaces(best, records, options) && allTitles(records[:i], rec, options)):
			best = h
		}
	}
	return best
}

// replaces reports whether h is a better header than an earlier line.
func (h heading) replaces(earlier heading, records []record, options Options) bool {
	line, confirmed := records[h.index], 2*h.fitting >= len(records)-h.index-1 // by the rows below
	switch {
	case h.naming == namesAddress:
		return earlier.naming < namesOnePart || h.names > earlier.names && confirmed && h.fitting > 0
	case !confirmed && earlier.width == 1 || earlier.naming >= namesOnePart || firstValue(records[h.index:]) != "":
		return false
	case h.naming == namesNothing: // "Mill Lane, York" is a row of a file with one column
		return earlier.naming == namesNothing && h.names > earlier.names && h.fitting > 0 &&
			!strings.Contains(line.raw, ", ") && !slices.ContainsFunc(line.cells, options.isTown)
	}
	return h.naming > earlier.naming || h.names > earlier.names
}

// beats compares the headers that two delimiters give. One that splits nothing never wins.
func (h heading) beats(other heading) bool {
	rank := func(h heading) []int {
		return []int{int(h.naming), min(h.names, 2), -h.index * int(h.naming), h.fitting, h.names}
	}
	return h.width > 1 && slices.Compare(rank(h), rank(other)) > 0
}

// allTitles reports whether none of the lines can be a row of header's table.
func allTitles(lines []record, header record, options Options) bool {
	names := filled(header.cells)
	setApart := header.line > lines[len(lines)-1].line+1 // by a blank line
	return len(lines) == count(lines, func(line record) bool {
		var address []string // the text in the header's address columns, or in cells with another delimiter
		for i, cell := range line.cells {
			if !isBlank(cell) && (meaningOf(header.cell(i)).part != noPart || strings.ContainsAny(cell, ";\t|")) {
				address = append(address, cell)
			}
		}
		switch cells := line.cells; {
		case line.fault != "":
			return names > 1 && !strings.ContainsAny(line.raw, delimiters)
		case labelsValue(cells, 0) && names > 1:
			return true
		case slices.ContainsFunc(address, options.isAddress):
			return false
		case names == 1: // any text is a row here
			return setApart && len(cells) == 1 && meaningOf(header.cells[0]).generic
		default:
			noAddress := address == nil && namingOf(header.cells, nil) > namesNothing
			return usedWidth(cells) == 1 || 2*filled(cells) <= names && (setApart || len(cells) < len(header.cells) || noAddress)
		}
	})
}

// doubt says why h cannot be trusted to be the header, if there is a reason.
func (h heading) doubt(records []record, options Options) error {
	if h.naming == namesAddress {
		return nil
	}
	line := records[h.index]
	for _, later := range records[h.index+1:] {
		if h.naming < namesOnePart && !slices.ContainsFunc(options.Columns, isNumber) && namingOf(later.cells, options.Columns) == namesAddress {
			return fmt.Errorf("no header row: line %d looks like one, but line %d above it could be a row; delete the lines above the header, or name a column of line %[2]d with --column", later.line, line.line)
		}
	}
	value := firstValue(records[h.index:])
	for i, cell := range line.cells { // a town's name, in the chosen column or over other towns
		m := meaningOf(cell)
		suspect := len(options.Columns) == 0 && (h.naming < namesOnePart || m.part == street)
		if (m.certainty < certain || suspect) && options.isTown(cell) &&
			(slices.Contains(options.Columns, strconv.Itoa(i+1)) || suspect && mostly(valuesOf(records[h.index+1:], i), options.isTown)) {
			value = cell
		}
	}
	if value != "" {
		return fmt.Errorf("no header row: line %d has %q where a column's name should be; give --no-header if that line is a row, or else --column with a name from it", line.line, printable(value))
	}
	return nil
}

// mergedHeader returns the names that the first two records give together, if
// they are one header as a sheet with merged cells saves it, or else nil:
//
//	Name,Address,,,Phone
//	,Street,City,Postcode,
//
// One upper cell must stand over two lower ones that are nothing but names for
// parts of an address. The cells that it covers are blank, or copies of it.
func mergedHeader(records []record) []string {
	if len(records) < 2 || records[1].line != records[0].line+1 || firstValue(records[1:]) != "" {
		return nil
	}
	parts, uses := make([]string, max(len(records[0].cells), len(records[1].cells))), map[string]int{}
	for i := range parts {
		parts[i] = records[1].cell(i)
		uses[parts[i]]++
	}
	names, group, named, merged := slices.Clone(parts), "", 0, false
	for i, part := range parts {
		above := records[0].cell(i)
		if !isBlank(above) && above != group {
			group, named = above, 0
		}
		if m := meaningOf(part); group != "" && part != above && m.part != noPart && m.owner == "" {
			named++
			merged = merged || named == 2
		}
		if isBlank(part) {
			names[i] = above
		} else if uses[part] > 1 { // "Billing City", "Shipping City"
			names[i] = strings.TrimSpace(group + " " + part)
		}
	}
	if !merged || len(records[0].cells) == 1 {
		return nil
	}
	return names
}

var (
	numbered = regexp.MustCompile(`^\s*\d+[a-zA-Z]?(,? |$)`) // but not "1. Address"
	year     = regexp.MustCompile(`^\s*(19|20)\d\d\b`)

	// valueShapes are common in values and rare in names.
	valueShapes = []*regexp.Regexp{regexp.MustCompile(`, `), regexp.MustCompile(` \d+[a-z]?$`), regexp.MustCompile(`\d[-./]\d|\S@\S`)}
)

// firstValue returns a cell of the first record that is more likely a value than
// a name, or "". It starts with a number, or has the shape of a cell below it.
func firstValue(records []record) string {
	for i, cell := range records[0].cells {
		if year.MatchString(cell) || meaningOf(cell).certainty == certain {
			continue
		}
		if numbered.MatchString(cell) || slices.ContainsFunc(valueShapes, func(shape *regexp.Regexp) bool {
			return shape.MatchString(cell) && slices.ContainsFunc(valuesOf(records[1:], i), shape.MatchString)
		}) {
			return cell
		}
	}
	return ""
}

// namingOf judges a line by its words. A column's number says nothing about it.
func namingOf(cells, wanted []string) naming {
	if slices.ContainsFunc(wanted, func(name string) bool { return !isNumber(name) && len(columnsNamed(cells, name)) > 0 }) {
		return namesAddress
	}
	best, parts := namesNothing, map[part]bool{}
	for i, cell := range cells[:min(len(cells), MaxColumns)] {
		switch m := meaningOf(cell); {
		case m.part < street || labelsValue(cells, i) || numbered.MatchString(cell) || isUnsplit(cells, i):
		case m.certainty == certain:
			parts[m.part] = true
			if m.generic || len(parts) > 1 {
				return namesAddress
			}
			best = namesOnePart
		case m.generic && m.certainty == likely && usedWidth(cells) > 1: // "Pharmacy address"
			best = namesOnePart
		default:
			best = max(best, namesVaguely)
		}
	}
	return best
}

// labelsValue reports whether cells i and i+1 are a pair such as "Printed:" and "Monday".
func labelsValue(cells []string, i int) bool {
	isLabel := func(cell string) bool { return strings.HasSuffix(strings.TrimSpace(cell), ":") }
	return isLabel(cells[i]) && i+1 < len(cells) && !isLabel(cells[i+1]) && !isBlank(cells[i+1])
}

// isUnsplit reports whether a cell looks like several names, read with the wrong delimiter.
func isUnsplit(cells []string, i int) bool {
	cell := strings.TrimSpace(cells[i])
	return strings.ContainsAny(cell, ";\t|") || len(cells) == 1 && strings.Count(cell, ",") > strings.Count(cell, ", ")
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func filled(cells []string) int { return len(cells) - count(cells, isBlank) }
