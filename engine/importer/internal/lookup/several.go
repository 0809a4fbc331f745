package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"canopy/engine"
	"canopy/engine/importer"
)

type several struct {
	directories []importer.Directory
	keys        []string // the tasks' names
	replicas    bool
}

// Several asks directories at once. Of replicas, it takes what the first to finish says.
// Otherwise it takes the first match: a miss stands only once all have missed, and a
// failure only if all have failed. If some missed and the rest failed, the verdict is
// unchecked, so that a later run asks again.
func Several(directories []importer.Directory, names []string, replicas bool) importer.Directory {
	s := &several{directories: directories, replicas: replicas}
	for i, key := range names {
		if slices.Contains(s.keys, key) { // two paths on one host
			key += fmt.Sprintf(" (%d)", i+1)
		}
		s.keys = append(s.keys, key)
	}
	return s
}

// errNoMatch keeps a provider's miss from deciding a row while another may match.
var errNoMatch = errors.New("no match")

// An outcome decides a row. A fatal fault is one, and not a task's failure, so
// that a refused key cannot go unnoticed while another directory answers.
type outcome struct {
	verdict importer.Verdict
	fatal   error
}

// Check opens a task group for the address.
func (s *several) Check(ctx context.Context, address importer.Address) (importer.Verdict, error) {
	group := engine.NewGroup[outcome](ctx, "lookup")
	defer group.Dispose(ctx)
	group.SuppressErrors() // a loser's failure is not the row's

	var misses atomic.Int32
	var miss atomic.Pointer[importer.Verdict]
	for i, d := range s.directories {
		err := group.SpawnKey(ctx, s.keys[i], func(ctx context.Context) (o outcome, err error) {
			err = engine.Work(ctx, "checks %s", func(ctx context.Context) (err error) {
				o.verdict, err = d.Check(ctx, address)
				return err
			}, address.Text)
			if fault, ok := errors.AsType[*importer.Fault](err); ok && fault.Kind == importer.Fatal {
				return outcome{fatal: fault}, nil
			}
			if !s.replicas && err == nil && o.verdict.Status != importer.Found {
				miss.Store(new(o.verdict))
				misses.Add(1)
				err = errNoMatch
			}
			return o, err
		})
		if err != nil {
			return importer.Verdict{}, err
		}
	}
	first := group.Any
	if s.replicas {
		first = group.Race
	}
	winner, err := first().Await(ctx)
	fault, failed := errors.AsType[*importer.Fault](err)
	switch {
	case int(misses.Load()) == len(s.directories):
		return *miss.Load(), nil
	case miss.Load() != nil && failed:
		return importer.Verdict{Status: importer.Unchecked, Note: "no match so far, and a directory failed: " + fault.Error()}, nil
	}
	return winner.verdict, cmp.Or(err, winner.fatal)
}
