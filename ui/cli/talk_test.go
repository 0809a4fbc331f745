//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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

// releasedFacts holds, for each pause of the first release's talk, what its caption needs on the screen.
var releasedFacts = [][]string{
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
	{"0:15.0 ⊘ workers has now stopped"},
	{`\(fixed\)`, "cruncher +● running"},
	{"0:03.2 ⊘ workers has now stopped"},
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

// talkFacts is the same for the shipped talk, by the start of the caption.
var talkFacts = map[string][]string{
	"Three questions":         {`Who waits for this work\?`},
	"The function started":    {"✓ done", "reports success: 0 of 30"},
	"Here is that function":   {"func .*importFile", "engine.Spawn", "return nil"},
	"upload had ended":        {"row 17 is bad", "cancelled"},
	"The fix: open a scope":   {"func .*importAndWait", "engine.NewScope", "return workers.Wait"},
	"The error came back":     {"upload hears of the error"},
	"Why not keep a list":     {"func .*saveAll", "return awaitEach"},
	"photo and order had":     {"the database is closed"},
	"The fix needs no list":   {"func .*saveAndWait", "jobs.Dispose", "jobs.Wait"},
	"The database closed":     {"with 0 still writing"},
	"A cancel goes down":      {"You cancelled payment", "► working"},
	"Twelve seconds late":     {"0:15.0 ⊘ workers has now stopped"},
	"The fix for cruncher":    {"func crunchInSlices", `for ctx.Err`, "Millisecond"},
	"The fix for stubborn":    {"func sendUntilCancelled", `if ctx.Err`, "uploadAgain"},
	"The same cancel":         {"0:03.2 ⊘ workers has now stopped"},
	"One cause":               {"worker-9 failed: 503", "cancels 9 more"},
	"A deadlock":              {"16/30"},
	"The fix: the handler":    {"func .*logAndReplace", `j.startWorkers\(workers, 1`, "return j.log"},
	"The import reached":      {"30/30", "3 lost"},
	"worker-10 got a 503":     {"worker-10 failed: 503"},
	"The same run under each": {`work done +\d\d/600.* [1-5]\d\d/600.* 600/600`},
	"It stopped the whole":    {"■ ended", "503"},
	"What to take away":       {"Start work in a scope", "A parent ends only after its children"},
}

func TestTheTalkWithAClicker(t *testing.T) {
	t.Parallel()
	script := filepath.Join(checkout, "assets/talk.canopy")
	pauses := captions(t, script)
	facts := make([][]string, len(pauses))
	for start, patterns := range talkFacts {
		i := slices.IndexFunc(pauses, func(caption string) bool { return strings.HasPrefix(caption, start) })
		if i < 0 {
			t.Fatalf("no caption starts with %q", start)
		}
		facts[i] = patterns
	}
	clickThrough(t, script, facts)
}

func TestTheReleasedTalkPlaysToTheSameOutcomes(t *testing.T) {
	t.Parallel()
	script := filepath.Join(checkout, "ui/cli/testdata/released-talk.canopy")
	last := newDesk(t).report("run", "--script", script)
	var outcomes []string
	for _, r := range append(last.Earlier, last) {
		outcomes = append(outcomes, r.Lesson+" "+r.Outcome)
	}
	expect(t, "outcomes", strings.Join(outcomes, ", "), "orphans failed, orphans running, scope failed, scope done, cancel-tree running, cancel-tree failed, "+
		"cooperative cancelled, cooperative cancelled, fail-together failed, isolate deadlock, isolate done, import failed")
	clickThrough(t, script, releasedFacts, "--view", "list")
}

// clickThrough goes to the end and back, and checks each pause's count, its whole caption and its facts.
func clickThrough(t *testing.T, script string, facts [][]string, flags ...string) {
	pauses := captions(t, script)
	if len(pauses) != len(facts) {
		t.Fatalf("%d pauses, and facts for %d", len(pauses), len(facts))
	}
	text, err := os.ReadFile(script)
	must(t, err)
	d, unpaced := newDesk(t), regexp.MustCompile(`(?m)^lesson .*`).ReplaceAll(text, []byte("$0\n0s speed max"))
	must(t, os.WriteFile(filepath.Join(d.dir, "talk.canopy"), unpaced, 0o644))
	tty := d.open(80, 24, "canopy", append([]string{"run", "--script", "talk.canopy"}, flags...)...)
	at := func(i int) {
		caption := strings.NewReplacer(" ", `\s+`, "-", `-\s*`).Replace(regexp.QuoteMeta(pauses[i]))
		header := fmt.Sprintf(`\A.* %d/%d .*(paused|ended|deadlock).*\n `, i+1, len(pauses))
		tty.see(append([]string{header + caption + `\n`}, facts[i]...)...)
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
