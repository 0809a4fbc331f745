package merge

import (
	"slices"
	"testing"
	"time"

	"practice/internal/check"
)

func merge(t *check.T, logs ...Log) (merged <-chan string) {
	t.Call(check.Instant(), "Merge did not return at once, so nobody can read its channel.", func() { merged = Merge(logs) })
	return merged
}

// server writes each line after a pause, and then shuts down.
func server(name string, pause time.Duration, script ...string) Log {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for _, line := range script {
			check.Sleep(pause)
			lines <- line
		}
	}()
	return Log{Server: name, Lines: lines}
}

func read(t *check.T, merged <-chan string) (lines []string) {
	t.Call(9*check.Step, "Every log has ended, but the channel was not closed.", func() {
		for line := range merged {
			lines = append(lines, line)
		}
	})
	check.Sleep(6 * check.Step) // a server that is still up writes its next line
	return lines
}

func TestOutlivesTheFirstServer(t *testing.T) {
	check.Run(t, func(t *check.T) {
		lines := read(t, merge(t, server("db", 3*check.Step, "slow"), server("web", 2*check.Step, "up", "down"), server("mail", check.Step, "full")))
		t.Expect(len(lines) == 4, "The servers wrote 4 lines, but the channel was closed after %d.", len(lines))
		t.Expect(slices.Equal(lines, []string{"mail: full", "web: up", "db: slow", "web: down"}), "The lines did not arrive as they were written: %q.", lines)
	})
}

func TestWithNoLogs(t *testing.T) {
	check.Run(t, func(t *check.T) {
		lines := read(t, merge(t))
		t.Expect(len(lines) == 0, "With no logs, the channel gave %q.", lines)
	})
}
