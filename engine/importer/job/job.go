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
	"canopy/engine/importer/internal/web"
)

// Code holds the files in which a job's coroutines wait, for the code pane.
var Code = []fs.FS{importer.Code, lookup.Code}

// PublicNominatim is the one of [Job.PublicHosts] that has a usage policy.
const PublicNominatim = web.PublicNominatim

// A Job is an import that is ready to run once. It holds the database until Close.
type Job struct {
	config      Config
	directories directories
	input       input
	output      output
	source      source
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
	if err := j.directories.open(c); err != nil {
		return err
	}
	if err := j.input.open(c); err != nil {
		return err
	}
	if !j.directories.remote() {
		j.directories.embedded.Survey(j.input.Sample)
	} else if c.NoHeader && len(c.Columns) == 0 && len(j.input.Layout.Header) > 1 {
		return errors.New("with --no-header, give the address columns' numbers with --column, so that no other column goes to a server")
	}
	c.Out, c.DB = j.input.defaultPaths(c.Out, c.DB)
	if err := j.output.claim(c.Out, c.DB, &j.input); err != nil {
		return err
	}
	j.db, err = store.Open(c.DB, j.input.perm())
	if err != nil {
		return j.advise(err)
	}
	if err := j.output.replaceable(j.db); err != nil {
		return j.output.explain(err)
	}
	j.saved, err = j.db.Begin(store.Input{
		File:        j.input.key,
		Columns:     strings.Join(j.input.Layout.ColumnNames, ", "),
		Directory:   j.directories.id,
		Rows:        j.input.Rows,
		Fingerprint: j.input.fingerprint(j.directories.id),
		KeepAnswers: j.directories.remote(),
	})
	if err == nil {
		err = j.source.open(&j.input, j.saved, j.directories.remote())
	}
	if err != nil {
		return j.advise(err)
	}
	return nil
}

// advise says how to go on without the database. A new one has no record of the checked file.
func (j *Job) advise(err error) error {
	if j.output.occupied() {
		return fmt.Errorf("%w; to start afresh, give new names with both --db and --out", err)
	}
	return fmt.Errorf("%w; to start afresh, give a new name with --db", err)
}

// PublicHosts returns the public servers that the job will ask, once a second at most.
func (j *Job) PublicHosts() []string { return j.directories.public }

// Run checks the rows that have no verdict yet, and then writes the checked
// file, also after a cancel or a failure. A run that gets no answer replaces no
// earlier result. Run calls watch once the tree is whole; no row is read
// until watch returns.
func (j *Job) Run(ctx context.Context, watch func(*engine.Tree)) Summary {
	layout := j.input.Layout
	s := Summary{
		DB: j.config.DB, Rows: j.input.Rows, Resumed: j.source.earlier.Sum(), NonLatin: mostlyNonLatin(j.input.Sample),
		Columns: layout.ColumnNames, Titles: layout.Titles, UnsureHeader: layout.UnsureHeader, Rechecked: layout.CheckColumns > 0,
	}
	s.Counts, s.Err = serve(ctx, j.service(), watch)
	s.Counts[importer.Unchecked] += s.Rows - s.Counts.Sum() // those that were never read
	s.Slowed = slices.ContainsFunc(j.directories.clients, (*lookup.Client).Slowed)

	noVerdict, occupied := s.Counts.Answers() == 0 && s.Counts[importer.Unchecked] > 0, j.output.occupied()
	s.Kept = noVerdict && occupied
	if !s.Kept {
		s.OutErr = j.output.write(j.db, func(to io.Writer) error { return j.writeChecked(to, &s) })
	}
	if !s.Kept && s.OutErr == nil {
		s.Out, s.Replaced = j.config.Out, occupied && s.Resumed == 0
	}
	s.Err = cmp.Or(s.Err, j.saved.Finish(!noVerdict))
	return s
}

func (j *Job) writeChecked(to io.Writer, s *Summary) (err error) {
	layout := j.input.Layout
	// Excel saves plain CSV with CR or CRLF, and reads it as UTF-8 only after a byte-order mark.
	if j.input.ASCII && !layout.BOM && layout.LineEnd != "\n" {
		layout.BOM, err = j.saved.HasNonASCII()
	}
	writer := table.NewWriter(to, layout)
	err = errors.Join(err, merge(writer, &j.input, j.saved))
	s.Guarded = writer.Guarded
	return err
}

// serve runs the service. A cancel of ctx reaches it only once the tree is whole,
// so that watch is called however early the cancel comes.
func serve(ctx context.Context, config importer.Config, watch func(*engine.Tree)) (importer.Counts, error) {
	inner, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancel(nil)
	var root context.Context
	config.Started = func(tree *engine.Tree) {
		watch(tree)
		context.AfterFunc(ctx, func() { cancel(context.Cause(ctx)) })
		if ctx.Err() != nil {
			<-root.Done()
		}
	}
	service := importer.New(config)
	err := engine.Run(inner, "import", func(ctx context.Context) error {
		root = ctx
		return service.Run(ctx)
	})
	return service.Counts(), err
}

func (j *Job) service() importer.Config {
	c := importer.Config{
		Source: &j.source, Directory: j.directories.build(&j.config), Store: j.saved,
		Workers: j.config.Workers, Buffer: j.config.Buffer, Strategy: j.config.Strategy,
		Total: j.input.Rows, Earlier: j.source.earlier, Batch: j.input.rowsPerBatch(), Linger: 20 * time.Millisecond,

		// The window is long enough for a dead server to use up the budget.
		Restarts: engine.RestartPolicy{Budget: 10 + j.config.Workers, Window: 2 * time.Minute},
	}
	if j.directories.remote() {
		once := lookup.NewOnce(c.Directory, j.saved)
		c.Directory, c.Store = once, once
		// An answer that a kill loses has to be asked for again, so few may wait.
		c.Batch, c.Linger = min(c.Batch, max(100, 10*c.Workers)), 100*time.Millisecond
	}
	return c
}

// Close lets go of the database, the checked file, the copy of the input and the connections.
func (j *Job) Close() error {
	for _, server := range j.directories.servers {
		server.Close()
	}
	j.input.close()
	return errors.Join(j.db.Close(), j.output.lock.Release())
}
