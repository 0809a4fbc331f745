//go:build unix

package attach

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"canopy/engine"
)

func buildShop(t *testing.T) string {
	dir := t.TempDir()
	mod := fmt.Sprintf("module shop\n\ngo 1.26.0\n\nrequire canopy v0.0.0\n\nreplace canopy => %q\n", must(filepath.Abs("../..")))
	ok(os.WriteFile(filepath.Join(dir, "go.mod"), []byte(mod), 0o600))
	ok(os.WriteFile(filepath.Join(dir, "main.go"), must(os.ReadFile("testdata/shop.go")), 0o600))
	build := exec.Command("go", "build", "-buildvcs=false", "-o", "shop")
	build.Dir, build.Env = dir, append(os.Environ(), "GOWORK=off", "GOPROXY=off")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return filepath.Join(dir, "shop")
}

// launch returns once the shop is open. Closing stdin ends it.
func launch(t *testing.T, shop string, args ...string) (cmd *exec.Cmd, stdin io.Closer) {
	cmd = exec.Command(shop, args...)
	stdin, stdout := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	ok(cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	if line, _ := bufio.NewReader(stdout).ReadString('\n'); line != "open\n" {
		t.Fatalf("the shop says %q", line)
	}
	return cmd, stdin
}

func TestProgramInAnotherModule(t *testing.T) {
	shop := buildShop(t)
	cancelTills := engine.Command{Verb: engine.VerbCancel, Path: "shop/tills"}

	t.Run("is seen and refuses control", func(t *testing.T) {
		ownDirectory(t)
		cmd, _ := launch(t, shop)
		if p := only(t); p.PID != cmd.Process.Pid || p.Name != "shop" || p.Executable != "shop" || p.Controllable || p.Err != nil {
			t.Errorf("listed as %+v", p)
		}
		c := view(t)
		s := until(c, engine.Query{Lines: true}, func(s *engine.Snapshot) bool { return len(s.Find("shop/stock/b").Stack) > 0 })
		if n := s.Find("shop/stock/b"); len(s.Nodes) != 7 || n.State != engine.Sleeping || filepath.Base(n.Stack[0].File) != "main.go" {
			t.Errorf("%d nodes, with %+v", len(s.Nodes), n)
		}
		if err := c.Do(cancelTills); !errors.Is(err, ErrReadOnly) || c.Controllable() {
			t.Errorf("Do = %v", err)
		}
		if s := must(c.Snapshot(engine.Query{})); s.Nodes[0].Below.Alive != 4 || s.LastCommand != nil {
			t.Errorf("the refused command acted: %+v", s)
		}
	})

	t.Run("with control has a subtree cancelled", func(t *testing.T) {
		ownDirectory(t)
		launch(t, shop, "-control")
		c := view(t)
		if err := c.Do(cancelTills); err != nil || !c.Controllable() {
			t.Fatal(err)
		}
		s := until(c, engine.Query{}, func(s *engine.Snapshot) bool { return s.Find("shop/tills").State == engine.Cancelled })
		if s.Find("shop/tills/a").Cause.Reason != engine.ByUser || s.Find("shop/stock").Below.Alive != 2 {
			t.Errorf("after the cancel: %+v", s.Nodes)
		}
	})

}

func TestProgramThatEndsOrStops(t *testing.T) {
	shop := buildShop(t)
	cancelTills := engine.Command{Verb: engine.VerbCancel, Path: "shop/tills"}

	t.Run("leaves its final state and no socket", func(t *testing.T) {
		dir := ownDirectory(t)
		cmd, stdin := launch(t, shop)
		c := view(t)
		stdin.Close()
		ok(cmd.Wait())
		if left := must(os.ReadDir(dir)); len(left) > 0 {
			t.Errorf("left %v", left)
		}
		if s := must(c.Snapshot(engine.Query{})); s.Outcome != engine.OutcomeDone || s.Nodes[0].Below.Cancelled != 4 {
			t.Errorf("final state: %+v", s)
		}
		if _, err := c.Snapshot(engine.Query{}); !errors.Is(err, ErrEnded) {
			t.Errorf("after it: %v", err)
		}
	})

	for name, sweep := range map[string]func(*testing.T){
		"List":    func(*testing.T) { must(List()) },
		"Publish": func(t *testing.T) { start(t, "next", nil) },
	} {
		t.Run("killed leaves a socket that "+name+" clears", func(t *testing.T) {
			ownDirectory(t)
			cmd, _ := launch(t, shop)
			p, c := only(t), view(t)
			_, _ = cmd.Process.Kill(), cmd.Wait()
			_, snapshotErr := c.Snapshot(engine.Query{})
			if _, dialErr := Dial(p); !errors.Is(snapshotErr, ErrEnded) || !errors.Is(dialErr, ErrEnded) {
				t.Errorf("Snapshot: %v; Dial: %v", snapshotErr, dialErr)
			}
			must(os.Stat(p.socket))
			sweep(t)
			if _, err := os.Stat(p.socket); !os.IsNotExist(err) {
				t.Errorf("the socket is still there: %v", err)
			}
		})
	}

	t.Run("stopped does not hang the viewer, which then goes on", func(t *testing.T) {
		ownDirectory(t)
		cmd, _ := launch(t, shop, "-control")
		p, c := only(t), view(t)
		ok(cmd.Process.Signal(syscall.SIGSTOP))
		must(syscall.Wait4(cmd.Process.Pid, nil, syscall.WUNTRACED, nil))
		c.patience = 10 * time.Millisecond
		_, snapshotErr := c.Snapshot(engine.Query{})
		for _, err := range []error{snapshotErr, c.Do(cancelTills), newClient(p, c.patience).connect()} {
			if !errors.Is(err, ErrNoAnswer) {
				t.Errorf("while stopped: %v", err)
			}
		}
		ok(cmd.Process.Signal(syscall.SIGCONT))
		c.patience = time.Minute
		// Had the first command been sent, this one would be too late.
		if err := c.Do(cancelTills); err != nil {
			t.Errorf("after going on: %v", err)
		}
	})
}

func TestAcceptNowTakesOnlyAViewerThatWaits(t *testing.T) {
	ownDirectory(t)
	listener := must(listen())
	defer listener.Close()
	if acceptNow(listener) != nil {
		t.Fatal("accepted nobody")
	}
	viewer := must(net.Dial("unix", listener.Addr().String()))
	conn := polling(acceptNow(listener))
	defer conn.Close()
	ok(conn.SetReadDeadline(time.Now().Add(time.Millisecond)))
	if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("reading from a silent viewer: %v", err)
	}
	ok(conn.SetReadDeadline(time.Time{}))
	must(io.WriteString(viewer, "hello"))
	viewer.Close()
	if got := string(must(io.ReadAll(conn))); got != "hello" {
		t.Errorf("read %q", got)
	}
}

