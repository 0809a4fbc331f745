//go:build unix

package watch

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"

	"canopy/engine"
)

// A group is the process group of a program, or of a build, and its children. Its leader is a
// shell that waits for the end of a pipe from canopy and then kills the group,
// so that happens even if canopy itself is killed.
type group struct {
	leader *exec.Cmd
	pipe   io.Closer
}

const leaderScript = `trap '' INT TERM HUP QUIT USR1 USR2 ALRM PIPE TSTP TTIN TTOU; echo; read -r line; rm -rf "$0"; kill -s KILL 0`

// newGroup starts the leader, which also removes temp if canopy dies.
func newGroup(temp string) (*group, error) {
	leader := exec.Command("/bin/sh", "-c", leaderScript, temp)
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, inErr := leader.StdinPipe()
	ready, outErr := leader.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	g := &group{leader, pipe}
	if _, err := ready.Read(make([]byte, 1)); err != nil {
		g.close()
		return nil, err
	}
	return g, nil
}

func (g *group) admit(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.leader.Process.Pid}
}

// signal reaches every process, as Ctrl-C in a terminal does.
func (g *group) signal(s syscall.Signal) { _ = syscall.Kill(-g.leader.Process.Pid, s) }

// close kills what is left. Until then the leader holds the group's ID, so no signal can go astray.
func (g *group) close() {
	_ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGKILL)
	_ = g.leader.Wait()
	_ = g.pipe.Close()
}

func exitOf(state *os.ProcessState) engine.Exit {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return engine.Exit{Status: 128 + int(status.Signal()), Signal: status.Signal().String()}
	}
	return engine.Exit{Status: state.ExitCode()}
}
