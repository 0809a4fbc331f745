package load

import (
	"context"
	"errors"
	"iter"
	"sync/atomic"
	"testing"
	"time"

	"practice/internal/check"
)

type fakeDatabase struct {
	t              *check.T
	takes          time.Duration
	err            error
	hangs          bool // with every row but the first
	running, saved atomic.Int32
}

func (d *fakeDatabase) Save(ctx context.Context, row int) error {
	d.t.Expect(d.running.Add(1) <= 3, "There are 3 workers, but more than 3 saves run at the same time.")
	defer d.running.Add(-1)
	takes := d.takes
	if d.hangs && row > 0 {
		takes = check.Forever
	}
	if err := check.Work(ctx, takes); err != nil {
		return err
	}
	d.saved.Add(1 << (row % 16))
	return d.err
}

// file has count rows, and reading each takes some time.
func file(t *check.T, count int, takes time.Duration) iter.Seq[int] {
	return func(yield func(int) bool) {
		for row := range count {
			t.Expect(row < 2000, "Load has read thousands of rows that it cannot save. It must stop reading.")
			check.Sleep(takes)
			if !yield(row) {
				return
			}
		}
	}
}

func TestStopsWhenTheDatabaseIsDown(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ctx, db := check.Caller(check.Forever), &fakeDatabase{t: t, takes: check.Step, err: errors.New("database is down")}
		t.Call(4*check.Step, "Every save has failed, but Load did not return.", func() {
			err := Load(ctx, db, file(t, 1e9, 0), 3)
			t.Expect(errors.Is(err, db.err), "The first error was %q, but Load returned the error %v.", db.err, err)
		})
	})
}

func TestSavesEveryRow(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ctx, db := check.Caller(check.Forever), &fakeDatabase{t: t, takes: 2 * check.Step}
		t.Call(7*check.Step, "Load did not return in the time that 3 workers need for 9 rows.", func() {
			err := Load(ctx, db, file(t, 9, 0), 3)
			t.Expect(err == nil, "Every save works, but Load returned the error %q.", err)
			t.Expect(db.saved.Load() == 1<<9-1, "Load returned nil, but it had not saved each row exactly once.")
		})
	})
}

func TestReportsACancel(t *testing.T) {
	for range 30 { // a select with two ready cases picks one at random
		check.Run(t, func(t *check.T) {
			ctx := check.Caller(3 * check.Step / 2)
			t.Call(20*check.Step, "The caller cancelled ctx, but Load did not return.", func() {
				err := Load(ctx, &fakeDatabase{t: t}, file(t, 1e9, check.Step), 3)
				t.Expect(errors.Is(err, context.Canceled), "The caller cancelled before all rows were saved, but Load returned the error %v.", err)
			})
		})
	}
}

func TestWaitsForTheOtherWorkers(t *testing.T) {
	check.Run(t, func(t *check.T) {
		ctx, db := check.Caller(check.Forever), &fakeDatabase{t: t, takes: check.Step, err: errors.New("bad row"), hangs: true}
		t.Call(4*check.Step, "One save has failed, but Load did not stop the others.", func() {
			err := Load(ctx, db, file(t, 1e9, 0), 3)
			t.Expect(errors.Is(err, db.err), "The first error was %q, but Load returned the error %v.", db.err, err)
		})
		t.ExpectNoCalls("Load")
	})
}

func TestStopsWhenCtxEnds(t *testing.T) {
	check.Run(t, func(t *check.T) {
		t.ExpectStop("Load", func(ctx context.Context) error {
			return Load(ctx, &fakeDatabase{t: t, takes: check.Forever}, file(t, 1e9, 0), 3)
		})
	})
}
