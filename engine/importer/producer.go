package importer

import (
	"context"
	"errors"
	"io"
)

// produce streams the rows into the queue. A full queue holds it back, so
// memory stays flat however long the file is.
func (im *Import) produce(ctx context.Context) error {
	defer func() { // however it ends, or the workers would wait forever
		// Before the close lets the workers end, or the import would blame them.
		im.producer.lost.Store(!im.readAll.Load())
		im.queue.Close()
	}()

	for ctx.Err() == nil {
		row, err := im.config.Source.Next(ctx)
		if errors.Is(err, io.EOF) {
			im.readAll.Store(true)
			return nil
		}
		if err != nil {
			return err
		}
		im.tally.read()
		if err := im.queue.Send(ctx, row); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}
