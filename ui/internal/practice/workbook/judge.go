package workbook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"canopy/ui/internal/messages"
)

// Judge runs the tests of some work, all in one go test, and returns a verdict for each.
// An error means that the tests could not run at all.
func (b *Book) Judge(ctx context.Context, works ...Work) ([]Verdict, error) {
	c := b.tests
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.fill(works...); err != nil {
		return nil, err
	}
	verdicts, err := c.judge(ctx, works)
	if err == nil && c.race && slices.ContainsFunc(verdicts, raceDetectorFailed) {
		c.race = false
		return c.judge(ctx, works)
	}
	return verdicts, err
}

// The race detector needs C headers to build, and a kernel that it knows to run.
var raceDetectorFault = regexp.MustCompile(`^# runtime/(cgo|race)|^(FATAL|ERROR): ThreadSanitizer|ThreadSanitizer failed`)

func raceDetectorFailed(v Verdict) bool {
	return v.Outcome != Passed && slices.ContainsFunc(v.Output, raceDetectorFault.MatchString)
}

// An event is a line of go test -json.
type event struct{ Action, Package, Test, Output, ImportPath, FailedBuild string }

var testName = regexp.MustCompile(`(?m)^func (Test\w+)`)

func (c *copyOfModule) judge(ctx context.Context, works []Work) ([]Verdict, error) {
	readers, packages := map[string]*reader{}, []string(nil)
	for _, w := range works {
		r := &reader{Verdict: Verdict{Work: w}, module: c.dir}
		for _, name := range testName.FindAllSubmatch(c.original[w.ID+"/"+testFile(w.Exercise)], -1) {
			r.toPass = append(r.toPass, string(name[1]))
		}
		readers[w.ID] = r
		switch {
		case w.unreadable != nil:
			r.conclude(Failed, w.unreadable.Error())
		case len(w.Files) == 0:
			r.conclude(Missing, "")
		default:
			packages = append(packages, "./"+w.ID)
		}
	}
	builds := map[string]string{} // what the compiler said, by what it was building
	err := c.goTest(ctx, packages, func(e event) {
		if e.Action == "build-output" {
			builds[e.ImportPath] += e.Output
		} else if r := readers[path.Base(e.Package)]; r != nil {
			r.take(e, builds[e.FailedBuild])
		}
	})
	verdicts := make([]Verdict, len(works))
	for i, w := range works {
		verdicts[i] = readers[w.ID].Verdict
		if !readers[w.ID].ended {
			return nil, cmp.Or(ctx.Err(), errors.New(messages.Say("go test did not run the tests: %v", err)))
		}
	}
	return verdicts, nil
}

// goTest returns what the go command said besides its events. It also fails if a test does.
func (c *copyOfModule) goTest(ctx context.Context, packages []string, take func(event)) error {
	if len(packages) == 0 {
		return nil
	}
	args := []string{"test", "-json", "-vet=off", "-count=1", "-timeout=30s"}
	if c.race {
		args = append(args, "-race")
	}
	// The go command's own -failfast would skip the other exercises.
	cmd := exec.CommandContext(ctx, "go", slices.Concat(args, packages, []string{"-args", "-test.failfast"})...)
	var complaint strings.Builder
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = c.dir, &complaint, time.Second
	cmd.Env = append(append(cmd.Environ(), c.env...), "PRACTICE_CLOCK=fake")
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	for events := json.NewDecoder(out); ; {
		var e event
		if events.Decode(&e) != nil {
			break
		}
		take(e)
	}
	_ = out.Close() // in case it has written something else
	if err := cmd.Wait(); complaint.Len() == 0 {
		return err
	}
	return errors.New(strings.TrimSpace(complaint.String()))
}
