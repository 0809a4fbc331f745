package table

import (
	"fmt"
	"strconv"
	"strings"
)

// requestedColumns takes the user's columns as they are. Their names still tell a
// town from a street, and so do the values under a name that says nothing.
func requestedColumns(header []string, sample []record, options Options) ([]field, error) {
	var fields columns
	for _, name := range options.Columns {
		i, err := columnNamed(header, name)
		if err != nil {
			return nil, err
		}
		fields = append(fields, fieldAt(header, i, sample, options))
	}
	for i := 0; i < len(header) && len(options.Columns) == 0; i++ {
		fields = append(fields, field{index: i})
	}
	if len(fields) > mostCandidates {
		return nil, fmt.Errorf("the address column is unclear: more than %d columns would be joined; choose with --column and a number", mostCandidates)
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

const mostListed = 40

// columnNamed finds the one column that has a name, or else that number.
func columnNamed(header []string, name string) (int, error) {
	matches := columnsNamed(header, name)
	n, _ := strconv.Atoi(name)
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return 0, fmt.Errorf("the address column is unclear: %d columns are named %q; give each address column by its number, such as --column %d or --column %d", len(matches), printable(name), matches[0]+1, matches[1]+1)
	case 1 <= n && n <= len(header):
		return n - 1, nil
	}
	return 0, fmt.Errorf("no address column named %q; give --column one of %s", printable(name), listColumns(header))
}

// choose returns the only choice, or an error that spells out the flags for each.
// A column whose name would not select it goes by number.
func choose(header []string, choices [][]field) ([]field, error) {
	var commands []string
	for _, fields := range choices[:min(len(choices), mostListed)] {
		var flags []string
		for _, f := range fields {
			name := printable(header[f.index])
			flag := fmt.Sprintf("--column %q", name)
			if _, err := columnNamed(header, header[f.index]); err != nil && (f.part == town || f.part == street && len(choices) > 1) {
				return nil, err
			}
			if _, err := columnNamed(header, name); err != nil || strings.ContainsAny(name, "$`!") {
				flag = fmt.Sprint("--column ", f.index+1)
			}
			flags = append(flags, flag)
		}
		commands = append(commands, strings.Join(flags, " "))
	}
	if len(choices) == 1 {
		return choices[0], nil
	}
	return nil, fmt.Errorf("the address column is unclear; choose %s", strings.Join(commands, ", or "))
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
