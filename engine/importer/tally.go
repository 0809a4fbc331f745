package importer

import (
	"context"
	"sync"

	"canopy/engine"
)

// Statuses returns every status, in the order of reports.
func Statuses() []Status { return []Status{Found, Ambiguous, NotFound, Empty, Malformed, Unchecked} }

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
	for _, status := range Statuses() {
		counts[status] = im.tally.byStatus[status].Value()
	}
	return counts
}

// A tally keeps the counters.
type tally struct {
	settled, rate *engine.Counter

	mu       sync.Mutex
	rowsRead *engine.Counter
	byStatus map[Status]*engine.Counter
	closed   bool
}

func newTally(ctx context.Context, total int, earlier Counts) *tally {
	t := &tally{
		byStatus: map[Status]*engine.Counter{},
		settled:  engine.NewCounter(ctx, "rows"),
		rate:     engine.NewCounter(ctx, "rows/s").As(engine.CountsRate),
		rowsRead: engine.NewCounter(ctx, "rows/read").As(engine.CountsRead),
	}
	t.settled.SetTotal(total)
	t.settled.Set(earlier.Sum())
	t.rowsRead.Set(earlier.Sum())
	for _, status := range Statuses() {
		t.byStatus[status] = engine.NewCounter(ctx, "rows/"+string(status)).As(engine.CountsStatus)
		t.byStatus[status].Set(earlier[status])
	}
	t.byStatus[Unchecked].As(engine.CountsUnchecked)
	return t
}

func (t *tally) read() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.rowsRead.Add(1)
	if t.closed { // the producer may be the last to hear
		t.byStatus[Unchecked].Add(1)
	}
}

func (t *tally) settle(rows []Row) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := range rows {
		t.byStatus[rows[i].Verdict.Status].Add(1)
	}
	t.settled.Add(len(rows))
}

// close counts the rows that are still on their way as unchecked.
func (t *tally) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.byStatus[Unchecked].Add(t.rowsRead.Value() - t.settled.Value())
	t.closed = true
}
