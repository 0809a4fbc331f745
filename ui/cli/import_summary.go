package cli

import (
	"errors"
	"fmt"
	"strings"

	"canopy/assets"
	"canopy/engine"
	"canopy/engine/importer"
	"canopy/engine/importer/job"
	"canopy/ui/internal/messages"
)

// statusCounts spells the statuses as the checked file does.
var statusCounts = map[importer.Status]string{
	importer.Found: "%d found", importer.Ambiguous: "%d ambiguous", importer.NotFound: "%d not-found",
	importer.Empty: "%d empty", importer.Malformed: "%d malformed", importer.Unchecked: "%d unchecked",
}

// describe puts the facts of an import into sentences.
func (c *importCommand) describe(s job.Summary) (lines []string) {
	add := func(holds bool, sentence string) {
		if holds && sentence != "" {
			lines = append(lines, sentence)
		}
	}
	var counts []string
	for _, status := range importer.Statuses() {
		if n := s.Counts[status]; n > 0 || status == importer.Found {
			counts = append(counts, messages.Say(statusCounts[status], n))
		}
	}
	embedded, unchecked := len(c.Directory) == 0, s.Counts[importer.Unchecked] > 0
	add(s.Err != nil, messages.Say("Stopped: %s", firstCause(s.Err)))
	add(true, messages.Count(s.Rows, "%d row in %s: %s.", "%d rows in %s: %s.", c.inputName(), strings.Join(counts, ", ")))
	add(s.Resumed > 0, messages.Count(s.Resumed, "%d row came from an earlier run.", "%d rows came from an earlier run."))
	add(s.Titles > 0, messages.Say("Title lines skipped above the header: %d.", s.Titles))
	add(s.UnsureHeader > 0, messages.Say("Line %d was taken as the header, and not checked. If it is a row, give --no-header.", s.UnsureHeader))
	add(s.Guarded > 0, messages.Say("Cells that got a leading ' so that no spreadsheet runs them as formulas: %d.", s.Guarded))
	add(true, messages.Say("Address taken from: %s.", strings.Join(s.Columns, ", ")))
	add(embedded, messages.Say("Only towns were checked, not streets. Coordinates are town centres."))
	add(embedded, messages.Say(assets.Credit+"."))
	add(s.Kept, messages.Say("No row got a verdict, so the earlier results were left as they were."))
	add(s.OutErr != nil, messages.Say("No checked file: %v", s.OutErr))
	add(s.OutErr != nil, messages.Say("Results: %s", s.DB))
	add(s.Out != "", messages.Say("Results: %s and %s", s.Out, s.DB))
	add(s.Replaced, messages.Say("This checked file replaces one that canopy made from another input or with other settings."))
	add(s.Out != "" && s.Rechecked, messages.Say("The input has check_ columns of its own. In the checked file they hold the new results."))
	add(true, c.likelyCause(s))
	add(s.Slowed, messages.Say("A server asked for fewer requests, so the import slowed down. --rate N keeps below its limit from the start."))
	add(s.Counts[importer.Malformed] > 0, messages.Say("For each malformed row, check_note gives the line and the fault."))
	add(unchecked && s.Err == nil && !s.Kept, messages.Say("For each unchecked row, check_note gives the reason."))
	add(unchecked || s.OutErr != nil, messages.Say("Run the same command again to continue: only unchecked rows are looked up."))
	return lines
}

// likelyCause says why few rows were found, or returns "".
func (c *importCommand) likelyCause(s job.Summary) string {
	few, embedded := 2*s.Counts[importer.Found] < s.Counts.Answers(), len(c.Directory) == 0
	switch {
	case few && !embedded:
		return messages.Say("Fewer than half were found. Check that the address columns are right and complete (--column), and that the server covers this country.")
	case few && s.NonLatin:
		return messages.Say("Fewer than half were found. The embedded directory cannot read this script: it needs a server, which --directory names.")
	case few && c.Country == "":
		return messages.Say("Fewer than half were found. If all rows are in one country, give --country CODE. If another column holds the town, add it with --column.")
	case few:
		return messages.Say("Fewer than half were found. Check --country, and that an address column holds the town (--column). Villages and suburbs need a server (--directory).")
	case embedded && c.Country == "" && 10*s.Counts[importer.Ambiguous] > s.Rows:
		return messages.Say("If all rows are in one country, --country CODE leaves fewer ambiguous.")
	}
	return ""
}

// firstCause is the first of the failures, on one line. The others mostly repeat it.
func firstCause(err error) string {
	cause := fmt.Sprint(err)
	if cancellation, ok := errors.AsType[*engine.Cancellation](err); ok {
		if cause == cancellation.Error() { // nothing else went wrong
			cause = messages.Cancellation(cancellation)
		}
	} else if fault, ok := errors.AsType[*importer.Fault](err); ok {
		cause = fault.Error()
	} else if failure, ok := errors.AsType[*engine.Failure](err); ok {
		cause = failure.Error()
	}
	return strings.ReplaceAll(cause, "\n", "; ")
}

func publicHostNotice(host string) string {
	if host == job.PublicNominatim {
		return messages.Say("%s allows one request a second, and only four a minute (--rate 0.066) for long or regular runs. "+
			"It discourages bulk use and must not be sent personal data. Its results need the credit \"© OpenStreetMap contributors\". "+
			"See https://operations.osmfoundation.org/policies/nominatim/", host)
	}
	return messages.Say("%s throttles or bans heavy use, so canopy sends one request a second. "+
		"For a large file, run your own Photon. Its results need the credit \"© OpenStreetMap contributors\".", host)
}
