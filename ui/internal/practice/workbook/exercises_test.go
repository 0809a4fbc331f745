package workbook

import (
	"errors"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"canopy/engine"
	"canopy/engine/watch"
	"canopy/scenarios/practice"
	"canopy/ui/internal/messages"
	"canopy/ui/internal/pane"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// heavy marks a test whose work is all in other processes, which canopy's own race detector does not see.
func heavy(t *testing.T) {
	if os.Getenv("CANOPY_TEST_RACE") != "" {
		t.Skip("the run without the race detector has done this")
	}
}

func open(t testing.TB, dir string) *Book {
	t.Helper()
	b, err := Open(t.Context(), dir)
	must(t, err)
	t.Cleanup(b.Close)
	return b
}

func write(t testing.TB, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, []byte(content), 0o644))
}

func judge(t testing.TB, b *Book, exercises ...practice.Exercise) []Verdict {
	t.Helper()
	var works []Work
	for _, e := range exercises {
		works = append(works, b.Read(e))
	}
	verdicts, err := b.Judge(t.Context(), works...)
	must(t, err)
	return verdicts
}

func (c *copyOfModule) mustRun(t *testing.T, args ...string) {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = c.dir, append(os.Environ(), c.env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go %s: %v\n%s", args, err, out)
	}
}

// faults holds words of each exercise's failure, the line that it marks, and rows of its tree.
var faults = map[string]struct {
	sentence, line string
	rows           []string
}{
	"01-deaf-loop":         {"Wait did not return", "time.Sleep(interval)", []string{"caller ⊘ cancelled by the test", "Wait · sleeping"}},
	"02-background":        {"the lookup goes on", "prices.Lookup(", []string{"caller ⊘ cancelled", "lookup context deadline in"}},
	"03-missing-cancel":    {"the renewals go on", "select {", []string{"renewing context", "keepRenewing ◌ blocked"}},
	"04-leaked-sender":     {"a goroutine is still there", "answer <- ", []string{"! leaked sending on answer"}},
	"05-lost-error":        {"nobody reads their errors", "storage.Upload(", []string{"×3 ◌ blocked waiting in Upload"}},
	"06-wrong-close":       {"send on closed channel", "merged <- ", []string{"✗ failed panic: send on closed channel"}},
	"07-unbounded-fan-out": {"at the same time is 40", "resizer.Resize(", []string{" Resize ×40"}},
	"08-reused-ctx":        {"cancelled already", "shop.Save(", []string{"caller context", "group ⊘ cancelled by Order", "waiting in Save"}},
	"09-stuck-feeder":      {"Load did not return", "queue <- row", []string{"Load ! leaked sending on queue", "group ⊘ cancelled by errgroup · database is down"}},
	"10-swallowed-cancel":  {"goes on to the next address", "mailer.Send(", []string{"caller ⊘ cancelled", "waiting in Send"}},
	"11-cleanup":           {"the seat stays held", "theatre.Release(", []string{"caller ⊘ cancelled", "waiting in Release"}},
	"12-hedged-request":    {"a call that it started still runs", "server.Get(", []string{"caller context", "ask ◌ blocked waiting in Get"}},
}

func marks(v Verdict, places []engine.Location, code string) bool {
	lines := strings.Split(string(v.Files[v.File]), "\n")
	return slices.ContainsFunc(places, func(at engine.Location) bool { return strings.Contains(lines[at.Line-1], code) })
}

