package importer

import (
	"context"
	"time"
)

// A Directory checks addresses, for many workers at once.
type Directory interface {
	// Check gives a verdict, also for an address that the directory does not know.
	// An error is the worker's failure, unless it is a [Fault] whose kind says otherwise.
	Check(ctx context.Context, address Address) (Verdict, error)
}

// An Address is what a directory is asked about.
type Address struct {
	// Text is the whole address. Where a file has several address columns,
	// it is their values joined by commas.
	Text string

	// The parts of Text, each set only if the file has a column for it.
	Street, Town, State, Postcode, Country string

	ZIP bool // the postcode's column is named as in the United States
}

// A Status is how a row ended, spelled as in reports and result files.
type Status string

// A directory gives one of the first three statuses.
const (
	Found     Status = "found"
	Ambiguous Status = "ambiguous"
	NotFound  Status = "not-found"
	Empty     Status = "empty"     // the row has no address
	Malformed Status = "malformed" // the row cannot be read
	Unchecked Status = "unchecked" // the row got no verdict
)

// IsAnswer reports whether s is one of the statuses that a directory gives.
func (s Status) IsAnswer() bool { return s == Found || s == Ambiguous || s == NotFound }

// A Verdict is the result of one row.
type Verdict struct {
	Status   Status
	Place    string // set only if Status is Found, as are Lat and Lon
	Lat, Lon float64
	Note     string // how precise a match is, or why there is none
}

// FaultKind says what a caller should do about a [Fault].
type FaultKind int

// The kinds of fault. Fatal and Throttled stop the import under any strategy, if they reach a worker.
const (
	Transient FaultKind = iota // worth another try: a 5xx, a network fault, a timeout
	Rejected                   // this address will fail again, so its row stays unchecked
	Fatal                      // every address will fail: a refused key or a wrong URL
	Throttled                  // the whole client must slow down: a 429, or a Retry-After header
	Moved                      // the answer is one more request away
)

// A Fault is a directory's failure to give a verdict. Its text never contains
// a key, so it wraps no other error: those of net/http carry the whole URL.
type Fault struct {
	Kind      FaultKind
	Directory string // the directory's name
	Reason    string

	RetryAfter time.Duration                          // if Throttled: how long to wait, or 0 if the server did not say
	Follow     func(context.Context) (Verdict, error) // if Moved: makes that request
}

func (f *Fault) Error() string { return f.Directory + ": " + f.Reason }
