package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"canopy/engine"
	"canopy/engine/watch"
	"canopy/ui/internal/launch"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/report"
)

// watchPattern runs the tests of each package that a pattern names, or else its only choice.
func (w watcher) watchPattern(ctx context.Context) error {
	packages, untested, err := watch.Packages(ctx, w.config(w.Package))
	switch {
	case ctx.Err() != nil:
		return errInterrupted
	case err != nil:
		return w.reportBuildError(w.Package, launch.NotBuilt(err, w.Package))
	case len(packages) > 0 && w.Test && len(w.cues) == 0 && (len(packages) > 1 || w.Strict || !w.Dashboard()):
		w.Plain = !w.JSON
		return w.watchEach(ctx, append(w.uncompilable(ctx, untested), packages...))
	case len(packages) == 1:
		return w.watchOne(ctx, packages[0])
	}
	return launch.Usage(errors.New(messages.ChoosePackage(w.Package, packages, w.Test)))
}

// uncompilable returns those of the packages without tests that go test would fail.
func (w watcher) uncompilable(ctx context.Context, untested []string) []string {
	return slices.DeleteFunc(untested, func(pkg string) bool {
		binary, err := watch.Build(ctx, w.config(pkg))
		if err == nil {
			binary.Remove()
		}
		return errors.Is(err, watch.ErrNoTests)
	})
}

// watchEach goes on after a package that fails, as go test does.
func (w watcher) watchEach(ctx context.Context, packages []string) error {
	var suite report.Suite
	for _, pkg := range packages {
		if ctx.Err() != nil {
			break
		}
		result, err := w.watchTests(ctx, pkg)
		if _, told := errors.AsType[exitStatus](err); err != nil && !told {
			tell(w.Language, err.Error())
		}
		suite.Add(pkg, result, err == nil)
	}
	stopped := ctx.Err() != nil
	suite.End(stopped)
	var err error
	if w.JSON {
		err = launch.PrintReport(os.Stdout, suite)
	} else {
		_, err = fmt.Println(w.Printable(messages.SuiteEnding(len(suite.Packages), suite.Failed, suite.Leaked, suite.StillRunning)))
	}
	switch {
	case err != nil:
		return err
	case stopped:
		return errInterrupted
	case len(suite.Failed) > 0:
		return exitStatus(1)
	}
	return nil
}

func (w watcher) watchTests(ctx context.Context, pkg string) (report.Report, error) {
	if !w.JSON {
		fmt.Println(w.Printable("# " + pkg))
	}
	var program *watch.Program
	err := w.watch(ctx, pkg, func(p *watch.Program) error {
		program = p
		if w.JSON {
			<-p.Done()
			return nil
		}
		return w.TellProgram(p)
	})
	if program == nil {
		return report.OfFailedBuild(pkg, err), err
	}
	return report.New(program.Snapshot(engine.Query{})), err
}
