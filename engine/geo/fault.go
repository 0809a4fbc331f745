package geo

import (
	"context"
	"time"
)

// FaultKind says what a caller should do about a [Fault].
type FaultKind int

const (
	// Transient faults are worth retrying: 5xx, a network fault, a timeout.
	Transient FaultKind = iota
	// Rejected means that this address will fail again, but others may not.
	Rejected
	// Fatal means that every address will fail: a refused key or a wrong URL.
	Fatal
	// Throttled means that the whole client must slow down: a 429, or a Retry-After header.
	Throttled
	// Moved means that the answer is one more request away.
	Moved
)

// A Fault is a directory's failure to give a verdict. Its text never contains
// a key, so it wraps no other error: those of net/http carry the whole URL.
type Fault struct {
	Kind      FaultKind
	Directory string // the directory's Name
	Reason    string

	RetryAfter time.Duration                          // if Throttled: how long to wait, or 0 if the server did not say
	Follow     func(context.Context) (Verdict, error) // if Moved: makes that request
}

func (f *Fault) Error() string { return f.Directory + ": " + f.Reason }
