package dashboard

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"canopy/engine"
	"canopy/scenarios"
)

func TestTheDemoLeadsANewcomerThroughItsPrompts(t *testing.T) {
	u := open(t, "import", Flags{}).waits(time.Second)
	u.sees("Try 1/5", "c cancel worker-3").presses("c").sees("worker-3 ◐ cancelling by you", "You cancelled worker-3")
	u.waitsFor("Try 2/5").sees("worker-3 ⊘ cancelled by you", "worker-4 ► working")
	u.presses("kkk").sees("c cancel workers +9").presses("c")
	u.waitsFor("Try 3/5").sees("workers ⊘ cancelled").presses("u").sees("Try 4/5", "paused", "workers restart")
	u.presses("s").sees("[fail-together] isolate restart", "the next failure cancels the other 8", "Press space").presses("space")
	u.waitsFor("import ✗ failed").sees("503 from GeoDirectory", "rows unchecked")
	u.waitsFor("What to take away").sees("n the course", "canopy learn").presses("m").sees(fmt.Sprint("✓ ", len(scenarios.All())-1, " import"))
	u.presses("q")
	if !u.quit {
		t.Error("q did not quit")
	}
}

func TestALessonAsksThenMarksThenOffersTheNext(t *testing.T) {
	u := open(t, "orphans", Flags{}).waits(time.Minute)
	u.sees("How many rows", "paused", "0:00.0", "importFile(ctx").presses("end").seesNo("Right:")
	u.presses("1").seesNo("How many rows").waitsFor("You said: All but").sees("The answer: None")
	u.presses("?").sees("hint", "No key is needed").presses("esc").waitsFor("Press b to choose a fix")
	u.presses("b 2").sees("orphans (fix 2)", "engine.NewScope").seesNo("You said")
	u.waitsFor("What to take away").presses("n").sees("Core lesson 2 of 8: scope", "1-3 answer")
}

func TestASettingChangedInTheMenuRestartsTheRun(t *testing.T) {
	u := open(t, "import", Flags{}).waits(2 * time.Second)
	u.presses("m tab down left").sees("workers 5").presses("esc").sees("worker-5", "0:00.0", "► 1×").seesNo("worker-6")
}

func TestAKeyThatCannotActSaysWhy(t *testing.T) {
	u := open(t, "import", Flags{}).waits(time.Second)
	u.presses("u").sees("no command to undo", "► 1×")
	u.presses("b").sees("one version only")
	u.presses("2").sees("no action 2")
	u.presses("c c").sees("worker-3 is already stopping")
	u.presses("up up up f").sees("only a coroutine can be made to fail")
	u.presses("up c").sees("queue is a channel")
	u.waits(noticeTime + time.Second).seesNo("queue is a channel")
}

func TestSteppingBackRestoresEveryPane(t *testing.T) {
	u := open(t, "import", Flags{})
	u.resize(200, 50)
	u.waits(4 * time.Second).presses("space c . .")
	panes := func() string { return u.screen[strings.Index(u.screen, "\n"):strings.LastIndex(u.screen, "\n")] }
	before := panes()
	u.presses(". . . , , ,").sees("replay")
	if panes() != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, panes())
	}
}

func TestKoreanInputStillWorks(t *testing.T) {
	u := open(t, "import", Flags{}).presses("ㅓㅊ").sees("You cancelled worker-4").presses("ㅂ")
	if !u.quit {
		t.Error("ㅂ did not quit")
	}
}

func TestFoldingAndFiltering(t *testing.T) {
	u := open(t, "cancel-tree", Flags{})
	u.presses("left").seesNo("fraud-check").sees("▸ payment", "payment ◌ blocked fail-together · 2 alive").presses("right").sees("fraud-check")
	u.presses("/ COURIER").sees("checkout", "shipping", "courier").seesNo("search").presses("enter c").sees("You cancelled courier")
	u.presses("esc").sees("search")
	u.presses("/ q").sees("/q")
	if u.quit {
		t.Error("typing q in the filter quit")
	}
}

func TestACrowdFoldsIntoOneRowThatOpens(t *testing.T) {
	u := open(t, "import", Flags{Set: []string{"workers=2000"}})
	u.sees("1,997 more").seesNo("worker-4").presses("down c").sees("counts many nodes")
	u.presses("enter").sees("worker-4").presses("end").sees("1,797 more")
}

func TestAKeyNeverReachesTheNeighbourOfANodeThatIsGone(t *testing.T) {
	stream := &scenarios.Lesson{ID: "stream", Select: "stream/job", Run: func(ctx context.Context, _ scenarios.Settings) error {
		for {
			job := engine.Spawn(ctx, "job", func(ctx context.Context) error { return engine.Sleep(ctx, 100*time.Millisecond) })
			if err := job.Await(ctx); err != nil {
				return err
			}
		}
	}}
	u := openLesson(t, stream, Flags{}).waits(5 * time.Second)
	u.sees("job is not here now", "too old to list").presses("c f s").sees("job is not in the tree now")
	if u.run.Commands != 0 {
		t.Errorf("%d commands landed", u.run.Commands)
	}
}

