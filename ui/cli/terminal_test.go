//go:build unix

package cli_test

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

func TestTheDemoFollowedToTheLetter(t *testing.T) {
	t.Parallel()
	tty := newDesk(t).open(80, 24, "canopy")
	tty.see("Press c to cancel worker-3", "».*worker-3")
	tty.press("c")
	tty.see("worker-3 +⊘ cancelled", "↑ by you", "►.*►.*⊘.*►", "Select workers, and cancel")
	tty.press(up)
	tty.see("c cancel workers")
	tty.press("c")
	tty.see("┃ ⊘ cancelled ┃", "↓ by you", "Press u to undo")
	tty.press("u")
	tty.see("paused", "┃ +restart +┃", "Press s until")
	tty.press("s")
	tty.see("Press space")
	tty.press(" ")
	tty.see("Goal reached", "What to take away", "Failed at worker")
	tty.quit()
}

func TestAnySizeAndResize(t *testing.T) {
	t.Parallel()
	tty := newDesk(t).open(1, 1, "canopy", "--paused", "--view", "list")
	tty.see(`\A\S\z`)
	for _, size := range [][2]int{{200, 50}, {49, 40}, {50, 14}, {120, 13}, {120, 35}, {1, 1}, {81, 25}, {2, 60}, {119, 15}, {300, 1}, {80, 24}} {
		width, height := size[0], size[1]
		before := len(tty.raw())
		tty.resize(width, height)
		switch {
		case width >= 50 && height >= 14:
			tty.seeWhole()
		case width >= 49:
			tty.see(fmt.Sprintf(`\Acanopy needs 50x14, and has %dx%d`, width, height))
		default:
			// Too small for a word.
			tty.until("a redraw", func(screen string) bool { return len(tty.written) > before && !strings.Contains(screen, "┃") })
		}
	}
	tty.resize(1, 1)
	tty.quit()
}

func TestWideTextKeepsTheBordersStraight(t *testing.T) {
	t.Parallel()
	for _, locale := range []string{"en_US.UTF-8", "ko_KR.UTF-8"} {
		tty := newDesk(t, "LANG="+locale).open(80, 24, "guest", "wide", "--lang", "en", "--until", "100ms", "--view", "list")
		tty.see("paused", "세종대로", "北京市", "दिल्ली", "🇰🇷")
		for _, width := range []int{80, 81, 57, 140} {
			tty.resize(width, 30)
			tty.seeWhole()
		}
		tty.quit()
	}
}

// What testdata/guest would do to a terminal that took its text for codes.
const hostileCodes = "a\x1b\\[2J|\x1b\\]0;|\a|\t|b\rc|\u009b|\u202e"

func TestEscapeCodesStayText(t *testing.T) {
	t.Parallel()
	tty := newDesk(t).open(160, 45, "guest", "hostile", "--until", "100ms", "--view", "list")
	tty.see("paused", "failer failed: bad a", "Errors", "Details")
	tty.press(down, down)
	tty.see("».*title")
	tty.seeWhole()
	tty.quit()
	tty.expectNeverWritten(hostileCodes)
}

func TestNoColour(t *testing.T) {
	t.Parallel()
	const colour = `\x1b\[(\d+;)*[349]\d(;\d+)*m`
	for _, setting := range []string{"NO_COLOR=1", "NO_COLOR="} {
		tty := newDesk(t, setting).open(80, 24, "canopy", "--until", "200ms")
		tty.see("paused", "┏━+┻━+┓", "».*worker-3")
		tty.press("c")
		tty.see("».*worker-3 +◐ cancelling")
		tty.quit()
		expect(t, "colour with "+setting, regexp.MustCompile(colour).Match(tty.raw()), setting == "NO_COLOR=")
		// No background, and no black or white: those are what a light scheme cannot show.
		tty.expectNeverWritten(`\x1b\[(\d+;)*(4\d|10\d|3[078]|9[07])(;\d+)*m`)
	}
}

