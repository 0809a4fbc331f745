//go:build unix

package cli_test

import (
	"bufio"
	"encoding/json"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// A publisher is a running program whose tree ends when its input is closed.
type publisher struct {
	*exec.Cmd
	input io.Closer
}

func (d *desk) publish(args ...string) publisher {
	cmd := d.command("guest", append([]string{"publish"}, args...)...)
	input, err := cmd.StdinPipe()
	must(d, err)
	output, err := cmd.StdoutPipe()
	must(d, err)
	must(d, cmd.Start())
	d.Cleanup(func() { input.Close(); _ = cmd.Wait() })
	_, err = bufio.NewReader(output).ReadString('\n')
	must(d, err)
	return publisher{cmd, input}
}

func (d *desk) expectRefusal(message string, args ...string) {
	d.Helper()
	cmd := d.command("canopy", args...)
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), message) {
		d.Errorf("%q: %v, want status 2 and %q\n%s", args, cmd.ProcessState, message, out)
	}
}

func TestAttachIsReadOnlyAndKeepsTheLastState(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	shop := d.publish("shop")
	tty := d.open(100, 30, "canopy", "attach")
	tty.see("till-1 +· sleeping", "till-2 +► working")
	tty.press("c")
	tty.see("read-only: it has not allowed control")
	d.expectRefusal("read-only", "attach", "--json", "--do", "0s cancel shop")
	expect(t, "till-1", d.report("attach").state("shop/tills/till-1"), "waiting")

	must(t, shop.Process.Kill())
	tty.see("The program has ended", "last known state", "till-1 +· sleeping")
	tty.quit()
	tty.expectNeverWritten(hostileCodes)
}

func TestAttachAsksBeforeItActs(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	shop := d.publish("shop", "control")
	tty := d.open(100, 30, "canopy", "attach")
	tty.choose("till-1")
	tty.press("c")
	tty.see(`Cancel shop/tills/till-1\?`)
	tty.press("n")
	tty.choose("till-2")
	tty.press("c")
	tty.see(`Cancel shop/tills/till-2\?`)
	tty.press("y")
	tty.see("till-2 +⊘ cancelled")
	expect(t, "till-1", d.report("attach").state("shop/tills/till-1"), "waiting")

	must(t, shop.input.Close())
	tty.see("■ ended", "till-1 +⊘ cancelled")
	tty.quit()
}

func TestAttachReportsAgesLinesAndPanicStacks(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.publish("faulty")
	var r struct {
		Nodes []struct {
			Path, Location, Function string
			AgeMS                    *int `json:"age_ms"`
		}
		Errors []struct{ Stack string }
	}
	must(t, json.Unmarshal(d.output("canopy", "attach", "--json"), &r))
	aged := map[string]bool{}
	for _, n := range r.Nodes {
		aged[n.Path] = n.AgeMS != nil
		if strings.HasSuffix(n.Path, "till-1") && !strings.HasPrefix(n.Location+n.Function, "main.go:") {
			t.Errorf("till-1 has no line: %+v", n)
		}
	}
	if !aged["faulty/tills/late"] || aged["faulty/tills/till-1"] {
		t.Errorf("only what started after Publish has a known age: %v", aged)
	}
	if len(r.Errors) != 1 || !strings.Contains(r.Errors[0].Stack, "main.publish") {
		t.Errorf("the errors are %+v", r.Errors)
	}
}

func TestAttachOffersAChoice(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.publish("shop")
	bank := d.publish("bank")
	d.expectRefusal("several programs have published", "attach", "--json")
	d.expectRefusal("tree bank", "attach", "1")
	expect(t, "root", d.report("attach", strconv.Itoa(bank.Process.Pid)).Nodes[0].Path, "bank")

	tty := d.open(100, 30, "canopy", "attach")
	screen, second := tty.see("Which program", "tree shop", "tree bank"), "bank"
	if strings.Index(screen, "tree bank") < strings.Index(screen, "tree shop") {
		second = "shop"
	}
	tty.press(down, "\r")
	tty.see("canopy · "+second, "till-1")
	tty.quit()
}
