package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/term"

	"canopy/engine"
	"canopy/engine/watch"
	"canopy/ui/internal/launch"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/report"
	"canopy/ui/internal/source"
)

type watchCommand struct {
	Package string   `arg:"" help:"A main package, a .go file or a pattern such as ./..., as for the go command."`
	Args    []string `arg:"" optional:"" sep:"none" help:"The program's own arguments, after --."`

	Test   bool   `help:"Watch the package's tests."`
	Race   bool   `help:"Build with the race detector."`
	Tags   string `placeholder:"LIST" help:"Build with these tags."`
	AnyGo  bool   `help:"Try a Go release that canopy has not been tested with."`
	Until  string `placeholder:"TIME" help:"Stop the program at a time such as 5s, counted from its start."`
	Strict bool   `help:"Exit with status 1 if a goroutine has leaked."`
	launch.Output
}

// An exitStatus ends canopy with that status, and with no message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// A watcher runs programs as the flags say.
type watcher struct {
	*watchCommand
	options    watch.Options
	cues       []engine.Cue
	terminated chan os.Signal
}

func (c *watchCommand) Run() error {
	options, err := c.options()
	if err != nil {
		return launch.Usage(err)
	}
	cues, err := c.cancelCues()
	if err != nil {
		return err
	}
	w := watcher{c, options, cues, make(chan os.Signal, 1)}
	signal.Notify(w.terminated, syscall.SIGTERM)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed pipe becomes an error, so that the build is removed
	ctx, stop := launch.UntilStopped(context.Background())
	defer stop()
	if strings.Contains(c.Package, "...") {
		return w.watchPattern(ctx)
	}
	return w.watchOne(ctx, c.Package)
}

func (c *watchCommand) config(pkg string) watch.Config {
	return watch.Config{Package: pkg, Test: c.Test, Race: c.Race, Tags: c.Tags, AnyGo: c.AnyGo}
}

func (w watcher) watchOne(ctx context.Context, pkg string) error {
	return w.reportBuildError(pkg, w.watch(ctx, pkg, w.TellProgram))
}

// reportBuildError gives --json its report of a failed build, and returns err.
func (w watcher) reportBuildError(pkg string, err error) error {
	if _, failed := errors.AsType[*watch.BuildError](err); failed && w.JSON {
		return errors.Join(err, launch.PrintReport(os.Stdout, report.OfFailedBuild(pkg, err)))
	}
	return err
}

const errInterrupted = exitStatus(128 + syscall.SIGINT)

// watch builds and runs one package. Without a dashboard, show follows it to its end.
func (w watcher) watch(ctx context.Context, pkg string, show func(*watch.Program) error) error {
	binary, err := w.Build(ctx, w.config(pkg))
	if err != nil && ctx.Err() != nil {
		return errInterrupted
	}
	if err != nil {
		return err
	}
	defer binary.Remove()
	options := w.options
	options.Output = os.Stderr
	if w.Dashboard() {
		output, err := source.NewTail()
		if err != nil {
			return err
		}
		defer output.Close()
		options.Output, show = output.File, func(p *watch.Program) error { return w.ShowProgram(ctx, p, output) }
	}
	program, err := binary.Start(options)
	if err != nil {
		return err
	}
	go shutDown(ctx, program, w.terminated)
	feed := &programFeed{program: program, form: w.Output}
	cued := startCues(feed, w.cues, program.Kill)
	err = show(program)
	if err != nil || ctx.Err() == nil { // otherwise shutDown is giving it time
		program.Kill()
	}
	<-program.Done()
	err = errors.Join(err, cued.finish(w.Output), program.Err())
	for _, refusal := range feed.untold {
		tell(w.Language, refusal)
	}
	if err == nil && feed.refused {
		return cmp.Or(w.verdict(program), error(exitStatus(2)))
	}
	return cmp.Or(err, w.verdict(program))
}

