package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"

	"canopy/engine"
	"canopy/engine/importer"
	"canopy/engine/importer/job"
	"canopy/ui/internal/launch"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/report"
	"canopy/ui/internal/source"
)

type importCommand struct {
	File      string   `arg:"" help:"A CSV file with addresses, or - for standard input."`
	Out       string   `placeholder:"FILE" help:"Where to write the rows with their results. For users.csv the default is users.checked.csv."`
	DB        string   `name:"db" placeholder:"FILE" help:"The SQLite database of results. For users.csv the default is users.canopy.db."`
	Column    []string `sep:"none" placeholder:"NAME" help:"The address column, by name or number. Repeat the flag to join several columns."`
	NoHeader  bool     `help:"Read the first line as data, not as column names."`
	Country   string   `placeholder:"CODE" help:"The country for addresses that do not name one, such as DE."`
	Encoding  string   `placeholder:"NAME" help:"The file's encoding if it is not UTF-8, such as cp1252 or cp949."`
	Workers   int      `default:"10" placeholder:"N" help:"How many addresses are checked at the same time. The default is 10."`
	Buffer    int      `default:"100" placeholder:"N" help:"How many rows the queue holds. The default is 100."`
	Strategy  string   `default:"fail-together" placeholder:"NAME" help:"What happens when a worker fails: fail-together (the default), isolate or restart."`
	Directory []string `sep:"none" placeholder:"[nominatim=|photon=]URL" help:"Look addresses up on this server, not in the embedded town directory. Can be repeated."`
	Pick      string   `placeholder:"race|any" help:"With several servers, race takes the first answer, and any (the default) takes the first match."`
	Rate      float64  `placeholder:"N" help:"Send at most N requests per second to each server."`
	launch.Output
}

func (c *importCommand) open() (*job.Job, error) {
	strategy, err := engine.ParseStrategy(c.Strategy)
	if err != nil {
		return nil, err
	}
	return job.Open(job.Config{
		Input: c.File, Stdin: os.Stdin, Out: c.Out, DB: c.DB, Columns: c.Column, Country: c.Country, Encoding: c.Encoding, NoHeader: c.NoHeader,
		Workers: c.Workers, Buffer: c.Buffer, Strategy: strategy, Directories: c.Directory, Pick: c.Pick, Rate: c.Rate,
	})
}

func (c *importCommand) Run() error {
	cues, err := c.LiveCues()
	if err != nil {
		return err
	}
	j, err := c.open()
	if err != nil {
		return launch.Usage(err)
	}
	defer j.Close()
	for _, host := range j.PublicHosts() {
		tell(c.Language, publicHostNotice(host))
	}

	// A reader that goes away must stop the import as Ctrl-C does, not kill it.
	signal.Ignore(syscall.SIGPIPE)
	signalled, release := launch.UntilStopped(context.Background())
	defer release()
	ctx, stop := context.WithCancelCause(signalled)
	defer stop(nil)

	var (
		tree    *engine.Tree
		cued    *cueRunner
		lines   atomic.Value // of the summary, once the job has ended
		view    sync.WaitGroup
		viewErr error
	)
	lines.Store([]string(nil))
	defer view.Wait() // so that a panic finds the terminal restored
	summary := j.Run(ctx, func(started *engine.Tree) {
		if c.Dashboard() {
			started.RecordHistory()
		}
		tree, cued = started, startCues(source.FeedOf(started), cues, func() { stop(errors.New("a --do command was wrong")) })
		view.Go(func() {
			viewErr = c.ShowLive(ctx, source.Live{
				Feed: source.FeedOf(tree), Title: "import", Source: job.Code, Folded: c.folded(),
				Summary: func() []string { return lines.Load().([]string) },
				About:   messages.Say("A real import of %s. While it runs, c, s and f act on it.", filepath.Base(c.inputName())),
			})
			if viewErr != nil || c.Dashboard() {
				stop(errors.New("you quit"))
			}
			if ctx.Err() != nil {
				release() // a second Ctrl-C ends the process; the database is safe even then
			}
		})
	})
	lines.Store(c.describe(summary))
	view.Wait()
	return c.conclude(tree, summary, cued, viewErr)
}

// folded leaves one worker open. With several directories each has a group for
// every row, and ten of those at once would be a blur.
func (c *importCommand) folded() (paths []string) {
	for i := 2; i <= min(c.Workers, 50) && len(c.Directory) > 1; i++ {
		paths = append(paths, fmt.Sprint("import/workers/worker-", i))
	}
	return paths
}

func (c *importCommand) inputName() string {
	if c.File == "-" {
		return messages.Say("standard input")
	}
	return c.File
}

type importReport struct {
	report.Report
	Columns  []string `json:"columns"`
	Output   string   `json:"output,omitempty"`
	Database string   `json:"database"`
	Titles   int      `json:"titles_skipped"`
	Guarded  int      `json:"cells_made_safe"`
}

func (c *importCommand) conclude(tree *engine.Tree, summary job.Summary, cued *cueRunner, viewErr error) error {
	out := os.Stdout
	if c.JSON {
		out = os.Stderr
		viewErr = errors.Join(viewErr, launch.PrintReport(os.Stdout, reportOf(tree, summary)))
	}
	if errors.Is(viewErr, syscall.EPIPE) {
		return errIncomplete
	}
	for _, line := range c.describe(summary) {
		fmt.Fprintln(out, c.Printable(line))
	}
	viewErr = errors.Join(viewErr, cued.finish(c.Output))
	if viewErr == nil && !summary.OK() {
		return errIncomplete
	}
	return viewErr
}

// reportOf takes the counts from the summary, which covers the whole file and not
// just the rows that this run read.
func reportOf(tree *engine.Tree, summary job.Summary) importReport {
	r := importReport{Columns: summary.Columns, Output: summary.Out, Database: summary.DB, Titles: summary.Titles, Guarded: summary.Guarded}
	r.Report = report.New(tree.Snapshot(engine.Query{}))
	if summary.OutErr != nil {
		r.Outcome, r.Errors = engine.OutcomeFailed, append(r.Errors, report.Error{Path: "import", Message: summary.OutErr.Error(), AtMS: r.ElapsedMS})
	}
	r.Rows = map[string]int{"read": summary.Rows}
	for _, status := range importer.Statuses() {
		r.Rows[string(status)] = summary.Counts[status]
	}
	return r
}
