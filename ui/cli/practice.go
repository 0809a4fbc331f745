package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"canopy/ui/internal/launch"
	"canopy/ui/internal/practice"
	"canopy/ui/internal/practice/workbook"
)

type practiceCommand struct {
	Dir   string `arg:"" optional:"" help:"The folder of the exercises. The default is canopy-practice."`
	Check bool   `help:"Print the state of each exercise, and exit with status 1 unless all pass."`
	launch.Language
}

func (c *practiceCommand) Run() error {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed pipe becomes an error, so that the temporary module is removed
	ctx, stop := launch.UntilStopped(context.Background())
	defer stop()
	book, err := workbook.Open(ctx, c.Dir)
	if _, refused := errors.AsType[workbook.Refusal](err); refused {
		return launch.Usage(err)
	}
	if err != nil {
		return err
	}
	defer book.Close()
	defer stop() // first, so that Close need not wait for a test
	form := launch.Output{Look: launch.Look{Language: c.Language}, Plain: c.Check}
	if form.Dashboard() {
		return form.ShowGuest(ctx, practice.NewScreen(ctx, book))
	}
	lines, allPass, err := practice.Check(ctx, book)
	if ctx.Err() != nil {
		return errInterrupted
	}
	if err != nil {
		return err
	}
	for _, line := range lines {
		if _, err := fmt.Println(form.Printable(line.String())); err != nil {
			return err
		}
	}
	if c.Check && !allPass {
		return errIncomplete
	}
	return nil
}