func TestEachExerciseFailsAsHandedOutAndItsTreeShowsWhy(t *testing.T) {
	heavy(t)
	b := open(t, t.TempDir())
	verdicts := judge(t, b, practice.Exercises()...)
	expect(t, "exercises", len(verdicts), len(faults))
	for _, v := range verdicts {
		want := faults[v.ID]
		if !v.Untouched || !v.HasTree() || !strings.Contains(v.Sentence(), want.sentence) || !marks(v, v.Places, want.line) {
			t.Fatalf("%s: %s %v\n%s", v.ID, v.Sentence(), v.Places, strings.Join(v.Output, "\n"))
		}
		expectKorean(t, v)
	}
	t.Parallel() // only now, as the language has stopped changing
	for _, v := range verdicts {
		want := faults[v.ID]
		tree, err := b.Tree(t.Context(), v)
		if errors.Is(err, watch.ErrSystem) {
			continue
		}
		must(t, err)
		shown := strings.Join(strings.Fields(fmt.Sprint(pane.ProgramLines(tree))), " ")
		for _, row := range want.rows {
			expect(t, row+" is in "+shown, strings.Contains(shown, row), true)
		}
		expect(t, "the test's own code is in "+shown, strings.Contains(shown, "_test.go") || strings.Contains(shown, "check.go"), false)
		expect(t, v.ID+" marks "+want.line, marks(v, Culprit(tree).Stack[:1], want.line), true)
	}
}

// expectKorean changes the language of the process, so it is not for a parallel test.
func expectKorean(t *testing.T, v Verdict) {
	english := v.Sentence()
	messages.Use(messages.Korean())
	defer messages.Use(nil)
	korean := v.Sentence()
	expect(t, korean+" is a translation", korean != english && !strings.Contains(korean, "%"), true)
	expect(t, korean+" has the number", strings.Contains(korean, "40"), strings.Contains(english, "40"))
	expect(t, "the output has the template", strings.Contains(strings.Join(v.Output, "\n"), templateMark), false)
}

func TestATemplateThatWasCutShortIsNotUsed(t *testing.T) {
	line := fmt.Sprintf("%q", []string{"Get returned %q and %v.", `"a] b"`, "nil"})
	expect(t, "the whole line", fmt.Sprint(readTemplate(line+"\n")), `&{Get returned %q and %v. ["a] b" nil]}`)
	for end := range len(line) {
		expect(t, line[:end], readTemplate(line[:end]), nil)
	}
}

// The solutions run with the attempts, which share one binary.
func TestEachSolutionIsClean(t *testing.T) {
	heavy(t)
	t.Parallel()
	b := open(t, t.TempDir())
	var solved []Work
	for _, e := range practice.Exercises() {
		write(t, b.Path(e), string(e.Solution()))
		solved = append(solved, b.Read(e))
		expect(t, e.ID+" has three hints and a rule", len(e.Hints) == 3 && e.Rule != "", true)
		expectFormatted(t, "the solution of "+e.ID, e.Solution())
	}
	for name, source := range b.files {
		if strings.HasSuffix(name, ".go") && !strings.HasPrefix(name, "vendor/") {
			expectFormatted(t, name, source)
		}
	}
	must(t, b.tests.fill(solved...))
	b.tests.mustRun(t, "vet", "./...")
}

func expectFormatted(t *testing.T, name string, source []byte) {
	formatted, err := format.Source(source)
	must(t, err)
	expect(t, name+" is formatted", string(formatted) == string(source), true)
}

// BenchmarkSave is the time from a changed program to its verdict, and then to its tree.
func BenchmarkSave(bench *testing.B) {
	b, e := open(bench, bench.TempDir()), practice.Exercises()[3]
	original, saves := string(b.Read(e).Files[e.File]), 0
	save := func() {
		saves++
		write(bench, b.Path(e), fmt.Sprintf("%s\nvar Saves = %d\n", original, saves))
	}
	bench.Run("verdict", func(bench *testing.B) {
		for bench.Loop() {
			save()
			judge(bench, b, e)
		}
	})
	bench.Run("tree", func(bench *testing.B) {
		v := judge(bench, b, e)[0]
		for bench.Loop() {
			save()
			v.Work = b.Read(e)
			_, err := b.Tree(bench.Context(), v)
			must(bench, err)
		}
	})
	bench.Run("check", func(bench *testing.B) {
		for bench.Loop() {
			judge(bench, open(bench, b.Dir), practice.Exercises()...)
		}
	})
}
