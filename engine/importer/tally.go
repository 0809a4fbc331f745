package importer

import (
	"context"
	"slices"
	"sync"

	"canopy/engine"
)

var statuses = [...]Status{Found, Ambiguous, NotFound, Empty, Malformed, Unchecked}

// Statuses returns every status, in the order of reports.
func Statuses() []Status { return slices.Clone(statuses[:]) }

// Counts is a number of rows for each status.
type Counts map[Status]int

// Sum returns the number of all rows.
func (c Counts) Sum() (sum int) {
	for _, n := range c {
		sum += n
	}
	return sum
}

// Answers returns the number of rows that a directory has answered.
func (c Counts) Answers() int { return c[Found] + c[Ambiguous] + c[NotFound] }

// Counts returns the rows of each status. After Run they add up to the rows that
// were read, with those of an earlier run.
func (im *Import) Counts() Counts {
	counts := Counts{}
	for _, status := range statuses {
		counts[status] = im.tally.of(status).Value()
	}
	return counts
}

// A tally keeps the counters.
type tally struct {
	settled, rate *engine.Counter

	mu       sync.Mutex
	rowsRead *engine.Counter
	byStatus [len(statuses)]*engine.Counter
	open     int // read and not settled
	closed   bool
}

func newTally(ctx context.Context, total int, earlier Counts) *tally {
	t := &tally{
		settled:  engine.NewCounter(ctx, "rows"),
		rate:     engine.NewCounter(ctx, "rows/s").As(engine.CountsRate),
		rowsRead: engine.NewCounter(ctx, "rows/read").As(engine.CountsRead),
	}
	t.settled.SetTotal(total)
	t.settled.Set(earlier.Sum())
	t.rowsRead.Set(earlier.Sum())
	for i, status := range statuses {
		t.byStatus[i] = engine.NewCounter(ctx, "rows/"+string(status)).As(engine.CountsStatus)
		t.byStatus[i].Set(earlier[status])
	}
	t.of(Unchecked).As(engine.CountsUnchecked)
	return t
}

func (t *tally) of(status Status) *engine.Counter {
	return t.byStatus[slices.Index(statuses[:], status)]
}

func (t *tally) read() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.rowsRead.Add(1)
	if t.closed { // the producer may be the last to hear
		t.of(Unchecked).Add(1)
	} else {
		t.open++
	}
}

func (t *tally) settle(rows []Row) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := range rows {
		t.of(rows[i].Verdict.Status).Add(1)
	}
	t.open -= len(rows)
	t.settled.Add(len(rows))
}

// close counts the rows that are still on their way as unchecked.
func (t *tally) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.of(Unchecked).Add(t.open)
	t.open, t.closed = 0, true
}
