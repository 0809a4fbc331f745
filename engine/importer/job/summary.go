package job

import (
	"strings"
	"unicode"

	"canopy/engine/importer"
)

// A Summary holds the facts of a run that has ended. It covers the whole file:
// rows that were never read are unchecked, and Counts adds up to Rows.
type Summary struct {
	Columns  []string // the address columns, safe to print
	NonLatin bool     // most addresses are in a script that the embedded directory cannot read
	Slowed   bool     // a server asked for fewer requests

	Titles       int  // lines above the header that were skipped
	UnsureHeader int  // the header's line, if it has no known name and so may be a row
	Rechecked    bool // the input has check columns of its own, which got the new results
	Guarded      int  // cells that got a leading ' in the checked file
	Rows         int
	Counts       importer.Counts
	Resumed      int // rows that earlier runs had settled

	Out      string // the checked file, or "" if it was not written
	Kept     bool   // the run got no verdict, so the checked file was left as it was
	Replaced bool   // the checked file took the place of one from another input or other settings
	DB       string

	Err    error // what stopped the import early
	OutErr error // what kept the checked file from being written
}

// OK reports whether the import ran to its end, the checked file was written,
// and no row is malformed or unchecked.
func (s Summary) OK() bool {
	return s.Err == nil && s.OutErr == nil && s.Counts[importer.Malformed] == 0 && s.Counts[importer.Unchecked] == 0
}

// mostlyNonLatin reports whether most addresses have letters that are neither Latin nor Hangul.
func mostlyNonLatin(sample []importer.Address) bool {
	n := 0
	for _, address := range sample {
		if strings.ContainsFunc(address.Text, func(r rune) bool { return unicode.IsLetter(r) && !unicode.In(r, unicode.Latin, unicode.Hangul) }) {
			n++
		}
	}
	return 2*n > len(sample)
}
