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

// An outcome is a task's result. A fatal fault is one, and not a task's failure, so
// that a refused key cannot go unnoticed while another directory answers.
type outcome struct {
	verdict importer.Verdict
	fatal   error
}

func (o outcome) decides() bool { return o.fatal != nil || o.verdict.Status == importer.Found }

// Check opens a task group for the address.
func (s *several) Check(ctx context.Context, address importer.Address) (importer.Verdict, error) {
	group := engine.NewGroup[outcome](ctx, "lookup")
	defer group.Dispose(ctx)
	group.SuppressErrors() // a loser's failure is not the row's

	others := &poll{}
	others.left.Store(int32(len(s.directories)))
	others.closed, others.close = engine.NewFuture[struct{}](ctx, "the other directories")
	for i, d := range s.directories {
		err := group.SpawnKey(ctx, s.keys[i], func(ctx context.Context) (o outcome, err error) {
			func() {
				defer func() { others.count(s.keys[i], o, err) }() // also after a panic
				o, err = ask(ctx, d, address)
			}()
			if !s.replicas && err == nil && !o.decides() {
				o.verdict, err = others.confirm(ctx, o.verdict)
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
	return winner.verdict, cmp.Or(err, winner.fatal)
}

func ask(ctx context.Context, d importer.Directory, address importer.Address) (o outcome, err error) {
	err = engine.Work(ctx, "checks %s", func(ctx context.Context) (err error) {
		o.verdict, err = d.Check(ctx, address)
		return err
	}, address.Text)
	if fault, ok := errors.AsType[*importer.Fault](err); ok && fault.Kind == importer.Fatal {
		return outcome{fatal: fault}, nil
	}
	return o, err
}

// A poll collects the directories that have no match for one address.
type poll struct {
	left    atomic.Int32
	failure atomic.Pointer[string] // why one of them gave no answer
	closed  *engine.Future[struct{}]
	close   func(struct{}, error) bool
}

func (p *poll) count(name string, o outcome, err error) {
	if fault, ok := errors.AsType[*importer.Fault](err); ok {
		p.failure.Store(new(fault.Error()))
	} else if o.verdict.Status == "" {
		p.failure.Store(new(name + ": no answer"))
	}
	if !o.decides() && p.left.Add(-1) == 0 {
		p.close(struct{}{}, nil)
	}
}

// confirm holds a miss back until no directory can still match.
func (p *poll) confirm(ctx context.Context, miss importer.Verdict) (importer.Verdict, error) {
	_, err := p.closed.Await(ctx)
	if failure := p.failure.Load(); failure != nil {
		miss = importer.Verdict{Status: importer.Unchecked, Note: "no match so far, and a directory failed: " + *failure}
	}
	return miss, err
}
