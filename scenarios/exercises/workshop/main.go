// Workshop checks the exercises, and opens them in the dashboard.
package main

import (
	"fmt"
	"os"
	"slices"

	"canopy/scenarios/exercises"
	"canopy/ui"
)

const command = "go run ./scenarios/exercises/workshop"

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) (status int) {
	all := exercises.All()
	i := slices.IndexFunc(all, func(e exercises.Exercise) bool { return len(args) > 1 && e.ID == args[1] })
	switch {
	case len(args) == 1 && args[0] == "check":
		return check(all)
	case i >= 0 && args[0] == "check" && len(args) == 2:
		return check(all[i : i+1])
	case i >= 0 && args[0] == "hint" && len(args) == 2:
		fmt.Println(all[i].Hint)
		return 0
	case i >= 0 && args[0] == "open":
		return open(all[i], args[2:])
	}
	fmt.Fprintf(os.Stderr, "usage: %s check [NAME] | open NAME [FLAGS] | hint NAME\n\n", command)
	for _, e := range all {
		fmt.Fprintf(os.Stderr, "  %-12s%s\n", e.ID, e.Title)
	}
	return 2
}

func check(chosen []exercises.Exercise) (status int) {
	for _, e := range chosen {
		finding := e.Check()
		if finding == nil {
			fmt.Printf("ok    %s\n", e.ID)
			continue
		}
		status = 1
		fmt.Printf("FAIL  %s: %v\n", e.ID, finding.Err)
		fmt.Printf("      fix:     scenarios/exercises/%s.go\n", e.ID)
		fmt.Printf("      see why: %s open %s\n", command, e.ID)
	}
	return status
}

// open shows the run that the check objects to, if there is one.
func open(e exercises.Exercise, flags []string) (status int) {
	if finding := e.Check(); finding != nil {
		flags = append(finding.Args(), flags...)
	}
	if err := ui.Run(e.Lesson, flags...); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 2
	}
	return 0
}
