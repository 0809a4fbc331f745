package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/charmbracelet/x/term"

	"canopy/engine"
	"canopy/engine/watch"
	"canopy/ui/internal/launch"
	"canopy/ui/internal/source"
)

type watchCommand struct {
	Package string   `arg:"" help:"A main package or a .go file, as go run takes it."`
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

func (c *watchCommand) Run() error {
	options, err := c.options()
	if err != nil {
		return launch.Usage(err)
	}
	cues, err := c.LiveCues()
	if err != nil {
		return err
	}
	terminated := make(chan os.Signal, 1)
	signal.Notify(terminated, syscall.SIGTERM)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed pipe becomes an error, so that the build is removed
	ctx, stop := launch.UntilStopped(context.Background())
	defer stop()
	binary, err := c.Build(ctx, watch.Config{Package: c.Package, Test: c.Test, Race: c.Race, Tags: c.Tags, AnyGo: c.AnyGo})
	if err != nil && ctx.Err() != nil {
		return exitStatus(128 + int(syscall.SIGINT))
	}
	if err != nil {
		return err
	}
	defer binary.Remove()
	options.Output = os.Stderr
	show := c.TellProgram
	if c.Dashboard() {
		output, err := source.NewTail()
		if err != nil {
			return err
		}
		defer output.Close()
		options.Output, show = output.File, func(p *watch.Program) error { return c.ShowProgram(ctx, p, output) }
	}
	program, err := binary.Start(options)
	if err != nil {
		return err
	}
	go shutDown(ctx, program, terminated)
	prompter := prompt(programFeed{program}, cues, program.Kill)
	err = show(program)
	if err != nil || ctx.Err() == nil { // otherwise shutDown is giving it time
		program.Kill()
	}
	<-program.Done()
	if err := errors.Join(err, prompter.finish(c.Output), program.Err()); err != nil {
		return err
	}
	return c.verdict(program.Snapshot(engine.Query{Budget: 1}))
}

func (c *watchCommand) options() (watch.Options, error) {
	options := watch.Options{Args: c.Args}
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
func (c *watchCommand) verdict(s *engine.Snapshot) error {
	switch exit := s.Program.Exit; {
	case exit != nil && exit.Status != 0:
		return exitStatus(exit.Status)
	case c.Strict && s.Program.Leaked > 0:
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

type programFeed struct{ *watch.Program }

func (f programFeed) Snapshot(q engine.Query) (*engine.Snapshot, error) {
	return f.Program.Snapshot(q), nil
}
