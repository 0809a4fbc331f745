package dashboard

import (
	"os"
	"strings"
	"testing"
	"time"

	"canopy/engine"
	"canopy/scenarios"
	"canopy/ui/internal/play"
	"canopy/ui/internal/source"
)

func (u *user) hasLine(path, want string) *user {
	u.t.Helper()
	if line := u.run.Lesson.Tree.Find(path); line == nil && want != "" || line != nil && line.Line() != want {
		u.t.Fatalf("%s should be %q in\n%s", path, want, u.run.Lesson.Tree)
	}
	return u
}

func (u *user) finds(path string, want engine.State) *user {
	u.t.Helper()
	if n := u.run.Find(path); n == nil || n.State != want {
		u.t.Fatalf("%s should be %s:\n%s", path, want, u.screen)
	}
	return u
}

func openScript(t *testing.T, script string) *user {
	t.Helper()
	scenes, err := play.ReadScript(strings.NewReader(script), scenarios.All())
	if err != nil {
		t.Fatal(err)
	}
	return seat(t, newModel(source.Plan{Course: scenarios.All(), Scenes: scenes, Scripted: true, Speed: 1}.Open()), 80, 24)
}

func TestEachQuestionOfTheAudienceTakesAtMostFiveKeys(t *testing.T) {
	const worker = "request/search/worker"
	u := open(t, "sandbox", Flags{Until: "3s", Do: []string{"2500ms cancel request/search"}}).waits(10 * time.Second)
	u.presses("a enter").sees("Added worker.").finds(worker, engine.Cancelled)
	u.presses("e s enter").hasLine(worker, "worker stubborn=2s").finds(worker, engine.Cancelling).finds("request/search", engine.Cancelling)
	u.presses("e d enter").hasLine(worker, "worker deadline=1.3s stubborn=2s").sees("The deadline of worker")
	if u.run.Now != 3*time.Second || !u.run.Paused {
		t.Errorf("the edits moved the run to %v, or let it go on", u.run.Now)
	}
}

func TestUndoTakesBackEditsAndCommandsInTheirOrder(t *testing.T) {
	u := open(t, "sandbox", Flags{}).waits(time.Second).presses("a").presses("cache enter").waits(time.Second)
	u.presses("c").waits(3*time.Second).finds("request/search/cache", engine.Cancelled)
	u.presses("x").sees("Removed cache.", "1 command no longer applies.").hasLine("request/search/cache", "")
	u.presses("u").finds("request/search/cache", engine.Cancelled)
	u.presses("u").finds("request/search/cache", engine.Working)
	u.presses("u").hasLine("request/search/cache", "")
	u.presses("u").sees("There is no command to undo")
}

func TestAWrongValueKeepsThePromptOpen(t *testing.T) {
	u := open(t, "sandbox", Flags{}).presses("e d 5q enter").sees("5q", "deadline must be a time")
	u.presses("esc").hasLine("request/search", "search").presses("e s down enter").hasLine("request/search", "search strategy=restart")
	if u.quit || u.run.Paused {
		t.Error("the run should go on")
	}
	open(t, "import", Flags{}).presses("x").sees("A lesson cannot be edited")
}

func TestTheShopOpensInTheSandboxWithItsCommands(t *testing.T) {
	const payment = "shop/checkout/payment"
	u := open(t, "cancel-tree", Flags{}).waits(time.Second).presses("c").waits(3 * time.Second)
	u.presses("a").sees("Press e first").presses("e").sees("sandbox").finds(payment+"/card", engine.Cancelled).seesNo("take away")
	u.presses("e d enter").hasLine(payment, "payment deadline=500ms")
	u.presses("u u").finds("shop/checkout/parts/payment", engine.Cancelled)
	open(t, "cancel-tree", Flags{Set: []string{"fanout=10"}}).presses("e").sees("lower depth or fanout")
}

func TestASavedTreePlaysAgainWithItsCommands(t *testing.T) {
	t.Chdir(t.TempDir())
	open(t, "sandbox", Flags{}).presses("a enter e c enter").waits(time.Second).presses("c").waits(3 * time.Second).presses("e n audit enter w")
	saved, err := os.ReadFile("sandbox-1.canopy")
	if err != nil {
		t.Fatal(err)
	}
	openScript(t, string(saved)).waits(10*time.Second).hasLine("request/search/audit", "audit cleanup=500ms").finds("request/search/audit", engine.Cancelled)
}

func TestAnEditInATalkKeepsWhatIsComingAndCanBeLeft(t *testing.T) {
	u := openScript(t, "canopy script 1\ntree app\n  job\n  other\n0s select app/job\n1s caption Who stops?\n1s pause\n2s cancel app/job\nlesson race")
	u.waitsFor("Who stops?").presses("e s enter").sees("You have left the script").presses("space").waits(2*time.Second).finds("app/job", engine.Cancelling)
	u.presses("pgdown").sees("Who stops?").hasLine("app/job", "job")
}

func TestTheCodePaneShowsAnOwnTreeAsPlainGo(t *testing.T) {
	u := open(t, "sandbox", Flags{}).presses("tab").sees("func search(ctx context.Context) error", "errgroup.WithContext")
	u.presses("a enter e t enter").sees("return work(ctx, time.Second) worker")
}
