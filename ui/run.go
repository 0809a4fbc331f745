// Package ui opens a lesson of your own in canopy's dashboard.
package ui

import (
	"slices"

	"github.com/alecthomas/kong"

	"canopy/scenarios"
	"canopy/ui/internal/launch"
	"canopy/ui/internal/messages"
)

// Run opens a lesson in the dashboard, or runs it without one where there is no
// terminal. args are the flags of "canopy run": a main passes os.Args[1:].
func Run(lesson *scenarios.Lesson, args ...string) error {
	var flags launch.Flags
	parser, err := kong.New(&flags, kong.Description(lesson.Title))
	if err != nil {
		return err
	}
	if _, err := parser.Parse(launch.Gather(args)); err != nil {
		return launch.Usage(err)
	}
	if !slices.Contains(scenarios.All(), lesson) {
		defer messages.ShowUsersProgram()()
	}
	return flags.Open(lesson, []*scenarios.Lesson{lesson})
}
