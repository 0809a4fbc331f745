//go:build !unix

package watch

import (
	"os"
	"os/exec"
	"syscall"

	"canopy/engine"
)

// Build refuses these systems, so no group is ever made.
type group struct{}

func newGroup(string) (*group, error) { return nil, ErrSystem }
func (*group) admit(*exec.Cmd)        {}
func (*group) signal(syscall.Signal)  {}
func (*group) close()                 {}

func exitOf(state *os.ProcessState) engine.Exit { return engine.Exit{Status: state.ExitCode()} }
