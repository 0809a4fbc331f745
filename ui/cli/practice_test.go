//go:build linux || darwin

package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"canopy/scenarios/practice"
)

func newPracticeDesk(t *testing.T) *desk {
	d := newDesk(t)
	d.env = append(append(os.Environ(), d.env...), "TMPDIR="+t.TempDir())
	return d
}

func TestPracticeTestsEachSave(t *testing.T) {
	t.Parallel()
	d, e := newPracticeDesk(t), practice.Exercises()[0]
	file := filepath.Join(d.dir, "canopy-practice", e.ID, e.File)
	saveByRename := func(source string) {
		must(t, os.WriteFile(file+"~", []byte(source), 0o600))
		must(t, os.Rename(file+"~", file))
	}
	tty := d.open(80, 24, "canopy", "practice")
	tty.compiling = 3 * hangGuard // the build cache may be empty
	tty.see("0 of 12 pass", "canopy-practice/01-deaf-loop/poll.go", "✗ The caller cancelled ctx, but Wait did not return")
	tty.see("caller +⊘ cancelled by the test", `»32 +time.Sleep\(interval\)`, "~ marks a goroutine whose context is a guess")
	tty.press("s")
	tty.see("The model solution opens when your own passes")
	tty.press("hh")
	tty.see("Hint 2 of 3: time.Sleep cannot be interrupted")

	saveByRename(strings.Replace(string(e.Solution()), "return ctx.Err()", "return context.Canceled", 1))
	tty.see(`but Wait returned\s+"context\s+canceled"`, "0 goroutines", "Code · poll.go", `func Wait\(`)
	saveByRename(strings.Replace(string(e.Solution()), "return ctx.Err()", "return ctx.Error()", 1))
	tty.see("does not compile: poll.go:33", `✗33 +return ctx.Error`)
	must(t, os.Remove(file))
	tty.see("The file poll.go is missing", "Press r")
	tty.press("r")
	tty.see("Wait did not return")
	saveByRename(string(e.Solution()))
	tty.see("1 of 12 pass", "✓ The test passes", "A cancel is only a request")
	tty.press("s")
	tty.see("Model solution", `\+32 +case <-ctx.Done`)
	tty.press("m")
	tty.see(`✓ +1\. A loop that ignores its ctx`, `12\. A hedged request`)
	tty.quit()

	d.dir = filepath.Dir(file)
	tty = d.open(130, 30, "canopy", "practice")
	tty.see("1 of 12 pass", `» . +2\. context.Background\(\) in a request`, `\.\./02-background/quote.go`)
	tty.resize(50, 14)
	tty.press("hhh")
	tty.see("Hint 3 of 3", "q quit")
	tty.quit()
	left, _ := filepath.Glob(filepath.Join(strings.TrimPrefix(d.env[len(d.env)-1], "TMPDIR="), "*"))
	expect(t, "temporary files "+strings.Join(left, " "), len(left), 0)
}

func TestPracticeChecksAndRefuses(t *testing.T) {
	t.Parallel()
	d, all := newPracticeDesk(t), practice.Exercises()
	// Programs that do not parse spare this test the time to link them.
	for i, e := range all {
		must(t, os.MkdirAll(filepath.Join(d.dir, "work", e.ID), 0o700))
		source := []byte("not Go")
		if i == 0 {
			source = e.Solution()
		}
		must(t, os.WriteFile(filepath.Join(d.dir, "work", e.ID, e.File), source, 0o600))
	}
	check := d.command("canopy", "practice", "work", "--check")
	out, _ := check.CombinedOutput()
	expect(t, "the status after "+string(out), check.ProcessState.ExitCode(), 1)
	for _, want := range []string{"files into work.", "✓ 01-deaf-loop ", "✗ 12-hedged-request ", "1 of 12 exercises pass.", "Edit work/02-background/quote.go next."} {
		expect(t, want+" is in "+string(out), strings.Contains(string(out), want), true)
	}
	expect(t, "without a terminal", strings.Contains(string(d.output("canopy", "practice", "work")), "1 of 12 exercises pass."), true)

	d.expectRefusal("holds other files", "practice", ".")
	d.env = append(d.env, "PATH="+d.dir)
	d.expectRefusal("needs the go command on the PATH", "practice")
	must(t, os.WriteFile(filepath.Join(d.dir, "go"), []byte("#!/bin/sh\necho '{\"GOVERSION\": \"go1.24.3\"}'\n"), 0o700))
	d.expectRefusal("need Go 1.26 or later, and your go is go1.24.3", "practice")
	_, err := os.Stat(filepath.Join(d.dir, "canopy-practice"))
	expect(t, "a refusal writes nothing", os.IsNotExist(err), true)
}
