// Package job is the real import: it joins a CSV file, directories and a SQLite
// store to the import service, and writes the checked file. docs/import.md
// describes it for users.
package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"canopy/engine"
	"canopy/engine/importer"
	"canopy/engine/importer/internal/lookup"
	"canopy/engine/importer/internal/store"
	"canopy/engine/importer/internal/table"
)

// Code holds the files in which a job's coroutines wait, for the code pane.
var Code = []fs.FS{importer.Code, lookup.Code}

// A Job is an import that is ready to run. It holds the database until Close.
type Job struct {
	config      Config
	directories *directories
	input       *input
	output      *output
	db          *store.Store
	saved       *store.Import
}

// Open reads the input through once, and checks everything that can be checked
// without a request. An error means wrong usage or a file that cannot be used.
// The database is opened last, so a refusal writes nothing.
func Open(config Config) (*Job, error) {
	j := &Job{config: config}
	if err := j.open(); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

func (j *Job) open() (err error) {
	c := &j.config
	if err := c.complete(); err != nil {
		return err
	}
	if j.directories, err = openDirectories(c); err != nil {
		return err
	}
	if j.input, err = openInput(c); err != nil {
		return err
	}
	if !j.directories.remote() {
		j.directories.embedded.Survey(j.input.Sample)
	} else if c.NoHeader && len(c.Columns) == 0 && len(j.input.Layout.Header) > 1 {
		return errors.New("with --no-header, give the address columns' numbers with --column, so that no other column goes to a server")
	}
	c.Out, c.DB = j.input.defaultPaths(c.Out, c.DB)
	if j.output, err = claimOutput(c.Out, c.DB, j.input); err != nil {
		return err
	}
	if j.db, err = store.Open(c.DB, j.input.perm()); err != nil {
		return j.advise(err)
	}
	if _, err := j.output.replaceable(j.db); err != nil {
		return j.output.explain(err)
	}
	j.saved, err = j.db.Begin(store.Input{
		File:        j.input.key,
		Columns:     strings.Join(j.input.Layout.ColumnNames(), ", "),
		Directory:   j.directories.id,
		Rows:        j.input.Rows,
		Fingerprint: j.input.fingerprint(j.directories.id),
		KeepAnswers: j.directories.remote(),
	})
	return j.advise(err)
}

// advise says how to go on without the database. A new one has no record of the checked file.
func (j *Job) advise(err error) error {
	switch {
	case err == nil:
		return nil
	case j.output.occupied():
		return fmt.Errorf("%w; to start afresh, give new names with both --db and --out", err)
	}
	return fmt.Errorf("%w; to start afresh, give a new name with --db", err)
}

// Notices returns what the user should be told before the first request.
func (j *Job) Notices() []string { return j.directories.notices }

// Run checks the rows that have no verdict yet, and then writes the checked
// file, also after a cancel or a failure. A run that gets no answer replaces no
// earlier result. Run calls watch, if set, once the tree is whole; no row is read
// until watch returns. The one exception is a database that cannot be read: then
// there is no tree, and the summary has the error.
//
// Running again goes on where the last run stopped.
func (j *Job) Run(ctx context.Context, watch func(*engine.Tree)) Summary {
	s := Summary{
		Input: j.input.name, DB: j.config.DB, Rows: j.input.Rows,
		Columns: j.input.Layout.ColumnNames(), Embedded: !j.directories.remote(), Country: j.config.Country,
		Titles: j.input.Layout.Titles, NonLatin: mostlyNonLatin(j.input.Sample),
	}
	source, err := newSource(j.input, j.saved)
	if err != nil {
		s.Err, s.Counts = err, importer.Counts{importer.Unchecked: s.Rows}
		return s
	}
	s.Resumed = source.earlier.Sum()

	var tree *engine.Tree
	tree, s.Err = serve(ctx, j.service(source), watch)
	s.Counts = countsOf(tree, s.Rows)
	s.Slowed = slices.ContainsFunc(j.directories.patients, (*lookup.Patient).Slowed)

	noVerdict := s.Counts.Answers() == 0 && s.Counts[importer.Unchecked] > 0
	if s.Kept = noVerdict && j.output.occupied(); !s.Kept {
		if s.Guarded, s.OutErr = j.writeChecked(); s.OutErr == nil {
			s.Out = j.config.Out
		}
	}
	s.Err = cmp.Or(s.Err, j.saved.Finish(!noVerdict))
	return s
}

// writeChecked returns the number of cells that it kept from running as formulas.
func (j *Job) writeChecked() (guarded int, err error) {
	layout := j.input.Layout
	// Excel saves plain CSV with CR or CRLF, and reads it as UTF-8 only after a byte-order mark.
	if j.input.ASCII && !layout.BOM && layout.LineEnd != "\n" {
		if layout.BOM, err = j.saved.HasNonASCII(); err != nil {
			return 0, err
		}
	}
	err = j.output.write(j.db, func(to io.Writer) error {
		writer := table.NewWriter(to, layout)
		defer func() { guarded = writer.Guarded }()
		return merge(writer, j.input, j.saved)
	})
	return guarded, err
}

// serve runs the service. ctx is heeded only once the tree is whole, so that
// watch is called however early the cancel comes.
func serve(ctx context.Context, service importer.Config, watch func(*engine.Tree)) (tree *engine.Tree, err error) {
	inner, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancel(nil)
	unfollow := func() bool { return false }
	err = engine.Run(inner, "import", func(root context.Context) error {
		service.Started = func(t *engine.Tree) {
			if tree = t; watch != nil {
				watch(t)
			}
			unfollow = context.AfterFunc(ctx, func() { cancel(context.Cause(ctx)) })
			if ctx.Err() != nil {
				<-root.Done()
			}
		}
		return importer.New(service).Run(root)
	})
	unfollow()
	return tree, err
}

func (j *Job) service(source *source) importer.Config {
	c := importer.Config{
		Source: source, Directory: j.directories.build(&j.config), Store: j.saved,
		Workers: j.directories.workers, Buffer: j.config.Buffer, Strategy: j.config.Strategy,
		Total: j.input.Rows, Earlier: source.earlier, Batch: j.input.rowsPerBatch(),

		// The window is long enough for a dead server to use up the budget.
		Restarts: engine.RestartPolicy{Budget: 10 + j.directories.workers, Window: 2 * time.Minute},
	}
	if j.directories.remote() {
		once := lookup.NewOnce(c.Directory, j.saved)
		c.Directory, c.Store = once, once
		// An answer that a kill loses has to be asked for again, so few may wait.
		c.Batch, c.Linger = min(c.Batch, max(100, 10*c.Workers)), 100*time.Millisecond
	}
	return c
}

// countsOf counts the rows that were never read as unchecked too.
func countsOf(tree *engine.Tree, rows int) importer.Counts {
	snapshot := tree.Snapshot(engine.Query{Budget: 1, Recent: 1})
	counts := importer.Counts{}
	for _, status := range importer.Statuses() {
		counts[status] = snapshot.Counter(importer.StatusCounter(status))
	}
	counts[importer.Unchecked] += rows - counts.Sum()
	return counts
}

// Close lets go of the database, the checked file, the copy of the input and the connections.
func (j *Job) Close() error {
	var err error
	if j.db != nil {
		err = j.db.Close()
	}
	if j.output != nil {
		err, j.output = errors.Join(err, j.output.lock.Release()), nil
	}
	if j.input != nil {
		j.input.close()
	}
	if j.directories != nil {
		j.directories.close()
	}
	return err
}
