package launch

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"canopy/engine/watch"
)

func TestTheBuildsProgressIsOneLineThatFitsAndIsErased(t *testing.T) {
	progress := func(width int, count int64) (lines []string) {
		synctest.Test(t, func(*testing.T) {
			var out strings.Builder
			var compiled atomic.Int64
			compiled.Store(count)
			stop := Output{}.showProgress(&out, width, "./app", &compiled)
			<-time.After(1100 * time.Millisecond)
			stop()
			lines = strings.Split(out.String(), "\r\x1b[K")
		})
		return lines[len(lines)-2:]
	}
	for want, got := range map[string][]string{
		"Building ./app: 1.0s": progress(80, 0), "Building ./app: 1.0s, 12 packages": progress(80, 12), "Building ./": progress(12, 12),
	} {
		if got[0] != want || got[1] != "" {
			t.Errorf("it ends in %q, want %q and then nothing", got, want)
		}
	}
}

func TestWindowsGetsAdvice(t *testing.T) {
	err := NotBuilt(watch.ErrSystem, "./app")
	if _, usage := errors.AsType[UsageError](err); !usage || !strings.Contains(err.Error(), "On Windows, run it inside WSL") {
		t.Errorf("got %v", err)
	}
}
