//go:build linux || darwin

package watch

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestOnlyKnownReleasesAreTaken(t *testing.T) {
	for found, known := range map[string]bool{
		"go1.26.0": true, "go1.27.3 X:jsonv2": true, "go1.26.8-X:nodwarf5": true, "go1.25.9": false, "go1.28rc1": false, "devel go1.29-abc": false,
	} {
		refusal, refused := errors.AsType[*ReleaseError](checkRelease(found))
		if refused == known || refused && checkRelease(refusal.Toolchain) != nil {
			t.Errorf("%s: got %v", found, refusal)
		}
	}
}

func TestOnlyLinuxAndMacOSAreTaken(t *testing.T) {
	for system, want := range map[string]error{"linux": nil, "darwin": nil, "windows": ErrSystem, "freebsd": ErrSystem} {
		if err := checkSystem(system); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", system, err, want)
		}
	}
}

// The probe compiles only inside the standard library, so "go vet ./..." misses it.
// CANOPY_TEST_VET lists the systems, as in "linux darwin".
func TestTheProbePassesVet(t *testing.T) {
	systems := strings.Fields(os.Getenv("CANOPY_TEST_VET"))
	if len(systems) == 0 {
		t.Skip("CANOPY_TEST_VET is not set")
	}
	tools, err := Config{}.toolchain(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	flag, err := tools.inject(t.TempDir())
	if err != nil || !strings.HasPrefix(flag, "-overlay") {
		t.Skipf("vet needs an overlay, and so an installed Go: %v", err)
	}
	for _, system := range systems {
		vet := exec.Command("go", "vet", flag, "runtime", "context")
		vet.Env = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0")
		if out, err := vet.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", system, err, out)
		}
	}
}