func (c *watchCommand) cancelCues() ([]engine.Cue, error) {
	cues, err := c.LiveCues()
	for _, cue := range cues {
		if cue.Command.Verb != engine.VerbCancel {
			return nil, launch.Usage(fmt.Errorf("--do %q: in a plain Go program, you can only cancel a context", cue))
		}
	}
	return cues, err
}

// testLinger is how long after the tests their goroutines may take to wake, and perhaps to leak.
// Any other program exits when it means to, since its goroutines' late work could do harm.
const testLinger = 2 * time.Second

func (c *watchCommand) options() (watch.Options, error) {
	options := watch.Options{Args: c.Args}
	if c.Test && len(c.Args) > 0 && !strings.HasPrefix(c.Args[0], "-") { // the tests would ignore it
		return options, fmt.Errorf("%s: give one package or a pattern such as ./..., and after -- only the tests' flags", c.Args[0])
	}
	if c.Test {
		options.Linger = testLinger
	}
	if !term.IsTerminal(os.Stdin.Fd()) { // a terminal's keys are canopy's
		options.Input = os.Stdin
	}
	if c.Until == "" {
		return options, nil
	}
	until, err := engine.ParseMoment(c.Until)
	if err != nil {
		return options, fmt.Errorf("--until: %w", err)
	}
	if until.ByStep {
		return options, errors.New("--until: only a simulation has steps; give a time such as 2s")
	}
	options.Until = max(until.At, 1)
	return options, nil
}

// verdict passes the program's exit status on.
func (c *watchCommand) verdict(program *watch.Program) error {
	s := program.Snapshot(engine.Query{Budget: 1})
	if late := s.Program.LateExit; late != nil {
		tell(c.Language, messages.LateCrash(*late))
	}
	switch exit := s.Program.Exit; {
	case exit != nil && exit.Status != 0:
		return exitStatus(exit.Status)
	case c.Strict && s.Program.Leaked > 0:
		tell(c.Language, messages.TooLeaky(s.Program.Leaked))
		return exitStatus(1)
	case c.Strict && exit != nil && !s.Program.Checked: // with no exit it was stopped at --until, after a look
		tell(c.Language, messages.Unchecked())
		return exitStatus(1)
	}
	return nil
}

// gracePeriod is how long a program has to shut down after canopy is told to stop.
const gracePeriod = 10 * time.Second

// shutDown passes SIGTERM on, or else interrupts the program, when ctx ends, and kills it at a second signal or after the grace period.
func shutDown(ctx context.Context, program *watch.Program, terminated chan os.Signal) {
	select {
	case <-ctx.Done():
	case <-program.Done():
		return
	}
	again, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	signal.Stop(terminated) // which waits until a signal on its way has arrived
	if len(terminated) > 0 {
		program.Signal(syscall.SIGTERM)
	} else {
		program.Interrupt()
	}
	select {
	case <-again.Done():
	case <-time.After(gracePeriod):
	case <-program.Done():
	}
	program.Kill()
}

// A programFeed gives the --do commands. A wrong one is reported, and the program runs on.
type programFeed struct {
	program *watch.Program
	form    launch.Output
	refused bool
	untold  []string // while the dashboard has the terminal
}

func (f *programFeed) Snapshot(q engine.Query) (*engine.Snapshot, error) {
	return f.program.Snapshot(q), nil
}

func (f *programFeed) Do(c engine.Command) error {
	err := f.program.Do(c)
	if err == nil {
		return nil
	}
	if f.program.Snapshot(engine.Query{Budget: 1}).Outcome != engine.OutcomeRunning {
		return engine.ErrTooLate
	}
	f.refused = true
	refusal := messages.NotCancelled(c.Path, f.program.Cancellable())
	if f.form.Dashboard() {
		f.untold = append(f.untold, refusal)
	} else {
		tell(f.form.Language, refusal)
	}
	return nil
}
