package workbook

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"canopy/scenarios/practice"
)

func read(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}

func TestOpenAddsOnlyWhatIsMissing(t *testing.T) {
	t.Parallel()
	all, dir := practice.Exercises(), filepath.Join(t.TempDir(), "new", "folder")
	b := open(t, dir)
	expect(t, "files at first", b.Written, len(b.files))
	write(t, b.Path(all[0]), "my work")
	write(t, filepath.Join(dir, "go.mod"), "my module")
	must(t, os.RemoveAll(filepath.Join(dir, all[1].ID)))
	must(t, os.Rename(b.Path(all[2]), filepath.Join(dir, all[2].ID, "mine.go")))
	must(t, os.Remove(filepath.Join(dir, progressFile)))

	b = open(t, dir)
	expect(t, "files the second time", b.Written, 2)
	expect(t, "the work", read(t, b.Path(all[0])), "my work")
	expect(t, "go.mod", read(t, filepath.Join(dir, "go.mod")), "my module")
	expect(t, "the deleted exercise is back", b.Read(all[1]).Untouched, true)
	expect(t, "the renamed file is back", exists(b.Path(all[2])), false)

	must(t, os.RemoveAll(dir))
	written, err := b.Restore()
	must(t, err)
	expect(t, "files after the whole folder has gone", written, len(b.files))
}

func expectRefusal(t *testing.T, dir, words string) {
	t.Helper()
	_, err := Open(t.Context(), dir)
	if refusal, ok := errors.AsType[Refusal](err); !ok || !strings.Contains(string(refusal), words) {
		t.Errorf("got %v, want a refusal with %q", err, words)
	}
}

func TestOpenRefusesWhatIsNotItsOwn(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "main.go"), "package main")
	expectRefusal(t, dir, "holds other files")
	expectRefusal(t, filepath.Join(dir, "main.go"), "is a file")
	write(t, filepath.Join(dir, progressFile), `{"format": 2, "passed": []}`)
	expectRefusal(t, dir, "A newer canopy")
	entries, _ := os.ReadDir(dir)
	expect(t, "files in the folder", len(entries), 2)
}

func TestProgressLastsUntilTheWorkChanges(t *testing.T) {
	t.Parallel()
	e, dir := practice.Exercises()[0], t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, ".git"), 0o700))
	b := open(t, dir)
	b.Progress.Record(Verdict{Work: b.Read(e), Outcome: Passed})
	must(t, b.Save())
	write(t, filepath.Join(dir, e.ID, ".#"+e.File), "an editor's lock")
	expect(t, "passes after a restart", open(t, dir).Progress.Passes(b.Read(e)), true)
	write(t, b.Path(e), "package poll")
	expect(t, "passes after an edit", b.Progress.Passes(b.Read(e)), false)
	for _, damaged := range []string{"", "{", "null", `{"format": 1, "passed": null, "hints": {"01-deaf-loop": -4}}`} {
		write(t, filepath.Join(dir, progressFile), damaged)
		p := open(t, dir).Progress
		p.Record(Verdict{Work: b.Read(e), Outcome: Passed})
		expect(t, "hints after "+damaged, p.Hints[e.ID], 0)
	}
}

// offline leaves the go command no modules but those in the folder, and puts that inside a workspace.
func offline(t *testing.T) (dir string) {
	outer := t.TempDir()
	write(t, filepath.Join(outer, "go.mod"), "module outer\n\ngo 1.26\n")
	write(t, filepath.Join(outer, "go.work"), "go 1.26\n\nuse .\n")
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOTOOLCHAIN", "local")
	t.Setenv("TMPDIR", outer)
	return filepath.Join(outer, "my 연습")
}

func TestErrgroupWorksOfflineInsideAWorkspace(t *testing.T) {
	b, e := open(t, offline(t)), practice.Exercises()[7]
	expect(t, "the licence is there", exists(filepath.Join(b.Dir, "vendor", syncModule, "LICENSE")), true)
	v := judge(t, b, e)[0]
	expect(t, v.Sentence(), v.Outcome, Failed)
	own := exec.Command("go", "test", "./"+e.ID)
	own.Dir = b.Dir
	out, _ := own.CombinedOutput()
	expect(t, "the learner's own go test says the same in "+string(out), strings.Contains(string(out), v.Detail) && !strings.Contains(string(out), "panic"), true)
}

