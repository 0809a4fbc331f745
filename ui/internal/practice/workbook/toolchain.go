package workbook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"canopy/ui/internal/messages"
)

const leastGo = "1.26"

// A toolchain is what "go env" says about the learner's go command.
type toolchain struct {
	GOVERSION, GOROOT, GOOS, GOARCH string
	Cgo                             string `json:"CGO_ENABLED"`
}

var releasePattern = regexp.MustCompile(`go1\.\d+`)

// findGo asks in an empty folder, so that no module around it chooses the toolchain.
func findGo(ctx context.Context, empty string) (t toolchain, err error) {
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, "go", "env", "-json", "GOVERSION", "GOROOT", "GOOS", "GOARCH", "CGO_ENABLED")
	cmd.Dir, cmd.Stderr = empty, &complaint
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return t, Refusal(messages.Say("canopy practice runs Go tests, so it needs the go command on the PATH. Install Go %s or later from https://go.dev/dl.", leastGo))
	}
	if err == nil {
		err = json.Unmarshal(out, &t)
	}
	if err != nil {
		return t, Refusal(messages.Say("The go command does not work: %s", cmp.Or(complaint.String(), err.Error())))
	}
	if version.Compare(releasePattern.FindString(t.GOVERSION), "go"+leastGo) < 0 {
		return t, Refusal(messages.Say("The exercises need Go %s or later, and your go is %s. Install a newer one from https://go.dev/dl.", leastGo, cmp.Or(t.GOVERSION, "< go1.16")))
	}
	return t, nil
}

// hasRaceDetector relies on the go command, which turns cgo off where it finds no C compiler.
func (t toolchain) hasRaceDetector() bool {
	return t.Cgo == "1" && slices.Contains([]string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}, t.GOOS+"/"+t.GOARCH)
}

const (
	syncModule = "golang.org/x/sync"
	vendorList = "vendor/modules.txt"

	// downloadedSync is for a Go installation that lacks its own copy.
	downloadedSync = `golang.org/x/sync v0.25.0 h1:dJnifr0nMV8/SBnBvdo4eSGGnrc3O4FFx6IqvtLcmRs=
golang.org/x/sync v0.25.0/go.mod h1:sUUOizhqBxiL6pEWpqNLUiaJn1ShEbZ6BBqskPbjZm0=
`
)

var (
	syncListing = regexp.MustCompile(`(?m)^# golang\.org/x/sync (v\S+)\n## explicit.*\n(?:[^#].*\n)+`)
	syncSums    = regexp.MustCompile(`(?m)^(?:golang\.org/x/sync .*\n)+`)
)

// moduleFiles returns go.mod and what goes with it. The source of the go command,
// which is in every Go installation, holds errgroup. The module vendors that
// copy, with its licence, and so needs no network.
func (t toolchain) moduleFiles() map[string][]byte {
	cmd := filepath.Join(t.GOROOT, "src", "cmd")
	list, listErr := os.ReadFile(filepath.Join(cmd, vendorList))
	sums, sumsErr := os.ReadFile(filepath.Join(cmd, "go.sum"))
	files, listing := map[string][]byte{}, syncListing.FindSubmatch(list)
	copyErr := addFiles(files, "vendor/"+syncModule, os.DirFS(filepath.Join(cmd, "vendor", syncModule)))
	if errors.Join(listErr, sumsErr, copyErr) != nil || listing == nil || files["vendor/"+syncModule+"/errgroup/errgroup.go"] == nil {
		return map[string][]byte{"go.mod": goMod(strings.Fields(downloadedSync)[1]), "go.sum": []byte(downloadedSync)}
	}
	files["go.mod"], files["go.sum"] = goMod(string(listing[1])), syncSums.Find(sums)
	// With a go.work of its own, the module also works below another one.
	files["go.work"] = []byte("go " + leastGo + ".0\n\nuse .\n")
	files[vendorList] = append([]byte("## workspace\n"), listing[0]...)
	return files
}

func goMod(syncVersion string) []byte {
	return []byte("module practice\n\ngo " + leastGo + ".0\n\nrequire " + syncModule + " " + syncVersion + "\n")
}
