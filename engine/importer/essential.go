package importer

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"canopy/engine"
)

// An essential is a coroutine that the import cannot do without. It never
// restarts: a second producer would not know which row the first one held.
type essential struct {
	engine.Coroutine
	lost atomic.Bool // it ended before its work was done
}

// spawnEssential runs body once ready has settled, and calls interrupt if body
// ends early.
func spawnEssential(ctx context.Context, name string, ready *engine.Future[struct{}],
	interrupt func(), body func(context.Context) error,
) *essential {
	e := &essential{}
	e.Coroutine = engine.Spawn(ctx, name, func(ctx context.Context) error {
		// Even a cancelled body has to run, to close its channel.
		_ = engine.Shield(ctx, engine.Forever, func(ctx context.Context) error {
			_, err := ready.Await(ctx)
			return err
		})
		complete := false
		defer func() { // also after a panic
			if complete {
				return
			}
			e.lost.Store(true)
			interrupt()
			if value := recover(); value != nil {
				err, _ := value.(error)
				panic(engine.NoRestart(cmp.Or(err, fmt.Errorf("%v", value))))
			}
		}()
		err := body(ctx)
		complete = err == nil
		return engine.NoRestart(err)
	})
	return e
}

// loss returns the failure or cancellation that ended e early, or nil.
func (e *essential) loss(ctx context.Context) error {
	if !e.lost.Load() {
		return nil
	}
	return cmp.Or(e.Await(ctx), fmt.Errorf("%s ended early", e.Path()))
}

// cancelled reports whether the coroutine was told to stop, rather than made to fail.
func cancelled(ctx context.Context) bool {
	cause, ok := context.Cause(ctx).(*engine.Cancellation) //nolint:errorlint // a ctx's cause is not wrapped
	return ok && cause.Reason != engine.ByInjection
}
