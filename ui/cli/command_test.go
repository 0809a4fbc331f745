package cli_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"canopy/assets"
)

func TestCommandLine(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, environment(env.WorkDir)...)
			return os.WriteFile(filepath.Join(env.WorkDir, "users.csv"), []byte(assets.Users), 0o644)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits N PROGRAM ARGS... is exec with an exact status.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				status, err := 0, ts.Exec(args[1], args[2:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					status, err = exit.ExitCode(), nil
				}
				ts.Check(err)
				if strconv.Itoa(status) != args[0] {
					ts.Fatalf("exit status %d, want %s", status, args[0])
				}
			},
		},
	})
}

func TestCancellingOneWorkerLeavesNine(t *testing.T) {
	t.Parallel()
	r := newDesk(t).report("run", "import", "--set", "failures=0", "--do", "2s cancel import/workers/worker-3")
	for i := 1; i <= 10; i++ {
		path, want := fmt.Sprint("import/workers/worker-", i), "done"
		if i == 3 {
			want = "cancelled"
		}
		expect(t, path, r.state(path), want)
	}
	expect(t, "errors", len(r.Errors), 0)
	expect(t, "rows read", r.Rows["read"], 600)
}

func TestOneFailureIsOneError(t *testing.T) {
	t.Parallel()
	r := newDesk(t).report("run", "import", "--set", "failures=0", "--set", "strategy=fail-together", "--do", "2s fail import/workers/worker-3")
	expect(t, "outcome", r.Outcome, "failed")
	expect(t, "errors", fmt.Sprint(r.Errors), "[{import/workers/worker-3 injected failure}]")
	settled := 0
	for _, status := range []string{"found", "ambiguous", "not-found", "empty", "malformed", "unchecked"} {
		settled += r.Rows[status]
	}
	expect(t, "rows with a status", settled, r.Rows["read"])
}

func TestEveryLessonEndsAndRepeatsItself(t *testing.T) {
	t.Parallel()
	for line := range strings.Lines(string(newDesk(t).output("canopy", "list"))) {
		id := strings.Fields(line)[0]
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			first := d.output("canopy", "run", id, "--json", "--seed", "7")
			if again := d.output("canopy", "run", id, "--json", "--seed", "7"); !bytes.Equal(first, again) {
				t.Errorf("one seed gave two reports:\n%s\n%s", first, again)
			}
		})
	}
}

func TestUntil(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	r := d.report("run", "import", "--until", "5s")
	expect(t, "outcome", r.Outcome, "running")
	expect(t, "elapsed", r.ElapsedMS, 5000)
	expect(t, "steps", d.report("run", "import", "--until", "#700").Steps, 700)
	expect(t, "an endless lesson's own limit", d.report("run", "backpressure").ElapsedMS, 20_000)
}

func BenchmarkSimulatedImportOf100000Rows(b *testing.B) {
	d := newDesk(b)
	for b.Loop() {
		cmd := d.command("canopy", "run", "import", "--json", "--set", "rows=100000")
		out, err := cmd.Output()
		must(b, err)
		if !bytes.Contains(out, []byte(`"read": 100000`)) {
			b.Fatalf("not every row was read:\n%s", out)
		}
		b.ReportMetric(float64((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Milliseconds()), "last-cpu-ms")
	}
}
