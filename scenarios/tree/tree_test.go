package tree_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"canopy/engine"
	"canopy/scenarios/tree"
	"canopy/scenarios/tree/internal/random"
)

const request = `tree request deadline=4s
  auth takes=300ms
  search wait=race
    replica takes=2s times=3
  render
    thumbnail stubborn=2s
    audit cleanup=500ms
  billing strategy=isolate
    charge takes=1s fails="card declined"
    receipt takes=3s
`

func parse(t *testing.T, text string) *tree.Node {
	t.Helper()
	root, err := tree.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func checkRoundTrip(t *testing.T, root *tree.Node) {
	t.Helper()
	if again, err := tree.Parse(root.String()); err != nil || !reflect.DeepEqual(again, root) {
		t.Fatalf("this reads back as another tree (%v):\n%s\n%s", err, root, again)
	}
}

func TestATreeIsWrittenAsItIsRead(t *testing.T) {
	if got := parse(t, request).String(); got != request {
		t.Errorf("got\n%s", got)
	}
	r := rand.New(rand.NewPCG(1, 0))
	for range 500 {
		checkRoundTrip(t, random.Tree(r))
	}
}

func FuzzWhatIsReadCanBeWritten(f *testing.F) {
	f.Add(request)
	f.Add("tree a\n\tb takes=1s fails=“x \\\" y” sends=q items=1\n\tc\n\t\tchannel q\n\t\td receives=q")
	f.Fuzz(func(t *testing.T, text string) {
		if root, err := tree.Parse(text); err == nil {
			checkRoundTrip(t, root)
		}
	})
}

func TestATreeMayBeTypedInManyWays(t *testing.T) {
	for name, pairs := range map[string][]string{
		"tabs":            {"  ", "\t"},
		"no-break spaces": {" ", "\u00a0"},
		"wide spaces":     {"  ", "\u3000"},
		"capitals":        {"tree", "Tree", "takes", "TAKES", "ms", "MS", "race", "Race", "isolate", "Isolate"},
		"curly quotes":    {`"card`, "“card", `declined"`, "declined”"},
		"single quotes":   {`"`, "'"},
		"loose equals":    {"=", " = "},
		"comments":        {"\n", " # why\n\n # more\n"},
		"indented whole":  {"tree", "    tree", "\n", "\n    "},
	} {
		if got := parse(t, strings.NewReplacer(pairs...).Replace(request)).String(); got != request {
			t.Errorf("with %s it reads as\n%s", name, got)
		}
	}
}

func TestAWrongLineGivesItsNumberAndTheReason(t *testing.T) {
	var deep, long string
	for i := range tree.MaxLines {
		deep, long = deep+strings.Repeat(" ", i+1)+"a|", long+fmt.Sprintf(" a%d|", i)
	}
	for lines, want := range map[string]string{
		" a tkes=1s":                            `line 2: unknown property "tkes": use takes, deadline, stubborn,`,
		" a takes=2":                            "line 2: takes must be a time",
		" a takes":                              "line 2: takes needs a value",
		" a takes=1s takes=2s":                  "line 2: takes is given twice",
		" a wait=first|  b":                     "line 2: wait must be all, race or any",
		" a strategy=retry|  b":                 "use fail-together, isolate or restart",
		" a strategy=fail-together limit=2|  b": "line 2: strategy cannot stand beside",
		" a| b fails":                           "line 3: b never ends, so it cannot fail",
		" a takes=1s|  b":                       "line 2: takes is for a leaf",
		" a wait=all":                           "line 2: wait is for a parent",
		" a items=2":                            "line 2: items counts values",
		" a takes=1s fails=\"oh no":             "line 2: the quote before",
		" a takes=1s fails=\"\x1b[2J\"":         "line 2: the text of fails may not hold a control",
		" a~2":                                  "line 2: a~2 ends in ~ and a number",
		" a/b":                                  `line 2: "a/b" is not a name`,
		" a times=2| a-2":                       "line 3: root has two children named a-2",
		"  a|    b|   c":                        "line 4: c does not line up",
		"  a|\tb":                               "line 3: b does not line up",
		" channel q| a sends=r":                 "line 3: there is no channel r; choose from q",
		" channel q| a sends=q receives=q":      "line 3: a would wait for its own values",
		" channel q|  a":                        "line 3: nothing may stand below the channel q",
		" channel q takes=1s":                   `line 2: unknown property "takes": use size`,
		" channel q| a|  channel q":             "line 4: there is a channel q already",
		" a strategy=restart|  channel q|  b|   c sends=q": "line 4: a restart of b would send on q",
		" a times=200|  b times=200":                       "line 3: a tree may have 10000 nodes at most",
		deep:                                               "line 34: a tree may have 32 levels",
		long:                                               "line 1001: a tree may have 1000 lines at most",
	} {
		if _, err := tree.Parse("tree root\n" + strings.ReplaceAll(lines, "|", "\n")); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.60q gives %v, want %s", lines, err, want)
		}
	}
}