func TestDetailsGiveTheChainAndThePanicsStack(t *testing.T) {
	crash := &scenarios.Lesson{ID: "app", Select: "app/other", Run: func(ctx context.Context, _ scenarios.Settings) error {
		engine.Spawn(ctx, "other", func(ctx context.Context) error { return engine.Sleep(ctx, time.Hour) })
		engine.Spawn(ctx, "bomb", func(context.Context) error { panic("boom") })
		return nil
	}}
	u := openLesson(t, crash, Flags{})
	u.resize(100, 40)
	u.waitsFor("ended").presses("tab tab").sees("other was cancelled", "because app failed", "because bomb failed: panic: boom", "lesson_test.go:")
}

func TestCompareSetsTheStrategiesSideBySide(t *testing.T) {
	u := open(t, "import", Flags{Set: []string{"failures=0", "rows=50"}}).waits(time.Second)
	u.presses("v").sees("Nothing fails").presses("esc f v").sees("fail-together isolate restart", "outcome ✗ failed", "errors 1 1 1")
	u.presses("esc").seesNo("paused")
}

func TestSavingNeverOverwritesAndThePlaybackFlashesTheKey(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("cancel-tree-1.canopy", []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	open(t, "cancel-tree", Flags{}).waits(3 * time.Second).presses("c").waits(3 * time.Second).presses("w").sees("cancel-tree-2.canopy")
	if kept, _ := os.ReadFile("cancel-tree-1.canopy"); string(kept) != "mine" {
		t.Errorf("the old file now holds %q", kept)
	}
	u := open(t, "cancel-tree", Flags{Script: "cancel-tree-2.canopy"})
	u.waitsFor("Coming up: cancel payment").waitsFor("[c] cancel payment").waitsFor("paused").sees("payment ⊘ cancelled")
}

func TestAPausedOrEndedRunSetsNoTimer(t *testing.T) {
	for _, keys := range []string{"space", "home c"} {
		if u := open(t, "cancel-tree", Flags{}).presses(keys).waits(time.Minute); len(u.ticks) > 0 {
			t.Errorf("after %q, ticks are due at %v", keys, u.ticks)
		}
	}
}

func TestTheMenuOpensAtTheSettingThatTheGoalNames(t *testing.T) {
	for _, lesson := range scenarios.All() {
		for _, goal := range lesson.Goals {
			if _, err := lesson.Configure(1, goal.Setting); goal.Setting != "" && strings.Contains(err.Error(), "no setting") {
				t.Error(err)
			}
		}
	}
	open(t, "race", Flags{}).presses("space m").sees("» tokyo")
}

func TestALessonMayStartFolded(t *testing.T) {
	u := open(t, "memory", Flags{}).presses("space").waits(time.Second)
	u.sees("▸ group", "▸ set", "Code").presses("down right").sees("▾ group").waits(time.Second).sees("▾ group")
}

func TestAScriptSavedBeforeItsCommandsLandReadsBack(t *testing.T) {
	t.Chdir(t.TempDir())
	open(t, "cancel-tree", Flags{Do: []string{"5s cancel shop", "3s cancel shop/search"}}).presses("w")
	open(t, "cancel-tree", Flags{Script: "cancel-tree-1.canopy"}).waitsFor("You cancelled search").waitsFor("Cancelled by you")
}

func TestAPromptSaysHowToGetBackOnTrack(t *testing.T) {
	open(t, "cancel-tree", Flags{}).presses("home c").waitsFor("press r to run it again").presses("r").seesNo("press r")
	u := open(t, "cleanup", Flags{}).presses("2 b").sees("Press b to run the broken code").waits(3 * time.Second)
	u.presses("c").waitsFor("ended").seesNo("Your answer")
	open(t, "orphans", Flags{}).presses("space").sees("Watch who gets its error").waitsFor("Press b to choose a fix")
}

func TestACancelThatAnOpenerReturnsIsNotShownGoingUp(t *testing.T) {
	u := open(t, "import", Flags{}).waits(time.Second).presses("up up up c").waitsFor("ended")
	u.sees("import ⊘ cancelled its code returned the cancel of workers", "because import returned a cancel", "▼ │ ┣━ worker-1")
	u.sees("cannot continue without workers").seesNo("▼ ├─ producer").seesNo("▼▾ import")
}

func TestTheQuestionSurvivesTheSmallestScreen(t *testing.T) {
	u := open(t, "orphans", Flags{})
	u.resize(MinWidth, MinHeight)
	u.sees("How many rows", "3 None")
}

func TestWorkLostCountsTheRowsNeverRead(t *testing.T) {
	u := open(t, "import", Flags{Set: []string{"failures=0", "strategy=fail-together"}})
	u.presses("f").waitsFor("0/600 rows ■ ended").sees("600 rows unchecked")
}

func TestAStrayKeyNeitherEndsATalkNorMakesItsCaptionsFalse(t *testing.T) {
	for _, stray := range []string{"b", "s", "up c"} {
		u := open(t, "orphans", Flags{Script: "../../../assets/talk.canopy"}).presses("pgdown pgdown")
		caption := u.run.Caption
		u.presses(stray).waits(10 * time.Second).sees("You have left the script").seesNo("What to take away")
		u.presses("? pgdown").seesNo("Help").presses("pgdown").sees("orphans (broken)", "paused")
		if u.run.Caption != caption || caption == "" {
			t.Errorf("after %s, back at %q, want %q", stray, u.run.Caption, caption)
		}
		u.presses("n")
		if !u.run.Scripted || u.run.Scene != 1 {
			t.Errorf("n led to scene %d, scripted: %v", u.run.Scene, u.run.Scripted)
		}
	}
}