func TestASCII(t *testing.T) {
	t.Parallel()
	for _, tty := range []*terminal{
		newDesk(t).open(160, 45, "guest", "wide", "--until", "100ms", "--ascii"),
		newDesk(t, "LANG=C").open(160, 45, "canopy", "--until", "200ms"),
		newDesk(t, "LC_ALL=ko_KR.EUC-KR").open(80, 24, "canopy", "--until", "200ms"),
	} {
		tty.see("paused", "fail-together")
		tty.press("?")
		tty.see("fold and unfold")
		tty.quit()
		tty.expectNeverWritten(`[^\x00-\x7f]`)
	}
}

func TestKoreanInputMethod(t *testing.T) {
	t.Parallel()
	tty := newDesk(t, "LANG=ko_KR.UTF-8").open(80, 24, "canopy", "--until", "200ms")
	tty.see("멈춤", "».*worker-3")
	tty.press("ㅣㅊ") // l c
	tty.see("».*worker-4 +◐ 취소 중")
	tty.press("ㅂ")
	tty.ends(0)
}

func TestAKeyOnAnEndedNodeSparesItsNeighbours(t *testing.T) {
	t.Parallel()
	tty := newDesk(t).open(80, 24, "canopy", "--set", "failures=0", "--do", "1s cancel import/workers/worker-3", "--until", "3s", "--speed", "max")
	tty.see("paused", "».*worker-3 +⊘ cancelled")
	tty.press("c")
	screen := tty.see("worker-3 .*already")
	expect(t, "workers that are stopping", strings.Count(screen, "cancelling"), 0)
	tty.quit()
}

func TestSignalsRestoreTheTerminal(t *testing.T) {
	t.Parallel()
	for name, stop := range map[string]func(*terminal){
		"Ctrl-C":  func(tty *terminal) { tty.press(ctrlC) },
		"SIGINT":  func(tty *terminal) { must(tty, tty.cmd.Process.Signal(syscall.SIGINT)) },
		"SIGTERM": func(tty *terminal) { must(tty, tty.cmd.Process.Signal(syscall.SIGTERM)) },
	} {
		t.Run(name, func(t *testing.T) {
			tty := newDesk(t).open(80, 24, "canopy")
			tty.see("worker-3")
			stop(tty)
			tty.ends(0)
		})
	}
}

func TestACoroutinesPanicIsAFailure(t *testing.T) {
	t.Parallel()
	tty := newDesk(t).open(80, 24, "guest", "panic")
	tty.see("║ +worker +║", "║ +✗ failed +║", "broken worker")
	tty.quit()
}

func TestAPanicInTheDashboardRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	tty := newDesk(t).open(120, 100, "guest", "goal-panic")
	tty.see("Press c")
	tty.press("c")
	tty.ends(1)
	tty.see("broken goal")
}

func TestSuspendAndResume(t *testing.T) {
	t.Parallel()
	tty := newDesk(t).open(80, 24, "sh", "-mc", "canopy --until 200ms --view list; echo suspended; read line; fg")
	tty.see("paused")
	tty.press(ctrlZ)
	tty.see("suspended")
	tty.expectRestored()
	tty.press("\n")
	tty.seeWhole()
	tty.press("c")
	tty.see("worker-3 +◐ cancelling")
	tty.quit()
}

// As under "tmux new canopy" or "ssh -t", canopy leads the session here.
func TestCtrlZWithoutJobControlComesBack(t *testing.T) {
	t.Parallel()
	tty := newDesk(t).open(80, 24, "canopy", "--until", "200ms", "--view", "list")
	tty.see("paused")
	tty.press(ctrlZ)
	tty.until("the dashboard's return", func(string) bool { return bytes.Count(tty.written, []byte("\x1b[?1049h")) == 2 })
	tty.seeWhole()
	tty.press("c")
	tty.see("worker-3 +◐ cancelling")
	must(t, tty.cmd.Process.Signal(syscall.SIGTERM))
	tty.ends(0)
}

