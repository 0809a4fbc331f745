package lookup

import (
	"context"
	"sync"

	"canopy/engine"
	"canopy/engine/importer"
)

// A Memory is a store that can find a saved verdict by its address.
type Memory interface {
	importer.Store
	Answer(address string) (importer.Verdict, error) // the zero Verdict if there is none
}

// Once asks a directory once for equal addresses. It must be both the import's
// directory and its store: it holds a verdict only until that has been saved,
// so its own memory stays flat.
type Once struct {
	directory importer.Directory
	memory    Memory

	// unsaved has a future for each address, with the zero Verdict if the worker that asked got none.
	unsaved sync.Map
}

// NewOnce puts memory in front of directory.
func NewOnce(directory importer.Directory, memory Memory) *Once {
	return &Once{directory: directory, memory: memory}
}

// Check waits for a worker that is asking the same, and takes over if that one
// fails or is cancelled.
func (o *Once) Check(ctx context.Context, address importer.Address) (verdict importer.Verdict, err error) {
	mine, settle := engine.NewFuture[importer.Verdict](ctx, "the same address")
	for {
		theirs, asked := o.unsaved.LoadOrStore(address.Text, mine)
		if !asked {
			break
		}
		if verdict, err := theirs.(*engine.Future[importer.Verdict]).Await(ctx); err != nil || verdict.Status != "" {
			return verdict, err
		}
	}
	defer func() {
		if !verdict.Status.IsAnswer() {
			o.unsaved.Delete(address.Text)
		}
		settle(verdict, nil)
	}()
	verdict, err = o.memory.Answer(address.Text)
	if err != nil || verdict.Status != "" {
		return verdict, err
	}
	return o.directory.Check(ctx, address)
}

// Save stores rows, and leaves their addresses to the memory.
func (o *Once) Save(ctx context.Context, rows []importer.Row) error {
	if err := o.memory.Save(ctx, rows); err != nil {
		return err
	}
	for i := range rows {
		if rows[i].Verdict.Status.IsAnswer() {
			o.unsaved.Delete(rows[i].Address.Text)
		}
	}
	return nil
}
