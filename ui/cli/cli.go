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

    canopy                        see it: an import that you can break
    canopy learn                  learn it: the course
    canopy practice               learn it: exercises in plain Go
    canopy watch ./cmd/server     use it: your own Go program, unchanged
    canopy run sandbox            build a tree with the keys
    canopy import users.csv       check the addresses in a real file
    canopy export cancel-tree --until 3s --out slide.svg
    canopy run import --json --do '2s cancel import/workers'`

type commandLine struct {
	Version kong.VersionFlag `help:"Print the version."`

	Run      runCommand      `cmd:"" default:"withargs" help:"Open a lesson. Without a lesson, open the demo."`
	Learn    learnCommand    `cmd:"" help:"Start the course, or continue where you stopped."`
	Practice practiceCommand `cmd:"" help:"Fix short, broken programs in plain Go."`
	Watch    watchCommand    `cmd:"" help:"Build and run a plain Go program, and show its contexts, goroutines and channels."`
	List     listCommand     `cmd:"" help:"List the lessons in order."`
	Export   exportCommand   `cmd:"" help:"Save a run as a picture, a web page, a recording or a Go program."`
	Import   importCommand   `cmd:"" help:"Check the addresses in a CSV file."`
	Attach   attachCommand   `cmd:"" help:"Show a running program that uses canopy's engine and calls attach.Publish."`
}

// errIncomplete gives exit status 1 after the reason has been printed.
const errIncomplete = exitStatus(1)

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
	tell(form, err.Error())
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
	Lesson string `arg:"" optional:"" help:"The lesson's id. \"canopy list\" prints the ids."`
	launch.Flags
}

func (c *runCommand) Run() error { return openLesson(c.Lesson, c.Script != "", c.Open) }

type learnCommand struct{ launch.Learn }

func (c *learnCommand) Run() error { return c.Open(scenarios.All()) }

type exportCommand struct {
	Lesson string `arg:"" optional:"" help:"The lesson's id. \"canopy list\" prints the ids."`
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
		if _, statErr := os.Stat(id); statErr == nil {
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
