package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// field is a column that holds part of the address.
type field struct {
	index int
	meaning
}

var (
	// electronic matches e-mail, web, IP, MAC and wallet addresses.
	electronic = regexp.MustCompile(`(?i)^(([^,@]*<)?\S+@\S+\.\S+([,;] ?\S+@\S+)*|([a-z]+://|www\.)\S+|[a-z0-9.-]+\.(com|org|net|edu|gov|io|de|fr|es|uk|kr)(/\S*)?|\d+(\.\d+){3}\S*|[0-9a-f]*([:-][0-9a-f]*){5,}|[0-9a-f:]*::[0-9a-f:]*|0x[0-9a-f]+)$`)
	numeric    = regexp.MustCompile(`^(POINT ?)?[-+\d.,() ]+$`)
)

// mostCandidates bounds the columns that are weighed against each other.
const mostCandidates = 200

// pickColumns chooses the address columns, in joining order.
func pickColumns(header []string, sample []record, options Options) ([]field, error) {
	if len(options.Columns) > 0 || options.NoHeader {
		return requestedColumns(header, sample, options)
	}
	var all columns
	for i := range header {
		f := fieldAt(header, i, sample, options)
		isValue := !f.generic && f.owner != "" && f.line > 0 && f.certainty == possible // "Calle Mayor 5"
		if f.part != noPart && !isValue && !isUnsplit(header, i) && suits(f, valuesOf(sample, i)) {
			all = append(all, f)
		}
	}
	if len(all) > mostCandidates {
		return nil, fmt.Errorf("the address column is unclear: more than %d columns are named like parts of an address; choose with --column and a number", mostCandidates)
	}
	leads := all.leads()
	if len(leads) == 0 || options.NeedsTown && leads[0].part == postcode {
		return nil, fmt.Errorf("no address column among %s; name it with --column, or give --no-header if the file has no header row", listColumns(header))
	}
	var choices [][]field
	for _, lines := range inUse(alternatives(leads, sample), sample) {
		choices = append(choices, all.complete(lines))
	}
	return choose(header, choices)
}

// fieldAt reads a column's name, and its values if the name has two meanings.
func fieldAt(header []string, i int, sample []record, options Options) field {
	f := field{i, meaningOf(header[i])}
	if f.townOrCountry && !slices.ContainsFunc(valuesOf(sample, i), options.isTown) {
		f.part = country
	}
	return f
}

// inUse leaves out the addresses that no row of the sample has, unless that is all of them.
func inUse(addresses []columns, sample []record) []columns {
	used := slices.DeleteFunc(slices.Clone(addresses), func(lines columns) bool {
		return !slices.ContainsFunc(lines, func(f field) bool { return valuesOf(sample, f.index) != nil })
	})
	if len(used) == 0 {
		return addresses
	}
	return used
}

func valuesOf(sample []record, column int) (values []string) {
	for _, rec := range sample {
		if value := tidy(rec.cell(column)); !isPlaceholder(value) {
			values = append(values, value)
		}
	}
	return values
}

// suits reports whether a column's values could be what its name says.
func suits(f field, values []string) bool {
	switch {
	case mostly(values, electronic.MatchString):
		return false
	case strings.Contains(f.owner, "mail") && !owners[f.owner] && len(values) == 0: // "Mail address" may be either
		return false
	case f.part == state && mostly(values, func(v string) bool { return vocabulary["status"][strings.ToLower(v)] }):
		return false
	case f.part > street && f.part != postcode, f.part == street && f.certainty < certain && f.line == 0:
		return !mostly(values, numeric.MatchString)
	}
	return true
}

// columns are the fields of a header, in its order.
type columns []field

func (c columns) where(test func(field) bool) columns {
	return slices.DeleteFunc(slices.Clone(c), func(f field) bool { return !test(f) })
}

