package launch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"canopy/engine"
	"canopy/engine/watch"
	"canopy/ui/internal/dashboard"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/pane"
	"canopy/ui/internal/report"
	"canopy/ui/internal/source"
)

// Build builds a plain Go program. On a terminal it keeps one line of progress on standard error.
func (o Output) Build(ctx context.Context, config watch.Config) (*watch.Binary, error) {
	if term.IsTerminal(os.Stderr.Fd()) && os.Getenv("TERM") != "dumb" {
		var compiled atomic.Int64
		config.Progress = func(string) { compiled.Add(1) }
		width, _, _ := term.GetSize(os.Stderr.Fd())
		defer o.showProgress(os.Stderr, cmp.Or(width, 80), config.Package, &compiled)()
	}
	binary, err := watch.Build(ctx, config)
	return binary, NotBuilt(err, config.Package)
}

// NotBuilt turns a refusal of package watch into advice. Any other error stays as it is.
func NotBuilt(err error, pkg string) error {
	if messages.NotBuilt(err, pkg) != "" {
		return Usage(advice{err, pkg})
	}
	return err
}

// advice is put into words when it is read, because a JSON report needs it in English.
type advice struct {
	refusal error
	pkg     string
}

func (a advice) Error() string { return messages.NotBuilt(a.refusal, a.pkg) }

// showProgress keeps within the width, because a line that wraps cannot be erased.
func (o Output) showProgress(out io.Writer, width int, pkg string, compiled *atomic.Int64) (stop func()) {
	const eraseLine = "\r\x1b[K"
	began, tick := time.Now(), time.NewTicker(250*time.Millisecond)
	quit := make(chan struct{})
	go func() {
		for {
			select {
			case <-tick.C:
			case <-quit:
				return
			}
			line := messages.Say("Building %s: %s", pkg, messages.Span(time.Since(began)))
			if count := int(compiled.Load()); count > 0 {
				line = messages.Count(count, "Building %[2]s: %[3]s, %[1]d package", "Building %[2]s: %[3]s, %[1]d packages", pkg, messages.Span(time.Since(began)))
			}
			fmt.Fprint(out, eraseLine, ansi.Truncate(o.Printable(line), width-1, ""))
		}
	}()
	return func() {
		quit <- struct{}{}
		tick.Stop()
		fmt.Fprint(out, eraseLine)
	}
}

// ShowProgram shows a watched program in the dashboard until the user quits or ctx ends.
func (o Output) ShowProgram(ctx context.Context, p *watch.Program, output *source.Tail) error {
	return dashboard.Show(ctx, source.OfProgram(p, output.Lines), o.options())
}

// plainBudget is roughly the most rows of a tree that --plain prints. Leaks come on top.
const plainBudget = 200

// TellProgram waits for the end of a watched program, and prints its story and its tree, or its report.
func (o Output) TellProgram(p *watch.Program) error {
	if o.JSON {
		<-p.Done()
		return PrintReport(os.Stdout, report.New(p.Snapshot(engine.Query{})))
	}
	story := newNarrator(os.Stdout, o.inASCII())
	poll := time.NewTicker(100 * time.Millisecond)
	defer poll.Stop()
	for ended := false; !ended; {
		select {
		case <-p.Done():
			ended = true
		case <-poll.C:
		}
		if err := story.tell(p.Snapshot(engine.Query{Budget: 1})); err != nil {
			return err
		}
	}
	s := p.Snapshot(engine.Query{Budget: plainBudget})
	lines := append(pane.ProgramLines(s), diagnosisLines(s)...)
	for _, sentence := range messages.Unfinished(s) {
		lines = append(lines, pane.Sentence(messages.Sentence{At: s.Now, Text: sentence}))
	}
	return story.print(append(lines, pane.Sentence(messages.ProgramEnding(s)))...)
}
