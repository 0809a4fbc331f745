package workbook

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"canopy/engine"
	"canopy/engine/watch"
)

// ErrOtherCourse means that the watched test did not fail as the judged one had.
var ErrOtherCourse = errors.New("the test took another course on the real clock")

// HasTree reports whether a tree can show the failure.
func (v Verdict) HasTree() bool {
	return v.test != "" && (v.Outcome == Failed || v.Outcome == Panicked)
}

// Opening returns the place at which to show the program, which has a file at least:
// the first that has to do with the verdict, or else the exercise's function.
func (v Verdict) Opening() engine.Location {
	if len(v.Places) > 0 {
		return v.Places[0]
	}
	name := v.File
	if v.Files[name] == nil {
		name = slices.Min(slices.Collect(maps.Keys(v.Files)))
	}
	at := engine.Location{File: name, Line: 1}
	if found := exportedFunction.FindIndex(v.Files[name]); found != nil {
		at.Line += bytes.Count(v.Files[name][:found[0]], []byte("\n"))
	}
	return at
}

var exportedFunction = regexp.MustCompile(`(?m)^func [A-Z]`)

// Tree returns the program's goroutines, contexts and channels at the moment of a
// failure. Watch cannot see contexts inside synctest, so the test runs again on the
// real clock. The errors are those of [watch.Build], and [ErrOtherCourse].
func (b *Book) Tree(ctx context.Context, v Verdict) (*engine.Snapshot, error) {
	c := b.trees
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.fill(v.Work); err != nil {
		return nil, err
	}
	binary, err := watch.Build(ctx, watch.Config{Package: "./" + v.ID, Test: true, Dir: c.dir, Env: append([]string{"PRACTICE_CLOCK=real"}, c.env...)})
	if err != nil {
		return nil, err
	}
	defer binary.Remove()
	const tries = 3 // a busy computer can upset the test's timing
	for range tries {
		s, err := c.watchFailure(ctx, binary, v)
		if !errors.Is(err, ErrOtherCourse) {
			return s, err
		}
	}
	return nil, ErrOtherCourse
}

// watchLimit is a little longer than the tests' own limit.
const watchLimit = 8 * time.Second

func (c *copyOfModule) watchFailure(ctx context.Context, binary *watch.Binary, v Verdict) (*engine.Snapshot, error) {
	said, output, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer said.Close()
	program, err := binary.Start(watch.Options{Args: []string{"-test.run=^" + v.test + "$"}, Output: output, Until: watchLimit})
	_ = output.Close()
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, program.Kill)()
	again := reader{Verdict: Verdict{Work: v.Work}, module: c.dir}
	again.readAll(said)
	<-program.Done()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case again.Outcome != v.Outcome || again.Detail != v.Detail:
		return nil, ErrOtherCourse
	}
	return withoutTheTest(program.Snapshot(engine.Query{}), filepath.Join(c.dir, v.ID), v.Opening()), program.Err()
}

func (r *reader) readAll(output io.Reader) {
	lines := bufio.NewReader(output)
	for line, _, err := lines.ReadLine(); err == nil; line, _, err = lines.ReadLine() {
		r.read(string(line))
	}
}
