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
	Answer(address string) (verdict importer.Verdict, known bool, err error)
}

// Once asks a directory once for equal addresses. It must be both the import's
// directory and its store: it holds a verdict only until that has been saved,
// so its own memory stays flat.
type Once struct {
	directory importer.Directory
	memory    Memory

	mu      sync.Mutex
	unsaved map[string]*answer
}

// An answer is the zero Verdict if the worker that asked got none.
type answer = engine.Future[importer.Verdict]

// NewOnce puts memory in front of directory.
func NewOnce(directory importer.Directory, memory Memory) *Once {
	return &Once{directory: directory, memory: memory, unsaved: map[string]*answer{}}
}

// Check waits for a worker that is asking the same, and takes over if that one
// fails or is cancelled.
func (o *Once) Check(ctx context.Context, address importer.Address) (verdict importer.Verdict, err error) {
	mine, settle := engine.NewFuture[importer.Verdict](ctx, "the same address")
	for theirs := o.claim(address.Text, mine); theirs != nil; theirs = o.claim(address.Text, mine) {
		if verdict, err := theirs.Await(ctx); err != nil || verdict.Status != "" {
			return verdict, err
		}
	}
	defer func() {
		if !verdict.Status.IsAnswer() {
			o.forget(address.Text)
		}
		settle(verdict, nil)
	}()
	verdict, known, err := o.memory.Answer(address.Text)
	if !known && err == nil {
		verdict, err = o.directory.Check(ctx, address)
	}
	if err != nil {
		return importer.Verdict{}, err
	}
	return verdict, nil
}

// Save stores rows, and leaves their addresses to the memory.
func (o *Once) Save(ctx context.Context, rows []importer.Row) error {
	if err := o.memory.Save(ctx, rows); err != nil {
		return err
	}
	for i := range rows {
		if rows[i].Verdict.Status.IsAnswer() {
			o.forget(rows[i].Address.Text)
		}
	}
	return nil
}

// claim returns the answer that is on its way, or else files mine and returns nil.
func (o *Once) claim(address string, mine *answer) *answer {
	o.mu.Lock()
	defer o.mu.Unlock()
	theirs := o.unsaved[address]
	if theirs == nil {
		o.unsaved[address] = mine
	}
	return theirs
}

func (o *Once) forget(address string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.unsaved, address)
}