// run returns each node's state and when it reached that, after commands such as "3s cancel a/b".
func run(t *testing.T, root *tree.Node, commands ...string) map[string]string {
	t.Helper()
	body, options := tree.Program(root)
	sim := engine.NewSimulation(1, root.Name, body, options...)
	defer sim.Close()
	for _, text := range commands {
		cue, err := engine.ParseCue(text)
		if err != nil {
			t.Fatal(err)
		}
		sim.Schedule(append(sim.Scheduled(), cue)...)
	}
	_ = sim.Run(engine.Moment{At: tree.Limit(root)})
	for _, landing := range sim.Landings() {
		if landing.Err != nil {
			t.Fatal(landing.Err)
		}
	}
	states := map[string]string{}
	for i, n := range sim.Snapshot(engine.Query{}).Nodes {
		if n.Kind == engine.KindCoroutine || i == 0 {
			states[n.Path] = fmt.Sprint(n.State, " ", n.Since.Round(time.Millisecond))
		}
	}
	return states
}

func TestEachPropertyDoesWhatTheManualSays(t *testing.T) {
	const pipe = "| channel q size=1| get receives=q takes=1ms"
	for _, c := range []struct{ text, commands, want string }{
		{request, "3s cancel request/render", "request cancelled 5s, request/search done 2s, request/render cancelled 5s, " +
			"request/render/audit cancelled 3.5s, request/billing/charge failed 1s, request/billing done 3s"},
		{"tree r| a stubborn=2s cleanup=1s deadline=1s| b takes=5s", "", "r/a cancelled 4s, r/b done 5s, r done 5s"},
		{"tree r wait=all| a deadline=1s| b takes=5s", "", "r/b cancelled 1s, r cancelled 1s"},
		{"tree r limit=1| a takes=2s deadline=3s times=2", "", "r/a-2 done 4s, r done 4s"},
		{"tree r wait=any| a takes=1s fails| b takes=2s| c", "", "r/a failed 1s, r/c cancelled 2s, r done 2s"},
		{"tree r| p wait=any deadline=2s|  a takes=1s fails|  b", "", "r/p cancelled 2s, r done 2s"},
		{"tree r| p wait=race|  a takes=1s fails|  b| c", "", "r/p failed 1s, r/c cancelled 1s, r failed 1s"},
		{"tree r| p|  a|  b takes=3s", "1s strategy r/p isolate; 2s fail r/p/a", "r/p/a failed 2s, r/p done 3s"},
		{"tree r| p|  a| b", "2s fail r/p", "r/p failed 2s, r/p/a cancelled 2s, r failed 2s"},
		{"tree r wait=race| a takes=1s cleanup=1s times=2", "", "r done 2s"},
		{"tree r limit=1| 1 takes=1s| 0 takes=1s", "", "r/1 done 1s, r/0 done 2s"},
		{"tree r takes=2s", "", "r done 2s"},
		{"tree r| put sends=q items=3 times=2" + pipe, "", "r/put-2 done 3s, r/get done 3.002s"},
		{"tree r| p limit=1|  put sends=q times=2" + pipe, "2.5s cancel r/p", "r/get done 2.5s"},
		{"tree r| put sends=q items=1 fails| channel q| get receives=q", "", "r/put failed 1s, r/get cancelled 1s"},
		{"tree r strategy=restart| put sends=q items=2" + pipe, "1.5s fail r/put", "r/put done 3.6s, r/get done 3.601s"},
		{"tree r strategy=restart| put sends=q" + pipe, "1.5s fail r/put; 1.55s cancel r/put", "r/get done 1.55s"},
		{"tree r| put sends=q" + pipe, "1s strategy r restart; 1.5s fail r/put; 1.55s cancel r/put", "r/get done 1.55s"},
		{"tree r strategy=restart| channel other size=99| first sends=other| put sends=q" + pipe, "1.5s fail r/put; 1.55s cancel r/put", "r/get done 1.55s"},
		{"tree r| p|  channel q|  put sends=q items=1| get receives=q", "", "r/get done 2s"},
	} {
		got := run(t, parse(t, strings.ReplaceAll(c.text, "|", "\n")), strings.FieldsFunc(c.commands, func(r rune) bool { return r == ';' })...)
		for want := range strings.SplitSeq(c.want, ", ") {
			if path, state, _ := strings.Cut(want, " "); got[path] != state {
				t.Errorf("%q with %q: %s is %q, want %s", c.text, c.commands, path, got[path], state)
			}
		}
	}
}

func TestAnErrorTextWithoutQuotesGetsAHint(t *testing.T) {
	if _, err := tree.Parse("tree a\n  b takes=1s fails=card declined"); !strings.Contains(fmt.Sprint(err), `needs quotes, as in fails="card declined"`) {
		t.Error(err)
	}
}

func TestADeadlineDuringACleanupTakesNoRestartAway(t *testing.T) {
	endings := run(t, parse(t, "tree a strategy=restart\n  b deadline=2s cleanup=1s"), "1500ms fail a/b")
	if !strings.HasPrefix(endings["a"], "done") || !strings.HasPrefix(endings["a/b"], "cancelled") {
		t.Error(endings)
	}
}
