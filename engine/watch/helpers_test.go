//go:build linux || darwin

package watch_test

import (
	"bufio"
	"context"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"canopy/engine"
	"canopy/engine/watch"
)

const sampleDir = "testdata/sample"

// sample is built once. With CANOPY_TEST_RACE set it is built for the race detector.
var sample = sync.OnceValues(func() (*watch.Binary, error) {
	return watch.Build(context.Background(), config("."))
})

func config(pkg string) watch.Config {
	return watch.Config{Package: pkg, Dir: sampleDir, Race: os.Getenv("CANOPY_TEST_RACE") != ""}
}

func TestMain(m *testing.M) {
	if os.Getenv(actAsCanopy) != "" {
		watchFamily()
	}
	m.Run()
	if b, err := sample(); err == nil {
		b.Remove()
	}
}

// A run is a watched program and its output.
type run struct {
	*watch.Program
	t      testing.TB
	output *bufio.Reader
}

func start(t *testing.T, until time.Duration, args ...string) run {
	t.Helper()
	b, err := sample()
	if err != nil {
		t.Fatal(err)
	}
	return startBinary(t, b, until, args...)
}

func startBinary(t testing.TB, b *watch.Binary, until time.Duration, args ...string) run {
	t.Helper()
	output, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer input.Close()
	p, err := b.Start(watch.Options{Args: args, Output: input, Until: until})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		p.Kill()
		<-p.Done()
		output.Close()
	})
	return run{p, t, bufio.NewReader(output)}
}

// end returns the last snapshot, and the output once every process has closed it.
func (r run) end() (*engine.Snapshot, string) {
	var output strings.Builder
	_, _ = r.output.WriteTo(&output)
	<-r.Done()
	return r.Snapshot(engine.Query{}), output.String()
}

// await returns the first snapshot that is ready.
func (r run) await(ready func(*engine.Snapshot) bool) *engine.Snapshot {
	r.t.Helper()
	poll := time.NewTicker(10 * time.Millisecond)
	defer poll.Stop()
	for {
		if s := r.Snapshot(engine.Query{}); ready(s) {
			return s
		}
		select {
		case <-poll.C:
		case <-r.Done():
			s, output := r.end()
			r.t.Fatalf("the program ended first, %s:\n%s", s.Outcome, output)
		}
	}
}

func find(t *testing.T, s *engine.Snapshot, path string) *engine.Node {
	t.Helper()
	n := s.Find(path)
	if n == nil {
		var paths []string
		for _, n := range s.Nodes {
			paths = append(paths, n.Path)
		}
		t.Fatalf("no %s in %v", path, paths)
	}
	return n
}

// wantLine checks that a location is the sample's line that ends in the comment.
func wantLine(t *testing.T, at engine.Location, comment string) {
	t.Helper()
	source, err := os.ReadFile(at.File)
	if err != nil {
		t.Fatalf("want the line that %s: %v", comment, err)
	}
	if line := strings.Split(string(source), "\n")[at.Line-1]; !strings.HasSuffix(line, "// "+comment) {
		t.Errorf("%s is %q, want the line that %s", at.Short(), line, comment)
	}
}
