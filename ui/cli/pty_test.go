//go:build unix

package cli_test

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

const (
	up       = "\x1b[A"
	down     = "\x1b[B"
	pageUp   = "\x1b[5~"
	pageDown = "\x1b[6~"
	ctrlC    = "\x03"
	ctrlZ    = "\x1a"
)

// A terminal runs a program on a pty, and keeps its screen. It answers no query.
type terminal struct {
	compiling time.Duration // more time for each screen, if the program runs the Go compiler

	*desk
	cmd    *exec.Cmd
	pty    *os.File
	cooked *term.State

	changed chan struct{}
	drained chan struct{}
	exited  chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
	written  []byte
}

func (d *desk) open(width, height int, name string, args ...string) *terminal {
	d.Helper()
	t := &terminal{
		desk: d, cmd: d.command(name, args...), emulator: vt.NewEmulator(width, height),
		changed: make(chan struct{}, 1), drained: make(chan struct{}), exited: make(chan struct{}),
	}
	master, tty, err := pty.Open()
	must(d, err)
	defer tty.Close()
	t.pty = d.interruptible(master)
	t.resize(width, height)
	t.cooked = t.mode()
	t.cmd.Stdin, t.cmd.Stdout, t.cmd.Stderr = tty, tty, tty
	t.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(d, t.cmd.Start())
	go func() { _, _ = io.Copy(io.Discard, t.emulator) }() // its answers to queries
	go func() { _, _ = io.Copy(t, t.pty); close(t.drained) }()
	go func() { _ = t.cmd.Wait(); close(t.exited) }()
	d.Cleanup(func() {
		_ = t.cmd.Process.Kill()
		t.pty.Close()
		<-t.exited
		_ = t.emulator.InputPipe().(io.Closer).Close()
	})
	return t
}

// interruptible swaps f for a file that Close really closes during a Read.
func (d *desk) interruptible(f *os.File) *os.File {
	defer f.Close()
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := syscall.Dup(int(f.Fd()))
	must(d, err)
	syscall.CloseOnExec(fd)
	must(d, syscall.SetNonblock(fd, true))
	return os.NewFile(uintptr(fd), f.Name())
}

func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.written = append(t.written, p...)
	select {
	case t.changed <- struct{}{}:
	default:
	}
	return t.emulator.Write(p)
}

func (t *terminal) mode() *term.State {
	state, err := term.GetState(t.pty.Fd())
	must(t, err)
	return state
}

func (t *terminal) resize(width, height int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.emulator.Resize(width, height)
	must(t, pty.Setsize(t.pty, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}))
}

func (t *terminal) press(keys ...string) {
	t.Helper()
	_, err := t.pty.WriteString(strings.Join(keys, ""))
	must(t, err)
}

func (t *terminal) raw() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return bytes.Clone(t.written)
}

// until waits for a screen that satisfies ok, which may read the emulator.
func (t *terminal) until(what string, ok func(screen string) bool) string {
	t.Helper()
	for guard, over := time.After(hangGuard+t.compiling), false; ; {
		t.mu.Lock()
		screen := t.emulator.String()
		found := ok(screen)
		t.mu.Unlock()
		if found {
			return screen
		}
		if over {
			t.Fatalf("never saw %s; the screen is:\n%s", what, strings.TrimSpace(screen))
		}
		select {
		case <-t.changed:
		case <-t.drained:
			over = true
		case <-guard:
			over = true
		}
	}
}

// see waits for one screen that matches all the patterns.
func (t *terminal) see(patterns ...string) string {
	t.Helper()
	var all []*regexp.Regexp
	for _, pattern := range patterns {
		all = append(all, regexp.MustCompile(pattern))
	}
	return t.until(strings.Join(patterns, " and "), func(screen string) bool {
		for _, pattern := range all {
			if !pattern.MatchString(screen) {
				return false
			}
		}
		return true
	})
}

// seeWhole waits for a dashboard that fills the screen, with its header on top
// and a border in the last column of every row that has one in the first.
func (t *terminal) seeWhole() {
	t.Helper()
	t.until("a whole dashboard with straight borders", func(screen string) bool {
		e, boxed := t.emulator, 0
		for y := range e.Height() {
			if strings.ContainsAny(e.CellAt(0, y).Content, "┏┃┗╭│╰") {
				if boxed++; !strings.ContainsAny(e.CellAt(e.Width()-1, y).Content, "┓┃┛╮│╯") {
					return false
				}
			}
		}
		lines := strings.Split(screen, "\n")
		return boxed >= 3 && len(lines) == e.Height() && strings.Contains(lines[0], "canopy") && strings.Contains(lines[len(lines)-1], "q quit")
	})
}

func (t *terminal) await(event <-chan struct{}, what string) {
	t.Helper()
	select {
	case <-event:
	case <-time.After(hangGuard):
		t.Fatalf("never happened: %s; the screen is:\n%s", what, t.see())
	}
}

// ends expects the program to exit with a status, and to leave the terminal as it found it.
func (t *terminal) ends(status int) {
	t.Helper()
	t.await(t.exited, "the program's end")
	t.await(t.drained, "the end of its output")
	expect(t, "exit status", t.cmd.ProcessState.ExitCode(), status)
	t.expectRestored()
}

func (t *terminal) expectRestored() {
	t.Helper()
	t.mu.Lock()
	defer t.mu.Unlock()
	expect(t, "on the alternate screen", t.emulator.IsAltScreen(), false)
	expect(t, "cursor hidden", t.emulator.CursorHidden(), false)
	expect(t, "line mode restored", reflect.DeepEqual(t.mode(), t.cooked), true)
}

func (t *terminal) quit() {
	t.Helper()
	t.press("q")
	t.ends(0)
}

func (t *terminal) expectNeverWritten(pattern string) {
	t.Helper()
	if found := regexp.MustCompile(pattern).Find(t.raw()); found != nil {
		t.Errorf("the program wrote %q", found)
	}
}
