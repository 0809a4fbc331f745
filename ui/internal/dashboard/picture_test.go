package dashboard

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"canopy/scenarios"
	"canopy/ui/internal/export"
	"canopy/ui/internal/play"
	"canopy/ui/internal/source"
)

func TestPSavesTheScreenWithoutKeyHints(t *testing.T) {
	t.Chdir(t.TempDir())
	u := open(t, "import", Flags{}).waits(time.Second).presses("p").sees("Saved the picture as import-1.svg", "Try 1/")
	u.presses("c p").sees("import-2.svg").presses("v p").sees("import-3.svg")
	for name, want := range map[string]string{"import-1.svg": "worker-3", "import-2.svg": "You cancelled worker-3", "import-3.svg": "under each strategy"} {
		data, err := os.ReadFile(name)
		if svg := string(data); err != nil || !strings.Contains(svg, want) || strings.Contains(svg, "quit") || strings.Contains(svg, "Try") || strings.Contains(svg, "Saved") {
			t.Errorf("%s: %v\n%s", name, err, svg)
		}
	}
}

func TestASlideShowsOnlyASelectionThatWasAskedFor(t *testing.T) {
	for marks, selected := range map[string]bool{"": false, "0s view list\n": false, "0s select shop/search\n": true} {
		scenes, err := play.ReadScript(strings.NewReader("canopy script 1\nlesson cancel-tree\n"+marks+"1s pause"), scenarios.All())
		if err != nil {
			t.Fatal(err)
		}
		film, err := Record(source.Plan{Scenes: scenes, Scripted: true, Speed: 1, Pause: 1, Skip: true}, Options{}, 80, 24)
		if err != nil {
			t.Fatal(err)
		}
		svg := string(export.SVG(film))
		if strings.Contains(svg, "paused") || regexp.MustCompile(`»[^0-9]{0,200}(search|payment)`).MatchString(tags.ReplaceAllString(svg, "")) != selected {
			t.Errorf("after %q:\n%s", marks, tags.ReplaceAllString(svg, ""))
		}
	}
}

var tags = regexp.MustCompile(`<[^>]*>`)
