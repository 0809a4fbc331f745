package scenarios

// What the core lessons need beside their shown code: the world outside, the
// counters and notes, and the callers that start each version.

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"canopy/engine"
)

// A program is one version of a lesson.
type program = func(context.Context, Settings) error

const uploadRows, badRow = 30, 17

// An upload is the file that the orphans lesson imports.
type upload struct {
	taken atomic.Int32
	saved *engine.Counter
}

type importFunc = func(*upload, context.Context) error

func serveUpload(call importFunc) program {
	return func(ctx context.Context, _ Settings) error {
		u := &upload{saved: engine.NewCounter(ctx, "rows")}
		u.saved.SetTotal(uploadRows)
		return u.serve(ctx, call)
	}
}

func (*upload) readFile(ctx context.Context) error {
	return request(ctx, "reads the file", 3*time.Second)
}

// rowsLeft yields each row to one of its callers.
func (u *upload) rowsLeft(yield func(int) bool) {
	for {
		row := int(u.taken.Add(1))
		if row > uploadRows || !yield(row) {
			return
		}
	}
}

func (u *upload) save(ctx context.Context, row int) error {
	if err := saveRow(ctx, row); err != nil {
		return err
	}
	if row == badRow {
		return fmt.Errorf("row %d is bad", row)
	}
	u.saved.Add(1)
	return nil
}

func logUnlessCancelled(ctx context.Context, err error) {
	if ctx.Err() == nil {
		engine.Note(ctx, "A worker logs: %s.", err.Error())
	}
}

// tellUser deals with the import's result, and passes on only the caller's own cancel.
func (u *upload) tellUser(ctx context.Context, err error) error {
	if err == nil {
		engine.Note(ctx, "The import reports success: %d of %d saved.", u.saved.Value(), uploadRows)
		return nil
	}
	errorNotes{
		failure: "upload hears of the error: %s.",
		cancel:  "upload hears of the error: a cancellation.",
		several: "upload hears of the error: %d errors in one.",
	}.tell(ctx, err)
	return ctx.Err()
}

// A shopDB is the database of the scope lesson. Closing it fails the writes under way.
type shopDB struct {
	writers atomic.Int32
	closed  atomic.Bool
}

func saveAndClose(save func(*shopDB, context.Context) error) program {
	return func(ctx context.Context, _ Settings) error {
		db := &shopDB{}
		if err := save(db, ctx); err != nil {
			return err
		}
		db.closed.Store(true)
		engine.Note(ctx, "Closed the database, with %d still writing.", int(db.writers.Load()))
		return nil
	}
}

func (db *shopDB) write(ctx context.Context, label string, takes time.Duration) error {
	db.writers.Add(1)
	defer db.writers.Add(-1)
	err := request(ctx, label, takes)
	if err == nil && db.closed.Load() {
		return errors.New("the database is closed")
	}
	return err
}

func (db *shopDB) writeOrder(ctx context.Context) error {
	return db.write(ctx, "writes the order", 2*time.Second)
}

func (db *shopDB) writeReceipt(ctx context.Context) error {
	return db.write(ctx, "writes the receipt", 2*time.Second)
}

func withWorkers(cruncher, stubborn func(context.Context) error) program {
	return func(ctx context.Context, _ Settings) error { return runWorkers(ctx, cruncher, stubborn) }
}

func uploadFiles(ctx context.Context) error { return keepBusy(ctx, "uploads files") }

// uploadAgain tells of a swallowed cancel, since an upload fails in no other way.
func uploadAgain(ctx context.Context, try int) error {
	engine.Note(ctx, "stubborn swallows the cancel, try %d.", try)
	engine.Compute(ctx, time.Second)
	return uploadFiles(ctx)
}

// servePage loads the page of the deadline lesson, and deals with its timeout.
func servePage(load func(context.Context) error) program {
	return func(ctx context.Context, _ Settings) error {
		err := load(ctx)
		_, gaveUp := errors.AsType[*engine.TimeoutError](err)
		if !gaveUp && !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		engine.Note(ctx, "The page returns a timeout error after %d seconds.", int(engine.Elapsed(ctx).Seconds()))
		return nil
	}
}

// A slowDB is a connection to a database whose queries take seconds.
type slowDB struct {
	background context.Context // keeps the caller's place in the tree, and is never cancelled
}

func connect(ctx context.Context) slowDB { return slowDB{context.WithoutCancel(ctx)} }

func (db slowDB) Query(table string) error { return db.QueryContext(db.background, table) }

func (slowDB) QueryContext(ctx context.Context, table string) error {
	if table == "prices" {
		return request(ctx, "queries the prices", 6*time.Second)
	}
	return request(ctx, "queries the stock", 10*time.Second)
}

func checkUntilOutage(ctx context.Context, s Settings) error {
	geo := newFakeGeo(s, 2*time.Second)
	geo.offerOutage(ctx)
	err := checkAddresses(ctx, geo)
	errorNotes{
		failure: "Wait returned %s.",
		cancel:  "Wait returned a cancellation.",
		several: "Wait returned %d errors in one.",
	}.tell(ctx, err)
	return err
}

var errNoCaptions = errors.New("no captions")

func askForCaptions(ctx context.Context) error {
	if err := request(ctx, "streams the captions", 4*time.Second); err != nil {
		return err
	}
	engine.Note(ctx, "The service that makes the captions goes down.")
	return errNoCaptions
}

func holdCall(run func(context.Context) error) program {
	return func(ctx context.Context, _ Settings) error {
		err := run(ctx)
		switch {
		case err == nil:
			engine.Note(ctx, "The call is over, and reports no error.")
		case engine.OnlyCancelled(err):
			engine.Note(ctx, "The pool needs every part, so the whole call has stopped.")
		}
		return err
	}
}

const jobRows = 30

// A rowJob is the import of the isolate lesson.
type rowJob struct {
	geo            *fakeGeo
	queue          *engine.Channel[int]
	progress, lost *engine.Counter
	started        atomic.Int32 // workers
	told           bool         // the user has got a report
}

func runRowJob(run func(*rowJob, context.Context) error) program {
	return func(ctx context.Context, s Settings) error {
		j := &rowJob{
			geo:      newFakeGeo(s, 1200*time.Millisecond),
			progress: engine.NewCounter(ctx, "rows"),
			lost:     engine.NewCounter(ctx, "lost").As(engine.CountsLost),
		}
		j.geo.failsOn = func(row int) bool { return row == 5 || row == 11 || row == 16 }
		j.progress.SetTotal(jobRows)
		err := run(j, ctx)
		if err == nil && !j.told {
			engine.Note(ctx, "Wait returned no error, at row %d of %d.", j.progress.Value(), jobRows)
		}
		return err
	}
}

func (j *rowJob) startWorkers(workers *engine.Scope, count int) {
	for range count {
		workers.Spawn(fmt.Sprint("worker-", j.started.Add(1)), j.work)
	}
}

func (j *rowJob) check(ctx context.Context, row int) error {
	defer j.progress.Add(1)
	err := j.geo.check(ctx, row)
	if err != nil {
		j.lost.Add(1)
	}
	return err
}

// tellUser reports the rows that were lost. They do not depend on each other, so the rest are still of use.
func (j *rowJob) tellUser(ctx context.Context) {
	j.told = true
	lost := j.lost.Value()
	engine.Note(ctx, "The user is told: %d of %d rows checked, and %d lost.", j.progress.Value()-lost, jobRows, lost)
}

func (*rowJob) log(ctx context.Context, _ *engine.Scope, _ engine.Coroutine, err error) error {
	engine.Note(ctx, "Logged %s.", brief(err))
	return nil
}