func TestDirectoryMustBePrivate(t *testing.T) {
	for want, spoil := range map[string]func(dir string){
		"open to other users": func(dir string) { ok(os.Mkdir(dir, 0o700)); ok(os.Chmod(dir, 0o750)) },
		"not a directory":     func(dir string) { ok(os.Symlink(t.TempDir(), dir)) },
	} {
		spoil(ownDirectory(t))
		_, listErr := List()
		for _, err := range []error{listErr, publishOnce()} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}

	info := must(os.Stat(t.TempDir()))
	info.Sys().(*syscall.Stat_t).Uid++
	if err := checkAccess("dir", info); err == nil || !strings.Contains(err.Error(), "another user") {
		t.Errorf("somebody else's: %v", err)
	}
}

func TestTemporaryDirectoryServesWithoutRuntimeDirectory(t *testing.T) {
	temp := filepath.Dir(ownDirectory(t))
	t.Setenv("XDG_RUNTIME_DIR", "")
	t.Setenv("TMPDIR", temp)
	start(t, "shop", nil)
	dir := filepath.Dir(only(t).socket)
	if mode := must(os.Stat(dir)).Mode().Perm(); filepath.Dir(dir) != temp || mode != 0o700 {
		t.Errorf("published in %s, mode %o", dir, mode)
	}
}
