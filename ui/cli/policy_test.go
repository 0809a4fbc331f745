package cli_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers is the way that imports point: a package may use its own layer and those
// before it. It belongs to the last layer that holds it.
var layers = [][]string{
	{"canopy/assets", "canopy/engine"},
	{"canopy/engine/importer"},
	{"canopy/scenarios"},
	{"canopy/ui"},
	{"canopy/ui/cli"},
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

// layerOf puts main, and any other module's package, at -1.
func layerOf(path string) int {
	for i, folders := range slices.Backward(layers) {
		if slices.ContainsFunc(folders, func(folder string) bool { return within(path, folder) }) {
			return i
		}
	}
	return -1
}

func standard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return first != "canopy" && !strings.Contains(first, ".")
}

// ownPart reports whether both are watch or one of its parts.
func ownPart(path, dep string) bool {
	return within(path, "canopy/engine/watch") && within(dep, "canopy/engine/watch")
}

// standalone reports whether a package may use only the standard library and the engine.
func standalone(path string) bool {
	return path == "canopy/engine" || path == "canopy/engine/attach" || within(path, "canopy/engine/watch")
}

func TestImportPolicy(t *testing.T) {
	t.Parallel()
	out, err := exec.Command("go", "list", "-json=ImportPath,Name,Deps", "canopy/...").Output()
	must(t, err)
	var seen []string
	for decoder := json.NewDecoder(strings.NewReader(string(out))); decoder.More(); {
		var p struct {
			ImportPath, Name string
			Deps             []string
		}
		must(t, decoder.Decode(&p))
		path := p.ImportPath
		seen = append(seen, path)
		opensDashboard := path == "canopy" || p.Name == "main" && within(path, "canopy/docs/examples")
		for _, dep := range p.Deps {
			switch {
			case opensDashboard:
			case layerOf(dep) > layerOf(path):
				t.Errorf("%s depends on %s, which stands above it", path, dep)
			case within(dep, "github.com/charmbracelet") && !within(path, "canopy/ui"):
				t.Errorf("%s depends on %s, which only ui may", path, dep)
			case standalone(path) && !standard(dep) && dep != "canopy/engine" && !ownPart(path, dep):
				t.Errorf("%s depends on %s, which is not in the standard library", path, dep)
			case (path == "canopy/ui" || path == "canopy/scenarios") && strings.Contains(dep, "sqlite"):
				t.Errorf("%s links %s", path, dep)
			}
		}
	}
	for _, path := range []string{"canopy/engine", "canopy/engine/attach", "canopy/ui"} {
		expect(t, path+" was checked", slices.Contains(seen, path), true)
	}
}

func TestTopLevel(t *testing.T) {
	t.Parallel()
	allowed := strings.Fields("go.mod go.sum main.go README.md LICENSE CHANGELOG.md engine scenarios ui assets docs")
	if _, err := os.Stat(checkout + "/.git"); err != nil {
		t.Skip("only git can tell the project's files from a user's")
	}
	out, err := exec.Command("git", "-C", checkout, "ls-files", "-z").Output()
	must(t, err)
	for file := range strings.SplitSeq(strings.TrimSuffix(string(out), "\x00"), "\x00") {
		if top, _, _ := strings.Cut(file, "/"); !strings.HasPrefix(top, ".") && !slices.Contains(allowed, top) {
			t.Errorf("%s does not belong at the top level", top)
		}
	}
}
