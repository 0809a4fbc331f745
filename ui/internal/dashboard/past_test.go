package dashboard

import (
	"image"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"canopy/engine"
	"canopy/ui/internal/source"
)

// lives is waits for a live run, whose clock is that of the synctest bubble.
func (u *user) lives(d time.Duration) *user {
	for range d / framePeriod {
		<-time.After(framePeriod)
		synctest.Wait()
		u.waits(framePeriod)
	}
	return u
}

// withAPast gives a run of 3 s: a newcomer came after 1 s, and the worker was cancelled after 2 s.
func withAPast(t *testing.T, test func(u *user, tree *engine.Tree)) {
	watched(t, source.Live{Title: "server"}, func(u *user, tree *engine.Tree, grow func()) {
		u.lives(time.Second)
		grow()
		u.lives(time.Second).presses("end c").lives(time.Second).sees("newcomer", "worker ⊘ cancelled")
		test(u, tree)
	})
}

func TestALiveRunStepsThroughItsPastWhileItGoesOn(t *testing.T) {
	withAPast(t, func(u *user, _ *engine.Tree) {
		u.presses("[ ,").sees("Past: 1.9s ago", "past 0:01.1", "newcomer", "worker · sleeping").seesNo("You cancelled")
		u.lives(time.Second).sees("Past: 2.9s ago", "past 0:01.1")
		u.presses(",").seesNo("newcomer").presses(",").sees("the oldest moment")
		u.presses("]").sees("You cancelled").presses(". . .").sees("live 0:04.0").seesNo("Past:")
		u.presses(", space").sees("live").presses(", esc").sees("live")
	})
}

func TestACommandInThePastIsRefused(t *testing.T) {
	withAPast(t, func(u *user, tree *engine.Tree) {
		u.presses(", home").seesNo("c cancel")
		for _, key := range []string{"c", "f", "s", "1"} {
			u.presses(key).sees("The past cannot be changed")
		}
		u.run.send(source.Act{Verb: engine.VerbCancel, Path: "server"})
		u.send(nil)
		if s := tree.Snapshot(engine.Query{}); s.LastCommand.Path != "server/worker" {
			t.Errorf("%v landed", s.LastCommand.Command)
		}
	})
}

func TestThePastOpensWhatWasFoldedOrFilteredThen(t *testing.T) {
	watched(t, source.Live{}, func(u *user, _ *engine.Tree, grow func()) {
		u.presses("left").lives(time.Second)
		grow()
		u.lives(time.Second).presses("/ zzz enter").lives(time.Second).presses(", esc").seesNo("worker")
		u.presses("right").sees("past 0:01.1", "newcomer", "worker")
		u.presses("/ newc enter").sees("newcomer").seesNo("worker")
		u.presses("esc t").sees("past 0:01.1", "newcomer").seesNo("Scope tree")
	})
}

func TestAFrozenDisplayStepsFromItsMomentAndLeavesNoGap(t *testing.T) {
	watched(t, source.Live{}, func(u *user, _ *engine.Tree, grow func()) {
		u.lives(time.Second).presses("space").lives(time.Second)
		grow()
		u.lives(time.Second).seesNo("newcomer").presses(".").sees("past 0:02.1", "newcomer")
	})
}

func TestTheMouseDragsThroughThePast(t *testing.T) {
	withAPast(t, func(u *user, _ *engine.Tree) {
		u.resize(120, 30)
		u.clicksAt(u.locates("│0:02")).sees("past 0:02.")
		u.points(image.Pt(118, pastRow), tea.MouseButtonLeft, tea.MouseActionPress).sees("past 0:03.0")
		u.points(image.Pt(82, 9), tea.MouseButtonLeft, tea.MouseActionMotion).sees("past 0:01.5")
		u.points(image.Pt(0, 9), tea.MouseButtonLeft, tea.MouseActionMotion).sees("past 0:00.0")
	})
}

func TestAPictureOfALiveRunIsPrivate(t *testing.T) {
	t.Chdir(t.TempDir())
	withAPast(t, func(u *user, _ *engine.Tree) { u.presses("p").sees("Saved the picture as server-1.svg") })
	if info, _ := os.Stat("server-1.svg"); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("its mode is %v", info.Mode())
	}
}

func TestThePastIsSavedAsAPrivatePage(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("server-1.html", []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	withAPast(t, func(u *user, _ *engine.Tree) { u.presses("w").sees("Saved as server-2.html", "live") })
	page, _ := os.ReadFile("server-2.html")
	for _, words := range []string{"recorded", "0:00.0", "0:03.0", "newcomer", "cancelled"} {
		if !strings.Contains(string(page), words) {
			t.Errorf("the page lacks %q", words)
		}
	}
	if info, _ := os.Stat("server-2.html"); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("its mode is %v", info.Mode())
	}
	if old, _ := os.ReadFile("server-1.html"); string(old) != "mine" {
		t.Error("a file was replaced")
	}
}
