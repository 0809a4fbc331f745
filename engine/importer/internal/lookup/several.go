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

	others := newPoll(ctx, len(s.directories))
	for i, d := range s.directories {
		err := group.SpawnKey(ctx, s.keys[i], func(ctx context.Context) (importer.Verdict, error) {
			ask := func() (importer.Verdict, error) { return s.ask(ctx, group, d, address) }
			if s.replicas {
				return ask()
			}
			verdict, err := others.count(d, ask)
			if err != nil || verdict.Status == importer.Found {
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

func (s *several) ask(ctx context.Context, group *engine.Group[importer.Verdict], d Directory, address importer.Address) (verdict importer.Verdict, err error) {
	err = engine.Work(ctx, "checks "+address.Text, func(ctx context.Context) error {
		verdict, err = d.Check(ctx, address)
		return err
	})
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
	left   atomic.Int32
	gap    atomic.Pointer[string] // why one of them gave no answer
	closed *engine.Future[struct{}]
	close  func(struct{}, error) bool
}

func newPoll(ctx context.Context, providers int) *poll {
	p := &poll{}
	p.left.Store(int32(providers))
	p.closed, p.close = engine.NewFuture[struct{}](ctx, "the other directories")
	return p
}

// count calls ask, and notes anything but a match, a panic too.
func (p *poll) count(d Directory, ask func() (importer.Verdict, error)) (verdict importer.Verdict, err error) {
	defer func() {
		if verdict.Status == importer.Found {
			return
		}
		if fault, ok := errors.AsType[*importer.Fault](err); ok {
			p.gap.Store(new(fault.Error()))
		} else if verdict.Status == "" {
			p.gap.Store(new(d.Name() + ": no answer"))
		}
		if p.left.Add(-1) == 0 {
			p.close(struct{}{}, nil)
		}
	}()
	return ask()
}

// confirm holds a miss back until no provider can still match.
func (p *poll) confirm(ctx context.Context, miss importer.Verdict) (importer.Verdict, error) {
	if _, err := p.closed.Await(ctx); err != nil {
		return importer.Verdict{}, err
	}
	if gap := p.gap.Load(); gap != nil {
		return importer.Verdict{Status: importer.Unchecked, Note: "no match so far, and a directory failed: " + *gap}, nil
	}
	return miss, nil
}
