// Package importer checks a stream of addresses against a directory and saves
// the verdicts. The demo and the real import are this one service, on different
// clocks and with different parts plugged in.
//
//	producer → queue → workers → results → saver        progress
//
// Whichever part is cancelled or fails, under whichever strategy, the import
// goes on or ends. Every row read ends with exactly one [Status], and a verdict
// once obtained is saved.
package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"canopy/engine"
)

// ErrNoWorkers ends an import whose workers have all gone while rows remain.
var ErrNoWorkers = errors.New("no worker is left, and rows remain")

// An Import is one run of the service.
type Import struct {
	config Config
	tally  *tally

	producer, saver *essential
	queue, results  *engine.Channel[Row]
	workers         *engine.Scope
	team            []worker

	// returned holds the rows of cancelled workers, for the others to take over.
	// Unlike a channel of the engine, it serves a coroutine that has been cancelled.
	returned chan Row

	recovering sync.Mutex
	cancels    int // how many workers had been cancelled at the last recoverRows

	probes, rejected atomic.Int32 // the first checks, and those of them that the directory rejected

	readAll     atomic.Bool
	storeFailed atomic.Bool
	checked     latch // ends the saver's pauses
	finished    latch // ends progress
}

// New returns an import that has not started.
func New(config Config) *Import {
	config.Batch = cmp.Or(config.Batch, 100)
	return &Import{config: config, returned: make(chan Row, config.Workers)}
}

// Run is the body of the import's scope: pass it to [engine.Run], once. It
// returns nil only if it came to the end of the rows. Some may be unchecked even so.
func (im *Import) Run(ctx context.Context) error {
	intact, interrupt := context.WithCancel(ctx)
	defer interrupt()
	im.start(ctx, interrupt)

	err := im.workers.Wait(intact, engine.Forever)
	err = im.explain(ctx, err)

	im.workers.Dispose(ctx)
	im.results.Close()
	im.checked.release()
	unsaved := engine.Shield(ctx, engine.Forever, im.saveTheRest)
	im.tally.close()

	err = cmp.Or(err, im.saver.loss(ctx))
	if unsaved != nil {
		return errors.Join(err, unsaved)
	}
	if err == nil {
		im.finished.release()
	}
	return err
}

// start builds the tree. The producer or the saver calls interrupt if it ends early.
func (im *Import) start(ctx context.Context, interrupt func()) {
	c := im.config
	im.tally = newTally(ctx, c.Total, c.Earlier)
	ready, open := engine.NewFuture[struct{}](ctx, "the start")
	defer open(struct{}{}, nil)

	im.producer = spawnEssential(ctx, "producer", ready, interrupt, im.produce)
	im.queue = engine.NewChannel[Row](ctx, "queue", c.Buffer)
	im.workers = engine.NewScope(ctx, "workers", c.Strategy, c.Restarts)
	im.results = engine.NewChannel[Row](ctx, "results", c.Batch)
	im.saver = spawnEssential(ctx, "saver", ready, interrupt, im.save)
	engine.Spawn(ctx, "progress", im.report)

	im.team = make([]worker, c.Workers)
	for i := range im.team {
		name := fmt.Sprint("worker-", i+1)
		im.team[i] = worker{Import: im, path: im.workers.Path() + "/" + name}
		im.workers.Spawn(name, im.team[i].run)
	}
	if c.Started != nil {
		c.Started(engine.TreeOf(ctx))
	}
}

// explain turns the end of the wait for the workers into the import's result.
func (im *Import) explain(ctx context.Context, err error) error {
	if err == context.Canceled { //nolint:errorlint // interrupt gives exactly this
		err = nil
	}
	switch {
	case ctx.Err() != nil:
		return cmp.Or(err, context.Cause(ctx))
	case err != nil:
		engine.Note(ctx, "The import cannot continue without workers. It saves and stops.")
		return err
	case im.producer.lost.Load():
		engine.Note(ctx, "The producer ended before the last row, so the import stops.")
		return im.producer.loss(ctx)
	case im.saver.lost.Load():
		engine.Note(ctx, "The saver has ended, so the import saves the rest and stops.")
		return im.saver.loss(ctx)
	case !im.readAll.Load() || im.queue.Len() > 0:
		return ErrNoWorkers
	}
	return nil
}
