package importer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"canopy/engine"
)

const (
	// maxAttempts keeps one bad row from restarting its worker forever.
	maxAttempts = 3
	// probeRows is how many rejections in a row, from the start, show a wrong request.
	probeRows    = 10
	cleanupLimit = 5 * time.Second
)

// A worker outlives its coroutine's failures, so a restart retries the row.
type worker struct {
	*Import
	path     string
	row      Row
	holding  bool
	attempts int   // at row
	failure  error // of the last attempt
}

func (w *worker) run(ctx context.Context) error {
	defer w.cleanUp(ctx)
	for {
		if more, err := w.take(ctx); !more {
			return err
		}
		if err := w.check(ctx); err != nil {
			return err
		}
		if err := w.results.Send(ctx, w.row); err != nil {
			return err // the worker still holds the row, so its verdict is not lost
		}
		w.holding = false
	}
}

// take finds the worker a row, and reports whether there is one.
func (w *worker) take(ctx context.Context) (more bool, err error) {
	if w.holding {
		return true, nil
	}
	w.attempts, w.failure = 0, nil
	if w.takeReturned() {
		return true, nil
	}
	w.row, err = w.queue.Receive(ctx)
	if errors.Is(err, engine.ErrClosed) {
		w.recoverRows(ctx)
		return w.takeReturned(), context.Cause(ctx)
	}
	w.holding = err == nil
	return w.holding, err
}

// check gives the row its verdict. An address that the directory does not know
// has a verdict too: only a directory that fails is an error.
func (w *worker) check(ctx context.Context) error {
	if w.row.Verdict.Status != "" {
		return nil
	}
	if w.attempts == maxAttempts {
		w.row.Verdict = unchecked(w.failure)
		return nil
	}
	w.attempts++
	probe := w.probes.Load() < probeRows && w.probes.Add(1) <= probeRows
	var verdict Verdict
	err := engine.Work(ctx, "checks %s", func(ctx context.Context) (err error) {
		verdict, err = w.config.Directory.Check(ctx, w.row.Address)
		return err
	}, w.row.Address.Text)
	_, taskCancelled := errors.AsType[*engine.Cancellation](err)
	switch {
	case err == nil:
		w.row.Verdict = verdict
	case ctx.Err() != nil:
		w.attempts-- // the row is not to blame
	case taskCancelled: // something below the worker was cancelled, and that never goes up
		w.row.Verdict = Verdict{Status: Unchecked, Note: "the check was cancelled"}
		return nil
	default:
		return w.blame(ctx, err, probe)
	}
	return err
}

// blame decides whose fault a failed check is: the row's, the worker's, or the whole import's.
func (w *worker) blame(ctx context.Context, err error, probe bool) error {
	w.failure = err
	fault, ok := errors.AsType[*Fault](err)
	if !ok || fault.Kind == Transient {
		return err
	}
	if fault.Kind == Rejected {
		if !probe || w.rejected.Add(1) < probeRows || w.config.Earlier.Answers() > 0 {
			w.row.Verdict = unchecked(fault)
			return nil
		}
		err = &Fault{Kind: Fatal, Directory: fault.Directory, Reason: fmt.Sprintf(
			"the first %d addresses were all rejected, so check the URL and the address column: %s", probeRows, fault.Reason)}
	}
	engine.Note(ctx, "Every address would fail this way, so all workers stop.")
	w.workers.SetStrategy(engine.FailTogether)
	return err
}

// cleanUp leaves a cancelled worker's row to the others. A failed one keeps it.
func (w *worker) cleanUp(ctx context.Context) {
	if !cancelled(ctx) {
		return
	}
	w.returnRow()
	if w.config.Cleanup != nil {
		if err := engine.Shield(ctx, cleanupLimit, w.config.Cleanup); err != nil {
			engine.Note(ctx, "Cleanup failed: %v", err)
		}
	}
}

// unchecked is the verdict that says why there is none. failure is nil after a panic.
func unchecked(failure error) Verdict {
	if failure == nil {
		return Verdict{Status: Unchecked, Note: "the check failed"}
	}
	if fault, ok := errors.AsType[*Fault](failure); ok {
		failure = fault
	}
	return Verdict{Status: Unchecked, Note: failure.Error()}
}
