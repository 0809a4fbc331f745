// Package cli is canopy's command line.
package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"canopy/scenarios"
	"canopy/ui/internal/collector"
	"canopy/ui/internal/launch"
	"canopy/ui/internal/messages"
)

// version is set for a release, with -ldflags '-X canopy/ui/cli.version=1.2.3'.
var version string

const description = `A terminal dashboard for structured concurrency.

Examples:

    canopy                        the demo: an import that you can break
    canopy learn                  the course, from where you stopped
    canopy practice               exercises in plain Go
    canopy run import --json --do '2s cancel import/workers'
    canopy export --script talk.canopy --out talk.html
    canopy import users.csv       check a real file's addresses
    canopy watch ./cmd/server     see a Go program's contexts and goroutines
    canopy attach                 watch your own program's tree`

type commandLine struct {
	Version kong.VersionFlag `help:"Print the version."`

	Run      runCommand      `cmd:"" default:"withargs" help:"Open a lesson. With none, the demo import."`
	Learn    learnCommand    `cmd:"" help:"Take the course, from where you stopped."`
	Export   exportCommand   `cmd:"" help:"Write a run as a picture, a page, a recording or Go."`
	List     listCommand     `cmd:"" help:"List the lessons in order."`
	Practice practiceCommand `cmd:"" help:"Fix short, broken programs in plain Go."`
	Import   importCommand   `cmd:"" help:"Check the addresses in a CSV file."`
	Watch    watchCommand    `cmd:"" help:"Build and run a plain Go program, and show its contexts, goroutines and channels."`
	Attach   attachCommand   `cmd:"" help:"Watch a program that has published its tree."`
}

// errIncomplete gives exit status 1 after the reason has been printed.
var errIncomplete = errors.New("incomplete")

// Main runs canopy and returns its exit status.
func Main(args []string) int {
	collector.Allow()
	var line commandLine
	parser := kong.Must(&line, kong.Name("canopy"), kong.Description(description), kong.Vars{"version": "canopy " + describeVersion()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}))
	form := launch.Language{ASCII: slices.Contains(args, "--ascii")} // also for a line that does not parse
	if len(args) == 1 && (args[0] == "help" || args[0] == "-h" || args[0] == "--help") {
		// Not the help of the default command.
		top, _ := kong.Trace(parser, nil)
		top.Path = top.Path[:1]
		return status(form, top.PrintUsage(false))
	}
	command, err := parser.Parse(launch.Gather(args))
	if err != nil {
		return status(form, launch.Usage(fmt.Errorf("%w; see canopy --help", err)))
	}
	return status(form, command.Run())
}

func status(form launch.Language, err error) int {
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if !errors.Is(err, errIncomplete) {
		tell(form, err.Error())
	}
	if _, usage := errors.AsType[launch.UsageError](err); usage {
		return 2
	}
	return 1
}

// tell writes a message to standard error.
func tell(form launch.Language, message string) {
	prefix := "canopy: "
	for line := range strings.Lines(message) {
		fmt.Fprintln(os.Stderr, prefix+form.Printable(strings.TrimRight(line, " \n")))
		prefix = "  "
	}
}

func describeVersion() string {
	if version != "" {
		return version
	}
	info, _ := debug.ReadBuildInfo()
	return describeBuild(info)
}

// describeBuild names the commit, which "go build" and "go install" record in a checkout.
func describeBuild(info *debug.BuildInfo) string {
	settings := map[string]string{}
	for _, s := range info.Settings {
		settings[s.Key] = s.Value
	}
	switch commit := settings["vcs.revision"]; {
	case commit == "":
		return "(built from source, with no commit recorded)"
	case settings["vcs.modified"] == "true":
		return fmt.Sprintf("(built from commit %.12s, with changes)", commit)
	default:
		return fmt.Sprintf("(built from commit %.12s)", commit)
	}
}

type runCommand struct {
	Lesson string `arg:"" optional:"" help:"An id from canopy list."`
	launch.Flags
}

func (c *runCommand) Run() error { return openLesson(c.Lesson, c.Script != "", c.Open) }

type learnCommand struct{ launch.Learn }

func (c *learnCommand) Run() error { return c.Open(scenarios.All()) }

type exportCommand struct {
	Lesson string `arg:"" optional:"" help:"An id from canopy list."`
	launch.Export
}

func (c *exportCommand) Run() error { return openLesson(c.Lesson, c.Script != "", c.Open) }

// openLesson finds the lesson with an id. With none, a script chooses, or else it is the demo.
func openLesson(id string, scripted bool, open func(*scenarios.Lesson, []*scenarios.Lesson) error) error {
	course := scenarios.All()
	if id == "" && scripted {
		return open(nil, course)
	}
	if id == "" {
		id = "import"
	}
	lesson, err := scenarios.Find(course, id)
	if err != nil {
		if _, missing := os.Stat(id); missing == nil {
			err = fmt.Errorf("%s is a file, not a lesson: try canopy import %[1]s, or canopy run --script %[1]s", id)
		}
		return launch.Usage(err)
	}
	return open(lesson, course)
}

type listCommand struct{ launch.Language }

func (listCommand) Run() error {
	for _, lesson := range scenarios.All() {
		core := " "
		if lesson.Core {
			core = "*"
		}
		if _, err := fmt.Printf("%-14s %s %s\n", lesson.ID, core, messages.Text(lesson.Title)); err != nil {
			return err
		}
	}
	return nil
}
