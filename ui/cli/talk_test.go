//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"canopy/scenarios"
	"canopy/ui/internal/play"
)

func TestShippedScriptsLandEveryCommand(t *testing.T) {
	t.Parallel()
	for script, outcome := range map[string]string{"assets/talk.canopy": "failed", "assets/recording/demo.canopy": "running"} {
		// A command that is wrong or late would give a message.
		expect(t, script+" ends with", newDesk(t).report("run", "--script", filepath.Join(checkout, script)).Outcome, outcome)
	}
}

// talkFacts holds, for each pause of the talk, what its caption needs on the screen.
var talkFacts = [][]string{
	{"website +► working", "».*upload +► working"},
	{"upload +✓ done", "worker-3 +► working", "reports success: 0 of 30"},
	{"».*worker-2 +► working"},
	{"website +⊘ cancelled", "row 17 is bad"},
	{"▾ upload +◌ blocked +fail-together"},
	{"website +► working", "upload hears of the error: worker-2: row 17 is bad"},
	{"photo +► working", "order +► working"},
	{"».*audit +► working"},
	{"audit +✗ failed +the database is closed"},
	{"photo +✓ done", "order +✓ done", "audit +► working"},
	{"with 0 still writing"},
	{"».*payment +◌ blocked"},
	{"payment +⊘ cancelled", "card +⊘ cancelled", "stock +► working", "reviews +► working"},
	{"».*payment +◌ blocked"},
	{"payment +✗ failed", "stock +⊘ cancelled", "reviews +⊘ cancelled"},
	{"polite +► working"},
	{"polite +⊘ cancelled", "cruncher +◐ cancelling", "stubborn +◐ cancelling"},
	{"0:15.0 ⊘ workers has finished unwinding"},
	{`\(fixed\)`, "cruncher +● running"},
	{"0:03.2 ⊘ workers has finished unwinding"},
	{"».*workers +fail-together +10 alive"},
	{"worker-9 +✗ failed +503", "(?s)(⊘ cancelled +because worker-9 failed.*){9}"},
	{"workers +isolate +3 alive"},
	{"worker-1 +✗ failed", "worker-2 +✗ failed", "worker-3 +► working"},
	{"deadlock", "16/30", "».*producer +◌ blocked"},
	{"worker-1 +✗ failed", "worker-4 +► working"},
	{"30/30", "3 lost"},
	{"workers +restart +10 alive"},
	{"».*worker-10 .*restart in", "worker-10 failed: 503"},
	{"».*worker-3 +⊘ cancelled", "9 alive"},
	{"workers +fail-together +9 alive"},
	{"worker-9 +✗ failed", "saver +✓ done", "■ ended"},
	{"».* import +✗ failed"},
}

// captions returns the caption at each pause.
func captions(t *testing.T, script string) (captions []string) {
	file, err := os.Open(script)
	must(t, err)
	defer file.Close()
	scenes, err := play.ReadScript(file, scenarios.All())
	must(t, err)
	for _, scene := range scenes {
		caption := ""
		for _, mark := range scene.Marks {
			switch mark.Kind {
			case play.MarkCaption:
				caption = mark.Text
			case play.MarkPause:
				captions = append(captions, caption)
			}
		}
	}
	return captions
}

func TestTheTalkWithAClicker(t *testing.T) {
	t.Parallel()
	script := filepath.Join(checkout, "assets/talk.canopy")
	pauses := captions(t, script)
	if len(pauses) != len(talkFacts) {
		t.Fatalf("%d pauses, and facts for %d", len(pauses), len(talkFacts))
	}
	text, err := os.ReadFile(script)
	must(t, err)
	d, unpaced := newDesk(t), regexp.MustCompile(`(?m)^lesson .*`).ReplaceAll(text, []byte("$0\n0s speed max"))
	must(t, os.WriteFile(filepath.Join(d.dir, "talk.canopy"), unpaced, 0o644))
	tty := d.open(80, 24, "canopy", "run", "--script", "talk.canopy", "--view", "list")
	at := func(i int) {
		caption := strings.NewReplacer(" ", `\s+`, "-", `-\s*`).Replace(regexp.QuoteMeta(pauses[i]))
		tty.see(append([]string{`\A.*(paused|ended|deadlock).*\n ` + caption + `\n`, `\A(.*\n){2,3}┏`}, talkFacts[i]...)...)
	}
	for i := range pauses {
		at(i)
		tty.press(pageDown)
	}
	tty.see("end of the script")
	for i := len(pauses) - 2; i >= 0; i-- {
		tty.press(pageUp)
		at(i)
	}
	tty.quit()
}
