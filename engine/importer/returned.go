package importer

import (
	"context"

	"canopy/engine"
)

// returnRow leaves the row of a cancelled worker to the others.
func (w *worker) returnRow() {
	if w.holding {
		w.holding = false
		w.returned <- w.row // there is room, since a worker is cancelled only once
	}
}

// takeReturned takes over a cancelled worker's row, if there is one.
func (w *worker) takeReturned() bool {
	select {
	case w.row = <-w.returned:
		w.holding = true
	default:
	}
	return w.holding
}

// recoverRows returns the rows of workers that failed, and were cancelled before
// their restart. Such a worker runs no code, so it cannot return its row itself.
// Every worker calls this as it ends, so it reads the whole team only after a new cancel.
func (im *Import) recoverRows(ctx context.Context) {
	im.recovering.Lock()
	defer im.recovering.Unlock()
	tree, path := engine.TreeOf(ctx), im.workers.Path()
	scope := tree.Snapshot(engine.Query{Budget: 1, Recent: 1, Keep: path}).Find(path)
	if scope == nil || scope.Tally[engine.Cancelled] == im.cancels {
		return
	}
	im.cancels = scope.Tally[engine.Cancelled]
	ended := map[string]bool{}
	for _, node := range tree.Snapshot(engine.Query{Recent: 1}).Nodes {
		ended[node.Path] = node.State == engine.Cancelled
	}
	for i := range im.team {
		if w := &im.team[i]; ended[w.path] {
			w.returnRow()
		}
	}
}
