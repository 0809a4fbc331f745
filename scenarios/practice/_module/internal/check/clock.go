package check

import (
	"os"
	"sync/atomic"
	"time"
)

// Step is the tests' unit of time.
const Step = 100 * time.Millisecond

// Forever is longer than any test waits.
const Forever = time.Hour

// canopy cannot see contexts inside synctest. To draw a failure, it runs the test
// again on the real clock, and the program ends at the moment of the failure.
var realClock = os.Getenv("PRACTICE_CLOCK") == "real"

// Instant is the shortest time that the clock can tell from none.
func Instant() time.Duration {
	if realClock {
		return Step / 2
	}
	return time.Nanosecond
}

// Sleep waits for some time on the tests' clock.
func Sleep(d time.Duration) {
	if !realClock {
		time.Sleep(d)
		return
	}
	// A ticker drops the ticks that a busy computer has missed. So a pause of
	// the whole program counts as one tick, and the test's events keep their order.
	const tick = Step / 4
	ticks := time.Tick(tick)
	for range d / tick {
		<-ticks
	}
	time.Sleep(d % tick)
}

// after is time.After on the tests' clock.
func after(d time.Duration) <-chan time.Time {
	if !realClock || d >= Forever {
		return time.After(d)
	}
	passed := make(chan time.Time)
	go func() {
		Sleep(d)
		close(passed)
	}()
	return passed
}

// exiting is set for the time that a program on the real clock takes to end.
var exiting atomic.Bool

// holdStill keeps the fakes as they were at the moment of the failure.
func holdStill() {
	if exiting.Load() {
		time.Sleep(Forever)
	}
}
