package launch

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"canopy/scenarios"
)

func TestAReportHoldsNothingThatATerminalObeys(t *testing.T) {
	var out strings.Builder
	if err := PrintReport(&out, "a\x1b\u009b\u202e<서울>"); err != nil || out.String() != `"a\u001b\u009b\u202e<서울>"`+"\n" {
		t.Errorf("got %q, %v", &out, err)
	}
}

// playScript runs a script as --json does.
func playScript(t *testing.T, script string) (string, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("my.canopy", []byte("canopy script 1\n"+script), 0o600); err != nil {
		t.Fatal(err)
	}
	flags := parse(t, "--script", "my.canopy", "--json")
	p, err := flags.plan(nil, scenarios.All())
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err = runHeadless(&out, p, flags.Output)
	return out.String(), err
}

func TestAMistakeThatOnlyARunFindsIsPlacedInItsScript(t *testing.T) {
	for script, want := range map[string]string{
		"lesson cancel-tree\n\n2s cancel payment":                 "my.canopy: line 4: 2s cancel payment: no node is at payment; choose from shop/checkout/payment",
		"tree a\n  b\nlesson cancel-tree\n1s code noSuchFunction": "my.canopy: Scene 2 shows the code noSuchFunction, but it has no such lines.",
		"tree a\n  b\n1s code b\n2s code":                         "<nil>",
	} {
		if _, err := playScript(t, script); fmt.Sprint(err) != want {
			t.Errorf("%q: got %v, want %s", script, err, want)
		}
	}
}

func TestAReportBlamesNoSingleTaskOfAFailedAny(t *testing.T) {
	out, err := playScript(t, "tree app\n  ask wait=any\n    a takes=1s fails=down\n    b takes=2s fails=busy")
	if err != nil || strings.Count(out, `"cause": "all 2 tasks failed: a: down; b: busy"`) != 2 || strings.Count(out, `"a failed: down"`) != 1 {
		t.Error(out, err)
	}
}
