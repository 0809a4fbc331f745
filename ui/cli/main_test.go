package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// hangGuard ends a wait for something that will never happen. No test depends on its length.
const hangGuard = 60 * time.Second

// The tests run canopy and testdata/guest as users do: built, and away from the checkout.
var checkout, programs string

func TestMain(m *testing.M) {
	if err := buildPrograms(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.RemoveAll(programs)
		os.Exit(1)
	}
	defer os.RemoveAll(programs)
	m.Run()
}

func buildPrograms() (err error) {
	checkout, err = filepath.Abs("../..")
	if err != nil {
		return err
	}
	programs, err = os.MkdirTemp("", "canopy-test")
	if err != nil {
		return err
	}
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X canopy/ui/cli.version=1.2.3", "-o", programs, "canopy", "./testdata/guest")
	build.Stderr = os.Stderr
	return build.Run()
}

// A desk is a user's folder and environment.
type desk struct {
	testing.TB
	dir string
	env []string
}

func newDesk(t testing.TB, env ...string) *desk {
	dir, err := os.MkdirTemp("", "desk") // t.TempDir can be too long for a socket's path
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return &desk{t, dir, append(environment(dir), env...)}
}

func environment(dir string) []string {
	return []string{
		"PATH=" + programs + string(os.PathListSeparator) + os.Getenv("PATH"),
		"XDG_RUNTIME_DIR=" + dir, "XDG_STATE_HOME=" + dir, "TERM=xterm-256color", "LANG=en_US.UTF-8",
	}
}

func (d *desk) command(name string, args ...string) *exec.Cmd {
	if name == "canopy" || name == "guest" {
		name = filepath.Join(programs, name)
		if runtime.GOOS == "windows" {
			name += ".exe"
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*hangGuard)
	d.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env = d.dir, d.env
	return cmd
}

// output runs a command that must succeed without a message.
func (d *desk) output(name string, args ...string) []byte {
	d.Helper()
	var messages bytes.Buffer
	cmd := d.command(name, args...)
	cmd.Stderr = &messages
	out, err := cmd.Output()
	if err != nil || messages.Len() > 0 {
		d.Fatalf("%s %q: %v\n%s", name, args, err, &messages)
	}
	return out
}

// A report is what --json promises.
type report struct {
	Outcome   string
	ElapsedMS int `json:"elapsed_ms"`
	Steps     int
	Nodes     []struct{ Path, Kind, State string }
	Errors    []struct{ Path, Message string }
	Rows      map[string]int
	Lesson    string
	Earlier   []report
}

func (d *desk) report(args ...string) (r report) {
	d.Helper()
	must(d, json.Unmarshal(d.output("canopy", append(args, "--json")...), &r))
	return r
}

func (r report) state(path string) string {
	for _, n := range r.Nodes {
		if n.Path == path {
			return n.State
		}
	}
	return "not listed"
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// The test cache knows only of files that the test itself opens, not of those
// that went into the programs.
func TestSourcesAreWatchedByTheTestCache(t *testing.T) {
	files := 0
	must(t, filepath.WalkDir(checkout, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != checkout && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() {
			files++
			_, err = os.Stat(path)
		}
		return err
	}))
	if files == 0 {
		t.Error("no sources under", checkout)
	}
}
