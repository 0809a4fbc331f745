package check

import (
	"fmt"
	"os"
	"path"
	"runtime"
	"strings"
	"time"
)

const (
	realLimit     = 5 * time.Second // a test needs about a thousandth of this
	maxGoroutines = 5000
)

// canopy also limits the whole program, in case it never reaches its first test.
func init() {
	if underCanopy {
		time.AfterFunc(3*realLimit, func() {
			abort("The program did not finish starting. Look at its init functions and global variables.", "")
		})
	}
}

// guard ends the program if the test does not end. Call its result when it has.
func guard(folder string) (stop func()) {
	done := make(chan struct{})
	go func() {
		limit, tick := time.After(realLimit), time.Tick(20*time.Millisecond)
		for runtime.NumGoroutine() < maxGoroutines {
			select {
			case <-done:
				return
			case <-limit:
				abort("The test did not end in 5 seconds. A loop runs without waiting, or a goroutine waits for a lock that is not released.", folder)
			case <-tick:
			}
		}
		abort("The program has started thousands of goroutines, so the test stopped it.", folder)
	}()
	return func() { close(done) }
}

func abort(problem, folder string) {
	fmt.Print(describe(problem, goroutines(folder)))
	os.Exit(1)
}

// A goroutine is at a place in the exercise's code, such as "poll.go:21", or was started there.
type goroutine struct{ id, place string }

// goroutines reads Go's own dump of all stacks.
func goroutines(folder string) (found []goroutine) {
	for stack := range strings.SplitSeq(allStacks(), "\n\n") {
		id, _, _ := strings.Cut(strings.TrimPrefix(stack, "goroutine "), " ")
		for line := range strings.Lines(stack) {
			place, _, _ := strings.Cut(strings.TrimSpace(line), " +0x")
			if path.Dir(place) == folder && !strings.Contains(place, "_test.go:") {
				found = append(found, goroutine{id, path.Base(place)})
				break
			}
		}
	}
	return found
}

func allStacks() string {
	for size := 1 << 15; ; size *= 8 {
		dump := make([]byte, size)
		if n := runtime.Stack(dump, true); n < size || size >= 1<<24 {
			return string(dump[:n])
		}
	}
}
