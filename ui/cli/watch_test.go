//go:build linux || darwin

package cli_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// newGoDesk is a desk in the folder of the sample program, where the go command works.
func newGoDesk(t *testing.T) *desk {
	d := newDesk(t)
	d.dir, d.env = filepath.Join(checkout, "engine/watch/testdata/sample"), append(os.Environ(), d.env...)
	return d
}

// watch runs canopy watch, and checks its exit status.
func (d *desk) watch(status int, args ...string) (stdout, stderr string) {
	d.Helper()
	var out, messages bytes.Buffer
	cmd := d.command("canopy", append([]string{"watch"}, args...)...)
	cmd.Stdout, cmd.Stderr = &out, &messages
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		d.Fatalf("%q: %v, want status %d\n%s%s", args, err, status, &out, &messages)
	}
	return out.String(), messages.String()
}

func TestWatchReportsALeakAndStrictFailsOnIt(t *testing.T) {
	t.Parallel()
	out, _ := newGoDesk(t).watch(1, "--json", "--strict", ".", "--", "leak")
	type node struct {
		Path, Kind, Location string
		Count                int
		Leaked               bool
	}
	var r struct {
		Outcome    string
		ExitStatus int `json:"exit_status"`
		Nodes      []node
	}
	must(t, json.Unmarshal([]byte(out), &r))
	want := []node{
		{"sample", "context", "", 1, false}, {"sample/main", "goroutine", "", 1, false},
		{"sample/main/resize", "goroutine", "main.go:35", 3, true}, {"sample/results", "channel", "main.go:29", 1, false},
	}
	if r.Outcome != "done" || r.ExitStatus != 0 || !slices.Equal(r.Nodes, want) {
		t.Errorf("got %s", out)
	}
}

func TestWatchPassesTheStatusAndTheOutputOn(t *testing.T) {
	t.Parallel()
	d := newGoDesk(t)
	out, _ := d.watch(3, ".", "--", "timeout")
	expect(t, "the cancel is told in "+out, strings.Contains(out, "upload was cancelled by timeout at main.go:93: disk full."), true)
	out, messages := d.watch(2, ".", "--", "panic")
	expect(t, "the ending in "+out, strings.Contains(out, "Exit status 2, after panic: out of cheese."), true)
	expect(t, "the output "+messages, strings.HasPrefix(messages, "panic: out of cheese"), true)
	out, _ = d.watch(2, "--json", ".", "--", "deadlock")
	expect(t, "the outcome in "+out, strings.Contains(out, `"outcome": "deadlock"`), true)
}

func TestWatchRefusesAnotherRelease(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	must(t, os.WriteFile(filepath.Join(d.dir, "go"), []byte("#!/bin/sh\necho '{\"GOVERSION\": \"go1.25.1\"}'\n"), 0o700))
	d.env = append(d.env, "PATH="+d.dir)
	d.expectRefusal("GOTOOLCHAIN=go1.27.3 canopy watch ./server", "watch", "./server")
	d.expectRefusal("only a simulation has steps", "watch", "--until", "#3", "./server")
}

func TestWatchCancelsAContextAfterAConfirmation(t *testing.T) {
	t.Parallel()
	d := newGoDesk(t)
	d.watch(0, ".", "--", "clean") // the first build can take longer than a screen may
	tty := d.open(100, 30, "canopy", "watch", ".", "--", "cancel")
	tty.see(`worker ×2 +! leaked +selecting on jobs \| ctx.Done`, "~nap", "Leak: ")
	tty.press("jc")
	tty.see("Only a live context can be cancelled")
	tty.press("jc")
	tty.see("Cancel the context session, made at main.go:108")
	tty.press("y")
	tty.see("session +⊘ cancelled by you", "Exit status 0", "stopped: context canceled")
	tty.quit()
}

func TestWatchInterruptsAndThenKills(t *testing.T) {
	t.Parallel()
	d := newGoDesk(t)
	d.watch(0, ".", "--", "clean")
	tty := d.open(100, 30, "canopy", "watch", ".", "--", "family")
	tty.see("main +· sleeping", "q interrupt")
	tty.press("\t")
	tty.see("Output", "started")
	tty.press("q")
	tty.see("Waiting for the program to end", "q kill and quit")
	tty.press("q")
	tty.ends(137)
}

func TestWatchPassesSIGTERMOn(t *testing.T) {
	t.Parallel()
	cmd := newGoDesk(t).command("canopy", "watch", ".", "--", "family") // which ignores an interrupt
	cmd.Stderr = nil
	output, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	for lines, started := bufio.NewScanner(output), false; !started && lines.Scan(); {
		started = lines.Text() == "started"
	}
	must(t, cmd.Process.Signal(syscall.SIGTERM))
	_ = cmd.Wait()
	expect(t, "exit status", cmd.ProcessState.ExitCode(), 128+int(syscall.SIGTERM))
}
