package watch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"canopy/engine/watch/internal/probe"
)

// ErrNoGo means that the go command is not on the PATH.
var ErrNoGo = errors.New("the go command is not on the PATH")

// A ReleaseError refuses a Go release that the probe has not been tested with.
type ReleaseError struct {
	Found     string
	Supported []string
	Toolchain string // a value of GOTOOLCHAIN that works
}

func (e *ReleaseError) Error() string {
	return fmt.Sprintf("%s is not supported; set GOTOOLCHAIN=%s", e.Found, e.Toolchain)
}

// A toolchain is what "go env" says about the go command that builds the program.
type toolchain struct{ GOVERSION, GOROOT, GOMODCACHE, GOTMPDIR string }

func (c Config) goCommand(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), c.Env...)
	cmd.WaitDelay = 2 * time.Second // a child of a killed go command may hold its output open
	return cmd
}

// ask runs a go command for its output.
func (c Config) ask(ctx context.Context, args ...string) (string, error) {
	var complaint bytes.Buffer
	cmd := c.goCommand(ctx, args...)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", ErrNoGo
	case err != nil && complaint.Len() > 0:
		return "", &BuildError{complaint.String()}
	}
	return strings.TrimSpace(string(out)), err
}

func checkSystem(goos string) error {
	if goos != "linux" && goos != "darwin" {
		return ErrSystem
	}
	return nil
}

func (c Config) toolchain(ctx context.Context) (t toolchain, err error) {
	if err := checkSystem(runtime.GOOS); err != nil {
		return t, err
	}
	out, err := c.ask(ctx, "env", "-json", "GOVERSION", "GOROOT", "GOMODCACHE", "GOTMPDIR")
	if err != nil {
		return t, err
	}
	if err := json.Unmarshal([]byte(out), &t); err != nil {
		return t, err
	}
	if c.AnyGo {
		return t, nil
	}
	return t, checkRelease(t.GOVERSION)
}

func checkRelease(goversion string) error {
	release, _, _ := strings.Cut(goversion, " ") // experiments may follow
	if slices.Contains(probe.Releases, version.Lang(release)) {
		return nil
	}
	return &ReleaseError{Found: goversion, Supported: probe.Releases, Toolchain: probe.Toolchain}
}

// inject writes the probe's files into dir, and returns the build flag that uses them.
func (t toolchain) inject(dir string) (flag string, err error) {
	files, err := probe.Files(t.GOROOT)
	if err != nil {
		return "", err
	}
	// The go command takes no overlay for a toolchain that it has downloaded.
	downloaded := t.GOMODCACHE != "" && strings.HasPrefix(t.GOROOT, filepath.Clean(t.GOMODCACHE)+string(filepath.Separator))
	overlay, hash := map[string]string{}, sha256.New()
	for _, f := range files {
		original, changed := filepath.Join(t.GOROOT, "src", f.Path), filepath.Join(dir, f.Path)
		if downloaded {
			f.Text = "//line " + original + ":1:1\n" + f.Text
		}
		overlay[original] = changed
		hash.Write([]byte(f.Text))
		if err := errors.Join(os.MkdirAll(filepath.Dir(changed), 0o700), os.WriteFile(changed, []byte(f.Text), 0o600)); err != nil {
			return "", err
		}
	}
	if downloaded {
		script := filepath.Join(dir, "toolexec")
		return `-toolexec=/bin/sh "` + script + `"`, os.WriteFile(script, fmt.Appendf(nil, toolexec, hash.Sum(nil)), 0o600)
	}
	list, err := json.Marshal(map[string]any{"Replace": overlay})
	name := filepath.Join(dir, "overlay.json")
	return "-overlay=" + name, errors.Join(err, os.WriteFile(name, list, 0o600))
}

// toolexec swaps the probe's files in as the compiler runs. It adds their hash to
// the compiler's version, so the build cache keeps its results apart from plain ones.
const toolexec = `case $1 in */compile) ;; *) exec "$@" ;; esac
if [ "$2" = -V=full ]; then
	version=$("$@") || exit
	echo "$version canopy-%x"
	exit
fi
package=${TOOLEXEC_IMPORTPATH%%%% *}
case $package in runtime | context) ;; *) exec "$@" ;; esac
changed=${0%%/*}/$package
for arg; do
	shift
	case $arg in *.go) if [ -f "$changed/${arg##*/}" ]; then arg=$changed/${arg##*/}; fi ;; esac
	set -- "$@" "$arg"
done
exec "$@" "$changed"/canopy*.go
`
