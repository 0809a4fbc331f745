package dashboard

import (
	"os"
	"strings"
	"testing"
	"time"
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
