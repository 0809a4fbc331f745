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
		{"sample/main/resize", "goroutine", "main.go:36", 3, true}, {"sample/results", "channel", "main.go:30", 1, false},
	}
	if r.Outcome != "done" || r.ExitStatus != 0 || !slices.Equal(r.Nodes, want) {
		t.Errorf("got %s", out)
	}
}

func TestStrictFailsIfLeaksWereNotLookedFor(t *testing.T) {
	t.Parallel()
	d := newGoDesk(t)
	_, messages := d.watch(1, "--strict", "--json", ".", "--", "vanish")
	expect(t, "the reason in "+messages, strings.Contains(messages, "a leak may have been missed"), true)
	d.watch(0, "--strict", "--until", "50ms", ".", "--", "timer")
}

func TestWatchCountsTheGoroutinesOfADeadlock(t *testing.T) {
	t.Parallel()
	waiters := strings.Repeat("go func() { <-c }()\n", 4)
	out, _ := plant(t, map[string]string{"main.go": "package main\nvar c = make(chan int)\nfunc main() {\nfor range 50 {\n" + waiters + "}\nselect {}\n}"}).watch(2, ".")
	expect(t, "the counts in "+out, strings.Contains(strings.Join(strings.Fields(out), " "), "main:6 ×50 is receiving from c and 100 more."), true)
}

func TestWatchPassesTheStatusAndTheOutputOn(t *testing.T) {
	t.Parallel()
	d := newGoDesk(t)
	out, _ := d.watch(3, ".", "--", "timeout")
	expect(t, "the cancel is told in "+out, strings.Contains(out, "upload was cancelled by timeout at main.go:94: disk full."), true)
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
	tty.see("Cancel the context session, made at main.go:109")
	tty.press("y")
	tty.see("session +⊘ cancelled by you", "Exit status 0", "stopped: context canceled")
	tty.quit()
}

