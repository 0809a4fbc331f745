// Package check runs the exercises' tests. You need not read it to solve them.
//
// A test runs inside testing/synctest, whose clock jumps when every goroutine
// waits. So it takes no real time, and a slow computer does not change its result.
package check

import (
	"context"
	"fmt"
	"os"
	"path"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// Step is the tests' unit of time.
const Step = 100 * time.Millisecond

// Forever is longer than any test waits.
const Forever = time.Hour

var underCanopy = os.Getenv("PRACTICE_CLOCK") != ""

// canopy cannot see contexts inside synctest. To draw a failure, it runs the test
// again on the real clock, and the program ends at the moment of the failure.
var realClock = os.Getenv("PRACTICE_CLOCK") == "real"

// exiting is set for the time that such a program takes to end.
var exiting atomic.Bool

// holdStill keeps the fakes as they were at the moment of the failure.
func holdStill() {
	if exiting.Load() {
		time.Sleep(Forever)
	}
}

// A T is one test. Its methods may be called from any goroutine.
type T struct {
	folder  string          // of the exercise
	earlier map[string]bool // the goroutines that were there before the test
	ended   chan string     // the first problem, or "" if there was none
}

// Run runs a test until its first problem. The test must leave no goroutine behind.
func Run(t *testing.T, test func(*T)) {
	_, file, _, _ := runtime.Caller(1)
	c := &T{folder: path.Dir(file), earlier: map[string]bool{}}
	for _, g := range goroutines(c.folder) {
		c.earlier[g.id] = true
	}
	defer guard(c.folder)()
	if realClock {
		if !c.run(test) {
			os.Exit(1)
		}
		return
	}
	defer func() {
		// synctest panics if goroutines remain, as they do after a problem.
		if p := recover(); p != nil && !t.Failed() {
			panic(p)
		}
	}()
	synctest.Test(t, func(t *testing.T) {
		if !c.run(test) {
			t.Fail()
		}
	})
}

func (t *T) run(test func(*T)) (passed bool) {
	t.ended = make(chan string, 1)
	go func() {
		test(t)
		t.ExpectNoGoroutines("The function has returned, but a goroutine that it started is still there.")
		t.ended <- ""
	}()
	problem := <-t.ended
	fmt.Print(problem)
	return problem == ""
}

// Expect ends the test with a sentence unless ok is true.
func (t *T) Expect(ok bool, format string, args ...any) {
	if ok {
		return
	}
	exiting.Store(realClock)
	select {
	case t.ended <- template(format, args) + describe(plain.Replace(fmt.Sprintf(format, args...)), t.goroutines()):
	default:
	}
	time.Sleep(Forever) // the caller stays where it was when the problem was found
	runtime.Goexit()
}

var plain = strings.NewReplacer("the error <nil>", "no error", "<nil>", "nil", "\n", "; ")

// template gives canopy the parts of a sentence, so that it can say it in another
// language. Each verb must be one letter. A format that is only a verb has nothing to translate.
func template(format string, args []any) string {
	if !underCanopy || format == "%s" {
		return ""
	}
	parts := []string{format}
	for i, rest := range strings.Split(format, "%")[1:] {
		parts = append(parts, plain.Replace(fmt.Sprintf("%"+rest[:1], args[i])))
	}
	return fmt.Sprintf("PROBLEM TEMPLATE: %q\n", parts)
}

func describe(problem string, at []goroutine) string {
	var text strings.Builder
	fmt.Fprintf(&text, "PROBLEM: %s\n", problem)
	seen := map[string]bool{}
	for _, g := range at {
		if !seen[g.place] {
			fmt.Fprintf(&text, "GOROUTINE AT: %s\n", g.place)
		}
		seen[g.place] = true
	}
	return text.String()
}

// Call calls the exercise's function. If that takes longer than limit, late is the problem.
func (t *T) Call(limit time.Duration, late string, call func()) {
	returned := make(chan struct{})
	go func() {
		call()
		close(returned)
	}()
	select {
	case <-returned:
	case <-time.After(limit):
		t.Expect(false, "%s", late)
	}
}

// ExpectNoGoroutines gives the exercise's goroutines one Step to end.
func (t *T) ExpectNoGoroutines(problem string) {
	time.Sleep(Step)
	t.Expect(t.Goroutines() == 0, "%s", problem)
}

// Goroutines counts those that run the exercise's code, or were started by it.
func (t *T) Goroutines() int { return len(t.goroutines()) }

func (t *T) goroutines() (own []goroutine) {
	for _, g := range goroutines(t.folder) {
		if !t.earlier[g.id] {
			own = append(own, g)
		}
	}
	return own
}

// Caller returns the ctx of a caller who cancels it after some time.
func Caller(patience time.Duration) context.Context {
	caller, cancel := context.WithCancel(context.Background())
	time.AfterFunc(patience, func() { giveUp(cancel) })
	return caller
}

func giveUp(cancel context.CancelFunc) {
	holdStill()
	cancel()
}

// Work stands for a call to another service. It takes some time, unless ctx ends first.
func Work(ctx context.Context, takes time.Duration) error {
	defer holdStill()
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case <-time.After(takes):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
