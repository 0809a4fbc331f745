package lookup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"canopy/engine"
	"canopy/engine/importer"
)

type several struct {
	directories []Directory
	keys        []string // the tasks' names
	replicas    bool
	fatal       atomic.Pointer[importer.Fault]
}

// Race asks replicas at once, and takes what the first to finish says.
func Race(replicas []Directory) importer.Directory { return newSeveral(replicas, true) }

// Any asks providers at once, and takes the first match. A miss stands only
// once all have missed, and a failure only if all have failed. If some missed
// and the rest failed, the verdict is unchecked, so that a later run asks again.
func Any(providers []Directory) importer.Directory { return newSeveral(providers, false) }

func newSeveral(directories []Directory, replicas bool) *several {
	s := &several{directories: directories, replicas: replicas}
	for i, d := range directories {
		key := d.Name()
		if slices.Contains(s.keys, key) { // two paths on one host
			key += fmt.Sprintf(" (%d)", i+1)
		}
		s.keys = append(s.keys, key)
	}
	return s
}

// Check opens a task group for the address. A fatal fault of one directory is
// the error of all checks, so that a refused key cannot go unnoticed.
func (s *several) Check(ctx context.Context, address importer.Address) (importer.Verdict, error) {
	if fault := s.fatal.Load(); fault != nil {
		return importer.Verdict{}, fault
	}
	group := engine.NewGroup[importer.Verdict](ctx, "lookup")
	defer group.Dispose(ctx)
	group.SuppressErrors() // a loser's failure is not the row's

	others := &poll{}
	others.left.Store(int32(len(s.directories)))
	others.closed, others.close = engine.NewFuture[struct{}](ctx, "the other directories")
	for i, d := range s.directories {
		err := group.SpawnKey(ctx, s.keys[i], func(ctx context.Context) (importer.Verdict, error) {
			verdict, err := s.ask(ctx, group, others, d, address)
			if s.replicas || err != nil || verdict.Status == importer.Found {
				return verdict, err
			}
			return others.confirm(ctx, verdict)
		})
		if err != nil {
			return importer.Verdict{}, s.blame(err)
		}
	}
	first := group.Any
	if s.replicas {
		first = group.Race
	}
	verdict, err := first().Await(ctx)
	return verdict, s.blame(err)
}

func (s *several) ask(ctx context.Context, group *engine.Group[importer.Verdict], others *poll, d Directory, address importer.Address) (verdict importer.Verdict, err error) {
	defer func() { others.count(d, verdict, err) }() // also after a panic
	err = engine.Work(ctx, "checks %s", func(ctx context.Context) error {
		verdict, err = d.Check(ctx, address)
		return err
	}, address.Text)
	if fault, ok := errors.AsType[*importer.Fault](err); ok && fault.Kind == importer.Fatal {
		s.fatal.Store(fault)
		group.Cancel(ctx)
		return verdict, context.Cause(ctx)
	}
	return verdict, err
}

// blame puts a fatal fault in place of the cancellation that it caused.
func (s *several) blame(err error) error {
	if fault := s.fatal.Load(); fault != nil && err != nil {
		return fault
	}
	return err
}

// A poll collects the providers that have no match for one address.
type poll struct {
	left    atomic.Int32
	failure atomic.Pointer[string] // why one of them gave no answer
	closed  *engine.Future[struct{}]
	close   func(struct{}, error) bool
}

// count notes anything but a match.
func (p *poll) count(d Directory, verdict importer.Verdict, err error) {
	if fault, ok := errors.AsType[*importer.Fault](err); ok {
		p.failure.Store(new(fault.Error()))
	} else if verdict.Status == "" {
		p.failure.Store(new(d.Name() + ": no answer"))
	}
	if verdict.Status != importer.Found && p.left.Add(-1) == 0 {
		p.close(struct{}{}, nil)
	}
}

// confirm holds a miss back until no provider can still match.
func (p *poll) confirm(ctx context.Context, miss importer.Verdict) (importer.Verdict, error) {
	if _, err := p.closed.Await(ctx); err != nil {
		return importer.Verdict{}, err
	}
	if failure := p.failure.Load(); failure != nil {
		return importer.Verdict{Status: importer.Unchecked, Note: "no match so far, and a directory failed: " + *failure}, nil
	}
	return miss, nil
}
