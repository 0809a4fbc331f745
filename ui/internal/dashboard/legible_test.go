package dashboard

import (
	"image"
	"os"
	"strings"
	"testing"
	"time"

	"canopy/engine"
	"canopy/ui/internal/text"
	"canopy/ui/internal/theme"
)

const crowdedTree = `canopy script 1
tree api deadline=5s
  auth takes=300ms
  ingest
    kafka sends=events takes=200ms
    channel events size=4
    writer receives=events times=3 cleanup=500ms
  lookup wait=race
    redis takes=2s
    postgres takes=3s deadline=4s
  report deadline=1500ms
    pdf stubborn=2s
`

// boxOf returns the words of the cells that a node owns on the stage, but for the line below it.
func (u *user) boxOf(path string) string {
	owner, screen := text.Owner{Node: u.run.Find(path).ID}, u.draw()
	var words []string
	for y := range min(len(screen), 19) {
		var line []rune
		for x, r := range []rune(screen[y].String()) {
			if screen.At(x, y).Owner == owner && (r < '─' || r > '╿') {
				line = append(line, r)
			}
		}
		words = append(words, strings.Fields(string(line))...)
	}
	return strings.Join(words, " ")
}

func (u *user) reads(boxes map[string]string) *user {
	u.t.Helper()
	for path, want := range boxes {
		if got := u.boxOf(path); got != want {
			u.t.Errorf("%s reads %q, not %q:\n%s", path, got, want, u.screen)
		}
	}
	return u
}

func TestACrowdedTreeSaysWhatStoppedInWhichOrderAndWhy(t *testing.T) {
	u := openScript(t, crowdedTree+"1s pause\n3s cancel api/ingest/kafka").waitsFor("paused").sees("writer ×3").seesNo("Code")
	u.reads(map[string]string{
		"api/lookup":          "lookup group: race",
		"api/report":          "report waits for 1 deadline in 0.5s",
		"api/lookup/postgres": "postgres ► working deadline in 3.0s",
	})
	u.presses("space").waitsFor("■ ended").reads(map[string]string{
		"api/lookup/redis":    "redis ✓ done finished first 2nd",
		"api/lookup/postgres": "postgres ⊘ cancelled because redis won 3rd",
		"api/ingest/kafka":    "» kafka ⊘ cancelled by you 5th",
		"api/report/pdf":      "pdf ⊘ cancelled deadline of report 6th",
		"api/report":          "report ⊘ cancelled by its deadline 7th",
		"api/ingest/writer-2": "⊘2 10th",
	})
}

func TestALongerCaptionChangesNoBox(t *testing.T) {
	u := openScript(t, crowdedTree+"1s pause\n1s caption "+strings.Repeat("word ", 40)+"\n1s pause").waitsFor("paused")
	before := u.locates("postgres").Sub(u.locates("api ━"))
	if after := u.presses("space").waitsFor("word").locates("postgres").Sub(u.locates("api ━")); after != before {
		t.Errorf("postgres went from %v to %v:\n%s", before, after, u.screen)
	}
}

func TestASCIITellsTheSelectionFromEveryState(t *testing.T) {
	seen := map[byte]string{theme.ASCII[[]rune(theme.Cursor)[0]]: theme.Cursor}
	for _, state := range theme.States {
		letter := theme.ASCII[[]rune(state.Glyph)[0]]
		if other := seen[letter]; other != "" {
			t.Errorf("%c stands for both %s and %s", letter, other, state.Glyph)
		}
		seen[letter] = state.Glyph
	}
}

func TestDetailsAgreeWithTheBoxOfAFailingNode(t *testing.T) {
	onStage(t, "cancel-tree").presses("space down f enter").sees("state ◐ failing")
}

func TestTheShopNeverNamesItsHiddenScope(t *testing.T) {
	u := openScript(t, "canopy script 1\nlesson cancel-tree\n0s select shop/checkout/shipping/stock\n1s strategy shop/checkout/parts isolate\n2s cancel shop/checkout/payment")
	u.sees("» stock", "Coming up: switch checkout to isolate").waitsFor("You cancelled payment").sees("» payment", "goes down to 2 coroutines")
	u.waits(3*time.Second).finds("shop/checkout/parts/payment", engine.Cancelled).presses("u u").sees("Undone: switch checkout to isolate")
	onStage(t, "cancel-tree").sees("e edit").presses("enter").sees("waiting for its children").seesNo("for parts")
}

func TestTheSuggestedDeadlineLiesAhead(t *testing.T) {
	open(t, "sandbox", Flags{DefaultView: true}).waits(7*time.Second).presses("e d enter").sees("deadline in").finds("request/search", engine.Blocked)
	u := open(t, "sandbox", Flags{DefaultView: true}).waits(time.Second).clicks("auth").presses("e d enter").sees("deadline in")
	u.waits(3*time.Second).finds("request/auth", engine.Cancelled)
}

func TestAScriptSavedSoonAfterACancelTellsTheWholeStory(t *testing.T) {
	t.Chdir(t.TempDir())
	open(t, "sandbox", Flags{}).presses("down e s enter").waits(time.Second).presses("c w")
	saved, err := os.ReadFile("sandbox-1.canopy")
	if err != nil {
		t.Fatal(err)
	}
	openScript(t, string(saved)).waits(10*time.Second).finds("request/search/products", engine.Cancelled)
}

func TestEachKeyOfAPairedHintCanBeClicked(t *testing.T) {
	u := onStage(t, "cancel-tree")
	u.clicksAt(u.locates("→ move")).sees("» shipping").clicksAt(u.locates("↑↓→")).sees("» checkout")
	step := u.presses("space c . .").run.Step
	if u.clicksAt(u.locates(", step")).run.Step >= step {
		t.Errorf("a click on the comma did not go back from step %d:\n%s", step, u.screen)
	}
}

func TestTheEditDialogWorksWithTheMouse(t *testing.T) {
	u := open(t, "sandbox", Flags{DefaultView: true}).clicks("e edit")
	u.clicksAt(u.locates("s strategy").Add(image.Pt(4, 0))).sees("strategy of search").clicks("↓ choose").clicks("enter apply")
	u.hasLine("request/search", "search strategy=restart")
}

func TestAComparisonReplacesAStrategyGivenByAShortPath(t *testing.T) {
	u := openScript(t, "canopy script 1\nlesson cancel-tree\n1s strategy shop/checkout isolate\n2s fail shop/checkout/payment\n3s compare shop/checkout/parts\n3s pause")
	u.waitsFor("under each strategy of checkout").sees("outcome ✗ failed")
}
