package importer_test

import (
	"context"
	"io"
	"maps"
	"strconv"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"canopy/engine"
	"canopy/engine/importer"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A rig is a source, a directory and a store that keep their own record. Every
// seventh row is empty, and a row's address is its number.
type rig struct {
	importer.Config
	rows int
	tick time.Duration // a check takes 2 to 6

	// Hooks, which run outside the lock.
	onRead  func(number int) error
	onCheck func(ctx context.Context, number, attempt int) error
	onSave  func() error

	mu           sync.Mutex
	read         int
	attempts     map[int]int
	given, saved map[int]importer.Status
	repeats      []int // rows answered or saved twice
}

func newRig(rows int, tick time.Duration) *rig {
	r := &rig{rows: rows, tick: tick, attempts: map[int]int{}, given: map[int]importer.Status{}, saved: map[int]importer.Status{}}
	r.Config = importer.Config{
		Source: r, Directory: r, Store: r, Workers: 3, Buffer: 4, Batch: 2, Total: rows,
		Restarts: engine.RestartPolicy{Delay: tick + 1},
		Cleanup:  func(ctx context.Context) error { return engine.Sleep(ctx, 3*tick) },
	}
	return r
}

func (r *rig) Next(ctx context.Context) (row importer.Row, err error) {
	if r.onRead != nil {
		err = r.onRead(r.read + 1)
	}
	if err == nil && r.read%10 == 9 {
		err = engine.Sleep(ctx, 8*r.tick)
	}
	if err == nil && r.read == r.rows {
		err = io.EOF
	}
	if err != nil {
		return row, err
	}
	r.read++
	row.Number, row.Address.Text = r.read, strconv.Itoa(r.read)
	if r.read%7 == 0 {
		row.Verdict.Status = importer.Empty
	}
	return row, nil
}

func (r *rig) Check(ctx context.Context, address importer.Address) (importer.Verdict, error) {
	number, _ := strconv.Atoi(address.Text)
	r.mu.Lock()
	r.attempts[number]++
	attempt := r.attempts[number]
	r.mu.Unlock()
	if err := engine.Sleep(ctx, time.Duration(2+number%5)*r.tick); err != nil {
		return importer.Verdict{}, err
	}
	if r.onCheck != nil {
		if err := r.onCheck(ctx, number, attempt); err != nil {
			return importer.Verdict{}, err
		}
	}
	status := []importer.Status{importer.Found, importer.Ambiguous, importer.NotFound}[number%3]
	r.note(r.given, number, status)
	return importer.Verdict{Status: status}, nil
}

func (r *rig) Save(ctx context.Context, rows []importer.Row) error {
	err := engine.Sleep(ctx, 3*r.tick)
	if err == nil && r.onSave != nil {
		err = r.onSave()
	}
	if err != nil {
		return err
	}
	for _, row := range rows {
		r.note(r.saved, row.Number, row.Verdict.Status)
	}
	return nil
}

func (r *rig) note(record map[int]importer.Status, number int, status importer.Status) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if record[number] != "" {
		r.repeats = append(r.repeats, number)
	}
	record[number] = status
}

// simulate runs the rig to its end, which must come within a virtual hour.
func (r *rig) simulate(t *testing.T, seed uint64, root engine.Strategy, cues ...string) (*engine.Snapshot, error) {
	t.Helper()
	sim := engine.NewSimulation(seed, "import", importer.New(r.Config).Run, root)
	defer sim.Close()
	var script []engine.Cue
	for _, text := range cues {
		cue, err := engine.ParseCue(text)
		if err != nil {
			t.Fatal(err)
		}
		script = append(script, cue)
	}
	sim.Schedule(script...)
	err := sim.Run(engine.Moment{At: time.Hour})
	return sim.Snapshot(engine.Query{}), err
}

// audit compares the counters with the rig's own record of a run that has ended.
func (r *rig) audit(t *testing.T, what string, s *engine.Snapshot) {
	t.Helper()
	if s.Outcome == engine.OutcomeRunning || s.Outcome == engine.OutcomeDeadlock {
		t.Fatalf("%s: the outcome is %s", what, s.Outcome)
	}
	if s.Outcome == engine.OutcomeDone && r.read != r.rows {
		t.Fatalf("%s: done after %d of %d rows", what, r.read, r.rows)
	}
	if len(r.repeats) > 0 {
		t.Fatalf("%s: rows %v were answered or saved twice", what, r.repeats)
	}
	for number, status := range r.given {
		if r.onSave == nil && r.saved[number] != status {
			t.Fatalf("%s: row %d was %s, and the store has %q", what, number, status, r.saved[number])
		}
	}
	want, got := importer.Counts{importer.Unchecked: r.read - len(r.saved)}, importer.Counts{}
	for _, status := range r.saved {
		want[status]++
	}
	for _, status := range importer.Statuses() {
		want[status] += 0
		got[status] = s.Counter("rows/" + string(status))
	}
	if !maps.Equal(got, want) || s.Counter("rows/read") != r.read || s.Counter("rows") != len(r.saved) {
		t.Fatalf("%s: the counters are %v, want %v of %d read", what, s.Counters, want, r.read)
	}
	for _, event := range s.Events {
		if event.Kind == engine.EventNote && len(event.Text) > 64 {
			t.Fatalf("%s: the note %q is too long", what, event.Text)
		}
	}
}
