//go:build linux || darwin

package watch_test

import (
	"context"
	"errors"
	"go/build"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"canopy/engine"
	"canopy/engine/watch"
)

func TestACauseIsToldWithoutRunningTheProgramsCode(t *testing.T) {
	s, output := start(t, 0, "causes").end()
	var got []string
	for _, n := range s.Nodes {
		if n.Cause != nil {
			got = append(got, n.Cause.Detail)
		}
	}
	want := []string{
		"*main.touchy", "*errors.joinError(*main.touchy)", "file already closed\nlate: context deadline exceeded",
		`Get "/": dial tcp 127.0.0.1:1: connect: connection refused`, "open a: no such file or directory",
		"*fs.PathError", "*url.Error", "*os.LinkError",
	}
	if !slices.Equal(got, want) || output != "" {
		t.Errorf("the causes are %q, and it printed %q", got, output)
	}
}

func TestAGoroutineThatPullsFromAnIteratorShowsThatLine(t *testing.T) {
	var iterator *engine.Node
	s := start(t, 0, "pull").await(func(s *engine.Snapshot) bool {
		iterator = &s.Nodes[len(s.Nodes)-1]
		return iterator.Depth == 2 && iterator.State == engine.Sleeping
	})
	wantLine(t, find(t, s, "sample/main").Go.At, "pulls")
	wantLine(t, iterator.Go.Started, "makes the iterator")
}

func TestAThreadOfCMayWorkWhileEveryGoroutineIsBlocked(t *testing.T) {
	if !build.Default.CgoEnabled {
		t.Skip("cgo is off")
	}
	b, err := watch.Build(t.Context(), config("./cthread"))
	if err != nil {
		t.Fatal(err)
	}
	defer b.Remove()
	if s, _ := startBinary(t, b, 500*time.Millisecond).end(); s.Outcome != engine.OutcomeRunning {
		t.Errorf("got %s", s.Outcome)
	}
}

// The go command here builds forever, in a child that holds a pipe open.
const endlessGo = `#!/bin/sh
case $1 in
env) echo "{\"GOVERSION\": \"go1.26.0\", \"GOROOT\": \"$ROOT\", \"GOMODCACHE\": \"\"}" ;;
list) echo "main $PWD" ;;
*) mkdir "${GOTMPDIR:-$TMPDIR}/go-build" "$TMPDIR/go-link"; sleep 3600 >"$PIPE" 2>&1 & wait ;;
esac
`

func TestAStoppedBuildLeavesNoProcessAndNoFile(t *testing.T) {
	bin, temp := t.TempDir(), t.TempDir()
	pipe := filepath.Join(bin, "pipe")
	if err := errors.Join(os.WriteFile(filepath.Join(bin, "go"), []byte(endlessGo), 0o700), syscall.Mkfifo(pipe, 0o600)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv("TMPDIR", temp)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ended := make(chan error, 1)
	go func() {
		_, err := watch.Build(ctx, watch.Config{Package: ".", Env: []string{"PIPE=" + pipe, "ROOT=" + build.Default.GOROOT}})
		ended <- err
	}()
	compiler, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer compiler.Close()
	stop()
	_, _ = io.Copy(io.Discard, compiler)
	err = <-ended
	if left, _ := os.ReadDir(temp); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v, and it left %v", err, left)
	}
}