func TestTheMouse(t *testing.T) {
	t.Parallel()
	const mouseOn, mouseOff = "\x1b[?1002h", "\x1b[?1002l"
	tty := newDesk(t).open(80, 24, "canopy", "--until", "200ms")
	tty.see("paused", "c cancel worker-3")
	tty.press(ctrlZ)
	tty.until("the mouse's return", func(string) bool { return bytes.Count(tty.written, []byte(mouseOn)) == 2 })
	tty.press("\x1b[<0;4;10M\x1b[<0;4;10m")
	tty.see("c cancel producer")
	tty.quit()
	if raw := string(tty.raw()); strings.LastIndex(raw, mouseOff) < strings.LastIndex(raw, mouseOn) {
		t.Error("the mouse was left on")
	}

	tty = newDesk(t).open(80, 24, "canopy", "--no-mouse")
	tty.see("q quit")
	tty.quit()
	tty.expectNeverWritten(regexp.QuoteMeta(mouseOn))
}

func TestCapsLock(t *testing.T) {
	t.Parallel()
	tty := newDesk(t).open(80, 24, "canopy", "--until", "200ms")
	tty.see("paused", "».*worker-3")
	tty.press("LC")
	tty.see("».*worker-4 +◐ cancelling")
	tty.press("Q")
	tty.ends(0)
}

func TestItEndsWhenTheTerminalGoesAway(t *testing.T) {
	t.Parallel()
	for name, line := range map[string]string{
		"with SIGHUP": "exec canopy --paused",
		// The shell leads the session, so the signal goes to it alone.
		"without": "trap '' HUP; canopy --paused; exit",
	} {
		t.Run(name, func(t *testing.T) {
			tty := newDesk(t).open(80, 24, "sh", "-c", line)
			tty.see("paused")
			must(t, tty.pty.Close())
			tty.await(tty.exited, "the program's end")
		})
	}
}

func TestNoCoroutineCanStopYouQuitting(t *testing.T) {
	t.Parallel()
	t.Run("ignores its cancel", func(t *testing.T) {
		t.Parallel()
		tty := newDesk(t).open(80, 24, "guest", "stubborn", "--view", "list")
		tty.see("worker +· sleeping")
		tty.quit()
	})
	t.Run("blocks natively", func(t *testing.T) {
		t.Parallel()
		tty := newDesk(t).open(80, 24, "guest", "native")
		tty.see("worker blocks outside the engine")
		tty.quit()
	})
}

func TestAClosedPipeEndsItQuietly(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.writeAddresses(20)
	for _, args := range [][]string{{"list"}, {"run", "--plain"}, {"run", "--json"}, {"import", "in.csv"}, {"import", "in.csv", "--json"}} {
		reader, writer, err := os.Pipe()
		must(t, err)
		reader.Close()
		var messages bytes.Buffer
		cmd := d.command("canopy", args...)
		cmd.Stdout, cmd.Stderr = writer, &messages
		must(t, cmd.Start())
		writer.Close()
		_ = cmd.Wait()
		if signal := cmd.ProcessState.Sys().(syscall.WaitStatus).Signal(); signal == syscall.SIGKILL || regexp.MustCompile("canopy:|panic|pipe").Match(messages.Bytes()) {
			t.Errorf("%q: %v\n%s", args, cmd.ProcessState, &messages)
		}
	}
	expect(t, "rows in the checked file", len(d.statuses()), 20)
}

// A program that asks nothing cannot wait for an answer.
func TestItAsksTheTerminalNothing(t *testing.T) {
	t.Parallel()
	for _, tty := range []*terminal{newDesk(t).open(80, 24, "canopy"), newDesk(t).open(80, 24, "guest", "wide")} {
		tty.see("fail-together", "q quit")
		tty.quit()
		tty.expectNeverWritten(`\x1b\]\d+;\?|\x1b\[[?>=]?\d*(n|c|\$p)`)
	}
}

func BenchmarkFirstFrame(b *testing.B) {
	for _, c := range []struct{ language, quit string }{{"en", "q quit"}, {"ko", "q 종료"}} {
		b.Run(c.language, func(b *testing.B) {
			d := newDesk(b)
			for b.Loop() {
				tty := d.open(80, 24, "canopy", "--lang", c.language)
				tty.see("worker-3", c.quit)
				b.StopTimer()
				tty.quit()
				b.StartTimer()
			}
		})
	}
}
