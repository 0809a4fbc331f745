package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// requestedColumns takes the user's columns as they are. Their names still tell a
// town from a street, and so do the values under a name that says nothing.
func requestedColumns(header []string, sample []record, options Options) ([]field, error) {
	var fields columns
	for _, name := range options.Columns {
		matches := columnsNamed(header, name)
		if n, err := strconv.Atoi(name); len(matches) == 0 && err == nil && 1 <= n && n <= len(header) {
			matches = []int{n - 1}
		}
		if len(matches) == 0 {
			return nil, fmt.Errorf("%w named %q; give --column one of %s", ErrNoAddress, printable(name), listColumns(header))
		}
		if len(matches) > 1 {
			return nil, unclear(header, withEach([]field{{}}, 0, matches))
		}
		fields = append(fields, fieldAt(header, matches[0], sample, options))
	}
	for i := 0; i < len(header) && len(options.Columns) == 0; i++ {
		fields = append(fields, field{index: i})
	}
	if len(fields) > mostCandidates {
		return nil, fmt.Errorf("%w: more than %d columns would be joined; choose with --column and a number", ErrUnclear, mostCandidates)
	}
	fields.assignParts(sample, options)
	return fields, nil
}

// assignParts gives each requested column a part. After a town, an unknown column
// may be its state, so only the last unknown one can be taken for the town.
func (c columns) assignParts(sample []record, options Options) {
	unknown := c.where(func(f field) bool { return f.part == noPart })
	towns := c.where(func(f field) bool {
		return f.part == town || f.part == noPart && mostly(valuesOf(sample, f.index), options.isTown)
	})
	for i, f := range c {
		switch {
		case f.part == noPart && len(c) > 1 && len(towns) == 1 && f == towns[0] && f == unknown[len(unknown)-1]:
			c[i].part = town
		case f.part == noPart, len(c) == 1 && f.certainty < certain && f.part != town:
			c[i].part = street
		}
		c[i].backup = false
	}
}

// withEach returns a copy of fields for each column that could stand at one place in it.
func withEach(fields []field, place int, indexes []int) [][]field {
	choices := make([][]field, len(indexes))
	for i, index := range indexes {
		choices[i] = slices.Clone(fields)
		choices[i][place].index = index
	}
	return choices
}

const mostListed = 40

// unclear spells out the flags for each choice. A column whose name would not select it goes by number.
func unclear(header []string, choices [][]field) error {
	var commands []string
	for _, fields := range choices[:min(len(choices), mostListed)] {
		var flags, byNumber []string
		for _, f := range fields {
			name := printable(header[f.index])
			if slices.Equal(columnsNamed(header, name), []int{f.index}) && !strings.ContainsAny(name, "$`!") {
				flags = append(flags, fmt.Sprintf("--column %q", name))
			} else {
				flags = append(flags, fmt.Sprintf("--column %d", f.index+1))
				byNumber = append(byNumber, strconv.Quote(name))
			}
		}
		if byNumber != nil {
			flags = append(flags, "("+strings.Join(byNumber, ", ")+")")
		}
		commands = append(commands, strings.Join(flags, " "))
	}
	return fmt.Errorf("%w; choose %s", ErrUnclear, strings.Join(commands, ", or "))
}

func listColumns(header []string) string {
	var names []string
	for _, name := range header[:min(len(header), mostListed)] {
		names = append(names, strconv.Quote(printable(name)))
	}
	if more := len(header) - len(names); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}
