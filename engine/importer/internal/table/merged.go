package table

import (
	"slices"
	"strings"
)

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
	width := max(len(records[0].cells), len(records[1].cells))
	groups, parts, uses := make([]string, width), make([]string, width), map[string]int{}
	copy(groups, records[0].cells)
	copy(parts, records[1].cells)
	for _, part := range parts {
		uses[part]++
	}
	names, group, named, merged := slices.Clone(parts), "", 0, false
	for i, part := range parts {
		if !isBlank(groups[i]) && groups[i] != group {
			group, named = groups[i], 0
		}
		if m := meaningOf(part); group != "" && part != groups[i] && m.part != noPart && m.owner == "" {
			named++
			merged = merged || named == 2
		}
		if isBlank(part) {
			names[i] = groups[i]
		} else if uses[part] > 1 { // "Billing City", "Shipping City"
			names[i] = strings.TrimSpace(group + " " + part)
		}
	}
	if !merged || len(records[0].cells) == 1 {
		return nil
	}
	return names
}