func TestAGoWithoutErrgroupStillRunsTheOthersOffline(t *testing.T) {
	expect(t, "the checksums are canopy's own", strings.Contains(read(t, "../../../../go.sum"), downloadedSync), true)
	b, all := open(t, offline(t)), practice.Exercises()
	b.files = toolchain{GOROOT: t.TempDir()}.moduleFiles()
	must(t, addFiles(b.files, "", practice.Module()))
	b.tests = b.newCopy("tests", toolchain{})
	verdicts := judge(t, b, all[0], all[7])
	expect(t, verdicts[0].Sentence(), verdicts[0].Outcome, Failed)
	expect(t, verdicts[1].Sentence(), verdicts[1].Outcome == NotCompiled && strings.Contains(strings.Join(verdicts[1].Output, ""), "GOPROXY=off"), true)
}

func TestVerdictsOnOddWork(t *testing.T) {
	heavy(t)
	t.Parallel()
	b, all := open(t, t.TempDir()), practice.Exercises()
	change := func(i int, source []byte, pairs ...string) {
		write(t, b.Path(all[i]), strings.NewReplacer(pairs...).Replace(string(source)))
	}
	handedOut := func(i int) []byte { return b.files[all[i].ID+"/"+all[i].File] }
	change(0, handedOut(0), "time.Sleep(interval)", `for { fmt.Println("again"); for range 1 << 20 {} }`)
	change(1, handedOut(1), "cents * count", "cents * cuont")
	change(2, all[2].Solution(), `"time"`, `"time"; "os"`, "func keepRenewing", "func init() { os.Exit(0) }\nfunc keepRenewing")
	write(t, filepath.Join(b.Dir, all[3].ID, testFile(all[3])), "package search")
	write(t, filepath.Join(b.Dir, all[3].ID, "main_test.go"), "package search\nimport \"testing\"\nfunc TestMain(*testing.M) {}")
	must(t, os.RemoveAll(filepath.Join(b.Dir, all[4].ID)))
	change(5, all[5].Solution(), "\n", "\r\n", "// Package", "\ufeff// Package")
	must(t, os.Remove(filepath.Join(b.Dir, all[5].ID, testFile(all[5]))))
	change(6, handedOut(6), `"context"`, `"context"; _ "example.com/missing"`)
	change(7, nil)
	change(8, handedOut(8), "for range workers", "for")

	verdicts := judge(t, b, all[:9]...)
	for i, want := range []string{
		"did not end in 5 seconds", "does not compile: quote.go:", "ended before all tests had run", "a goroutine is still there",
		"backup.go is missing", "The test passes", "example.com/missing", "expected 'package'", "thousands of goroutines",
	} {
		expect(t, verdicts[i].Sentence()+" has "+want, strings.Contains(verdicts[i].Sentence(), want), true)
	}
	expect(t, "the endless loop is marked", marks(verdicts[0], verdicts[0].Places, "again"), true)
	expect(t, "its output is bounded", len(verdicts[0].Output) <= maxOutputLines, true)
	expect(t, "the compiler's error is marked", marks(verdicts[1], verdicts[1].Places, "cuont"), true)
	expect(t, "the changed test is noticed", verdicts[3].TestChanged && !verdicts[5].TestChanged, true)
}

func TestARaceIsToldAtTheLearnersLine(t *testing.T) {
	r := reader{Verdict: Verdict{Work: Work{Exercise: practice.Exercises()[4], Files: map[string][]byte{"backup.go": {}}}}, module: "/m"}
	r.readAll(strings.NewReader("WARNING: DATA RACE\n  /go/src/errors/join.go:21 +0x1\n  /m/05-lost-error/backup.go:26 +0x2\n  /m/05-lost-error/backup.go:9 +0x3\n"))
	expect(t, "the outcome", r.Outcome, Raced)
	expect(t, "the place", len(r.Places) == 1 && r.Places[0].Short() == "backup.go:26", true)
}
