package job

import (
	"errors"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"canopy/assets"
	"canopy/engine"
	"canopy/engine/importer"
)

// A Summary is how a run ended. It covers the whole file: rows that were never
// read are unchecked, and Counts adds up to Rows.
type Summary struct {
	Input    string
	Columns  []string // the address columns, safe to print
	Embedded bool     // the embedded directory was used
	Country  string   // for addresses that name none
	NonLatin bool     // most addresses are in a script that the embedded directory cannot read
	Slowed   bool     // a server asked for fewer requests

	Titles  int // lines above the header that were skipped
	Guarded int // cells that got a leading ' in the checked file
	Rows    int
	Counts  importer.Counts
	Resumed int // rows that earlier runs had settled

	Out  string // the checked file, or "" if it was not written
	Kept bool   // the run got no verdict, so the checked file was left as it was
	DB   string

	Err    error // what stopped the import early
	OutErr error // what kept the checked file from being written
}

// OK reports whether the import ran to its end, the checked file was written,
// and no row is malformed or unchecked.
func (s Summary) OK() bool {
	return s.Err == nil && s.OutErr == nil && s.Counts[importer.Malformed] == 0 && s.Counts[importer.Unchecked] == 0
}

var english = message.NewPrinter(language.English)

func rows(n int) string {
	if n == 1 {
		return "1 row"
	}
	return english.Sprintf("%d rows", n)
}

// Lines returns the summary for a person to read.
func (s Summary) Lines() []string {
	var lines []string
	say := func(format string, args ...any) { lines = append(lines, english.Sprintf(format, args...)) }

	if s.Err != nil {
		say("Stopped: %s", cause(s.Err))
	}
	var counts []string
	for _, status := range importer.Statuses() {
		if n := s.Counts[status]; n > 0 || status == importer.Found {
			counts = append(counts, english.Sprintf("%d %s", n, status))
		}
	}
	say("%s in %s: %s.", rows(s.Rows), s.Input, strings.Join(counts, ", "))
	if s.Resumed > 0 {
		say("%s came from an earlier run.", rows(s.Resumed))
	}
	if s.Titles > 0 {
		say("Title lines skipped above the header: %d.", s.Titles)
	}
	if s.Guarded > 0 {
		say("Cells that got a leading ' so that no spreadsheet runs them as formulas: %d.", s.Guarded)
	}
	say("Address taken from: %s.", strings.Join(s.Columns, ", "))
	if s.Embedded {
		say("Only towns were checked, not streets. Coordinates are town centres.")
		say("%s.", assets.Credit)
	}
	switch {
	case s.Kept:
		say("No row got a verdict, so the earlier results were left as they were.")
	case s.OutErr != nil:
		say("No checked file: %v", s.OutErr)
		say("Results: %s", s.DB)
	default:
		say("Results: %s and %s", s.Out, s.DB)
	}
	return append(lines, s.advice()...)
}

// advice returns what the user could do next.
func (s Summary) advice() (lines []string) {
	few := 2*s.Counts[importer.Found] < s.Counts.Answers()
	switch {
	case few && !s.Embedded:
		lines = []string{"Under half was found. Check that the address columns are right and complete (--column), and that the server covers this country."}
	case few && s.NonLatin:
		lines = []string{"Under half was found. The embedded directory cannot read this script: it needs a server, which --directory names."}
	case few && s.Country == "":
		lines = []string{"Under half was found. If all rows are in one country, give --country CODE. If another column holds the town, add it with --column."}
	case few:
		lines = []string{"Under half was found. Check --country, and that an address column holds the town (--column). Villages and suburbs need a server (--directory)."}
	case s.Embedded && s.Country == "" && 10*s.Counts[importer.Ambiguous] > s.Rows:
		lines = []string{"If all rows are in one country, --country CODE leaves fewer ambiguous."}
	}
	if s.Slowed {
		lines = append(lines, "A server asked for fewer requests, so the import slowed down. --rate N keeps below its limit from the start.")
	}
	if s.Counts[importer.Malformed] > 0 {
		lines = append(lines, "For each malformed row, check_note gives the line and the fault.")
	}
	if s.Counts[importer.Unchecked] > 0 && s.Err == nil && !s.Kept {
		lines = append(lines, "For each unchecked row, check_note gives the reason.")
	}
	if s.Counts[importer.Unchecked] > 0 || s.OutErr != nil {
		lines = append(lines, "Run the same command again to go on: only unchecked rows are asked.")
	}
	return lines
}

// mostlyNonLatin reports whether most addresses have letters that are neither Latin nor Hangul.
func mostlyNonLatin(sample []importer.Address) bool {
	n := 0
	for _, q := range sample {
		if strings.ContainsFunc(q.Text, func(r rune) bool { return unicode.IsLetter(r) && !unicode.In(r, unicode.Latin, unicode.Hangul) }) {
			n++
		}
	}
	return 2*n > len(sample)
}

// cause is the first of the failures, on one line. The others mostly repeat it.
func cause(err error) string {
	if _, cancelled := errors.AsType[*engine.Cancellation](err); !cancelled {
		if fault, ok := errors.AsType[*importer.Fault](err); ok {
			err = fault
		} else if failure, ok := errors.AsType[*engine.Failure](err); ok {
			err = failure
		}
	}
	return strings.ReplaceAll(err.Error(), "\n", "; ")
}
