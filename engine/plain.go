package engine

import (
	"path/filepath"
	"strconv"
	"time"
)

// ProgramInfo is what only a snapshot of a plain Go program has; see package
// watch. There a scope stands for a context, and a coroutine for a goroutine.
type ProgramInfo struct {
	Sites  []Site `json:",omitempty"` // where the user's code makes contexts
	Leaked int    `json:",omitempty"` // goroutines, listed or not
	Exit   *Exit  `json:",omitempty"` // nil while it runs

	// LateExit is how the process ended if a goroutine crashed it while canopy put its exit off. Exit is then the one that it had chosen.
	LateExit *Exit `json:",omitempty"`

	Unfinished int  `json:",omitempty"` // goroutines of which [GoInfo.Unfinished] is true, listed or not
	Checked    bool `json:",omitempty"` // leaks were looked for just before the exit
	Goexit     bool `json:",omitempty"` // the main goroutine has ended, and the program has not
}

// An Exit is how a process ended.
type Exit struct {
	Status int    // as a shell gives it: for a signal, 128 and its number
	Signal string `json:",omitempty"`
}

// A Site counts the contexts that one line has made, and who ended them.
type Site struct {
	Name                                        string
	At                                          Location
	Made, ByOwner, ByDeadline, ByParent, ByUser int
}

// Ended is how many of the site's contexts have been cancelled.
func (s Site) Ended() int { return s.ByOwner + s.ByDeadline + s.ByParent + s.ByUser }

// GoInfo is what only the nodes of a plain Go program have. A node stands for
// Count alike siblings, and the other fields describe the oldest of them.
type GoInfo struct {
	Count   int
	Born    time.Duration `json:",omitempty"`
	At      Location      `json:",omitzero"`  // where a goroutine is, or where anything else was made
	Library bool          `json:",omitempty"` // none of the user's code takes part
	Folded  int           `json:",omitempty"` // how many children hold only library code, or are idle channels

	Started Location `json:",omitzero"`  // the line that started a goroutine
	Frames  []Frame  `json:",omitempty"` // its whole stack, innermost first
	Leaked  bool     `json:",omitempty"` // it is proven that it can never wake
	Guessed bool     `json:",omitempty"` // it has not been seen to use its parent context

	// Unfinished marks a goroutine of the user's that the program's exit cut short. It may or may not have been stuck.
	Unfinished bool `json:",omitempty"`

	Call        string   `json:",omitempty"` // what made a context, such as "WithTimeout"
	CancelledAt Location `json:",omitzero"`
	Site        *Site    `json:",omitempty"` // set if the node only sums up a busy site
}

// A Frame is one call in a stack.
type Frame struct {
	Function string
	Location
}

// Short returns a location as in "main.go:14", or "" if it is not known.
func (l Location) Short() string {
	if l.File == "" {
		return ""
	}
	return filepath.Base(l.File) + ":" + strconv.Itoa(l.Line)
}