func TestWatchInterruptsAndThenKills(t *testing.T) {
	t.Parallel()
	d := newGoDesk(t)
	d.watch(0, ".", "--", "clean")
	tty := d.open(80, 24, "canopy", "watch", ".", "--", "family")
	tty.see("main +· sleeping", "q interrupt", "Code", "Output", "│ ?started")
	tty.press("?")
	tty.see("next pane: the program's output", "cancel the selected context")
	tty.press(strings.Repeat("j", 10))
	tty.see("interrupt the program; press again")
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

// plant writes a module into a new desk. Its keys are paths.
func plant(t *testing.T, files map[string]string) *desk {
	d := newDesk(t)
	d.env = append(os.Environ(), d.env...)
	files["go.mod"] = "module shop\n\ngo 1.26\n"
	for name, text := range files {
		name = filepath.Join(d.dir, name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		must(t, os.WriteFile(name, []byte(text), 0o600))
	}
	return d
}

func testOf(body string) string {
	return "package p\nimport (\"testing\"; \"time\")\nfunc TestIt(*testing.T) {\n" + body + "\n}\n"
}

func TestWatchRunsTheTestsOfEachPackageAndTellsLeaksFromSleepers(t *testing.T) {
	t.Parallel()
	d := plant(t, map[string]string{
		"broken/a_test.go": testOf("missing(time.Now())"),
		"late/a_test.go":   testOf("c := make(chan int); go func() { time.Sleep(50 * time.Millisecond); c <- 1 }()"),
		"mishap/a_test.go": strings.Replace(testOf("time.AfterFunc(300*time.Millisecond, new(sync.Mutex).Unlock)"), "(", `("sync"; `, 1),
		"none/bad/a.go":    "package bad\nvar _ = missing",
		"none/a.go":        "package none",
		"slow/a_test.go":   testOf("go func() { time.Sleep(time.Hour) }()"),
	})
	out, messages := d.watch(1, "--json", "--strict", "--test", "./...")
	expect(t, "the late crash in "+messages, strings.Contains(messages, "crashed with status 2") && strings.Contains(out, `"late_exit_status": 2`), true)
	type result struct {
		Package      string
		Leaked       int
		StillRunning int  `json:"still_running"`
		BuildFailed  bool `json:"build_failed"`
	}
	var suite struct {
		Failed   []string
		Packages []result
	}
	must(t, json.Unmarshal([]byte(out), &suite))
	want := []result{{"shop/none/bad", 0, 0, true}, {"shop/broken", 0, 0, true}, {"shop/late", 1, 0, false}, {"shop/mishap", 0, 0, false}, {"shop/slow", 0, 1, false}}
	if !slices.Equal(suite.Packages, want) || !slices.Equal(suite.Failed, []string{"shop/none/bad", "shop/broken", "shop/late"}) {
		t.Errorf("got %s", out)
	}
	out, _ = d.watch(0, "--strict", "--test", "./slow/...")
	expect(t, "the sleeper in "+out, strings.Contains(out, "Still running at the exit, but no proven leak: TestIt:4 at a_test.go:4"), true)
	expect(t, "the sum in "+out, strings.HasSuffix(out, "1 package passed. 1 goroutine was still running.\n"), true)
	tty := d.open(100, 30, "canopy", "watch", "--strict", "--test", "./late/...")
	tty.see("--strict: failed, because 1 goroutine leaked", "1 of 1 package failed")
	tty.ends(1)
	d.expectRefusal("give one package or a pattern", "watch", "--test", "./slow", "./late")
	d.expectRefusal("names no main package", "watch", "./...")
}

func TestWatchChoosesAmongProgramsAndReportsAFailedBuild(t *testing.T) {
	t.Parallel()
	d := plant(t, map[string]string{
		"a/main.go": "package main\nfunc main() { missing() }", "a/lib/lib.go": "package lib", "b/main.go": "package main\nfunc main() {}",
	})
	d.expectRefusal("Choose one:\n  shop/a\n  shop/b", "watch", "./...")
	out, messages := d.watch(1, "--json", "./a/...")
	var r struct {
		Outcome string
		Errors  []struct{ Path, Message string }
	}
	must(t, json.Unmarshal([]byte(out), &r))
	if r.Outcome != "failed" || len(r.Errors) != 1 || !strings.Contains(r.Errors[0].Message, "undefined: missing") || !strings.Contains(messages, "undefined: missing") {
		t.Errorf("got %s%s", out, messages)
	}
}

func TestWatchRunsOnAfterAWrongPathAndGivesTheChoices(t *testing.T) {
	t.Parallel()
	d := newGoDesk(t)
	d.expectRefusal("you can only cancel a context", "watch", "--do", "1s fail sample/main", ".")
	_, messages := d.watch(2, "--do", "2s cancel sample/sesion", "--do", "2s cancel sample/session", "--until", "1m", ".", "--", "cancel")
	expect(t, "the choices in "+messages, strings.Contains(messages, "The choices at that time: sample/session."), true)
	expect(t, "the program's own end in "+messages, strings.HasSuffix(messages, "stopped: context canceled\n"), true)
}

func TestWatchExplainsGoexitInMain(t *testing.T) {
	t.Parallel()
	out, _ := newGoDesk(t).watch(2, ".", "--", "goexit")
	expect(t, "the ending in "+out, strings.Contains(out, "main called runtime.Goexit, and no goroutine is left"), true)
}

func TestWatchShowsAProgramsEscapeCodesAsText(t *testing.T) {
	t.Parallel()
	d := plant(t, map[string]string{"main.go": `package main
import ("context"; "errors")
func main() {
	_, cancel := context.WithCancelCause(context.Background())
	cancel(errors.New("bad\x1b[2Jcause"))
	println("one\x1b[2J\x1b[?1049l\x1b]0;title\x07\x1b[31mtwo")
}`})
	out, _ := d.watch(0, ".")
	expect(t, "a harmless cause in "+out, strings.Contains(out, "[2Jcause"), true)
	expect(t, "an escape in "+out, strings.Contains(out, "\x1b"), false)
	tty := d.open(80, 24, "canopy", "watch", ".")
	tty.see("Context tree", "Exit status 0", "│ onetwo +│")
	tty.quit()
}
