package importer

import (
	"context"
	"time"

	"canopy/engine"
)

// saveLimit is how long a cancel can be held up by one save.
const saveLimit = time.Minute

// save stores the results. It takes all that is waiting at once, so the slower
// the store, the larger the batches.
func (im *Import) save(ctx context.Context) error {
	var batch []Row
	checking := im.checked.until(ctx)
	return im.results.Each(ctx, func(ctx context.Context, first Row) error {
		batch = im.gather(append(batch[:0], first))
		if err := engine.Shield(ctx, saveLimit, im.storing(batch)); err != nil {
			im.storeFailed.Store(true)
			return err
		}
		im.linger(checking)
		return nil
	})
}

// linger lets a batch gather, and looks often so that a full channel holds nobody up.
func (im *Import) linger(ctx context.Context) {
	const looks = 10
	for range looks {
		if im.config.Linger == 0 || im.results.Len() >= im.config.Batch/3 ||
			engine.Sleep(ctx, im.config.Linger/looks) != nil { // a cancel shows at the next receive
			return
		}
	}
}

// saveTheRest runs once the workers have ended. It stores what the saver could
// not, and why the rows in the hands of failed workers have no verdict.
func (im *Import) saveTheRest(ctx context.Context) error {
	_ = im.saver.Await(ctx) // its end is reported as a loss
	rest := im.gather(nil)
	for _, w := range im.team {
		if w.holding && w.row.Verdict.Status == "" && w.failure != nil {
			w.row.Verdict = unchecked(w.failure)
		}
		if (w.holding || w.takeReturned()) && w.row.Verdict.Status != "" {
			rest = append(rest, w.row)
		}
	}
	if len(rest) == 0 || im.storeFailed.Load() {
		return nil
	}
	return engine.Shield(ctx, saveLimit, im.storing(rest))
}

// gather adds the results that are waiting now.
func (im *Import) gather(batch []Row) []Row {
	for range im.results.Len() {
		if row, ok := im.results.TryReceive(); ok {
			batch = append(batch, row)
		}
	}
	return batch
}

// storing returns the work of saving batch. A row counts once it is safe.
func (im *Import) storing(batch []Row) func(context.Context) error {
	return func(ctx context.Context) error {
		return engine.Work(ctx, "saves results", func(ctx context.Context) error {
			if err := im.config.Store.Save(ctx, batch); err != nil {
				return err
			}
			im.tally.settle(batch)
			return nil
		})
	}
}
