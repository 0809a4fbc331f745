// Package check runs the exercises' tests. You need not read it to solve them.
//
// A test runs inside testing/synctest, whose clock jumps when every goroutine
// waits. So it takes no real time, and a slow computer does not change its result.
package check

import (
	"fmt"
	"os"
	"path"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

var underCanopy = os.Getenv("PRACTICE_CLOCK") != ""

// A T is one test. Its methods may be called from any goroutine.
type T struct {
	folder  string          // of the exercise
	earlier map[string]bool // the goroutines that were there before the test
	ended   chan string     // the first problem, or "" if there was none
}

// Run runs a test until its first problem. The test must leave no goroutine behind.
func Run(t *testing.T, test func(*T)) {
	if t.Failed() { // in an earlier round of the same test
		return
	}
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
	current.Store(&ledger{})
	go func() {
		test(t)
		t.expectCancels()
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
	for i, arg := range args {
		if err, ok := arg.(error); ok {
			args[i] = quoted(plain.Replace(err.Error()))
		}
	}
	select {
	case t.ended <- template(format, args) + describe(plain.Replace(fmt.Sprintf(format, args...)), t.goroutines()):
	default:
	}
	time.Sleep(Forever) // the caller stays where it was when the problem was found
	runtime.Goexit()
}

// A quoted text has quotation marks with any verb, so that a reader sees where it ends.
type quoted string

func (q quoted) Format(f fmt.State, _ rune) { fmt.Fprint(f, strconv.Quote(string(q))) }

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
	case <-after(limit):
		t.Expect(false, "%s", late)
	}
}

// ExpectNoGoroutines gives the exercise's goroutines one Step to end.
func (t *T) ExpectNoGoroutines(problem string) {
	Sleep(Step)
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