// leads returns the columns that an address may start from: the surest streets
// or, in a file without any, towns or postcodes.
func (c columns) leads() columns {
	for _, want := range []struct {
		part  part
		least certainty
	}{{street, likely}, {town, certain}, {street, possible}, {town, likely}, {postcode, certain}} {
		found := c.where(func(f field) bool { return f.part == want.part && f.certainty >= want.least })
		if plain := found.where(func(f field) bool { return f.owner == "" || f.owner == postal }); len(plain) > 0 {
			found = plain
		}
		if len(found) == 0 {
			continue
		}
		roads := c.where(func(f field) bool { // "Road" or "Line 1" is a street once a town stands beside it
			between := c.where(func(g field) bool { return f.index < g.index && g.index < found[0].index })
			justBefore := f.index < found[0].index && found[0].index-f.index <= max(2, len(between)+1)
			return f.part == street && f.vague && f.owner == found[0].owner && (f.line > 0 || f.backup || justBefore)
		})
		if want.part != street && len(roads) > 0 {
			return roads
		}
		return found
	}
	return nil
}

// alternatives groups leads into addresses: the numbered lines of one owner
// make one address, and anything else competes with it.
func alternatives(leads columns, sample []record) []columns {
	var groups []columns
	for _, f := range leads {
		if slices.ContainsFunc(leads, func(address field) bool { return repeats(f, address, sample) }) {
			continue
		}
		i := slices.IndexFunc(groups, func(group columns) bool {
			return f.part == street && group[0].owner == f.owner &&
				!slices.ContainsFunc(group, func(g field) bool { return g.line == f.line })
		})
		if i < 0 {
			groups = append(groups, columns{f})
		} else {
			groups[i] = append(groups[i], f)
		}
	}
	return groups
}

// repeats reports whether a "Street" adds nothing to an "Address" that contains
// it, or is itself "Address 1" and the lines after it.
func repeats(f, address field, sample []record) bool {
	return address.generic && !f.generic && address.owner == f.owner && mostly(sample, func(rec record) bool {
		ours, theirs := rec.cell(f.index), rec.cell(address.index)
		if f.line == 0 && address.line == 1 {
			return ours == theirs || theirs != "" && strings.HasPrefix(ours, theirs)
		}
		return f.line == address.line && strings.Contains(theirs, ours)
	})
}

// complete adds the house number, town, state, postcode and country that go with lines.
func (c columns) complete(lines columns) []field {
	slices.SortStableFunc(lines, func(a, b field) int { return a.line - b.line })
	lead, chosen := lines[0], lines
	if backups := c.where(func(f field) bool { return f.backup }); len(backups) > 0 && lead.part == street && !lead.backup {
		chosen = append(chosen, backups[0])
	}
	for _, p := range []part{house, streetExtra, town, state, postcode, country} {
		found := c.where(func(f field) bool { return f.part == p && c.goesWith(f, lead) })
		if len(found) == 0 {
			continue
		}
		if own := found.where(func(f field) bool { return f.owner == lead.owner }); len(own) > 0 {
			found = own
		}
		best := slices.MaxFunc(found, func(a, b field) int { return int(a.certainty - b.certainty) })
		switch {
		case p != house:
			chosen = append(chosen, best)
		case best.index < lead.index:
			chosen = slices.Insert(chosen, 0, best)
		default:
			chosen = slices.Insert(chosen, 1, best)
		}
	}
	return chosen
}

// goesWith reports whether f may be a part of the address that lead starts.
func (c columns) goesWith(f, lead field) bool {
	// A doubtful name counts only among the address's other columns.
	adjoins := slices.ContainsFunc(c, func(g field) bool { return f.isNextTo(g) && (g.certainty > possible || g == lead) })
	hasOwnStreet := slices.ContainsFunc(c, func(g field) bool { return g.part == street && g.owner == f.owner })
	switch {
	case f.part == lead.part || f.part < street && lead.part != street:
		return false
	case f.owner != lead.owner && f.owner != "" && (lead.owner != "" || hasOwnStreet || f.certainty < certain && !adjoins):
		return false
	case f.part == house && f.vague:
		return !lead.generic && f.isNextTo(lead) && f.index > 0
	}
	return f.certainty > possible || (f.vague || f.owner == lead.owner) && adjoins
}

func (f field) isNextTo(g field) bool { return g.index == f.index-1 || g.index == f.index+1 }
