package dashboard

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func present(t *testing.T, lesson, script string) *user {
	name := filepath.Join(t.TempDir(), "talk.canopy")
	if err := os.WriteFile(name, []byte("canopy script 1\nlesson "+lesson+"\n"+script), 0o644); err != nil {
		t.Fatal(err)
	}
	return open(t, lesson, Flags{Script: name})
}

func TestAScriptDirectsTheScreenBothWays(t *testing.T) {
	u := present(t, "isolate", `0s card Failures | and what follows
0s pause
1s view stage
1s pane errors full
1s pause
2s code 24-logAndReplace OnFailure
2s pause
2s pane tree
2s pause
3s compare import/workers
3s pause
lesson orphans
1s pause`)
	pauses := []func(){
		func() { u.sees("Failures", "and what follows").seesNo("producer") },
		func() { u.sees("Errors").seesNo("worker-1").seesNo("what follows") },
		func() { u.sees("24 func (j *rowJob) checkAndReplace", "j.startWorkers(workers, 1)", "41 }") },
		func() { u.sees("queue", "worker-1").seesNo("Code").seesNo("Scope tree") },
		func() { u.sees("under each strategy of workers", "fail-together isolate restart") },
		func() { u.sees("website", "Scope tree").seesNo("each strategy") },
	}
	count := func(i int) string { return fmt.Sprintf("%d/6 ‖", i+1) }
	for i, check := range pauses {
		u.waitsFor(count(i))
		check()
		u.presses(when(i < len(pauses)-1, "pgdown"))
	}
	for i := len(pauses) - 2; i >= 0; i-- {
		u.presses("pgup").sees(count(i))
		pauses[i]()
	}
	u.presses("esc").sees("producer").seesNo("what follows")
}

func TestAScriptIsToldOfCodeThatIsNotThere(t *testing.T) {
	for _, lines := range []string{"nothing", "9999", "0", "20-10", "other.go:3"} {
		present(t, "orphans", "0s code "+lines+"\n0s pause").sees("no such lines")
	}
}

func TestAScriptCanFillTheScreenWithEachPane(t *testing.T) {
	for name, title := range map[string]string{"tree": "Scope tree", "code": "Code", "details": "Details", "errors": "Errors", "timeline": "Timeline", "story": "Story"} {
		present(t, "orphans", "0s pane "+name+" full\n0s pause").sees("┏ " + title).seesNo("╭")
	}
}
