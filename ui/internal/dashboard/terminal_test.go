package dashboard

import (
	"context"
	"os"
	"strings"
	"testing"

	"canopy/engine"
)

func TestAPanicIsPrintedOnlyOnceTheTerminalIsFree(t *testing.T) {
	stderr, err := os.Create(t.TempDir() + "/stderr")
	if err != nil {
		t.Fatal(err)
	}
	defer stderr.Close()
	defer func(was *os.File) { os.Stderr = was }(os.Stderr)
	os.Stderr = stderr

	release := holdPanics()
	_ = engine.Run(t.Context(), "root", func(context.Context) error { panic("oops\x1b[2J") })
	during, _ := os.ReadFile(stderr.Name())
	release()
	after, _ := os.ReadFile(stderr.Name())
	if text := string(after); len(during) > 0 || !strings.HasPrefix(text, "root: panic: oops") || strings.Contains(text, "\x1b") {
		t.Errorf("printed %q with the dashboard open, and %q in all", during, after)
	}
}
